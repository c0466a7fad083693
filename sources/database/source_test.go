package database

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tieout-dev/tieout/internal/table"
)

// valuesOf returns each row's values in the plain reading.
func valuesOf(t *testing.T, read *table.Table) (rows [][]table.Value) {
	for _, cells := range cellsOf(t, read) {
		var row []table.Value
		for _, cell := range cells {
			_, text, _ := strings.Cut(cell, ":")
			row = append(row, valueOf(text))
		}
		rows = append(rows, row)
	}
	return rows
}

func valueOf(text string) table.Value {
	return new(table.Parser).Value(&table.Reading{Booleans: true}, table.Cell{Bytes: []byte(text)})
}

func connect(t *testing.T, o Options) *Source {
	source, err := Connect(t.Context(), o)
	must(t, err)
	t.Cleanup(func() { must(t, source.Close()) })
	return source
}

// checkEveryKey seeks every value of the table, and some that it lacks, in every
// column. It expects the rows that a search of the whole table finds.
func checkEveryKey(t *testing.T, o Options) {
	whole, err := Read(t.Context(), o)
	must(t, err)
	rows := valuesOf(t, whole)
	source := connect(t, o)
	keys := map[string]table.Value{}
	for _, text := range []string{
		"x' OR '1'='1", `{"\`, "a\x00b", "日本😀", "99999999999999999999", "1.5", "1e+300", "0000-01-01",
		"9999-12-31T23:59:59.999999999",
	} {
		keys[text] = valueOf(text)
	}
	for _, value := range slices.Concat(rows...) {
		keys[string(value.Text)] = value
	}
	for field, name := range source.Columns() {
		for _, key := range keys {
			found, err := source.Matching(t.Context(), []string{name}, [][]table.Value{{key}})
			if err != nil {
				t.Fatalf("%s = %q: %v", name, key.Text, err)
			}
			want := slices.DeleteFunc(slices.Clone(rows), func(row []table.Value) bool { return !row[field].Equal(key) })
			if got := valuesOf(t, found); len(got) != len(want) {
				t.Errorf("%s = %q: found %d rows, want %d", name, key.Text, len(got), len(want))
			}
		}
	}
}

func TestMatchingMissesNothing(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, s server) {
		s.exec(map[string]string{
			"postgres": `CREATE TYPE mood AS ENUM ('up');
				CREATE TABLE t (v varchar(30), c char(30), i int2, n numeric, d date, ts timestamp,
				tz timestamptz, f float4, u uuid, e mood);
				INSERT INTO t (n, d, u, e) VALUES ('NaN', 'infinity', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', 'up')`,
			"mariadb": `CREATE TABLE t (v varchar(30), c char(30), i smallint, n decimal(5,2), d date, ts datetime(3),
				tz timestamp null, f float,
				u bigint unsigned, l varchar(5) character set latin1, e enum('2', '1'));
				INSERT INTO t (d, u, l, e) VALUES ('0000-00-00', 18446744073709551615, 'é', '1')`,
			"sqlite": `CREATE TABLE t (v text collate nocase, c, i int, n numeric, d date, ts datetime, tz timestamp, f real);
				INSERT INTO t (c) VALUES (x'12'), (1.0), (1)`,
		}[s.kind])
		for _, text := range []string{
			"a", "A", " a", "a ", "a\t", "\u00e9", "e\u0301", "", " ", "1", "1.0", "-0", "1E+0", "007", "TRUE",
			"2024-01-02 00:00", "9:30",
		} {
			s.exec(fmt.Sprintf("INSERT INTO t (v, c) VALUES ('%s', '%[1]s')", text))
		}
		s.exec(
			`INSERT INTO t (i, n, d, ts, tz, f)
			VALUES (1, 1.00, '2024-01-02', '2024-01-02 00:00:00', '2024-01-02 00:00:00', 0.1),
			(0, 0.10, '2024-01-03', '2024-01-02 10:00:00.5', '2024-01-02 05:45:00', 1)`,
		)
		checkEveryKey(t, Options{URL: s.url, Table: "t"})
	})
}

func TestMatchingOnTrino(t *testing.T) {
	url := os.Getenv("TIEOUT_TEST_TRINO")
	if url == "" {
		t.Skip("TIEOUT_TEST_TRINO is not set")
	}
	checkEveryKey(t, Options{URL: url, Query: `SELECT * FROM (VALUES
		(' é', CHAR 'a ', 1, 1.00, DATE '2024-01-02', TIMESTAMP '2024-01-02 00:00:00.5',
			TIMESTAMP '2024-01-02 05:45 +05:45', UUID 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'),
		('1.0', 'a', NULL, NULL, NULL, TIMESTAMP '2024-01-02 00:00:00', NULL, NULL)) t (v, c, i, n, d, ts, tz, u)`})
	var keys [][]table.Value
	for i := range 2500 {
		keys = append(keys, []table.Value{valueOf(strconv.Itoa(i))})
	}
	customers := connect(t, Options{URL: url, Table: "tpch.tiny.customer"})
	found, err := customers.Matching(t.Context(), []string{"custkey"}, keys)
	must(t, err)
	if len(cellsOf(t, found)) != 1500 {
		t.Errorf("found %d of 1500 customers", len(cellsOf(t, found)))
	}
}

func TestMatchingInBatches(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, s server) {
		const rows = batchSize + 1000
		var values []string
		var keys [][]table.Value
		for i := range rows {
			// Across batches, these keys differ only in what a collation ignores.
			letter := "K"
			if i < batchSize {
				letter = "k"
			}
			code := fmt.Sprint(letter, i%batchSize)
			values = append(values, fmt.Sprintf("('%s', %d)", code, i%100))
			keys = append(keys, []table.Value{valueOf(code), valueOf(strconv.Itoa(i % 100))})
		}
		s.exec("CREATE TABLE t (code varchar(9), part int); INSERT INTO t VALUES ('k1', 2), " + strings.Join(values, ","))
		for _, query := range []string{"SELECT * FROM t -- all", "SELECT code, part, 1 AS part FROM t"} {
			source := connect(t, Options{URL: s.url, Query: query})
			var callers sync.WaitGroup
			for range 2 {
				callers.Go(func() {
					found, err := source.Matching(t.Context(), []string{"CODE", "part"}, append(keys[:rows:rows], keys[0]))
					if err != nil {
						t.Error(err)
					} else if got := len(cellsOf(t, found)); got != rows {
						t.Errorf("%s: found %d rows, want each of %d once", query, got, rows)
					}
				})
			}
			callers.Wait()
		}
	})
}

func TestMatchingCountsQueries(t *testing.T) {
	s := postgres(t)
	// The function gives each statement the next number, in a setting of the session.
	s.exec(`CREATE FUNCTION next_number() RETURNS int LANGUAGE sql AS
		$$ SELECT set_config('test.n', (coalesce(current_setting('test.n', true), '0')::int + 1)::text, true)::int $$`)
	const query = "SELECT id, (SELECT next_number()) AS statement FROM generate_series(1, 15000) id"
	source := connect(t, Options{URL: s.url, Query: query})
	var keys [][]table.Value
	for i := range 3 * batchSize {
		keys = append(keys, []table.Value{valueOf(strconv.Itoa(i + 1))})
	}
	found, err := source.Matching(t.Context(), []string{"id"}, keys)
	must(t, err)
	if rows := cellsOf(t, found); len(rows) != len(keys) || rows[len(rows)-1][1] != "number:3" {
		t.Errorf("found %d rows, the last being %s; want %d in 3 statements", len(rows), rows[len(rows)-1], len(keys))
	}
}
