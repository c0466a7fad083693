package patterns

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/tieout-dev/tieout/internal/table"
)

func TestWhatAMigrationChanges(t *testing.T) {
	for _, c := range []struct {
		want, remedy string
		rows         []string
	}{
		{"3 Same boolean, written another way in b; 1 No common cause", "type", []string{"true/1", "f/N", "Yes/1", "true/0"}},
		{"3 Same number, written another way in b; 1 No common cause", "type", []string{"7/+7", "-8/-08", "9/9+", "1/+2"}},
		{"2 Leading zeros lost in b", "type", []string{"007/7", "010/10"}},
		{"2 Same JSON, written another way in b; 1 No common cause", "type", []string{
			`{"a":1,"b":2}/{"b":2,"a":1}`, `[1, 2]/[1,2.0]`, `{"a":1}/{"a":"1"}`,
		}},
		{"2 Same list, written another way in b", "type", []string{"{a,b}/a,b", `["c"]/c`}},
		{"3 Same items, in another order in b; 1 No common cause", "ignore order", []string{
			"{a,b}/b,a", "{c,d}/c,d", "{e,f,g}/g,e,f", "{a,a,b}/b,b,a",
		}},
		{"1 Same items, in another order in b", "ignore order", []string{`{"a":[1,2]}/{"a":[2,1]}`}},
		{"4 Equal as 32-bit floats in b; 1 No common cause", "type", []string{
			"0.1/0.10000000149011612", "3.1415927/3.141592653589793", "0.33333334/0.3333333333", "1234.5677/1234.5678",
			"2.5/2.7",
		}},
		{"2 Times rounded to milliseconds in a; 1 No common cause", "tolerance", []string{
			"10:00:00.123/10:00:00.123456", "2026-01-02 10:00:01/2026-01-02 10:00:00.9996", "10:00:00.123/10:00:00.128456",
		}},
		{"3 2 days earlier in b", "tolerance", []string{
			"2026-01-05/2026-01-03", "2026-02-01/2026-01-30", "2026-03-09/2026-03-07",
		}},
		{"2 Local time (+05:30) in a", "timezone", []string{
			"2026-01-15 17:30/2026-01-15T12:00Z", "2026-07-15 17:30:00.123/2026-07-15T12:00:00.123456Z",
		}},
		{"3 Local time (America/New_York) in b; 1 No common cause", "timezone", []string{
			"2026-01-15T12:00Z/2026-01-15 07:00", "2026-03-20T12:00Z/2026-03-20 08:00", "2026-11-01T06:30Z/2026-11-01 01:30",
			"2026-07-15T12:00Z/2026-07-15 09:00",
		}},
		{"5 Local time (Europe/Berlin) in b", "timezone", []string{
			"2026-01-15 12:00/2026-01-15 13:00", "2026-02-15 12:00/2026-02-15 13:00", "2026-03-20 12:00/2026-03-20 13:00",
			"2026-04-15 12:00/2026-04-15 14:00", "2026-07-15 12:00/2026-07-15 14:00",
		}},
	} {
		t.Run(c.want, func(t *testing.T) {
			r := column(t, "v", c.rows...)
			all := find(t, r)
			if got := summary(all); got != c.want {
				t.Fatalf("got %s", got)
			}
			coversExactly(t, r, &all[0], c.remedy)
		})
	}
}

func TestAFewReorderedDocumentsAreNotSettledWithTheRest(t *testing.T) {
	rows := []string{`{"a": [1, 2]}/{"a":[2,1]}`}
	for n := range 20 {
		rows = append(rows, fmt.Sprintf(`{"a": [%d, 2]}/{"a":[%[1]d,2]}`, n))
	}
	const want = "20 Same JSON, written another way in b; 1 Same items, in another order in b"
	if got := summary(find(t, column(t, "v", rows...))); got != want {
		t.Errorf("got %s", got)
	}
}

func TestPostgresAgainstMariaDB(t *testing.T) {
	name := fmt.Sprintf("migration%d", os.Getpid())
	before, after := ordersInPostgres(t, name), ordersInMariaDB(t, name)
	t.Chdir(t.TempDir())
	const text = "key: [id]\nsources:\n  old: {url: %q, table: orders}\n  new: {url: %q, table: orders}\n"
	r := openJob(t, fmt.Sprintf(text, before, after))
	var titles []string
	for {
		all := find(t, r)
		if !all[0].HasCause() || len(titles) > 6 {
			break
		}
		titles = append(titles, all[0].Title())
		remedies, err := all[0].Remedies(t.Context(), r, new(table.Progress))
		must(t, err)
		revision, err := r.Job.Revise(remedies[0].Edit(Terms{}), r.Draft())
		must(t, err)
		must(t, revision.Commit())
		revised, err := os.ReadFile(r.Job.Path)
		must(t, err)
		r = openJob(t, string(revised))
	}
	slices.Sort(titles)
	want := []string{
		"doc: Same JSON, written another way in new",
		"paid: Same boolean, written another way in new",
		"placed_at: Local time (Europe/Berlin) in new",
		"seen_at: Times rounded to milliseconds in new",
		"tags: Same items, in another order in new",
		"weight: Equal as 32-bit floats in new",
	}
	if !slices.Equal(titles, want) {
		t.Errorf("the causes are\n%s", strings.Join(titles, "\n"))
	}
	var open []string
	for _, d := range r.Result.Differences {
		open = append(open, r.Result.Inspect().KeyText(d.Record)+" "+r.Result.Columns[d.Column].Name)
	}
	if !slices.Equal(open, []string{"100 paid", "200 doc", "400 tags", "2500 placed_at"}) {
		t.Errorf("%d are open: %.200s", len(open), strings.Join(open, ", "))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// serverAndScript returns the address of a test server, and the statements that give it the orders.
func serverAndScript(t *testing.T, variable, kind string) (*url.URL, string) {
	t.Helper()
	if os.Getenv(variable) == "" && os.Getenv("CI") != "true" {
		t.Skipf("%s is not set", variable)
	}
	address, err := url.Parse(os.Getenv(variable))
	must(t, err)
	script, err := os.ReadFile("testdata/migration." + kind + ".sql")
	must(t, err)
	return address, string(script)
}

func ordersInPostgres(t *testing.T, schema string) string {
	address, script := serverAndScript(t, "TIEOUT_TEST_POSTGRES", "postgres")
	conn, err := pgconn.Connect(t.Context(), address.String())
	must(t, err)
	t.Cleanup(func() {
		must(t, conn.Exec(context.Background(), "DROP SCHEMA IF EXISTS "+schema+" CASCADE").Close())
		must(t, conn.Close(context.Background()))
	})
	must(t, conn.Exec(t.Context(), "CREATE SCHEMA "+schema+"; SET search_path = "+schema+";\n"+script).Close())
	query := address.Query()
	query.Set("search_path", schema)
	address.RawQuery = query.Encode()
	return address.String()
}

func ordersInMariaDB(t *testing.T, database string) string {
	address, script := serverAndScript(t, "TIEOUT_TEST_MYSQL", "mariadb")
	password, _ := address.User.Password()
	dsn := fmt.Sprintf("%s:%s@tcp(%s)/?multiStatements=true", address.User.Username(), password, address.Host)
	db, err := sql.Open("mysql", dsn)
	must(t, err)
	t.Cleanup(func() {
		_, err := db.Exec("DROP DATABASE IF EXISTS " + database)
		must(t, err)
		must(t, db.Close())
	})
	_, err = db.Exec("CREATE DATABASE " + database + "; USE " + database + ";\n" + script)
	must(t, err)
	address.Path = "/" + database
	return address.String()
}
