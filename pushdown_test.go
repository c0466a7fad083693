package main

import (
	"context"
	"flag"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/testscript"
	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/reports"
)

func init() {
	// The same cases every time, unless -rapid.seed asks for others.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "40")
}

func serverFor(t *testing.T, variable string) string {
	t.Helper()
	address := os.Getenv(variable)
	if address == "" && os.Getenv("CI") == "true" {
		t.Fatalf("%s is not set; .ci/databases and .ci/trino start the servers", variable)
	} else if address == "" {
		t.Skipf("%s is not set", variable)
	}
	return address
}

func TestPushdownScripts(t *testing.T) {
	for engine, variable := range map[string]string{"postgres": "TIEOUT_TEST_POSTGRES", "trino": "TIEOUT_TEST_TRINO"} {
		t.Run(engine, func(t *testing.T) {
			address := serverFor(t, variable)
			testscript.Run(t, testscript.Params{
				Dir: "testdata/pushdown/" + engine,
				Setup: func(env *testscript.Env) error {
					server, _, _ := strings.Cut(address, "?")
					env.Vars = append(env.Vars, "DB="+address, "SERVER="+server, "TIEOUT_AUTHOR=tester")
					return nil
				},
				Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "agrees": agrees, "findid": findID},
			})
		})
	}
}

// agrees STATUS ARGS... compares with and without pushdown, and checks that the
// JSON results differ only in saying so. That with pushdown is left as the output.
func agrees(ts *testscript.TestScript, _ bool, args []string) {
	args = slices.Concat(args[:1], []string{"compare", "--format", "json"}, args[1:])
	exits(ts, false, append(slices.Clone(args), "--no-pushdown"))
	local := ts.ReadFile("stdout")
	exits(ts, false, append(slices.Clone(args), "--pushdown"))
	if pushed := withoutPushdown(ts.ReadFile("stdout")); pushed != local {
		ts.Fatalf("without pushdown the result is\n%s", local)
	}
}

const streamedNote = `"every row was read, without pushdown(\\.|[^"\\])*"`

var pushdownTraces = regexp.MustCompile(`  "pushdown": .*\n|, ` + streamedNote + `|` + streamedNote + `(, )?`)

func withoutPushdown(result string) string { return pushdownTraces.ReplaceAllString(result, "") }

// family is some column types, and values that are easily taken for one another.
type family struct {
	postgres, trino []string
	values          []string
}

var families = []family{
	{
		postgres: []string{"text", "varchar(40)", "char(12)", "citext", "text COLLATE loose"},
		trino:    []string{"varchar", "varchar(40)", "char(12)"},
		values: []string{
			"a", "A", "a ", " a", "\u00a0a\t", "é", "e\u0301", "É", "ß", "ss", "", " ", "NA", "na", "x\r\ny", "x\ny", "a\n",
			`",\`, "a-", "true", "TRUE", "[]",
		},
	},
	{
		postgres: []string{"text", "char(12)"},
		trino:    []string{"varchar"},
		values: []string{
			"1", "1.0", "1.", "01", " 1", "10", "1e+1", "1E1", "0", "-0", "0.0", ".5", "0.50", "-.5", "-999", "-999.0",
			"1.1", "1.10", "1\n",
		},
	},
	{
		postgres: []string{"text"},
		trino:    []string{"varchar"},
		values: []string{
			"1234", "1.234", "1,234", "1.234,00", "1,234.00", "1 234", "(1234)", "1234-", "12,5", "12.5", "1,2,3", "0,125",
			"7", "1.5e+3", "1500", "NA", "123456789012345678901234567890.5",
			"5", "$5", "USD 5.00", "€5", "5,00 EUR", "($1,234.50)", "-1234.5", "$ -", "$0.50", "TOP 5", "R45.81", "SLE5", "+5",
			"+442079460001", "500%", "5.00 CR", "5.00 DR", "NA", `="5"`, "５", "a b", "a\u00a0b", "4.00123E+15",
		},
	},
	{
		postgres: []string{"text"},
		trino:    []string{"varchar"},
		values: []string{
			"2024-01-05 10:15:00", "2024-01-05T10:15:00Z", "20240105T101500", "20240105_101500", "20240105101500",
			"1704449700", "1704449700000", "2024-01-05 at 11:15 CET", "2024-01-05-10.15.00",
			"2024-03-04", "2024-03-04 00:00:00", "2024-03-04T00:00", "04/03/2024", "4/3/2024", "03/04/2024", "25/12/2024",
			"12/25/2024", "4 Mar 2024", "March 4th, 2024", "20240304", "45355", "2024-02-30", "10:30", "10:30:00",
			"04.03.2024 10:30:15", "2024-03-04T10:30:15",
		},
	},
	{
		postgres: []string{"int", "bigint", "numeric", "numeric(12,2)", "float8", "float4", "text", "money", "jsonb"},
		trino:    []string{"integer", "bigint", "decimal(12,2)", "decimal(20)", "double", "real", "varchar"},
		values:   []string{"0", "1", "2", "10", "100", "-1", "-999", "45355", "16777217"},
	},
	{
		postgres: []string{"numeric", "numeric(30,4)", "float8", "float4", "text"},
		trino:    []string{"decimal(30,4)", "decimal(30,2)", "double", "real", "varchar"},
		values: []string{
			"0", "-0", "1.5", "1.50", "1.234", "0.1", "0.30000000000000004", "-999", "1e23", "0.00001", "0.000244140625",
			"131072.125", "1234567.891", "NaN", "Infinity",
		},
	},
	{
		postgres: []string{"date", "timestamp", "timestamptz", "text"},
		trino:    []string{"date", "timestamp(3)", "timestamp(6)", "timestamp(3) with time zone", "varchar"},
		values: []string{
			"2024-03-04", "2024-03-04 00:00:00.5", "2024-03-04 10:30:00", "2024-03-04 16:15:00+05:45", "9999-12-31",
			"infinity", "0044-03-15 BC",
		},
	},
	{
		postgres: []string{"time", "timetz", "interval", "text"},
		trino:    []string{"time(0)", "time(3)", "varchar"},
		values:   []string{"10:30", "10:30:00", "00:00:00", "10:30:00.5"},
	},
	{
		postgres: []string{"boolean", "text"},
		trino:    []string{"boolean", "varchar"},
		values:   []string{"true", "TRUE", "false", "f"},
	},
	{
		postgres: []string{"json", "jsonb", "text", "bytea"},
		trino:    []string{"json", "varbinary", "varchar"},
		values:   []string{`{"a":1}`, `{"a": 1}`, "1.0", "1", "null", `"a"`},
	},
	{
		postgres: []string{"uuid", "text"},
		trino:    []string{"uuid", "varchar"},
		values: []string{
			"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11",
			"00000000-0000-0000-0000-000000000000",
		},
	},
	{
		postgres: []string{"text[]", "numeric[]"},
		trino:    []string{"array(varchar)"},
		values:   []string{"{}", "{1}", "{1.0}", "{1,2}", "{1.0,2}", "{NULL}", "{1,NULL}", `{"1,5",2}`, "{{1}}"},
	},
}

// pushdownCase draws a job whose sources are mostly the same rows.
type pushdownCase struct {
	*rapid.T
	trino bool
	// accepts reports whether the server takes an expression.
	accepts func(expression string) bool
}

func (c pushdownCase) rarely(label string) bool { return rapid.IntRange(0, 9).Draw(c.T, label) == 5 }

func pick[T any](c pushdownCase, from []T) T { return rapid.SampledFrom(from).Draw(c.T, "pick") }

func (c pushdownCase) types(f family) []string {
	if c.trino {
		return f.trino
	}
	return f.postgres
}

// cell is SQL for a value as a type, or for a null if it is not one.
func (c pushdownCase) cell(value *string, kind string) string {
	kind, collation, _ := strings.Cut(kind, " COLLATE")
	if collation != "" {
		collation = " COLLATE" + collation
	}
	if value != nil {
		literal := "'" + *value + "'"
		if kind == "array(varchar)" {
			literal = "split('" + strings.Trim(*value, "{}") + "', ',')"
		}
		if c.trino {
			return fmt.Sprintf("TRY_CAST(%s AS %s)", literal, kind)
		}
		if cast := fmt.Sprintf("CAST(%s AS %s)", literal, kind); c.accepts(cast) {
			return cast + collation
		}
	}
	return "CAST(NULL AS " + kind + ")" + collation
}

func (c pushdownCase) job(address string) string {
	names := []string{"id", "part", `Net "amount"`, "d", "e"}[:rapid.IntRange(3, 5).Draw(c.T, "columns")]
	var pools [][]*string
	var kinds []family
	var usual []string
	for range names {
		f, pool := pick(c, families), []*string{nil}
		for range rapid.IntRange(2, 6).Draw(c.T, "values") {
			pool = append(pool, new(pick(c, f.values)))
		}
		kinds, usual, pools = append(kinds, f), append(usual, pick(c, c.types(f))), append(pools, pool)
	}
	rows := make([][]*string, rapid.IntRange(1, 8).Draw(c.T, "rows"))
	for r := range rows {
		for _, pool := range pools {
			rows[r] = append(rows[r], pick(c, pool))
		}
	}
	text := "key: " + pick(c, []string{"[id]", "[id, part]", "[n]", "[n]", "[n, id]"}) + "\n" +
		pick(c, []string{"", "", "", "strict: true\n", "tolerance: 0.5\n", `ignore: ['Net "amount"']` + "\n"}) +
		pick(c, []string{
			"", "", "",
			"columns: {id: {type: text}}\n",
			"columns: {id: {ignore_case: true}}\n",
			"columns: {part: {type: text}}\n",
		}) + "sources:\n"
	shared := c.settings()
	for s := range rapid.IntRange(2, 4).Draw(c.T, "sources") {
		settings := shared
		if c.rarely("own settings") {
			settings = c.settings()
		}
		query, rules := c.query(names, kinds, usual, pools, rows)
		text += fmt.Sprintf("  s%d: {url: %q, query: %s%s%s}\n",
			s, address, strconv.QuoteToASCII(fmt.Sprint(query, " AND 0 <= ", s)), settings, rules)
	}
	return text
}

func (c pushdownCase) settings() string {
	return pick(c, []string{
		"", "", "", "",
		", nulls: [NA]",
		", nulls: [NA, NaN, '-999', '9999-12-31']",
		", nulls: ['0', '1', 'false']",
		", decimal_comma: true",
		", date_order: dmy",
	})
}

// query selects one source's version of the rows, and gives the rules that undo its renaming.
func (c pushdownCase) query(
	names []string,
	kinds []family,
	usual []string,
	pools, rows [][]*string,
) (query, rules string) {
	types := slices.Clone(usual)
	for i := range types {
		if rapid.IntRange(0, 4).Draw(c.T, "retyped") == 2 {
			types[i] = pick(c, c.types(kinds[i]))
		}
	}
	var tuples []string
	for n, row := range rows {
		cells := []string{strconv.Itoa(n)}
		for i, value := range row {
			if c.rarely("changed") && c.rarely("really") || n == 0 && c.rarely("changed") {
				value = pick(c, pools[i])
			}
			cells = append(cells, c.cell(value, types[i]))
		}
		tuple := "(" + strings.Join(cells, ", ") + ")"
		tuples = append(tuples, tuple)
		if n == 1 && c.rarely("repeated") {
			tuples = append(tuples, tuple)
		}
	}
	quoted := []string{"n"}
	for _, name := range names {
		quoted = append(quoted, `"`+strings.ReplaceAll(name, `"`, `""`)+`"`)
	}
	selected := slices.Clone(quoted)
	if len(selected) > 4 && c.rarely("fewer columns") {
		selected = selected[:len(selected)-1]
	}
	if c.rarely("renamed") {
		selected[1] = "id AS code, 'x' AS extra"
		rules = ", rules: [{rename: {code: id}}, {drop: extra}]"
	}
	if c.rarely("reordered") {
		slices.Reverse(selected)
	}
	skipped := pick(c, []int{-1, -1, -1, -1, 0, 2})
	query = fmt.Sprintf("SELECT %s FROM (VALUES %s) t (%s) WHERE n <> %d",
		strings.Join(selected, ", "), strings.Join(tuples, ", "), strings.Join(quoted, ", "), skipped)
	return query, rules
}

// outcome is all that a comparison says, and whether any row was discarded.
func outcome(ctx context.Context, j *job.Job, when job.Pushdown) (text string, discarded bool) {
	j.Pushdown, j.Compare.Totals = when, true
	r, err := new(review.Session).Open(ctx, reconcile.Request{Job: j, Totals: j.Compare.Totals}, nil)
	if err != nil {
		// Which of several doubtful cells is named depends on the order of the rows.
		return regexp.MustCompile(`.*(could (mark|have) ).*`).ReplaceAllString(err.Error(), "undecided"), false
	}
	defer r.Result.Close()
	document, err := reports.OfSet(ctx, tableset.Of(r), job.Layout{})
	if err != nil {
		return err.Error(), false
	}
	var out strings.Builder
	if err := reports.Write(ctx, &out, output.JSON, document); err != nil {
		return err.Error(), false
	}
	rows := 0
	for _, source := range r.Result.Sources {
		rows += source.Rows
		fmt.Fprintln(&out, source.Steps)
	}
	for _, column := range r.Result.Columns {
		fmt.Fprintf(&out, "%s %+v\n", column.Name, column.Cells)
		for _, total := range column.Totals {
			fmt.Fprintf(&out, "total %s\n", total.Text)
		}
	}
	text = out.String()
	if strings.Contains(text, "the server refused") {
		return text, false
	}
	return withoutPushdown(text), r.Result.Pushdown != nil && r.Result.Pushdown.RowsFetched < rows
}

func checkPushdown(t *testing.T, address string, c pushdownCase) {
	path := filepath.Join(t.TempDir(), "case"+job.Suffix)
	cases := 0
	discards := 0
	rapid.Check(t, func(rt *rapid.T) {
		c.T = rt
		text := c.job(address)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			rt.Fatal(err)
		}
		j, err := job.Load(path)
		if err != nil {
			rt.Fatal(err)
		}
		local, _ := outcome(t.Context(), j, job.PushNever)
		pushed, discarded := outcome(t.Context(), j, job.PushAlways)
		if local != pushed || strings.Contains(local, "query failed") {
			rt.Fatalf("%s%s%.400s", text, diff.Diff("local", []byte(local), "pushed down", []byte(pushed)), local)
		}
		cases++
		if discarded {
			discards++
		}
	})
	t.Logf("rows were discarded in %d of %d cases", discards, cases)
	if 4*discards < cases {
		t.Error("that is too few to show anything")
	}
}

func TestPushdownAgreesOnPostgres(t *testing.T) {
	t.Parallel()
	address, err := url.Parse(serverFor(t, "TIEOUT_TEST_POSTGRES"))
	if err != nil {
		t.Fatal(err)
	}
	connect := func() func(string) error {
		conn, err := pgconn.Connect(t.Context(), address.String())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.Close(context.Background()) })
		return func(statements string) error { return conn.Exec(context.Background(), statements).Close() }
	}
	// An extension belongs to a whole database, so the test has its own.
	admin := connect()
	name := fmt.Sprint("pushdown", os.Getpid())
	if err := admin("CREATE DATABASE " + name); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = admin("DROP DATABASE " + name + " WITH (FORCE)") })
	address.Path = "/" + name
	exec := connect()
	const setUp = "CREATE EXTENSION citext; " +
		"CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false)"
	if err := exec(setUp); err != nil {
		t.Fatal(err)
	}
	accepts := func(expression string) bool { return exec("SELECT "+expression) == nil }
	checkPushdown(t, address.String(), pushdownCase{accepts: accepts})
}

// A case takes Trino several seconds, so this one runs only when asked for.
func TestPushdownAgreesOnTrino(t *testing.T) {
	if os.Getenv("TIEOUT_TEST_SLOW") == "" {
		t.Skip("TIEOUT_TEST_SLOW is not set")
	}
	checkPushdown(t, serverFor(t, "TIEOUT_TEST_TRINO"), pushdownCase{trino: true})
}
