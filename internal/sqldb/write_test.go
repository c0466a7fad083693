package sqldb

import (
	"crypto/rand"
	"database/sql/driver"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/microsoft/go-mssqldb/msdsn"
)

// fit is a column's type, a value that it holds exactly, and one that it would round.
type fit struct{ declared, exact, rounded string }

func TestATableNeverRoundsWhatIsWritten(t *testing.T) {
	const at = "2027-01-04T10:00:00"
	onServers := []fit{
		{"decimal(9, 2)", "1.500", "1.505"},
		{"decimal(9, 2)", "15e-1", "1e-3"},
		{"double precision", "0.30000000000000004", "9007199254740993"},
		{"date", "2027-01-04", at},
		{"time(1)", "10:00:00.5", "10:00:00.55"},
	}
	for variable, fits := range map[string][]fit{
		"": {
			{"decimal(30, 2)", "9007199254740993", "1234567890123456.78"},
			{"real", "0.1", "9007199254740993"},
			{"integer", "1.5", "123456789012345678901"},
		},
		"TIEOUT_TEST_POSTGRES": append([]fit{
			{"real", "0.1", "1234567.89"},
			{"money", "1.25", "1.255"},
			{"timestamp(0)", at, at + ".5"},
			{"timestamptz", at + ".000001Z", at + ".0000001Z"},
		}, onServers...),
		"TIEOUT_TEST_MYSQL": append([]fit{
			{"float", "0.1", "1234567.89"}, {"double(9, 2)", "1.25", "1.255"}, {"int", "2", "2.5"}, {"datetime", at, at + ".5"},
		}, onServers...),
	} {
		url := os.Getenv(variable)
		if variable == "" {
			url = "sqlite:" + filepath.Join(t.TempDir(), "own.db")
		} else if url == "" {
			continue
		}
		for _, f := range fits {
			f.test(t, url)
		}
	}
}

func (f fit) test(t *testing.T, url string) {
	name := "fit_" + strings.ToLower(rand.Text())
	write := func(statement string, loads ...Load) error {
		tx, err := Write(t.Context(), url, loads)
		if err != nil {
			return err
		}
		defer tx.Close()
		if statement != "" {
			if err := tx.run(t.Context(), statement); err != nil {
				t.Fatal(err)
			}
		}
		return tx.Commit(t.Context())
	}
	add := func(value string) error {
		rows := func(yield func([]any) error) error { return yield([]any{value}) }
		return write("", Load{Table: name, Append: true, Fields: []Field{{Name: "v"}}, Rows: rows})
	}
	if err := write("CREATE TABLE " + name + " (day date, v " + f.declared + ")"); err != nil {
		t.Fatal(err)
	}
	defer write("DROP TABLE " + name) //nolint:errcheck // at worst a small table is left
	if err := add(f.exact); err != nil {
		t.Errorf("%s refused %s: %v", f.declared, f.exact, err)
	}
	if err := add(f.rounded); err == nil || !strings.Contains(err.Error(), "too coarse") {
		t.Errorf("%s: %s took %s: %v", Redact(url), f.declared, f.rounded, err)
	}
}

func TestWhatSQLServerRounds(t *testing.T) {
	for _, f := range []fit{
		{"DATETIME", "2027-01-04T10:00:00.997", "2027-01-04T10:00:00.999"},
		{"SMALLDATETIME", "2027-01-04T10:05:00", "2027-01-04T10:05:30"},
		{"MONEY", "1.2345", "1.23456"}, {"FLOAT", "1234567.89", "9007199254740993"}, {"REAL", "0.1", "1234567.89"},
	} {
		if c := (Column{Type: f.declared}); SQLServer.rounds(c, f.exact) || !SQLServer.rounds(c, f.rounded) {
			t.Errorf("%s should hold %s and round %s", f.declared, f.exact, f.rounded)
		}
	}
}

type notedTx struct {
	driver.Tx
	committed bool
}

func (tx *notedTx) Commit() error { tx.committed = true; return nil }

// After a COMMIT sent as SQL, SQL Server's driver says that the rows were rolled back.
func TestTheDriverItselfCommits(t *testing.T) {
	tx := &notedTx{}
	written := Transaction{conn: &Conn{Dialect: SQLServer, session: &driverSession{tx: tx}}}
	if err := written.Commit(t.Context()); err != nil || !tx.committed {
		t.Errorf("committed: %t, %v", tx.committed, err)
	}
}

func TestSQLServerURLs(t *testing.T) {
	type meaning struct {
		database, instance string
		encryption         msdsn.Encryption
		trusting           bool
	}
	for url, want := range map[string]meaning{
		"sqlserver://u:p@host:1433/prod":                       {"prod", "", msdsn.EncryptionRequired, true},
		"sqlserver://u:p@host:1433/one?Database=prod":          {"prod", "", msdsn.EncryptionRequired, true},
		"sqlserver://u:p@host/one?database=prod&Encrypt=true":  {"prod", "one", msdsn.EncryptionRequired, false},
		"sqlserver://u:p@host?TrustServerCertificate=false":    {"", "", msdsn.EncryptionRequired, false},
		"sqlserver://u:p@host?database=legacy&encrypt=disable": {"legacy", "", msdsn.EncryptionDisabled, false},
	} {
		a, _ := parse(url)
		c, err := msdsn.Parse(sqlserverURL(a.settings()))
		if got := (meaning{c.Database, c.Instance, c.Encryption, c.TrustServerCertificate}); err != nil || got != want {
			t.Errorf("%s: got %+v, %v", url, got, err)
		}
	}
}
