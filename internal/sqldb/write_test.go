package sqldb

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql/driver"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/microsoft/go-mssqldb/msdsn"

	"github.com/tieout-dev/tieout/internal/table"
)

// desk is a database to write to, in which @ stands for a prefix of the test's own.
type desk struct {
	*testing.T
	url, prefix string
	dialect     *Dialect
}

// onEachServer runs a test on SQLite, and on the servers that are there.
func onEachServer(t *testing.T, test func(d desk)) {
	for name, url := range map[string]string{
		"sqlite":   "sqlite:" + filepath.Join(t.TempDir(), "own.db"),
		"postgres": os.Getenv("TIEOUT_TEST_POSTGRES"),
		"mysql":    os.Getenv("TIEOUT_TEST_MYSQL"),
	} {
		t.Run(name, func(t *testing.T) {
			if url == "" {
				t.Skip("there is no such server; .ci/databases starts it")
			}
			test(desk{t, url, "w" + strings.ToLower(rand.Text()[:10]) + "_", dialectNamed[name]})
		})
	}
}

var dialectNamed = map[string]*Dialect{"sqlite": SQLite, "postgres": Postgres, "mysql": MySQL}

func (d desk) own(text string) string { return strings.ReplaceAll(text, "@", d.prefix) }

// try commits a statement, and returns its rows.
func (d desk) try(statement string) (string, error) {
	ctx := context.WithoutCancel(d.Context())
	tx, err := Write(ctx, d.url, nil)
	if err != nil {
		return "", err
	}
	defer tx.Close()
	rows, err := tx.conn.list(ctx, d.own(statement))
	if err != nil {
		return "", err
	}
	return strings.Join(slices.Concat(rows...), " "), tx.Commit(ctx)
}

func (d desk) sql(statement string) string {
	d.Helper()
	rows, err := d.try(statement)
	if err != nil {
		d.Fatal(err)
	}
	return rows
}

// create makes something, as in "TABLE @t (v int)", and drops it after the test.
func (d desk) create(what string) {
	d.Helper()
	d.sql("CREATE " + what)
	d.Cleanup(func() { _, _ = d.try("DROP " + strings.Join(strings.Fields(what)[:2], " ")) })
}

// write loads values into the column v. One that starts with ' is text, whatever it looks like.
func (d desk) write(load Load, values ...string) (repeated bool, err error) {
	load.Table = d.own(load.Table)
	load.Fields = []Field{{Name: "v"}}
	load.Rows = rowsOf(values...)
	tx, err := Write(d.Context(), d.url, []Load{load})
	if err != nil {
		return false, err
	}
	defer tx.Close()
	return tx.Repeated != nil, tx.Commit(d.Context())
}

func rowsOf(values ...string) func(func([]Cell) error) error {
	return func(yield func([]Cell) error) error {
		for _, value := range values {
			text, isText := strings.CutPrefix(value, "'")
			meaning := new(table.Parser).Value(&table.Reading{Text: isText}, table.Cell{Bytes: []byte(text)})
			if err := yield([]Cell{{[]byte(text), meaning}}); err != nil {
				return err
			}
		}
		return nil
	}
}

func (d desk) refused(err error, want string) {
	d.Helper()
	if err == nil || !strings.Contains(err.Error(), d.own(want)) {
		d.Errorf("got %v, want an error with %q", err, want)
	}
}

func (d desk) holds(query, want string) {
	d.Helper()
	if got := d.sql(query); got != want {
		d.Errorf("%s: got %q, want %q", query, got, want)
	}
}

// fit is a column's type, a value that it holds exactly, one that it would change, and why.
type fit struct{ declared, exact, changed, why string }

func TestATableNeverChangesWhatIsWritten(t *testing.T) {
	const at, coarse, altered = "2027-01-04T10:00:00", "too coarse", "would not give back"
	const id = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
	everywhere := []fit{
		{"integer", "7", "007", "is a code"},
		{"integer", "'7", "+7", "is a code"},
		{"double precision", "3e+3", "30E2", "is a code"},
		{"double precision", "'1.1", "'1.10", altered},
		{"date", "2024-04-02", "02/04/2024", "date_order"},
	}
	onServers := slices.Concat(everywhere, []fit{
		{"decimal(9, 2)", "1.500", "1.505", coarse},
		{"decimal(9, 2)", "15e-1", "1e-3", coarse},
		{"decimal(9, 2)", "'1.10", "'1.1", altered},
		{"double precision", "0.30000000000000004", "9007199254740993", coarse},
		{"date", "2027-01-04", at, coarse},
		{"date", "20270104", "270104", altered},
		{"date", "", "today", "date_order"},
		{"time(1)", "10:00:00.5", "10:00:00.55", coarse},
		{"time", "1:30 PM", "1030", altered},
	})
	fits := map[*Dialect][]fit{
		SQLite: slices.Concat(everywhere, []fit{
			{"decimal(30, 2)", "9007199254740993", "1234567890123456.78", coarse},
			{"real", "0.1", "9007199254740993", coarse},
			{"integer", "1.5", "123456789012345678901", coarse},
			{"integer primary key", "0", "", "must have a value"},
		}),
		Postgres: slices.Concat(onServers, []fit{
			{"real", "0.1", "1234567.89", coarse},
			{"real", "NaN", "nan", "is a code"},
			{"money", "1.25", "1.255", coarse},
			{"money", "1234", "1,234", "decimal_comma"},
			{"timestamp(0)", at, at + ".5", coarse},
			{"timestamp", at, at + "+02:00", "has no time zone"},
			{"timestamptz", at + ".000001Z", at + ".0000001Z", coarse},
			{"timestamptz", at + "+02:00", at, "has none"},
			{"boolean", "TRUE", "y", altered},
			{"uuid", id, strings.ToUpper(id), altered},
			{"jsonb", `{"a": 1}`, `{"a": 1, "a": 2}`, altered},
			{"name", "short", strings.Repeat("long", 20), altered},
			{"bytea", "", "0x01", "holds bytes"},
		}),
		MySQL: slices.Concat(onServers, []fit{
			{"float", "0.1", "1234567.89", coarse},
			{"double(9, 2)", "1.25", "1.255", coarse},
			{"int", "2", "2.5", coarse},
			{"datetime", at, at + ".5", coarse},
			{"datetime", at, at + "Z", "has no time zone"},
			{"timestamp null", at + "+02:00", at, "has none"},
			{"year", "2024", "24", altered},
			{"enum('a', 'b')", "a", "B", altered},
			{"enum('a', 'b')", "b", "1", altered},
			{"set('a', 'b')", "a,b", "b,a", altered},
			{"bit(8)", "5", "x", altered},
			{"int auto_increment primary key", "0", "", "must have a value"},
		}),
	}
	onEachServer(t, func(d desk) {
		for i, f := range fits[d.dialect] {
			load := Load{Table: fmt.Sprint("@", i), Append: true}
			d.create("TABLE " + load.Table + " (day date, v " + f.declared + ")")
			if _, err := d.write(load, f.exact); err != nil {
				d.Errorf("%s refused %s: %v", f.declared, f.exact, err)
			}
			_, err := d.write(load, f.changed)
			d.refused(err, f.why)
			d.refused(err, `row 1: column "v"`)
			d.holds("SELECT count(*) FROM "+load.Table, "1")
			if f.declared == "bit(8)" || strings.HasSuffix(f.declared, "key") {
				d.holds("SELECT v + 0 FROM "+load.Table, f.exact)
			}
		}
	})
}

func TestReplacingLeavesOtherTablesAlone(t *testing.T) {
	onEachServer(t, func(d desk) {
		for i, action := range []string{"CASCADE", "SET NULL"} {
			d.prefix += fmt.Sprint(i)
			d.create("TABLE @parent (v int PRIMARY KEY)")
			d.create("TABLE @child (v int, FOREIGN KEY (v) REFERENCES @parent (v) ON DELETE " + action + ")")
			d.create("VIEW @view AS SELECT v FROM @parent")
			d.sql("INSERT INTO @parent VALUES (1)")
			d.sql("INSERT INTO @child VALUES (1)")
			for _, name := range []string{"@parent", "@view"} {
				_, err := d.write(Load{Table: name, Replace: true}, "1")
				d.refused(err, `rows of "@child"`)
			}
			if _, err := d.write(Load{Table: "@parent", Append: true}, "2"); err != nil {
				d.Error(err)
			}
			d.holds("SELECT v FROM @child", "1")
		}
		d.create("TABLE @tree (v int PRIMARY KEY, up int, FOREIGN KEY (up) REFERENCES @tree (v) ON DELETE CASCADE)")
		for _, name := range []string{"@tree", "@child"} {
			if _, err := d.write(Load{Table: name, Replace: true}, "2"); err != nil {
				d.Errorf("no other table depends on %s: %v", name, err)
			}
		}
		if d.dialect == Postgres {
			d.create("TABLE @heir () INHERITS (@tree)")
			_, err := d.write(Load{Table: "@tree", Replace: true}, "1")
			d.refused(err, `rows of "@heir"`)
		}
	})
}

func TestSQLiteMayNotDropRows(t *testing.T) {
	onEachServer(t, func(d desk) {
		if d.dialect != SQLite {
			return
		}
		for _, action := range []string{"REPLACE", "IGNORE"} {
			d.create("TABLE @" + action + " (v int UNIQUE ON CONFLICT " + action + ")")
			_, err := d.write(Load{Table: "@" + action, Replace: true}, "1", "1")
			d.refused(err, "would hold 1 of the 2 rows")
		}
	})
}

// A login to MySQL may not see a key, so the deletion itself must pass nothing on.
func TestMySQLPassesNoDeletionOn(t *testing.T) {
	onEachServer(t, func(d desk) {
		if d.dialect != MySQL {
			d.Skip("only MySQL hides keys")
		}
		d.create("TABLE @parent (v int PRIMARY KEY)")
		d.create("TABLE @child (v int, FOREIGN KEY (v) REFERENCES @parent (v) ON DELETE CASCADE)")
		d.create("TABLE @strict (v int, FOREIGN KEY (v) REFERENCES @parent (v))")
		empty := func(filled string) error {
			d.sql("INSERT IGNORE INTO @parent VALUES (1)")
			d.sql("INSERT INTO " + filled + " VALUES (1)")
			tx, _ := Write(d.Context(), d.url, nil)
			defer tx.Close()
			if err := tx.empty(d.Context(), &target{quoted: d.own("@parent")}); err != nil {
				return err
			}
			return tx.Commit(d.Context())
		}
		if err := empty("@child"); err != nil {
			d.Error(err)
		}
		d.holds("SELECT count(*) FROM @child", "1")
		d.refused(empty("@strict"), "foreign key")
	})
}

func TestADayIsAppendedOnce(t *testing.T) {
	onEachServer(t, func(d desk) {
		d.create("TABLE @t (v int)")
		deliver := func(job, day string, values ...string) (bool, error) {
			once := &Delivery{Job: job, Day: day, Digest: strings.Join(values, "")}
			return d.write(Load{Table: "@t", Append: true, Once: once}, values...)
		}
		appends := func(job, day string, wantRepeated bool, rows string) {
			d.Helper()
			if repeated, err := deliver(job, day, "1"); err != nil || repeated != wantRepeated {
				d.Errorf("repeated: %t, %v", repeated, err)
			}
			d.holds("SELECT count(*) FROM @t", rows)
		}
		appends("j", "2027-01-04", false, "1")
		appends("j", "2027-01-04", true, "1")
		_, err := deliver("j", "2027-01-05", "2", "007")
		d.refused(err, "is a code")
		appends("j", "2027-01-05", false, "2") // what failed left no entry
		appends("k", "2027-01-05", false, "3")
		_, err = deliver("j", "2027-01-04", "9")
		d.refused(err, "would double that day")
		d.sql("DELETE FROM @t")
		appends("j", "2027-01-04", false, "1")
		if _, err := d.write(Load{Table: "@t", Replace: true}, "5"); err != nil {
			d.Fatal(err)
		}
		d.holds("SELECT count(*) FROM "+Ledger+" WHERE table_name = '@t'", "0")
	})
}

func TestRunsAtOnceAppendOnce(t *testing.T) {
	onEachServer(t, func(d desk) {
		d.create("TABLE @t (v int)")
		var runs sync.WaitGroup
		for range 3 {
			runs.Go(func() {
				load := Load{Table: "@t", Append: true, Once: &Delivery{"j", "2027-01-04", "1"}}
				if _, err := d.write(load, "1"); err != nil {
					d.Error(err)
				}
			})
		}
		runs.Wait()
		d.holds("SELECT count(*) FROM @t", "1")
	})
}

func TestWhatIsReadIsKnownUnderAnySpelling(t *testing.T) {
	onEachServer(t, func(d desk) {
		d.create("TABLE @t (v int)")
		d.create("TABLE @other (v int, @t int)")
		d.create("VIEW @view AS SELECT o.v FROM @other o JOIN @t t ON o.v = t.v")
		d.create("VIEW @outer AS SELECT v FROM @view")
		respell := strings.NewReplacer(
			"127.0.0.1", "localhost", "postgres:", "postgresql:", "mysql:", "mariadb:", "own.db", "./own.db")
		schema := "main"
		if d.dialect != SQLite {
			schema = d.sql(map[*Dialect]string{Postgres: "SELECT current_schema()", MySQL: "SELECT DATABASE()"}[d.dialect])
		}
		overlaps := func(written string, read Selection, want bool) {
			d.Helper()
			read = Selection{cmp.Or(read.URL, respell.Replace(d.url)), d.own(read.Table), d.own(read.Query)}
			got, err := Overlap(d.Context(), Selection{URL: d.url, Table: d.own(written)}, read)
			if got != want || err != nil {
				d.Errorf("%s and %s%s: got %t, %v", written, read.Table, read.Query, got, err)
			}
		}
		overlaps("@t", Selection{Table: schema + ".@T"}, true)
		overlaps(schema+".@t", Selection{Table: "@outer"}, true)
		overlaps("@view", Selection{Table: "@t"}, true)
		overlaps("@t", Selection{Query: "SELECT 1 FROM (SELECT v FROM @other) o, " + schema + ".@t"}, true)
		overlaps("@t", Selection{Query: "SELECT v FROM @other WHERE v IN (SELECT v FROM @outer)"}, true)
		overlaps("@t", Selection{Query: "SELECT v, @t FROM @other /* FROM @t */ ORDER BY v, @t"}, false)
		overlaps("@t", Selection{Table: "@missing"}, false)
		overlaps("@new", Selection{Table: "@t"}, false)
		if d.dialect != Postgres {
			return
		}
		d.create("SCHEMA @s")
		d.create("TABLE @s.@t (v int) PARTITION BY LIST (v)")
		d.create("TABLE @part PARTITION OF @s.@t DEFAULT")
		elsewhere := Selection{URL: d.url + d.own("&search_path=@s"), Table: "@t"}
		overlaps("@t", elsewhere, false)
		overlaps("@s.@t", elsewhere, true)
		overlaps("@part", elsewhere, true)
	})
}

func TestTheTablesThatAQueryMentions(t *testing.T) {
	query := "SELECT a, b FROM ([x y].[t] JOIN 2024_u ON f(c, d) = 1), db..v AS w " +
		"CROSS APPLY (SELECT e, g FROM h) i GROUP BY j, k"
	if got := strings.Join(SQLServer.mentions(query), " "); got != "[x y].[t] 2024_u db..v h" {
		t.Error(got)
	}
}

// scripted stands in for a server. It answers a statement that holds one of its phrases.
type scripted map[string][]driver.Value

func (s scripted) query(_ context.Context, statement string, _ []any, to Receiver) error {
	for phrase, row := range s {
		if strings.Contains(statement, phrase) {
			return to.Values(row)
		}
	}
	return nil
}

func (scripted) close() {}

func TestSQLServerIsAskedForChildren(t *testing.T) {
	tx := Transaction{conn: &Conn{Dialect: SQLServer, session: scripted{
		"OBJECT_SCHEMA_NAME":        {"prod", "dbo", "bond", ""},
		"[prod].sys.foreign_keys k": {"coupon"},
	}}}
	err := tx.checkChildren(t.Context(), &target{Load: &Load{Table: "bond"}, quoted: "[bond]"})
	if err == nil || !strings.Contains(err.Error(), `rows of "coupon"`) {
		t.Errorf("got %v", err)
	}
}

func TestWhatIsSentToSQLServer(t *testing.T) {
	const at = "2027-01-04T10:00:00"
	for _, test := range []struct{ declared, exact, sent, changed string }{
		{"DATETIME", "2024-02-03", "2024-02-03T00:00:00", "02/03/2024"},
		{"DATETIME", at + ".997", at + ".997", at + ".999"},
		{"SMALLDATETIME", at, at, "2027-01-04T10:05:30"},
		{"DATETIMEOFFSET", at + "+01:00", "2027-01-04T09:00:00Z", at},
		{"MONEY", "1.2345", "1.2345", "1.23456"},
		{"FLOAT", "1234567.89", "1234567.89", "9007199254740993"},
		{"REAL", "0.1", "0.1", "1234567.89"},
		{"INT", "7", "7", "007"},
	} {
		s := slot{Column: Column{Type: test.declared}, dialect: SQLServer}
		s.holds = SQLServer.holding(s.Column)
		var sent []any
		err := rowsOf(test.exact, test.changed)(func(row []Cell) error {
			value, err := s.fit(row[0], new(table.Parser))
			sent = append(sent, value)
			return err
		})
		if err == nil || len(sent) != 2 || sent[0] != test.sent {
			t.Errorf("%s: sent %v, and then %v", test.declared, sent, err)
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
		"sqlserver://u:p@host:1433/prod":                       {"prod", "", msdsn.EncryptionRequired, false},
		"sqlserver://u:p@host:1433/one?Database=prod":          {"prod", "", msdsn.EncryptionRequired, false},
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
