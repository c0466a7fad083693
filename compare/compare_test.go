package compare_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
)

func TestDifferences(t *testing.T) {
	within := func(text string) compare.Options {
		return compare.Options{Key: []string{"id"}, Tolerance: tolerance(t, text)}
	}
	for _, c := range []struct {
		why     string
		options compare.Options
		sources []string
		want    []string
	}{
		{"numbers sort by size and before text", keyed("id"), []string{"id\nb\n10\n9\n-2\n-10", "id"},
			[]string{"row -10 not in b", "row -2 not in b", "row 9 not in b", "row 10 not in b", "row b not in b"}},
		{
			"one source keeps 1.1 and 1.10 apart, so they are text",
			keyed("id"),
			[]string{"id|v\n1.1|x\n1.10|y", "id|v\n1.10|x"},
			[]string{"row 1.1 not in b", "value 1.10 v a=y,b=x"},
		},
		{"that holds when only the streamed source does", keyed("id"), []string{"id|v\n1.10|x", "id|v\n1.1|x\n1.10|y"},
			[]string{"row 1.1 not in a", "value 1.10 v a=x,b=y"}},
		{
			"a later identical row takes the partner from an earlier, different one",
			keyed("id"),
			[]string{"id|v\n1|x", "id|v\n1|y\n1|x"},
			[]string{"row 1 not in a"},
		},
		{"a row within tolerance is the nearer one", within("0.01"), []string{"id|v|w\n1|5|p", "id|v|w\n1|9|p\n1|5.01|p"},
			[]string{"row 1 not in a"}},
		{
			"a tolerance never applies to a key",
			within("1"),
			[]string{"id|v\n1|x", "id|v\n2|x"},
			[]string{"row 1 not in b", "row 2 not in a"},
		},
		{
			"a tolerance bounds the whole spread, and two majorities name no outlier",
			within("0.01"),
			[]string{"id|v\n1|1.00", "id|v\n1|1.01", "id|v\n1|1.02"},
			[]string{"value 1 v a=1.00,b=1.01,c=1.02"},
		},
		{"a majority may agree only within tolerance", within("0.01"), []string{"id|v\n1|1.00", "id|v\n1|1.01", "id|v\n1|5"},
			[]string{"value 1 v a=1.00,b=1.01,c=5 outlier c"}},
		{
			"a share is taken of the larger magnitude",
			within("10%"),
			[]string{"id|v\n1|-100\n2|-100", "id|v\n1|-90\n2|-89.9"},
			[]string{"value 2 v a=-100,b=-89.9"},
		},
		{
			"strict reports spelling",
			compare.Options{Key: []string{"id"}, Strict: true},
			[]string{"id|v\n1|1.0", "id|v\n1|1"},
			[]string{"spelling 1 v a=1.0,b=1"},
		},
		{
			"a text column is not read as numbers",
			compare.Options{Key: []string{"id"}, Columns: []compare.ColumnOptions{{Name: "V", Text: true}}},
			[]string{"id|v\n1|1.10", "id|v\n1|1.1"},
			[]string{"value 1 v a=1.10,b=1.1"},
		},
		{
			"case can be folded in keys and cells",
			compare.Options{
				Key:     []string{"id"},
				Columns: []compare.ColumnOptions{{Name: "id", FoldCase: true}, {Name: "v", FoldCase: true}},
			},
			[]string{"id|v\nab|Straße", "id|v\nAB|STRASSE"},
			[]string{},
		},
		{
			"repeated names pair by occurrence",
			keyed("id"),
			[]string{"id|v|v\n1|p|q", "v|id|v\np|1|r"},
			[]string{"value 1 v (2) a=q,b=r"},
		},
		{
			"names that differ only by case keep to their own",
			keyed("id"),
			[]string{"id|v|V\n1|p|q", "id|V|v\n1|q|p"},
			[]string{},
		},
		{
			"an ignored column may be missing",
			compare.Options{Key: []string{"id"}, Ignore: []string{"v"}},
			[]string{"id|v\n1|p", "id\n1"},
			[]string{},
		},
		{
			"a serial number is the date it stands for",
			keyed("id"),
			[]string{
				"id|d\n1|45366\n2|45366.5\n3|20240315\n4|45367",
				"id|d\n1|2024-03-15\n2|2024-03-15 12:00\n3|2024-03-15\n4|2024-03-15",
			},
			[]string{"value 4 d a=45367,b=2024-03-15"},
		},
		{"and so in a key", keyed("d"), []string{"d|v\n45366|x", "d|v\n2024-03-15|x"}, []string{}},
	} {
		t.Run(c.why, func(t *testing.T) {
			var sheets []sheet
			for i, text := range c.sources {
				sheets = append(sheets, parse(string(rune('a'+i)), text))
			}
			mustEqual(t, describe(run(t, c.options, sheets...)), c.want)
		})
	}
}

func TestMistakesInOptionsNameTheNearestColumn(t *testing.T) {
	for want, options := range map[string]compare.Options{
		`a: there is no key column "amoont"; did you mean "amount"?`: keyed("amoont"),
		`b: there is no key column "note"`:                           keyed("note"),
		`"amont" to ignore; did you mean "amount"?`:                  {Ignore: []string{"amont"}},
		"both in the key and ignored":                                {Key: []string{"id"}, Ignore: []string{"ID"}},
		"never has a tolerance": {
			Key:     []string{"id"},
			Columns: []compare.ColumnOptions{{Name: "id", Tolerance: tolerance(t, "1")}},
		},
	} {
		_, err := try(t, options, parse("a", "id|amount|note"), parse("b", "id|amount"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTypedCells(t *testing.T) {
	money := table.FormatOf("#,##0.00")
	cell := func(text string, stored table.Type, format table.Format) table.Cell {
		return table.Cell{Bytes: []byte(text), Type: stored, Format: format}
	}
	for _, c := range []struct {
		why                  string
		a, b                 table.Cell
		workbooks, databases bool
		want                 string
	}{
		{why: "a boolean equals its name in any case", a: cell("true", table.TypeBool, 0), b: cell("TRUE", table.Untyped, 0)},
		{
			why:       "but the texts of two databases do not",
			a:         cell("true", table.TypeText, 0),
			b:         cell("TRUE", table.TypeText, 0),
			databases: true,
			want:      "value",
		},
		{why: "and it is never 1", a: cell("true", table.TypeBool, 0), b: cell("1", table.Untyped, 0), want: "value"},
		{
			why:       "workbooks compare types",
			a:         cell("4", table.TypeNumber, 0),
			b:         cell("4", table.TypeText, 0),
			workbooks: true,
			want:      "type",
		},
		{
			why:       "and formats",
			a:         cell("4", table.TypeNumber, 0),
			b:         cell("4", table.TypeNumber, money),
			workbooks: true,
			want:      "format",
		},
		{
			why:       "a cell counts once",
			a:         cell("4", table.TypeText, 0),
			b:         cell("5", table.TypeNumber, money),
			workbooks: true,
			want:      "value",
		},
		{why: "an empty cell has no type", a: cell(" ", table.TypeText, 0), workbooks: true},
		{why: "other sources do not compare types", a: cell("4", table.TypeNumber, money), b: cell("4", table.TypeText, 0)},
		{why: "databases tell null from empty text", a: cell("", table.TypeText, 0), databases: true, want: "value"},
		{why: "files do not", a: cell("", table.TypeText, 0)},
		{
			why: "lists compare element by element",
			a:   cell(`["1.0","x"]`, table.TypeList, 0),
			b:   cell(`["1"," x"]`, table.TypeList, 0),
		},
		{
			why:  "and in order",
			a:    cell(`["1","2"]`, table.TypeList, 0),
			b:    cell(`["2","1"]`, table.TypeList, 0),
			want: "value",
		},
	} {
		var sources []compare.Source
		for i, value := range []table.Cell{c.a, c.b} {
			var spool table.Spool
			if err := spool.Add(2, []table.Cell{{Bytes: []byte("k")}, value}); err != nil {
				t.Fatal(err)
			}
			source := compare.Source{Name: fmt.Sprint(i), Table: spool.Table(table.Origin{}, []string{"id", "v"})}
			source.Table.Workbook, source.Table.KeepsNull = c.workbooks, c.databases
			sources = append(sources, source)
		}
		r, err := compare.Run(context.Background(), sources, keyed("id"), nil)
		if err != nil {
			t.Fatal(err)
		}
		if got, _, _ := strings.Cut(strings.Join(describe(r), ""), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}

func TestRates(t *testing.T) {
	r := run(t, keyed("id"), parse("a", "id|v\n1|x"), parse("b", "id|v\n1|x"), parse("c", "id|v"))
	mustEqual(t, r.Cells.Paired().String()+" "+r.Cells.Overall().String(), "100.00% 50.00%")
	for rate, want := range map[compare.Rate]string{
		{999_999, 1_000_000}: "99.99%",
		{3, 4}:               "75.00%",
		{2, 3}:               "66.67%",
		{}:                   "n/a",
	} {
		mustEqual(t, rate.String(), want)
	}
}

// Suppression lists hold these, so they may never change.
func TestFingerprintsAreStable(t *testing.T) {
	r := run(t, keyed("id"), parse("a", "id|Unit Price|w\n7|1.50|x\n8|2|y"), parse("b", "id|unit_price\n7.0|2"))
	in := r.Inspect()
	var got []string
	for i := range r.Differences {
		got = append(got, in.ID(&r.Differences[i]))
	}
	got = append(got, in.Contents(r.Differences[2].Record, 0))
	mustEqual(t, got, []string{"bea816d906c06dc1", "74865a96dda27d08", "3d6fa3b4dafe7034", "4925faade1faf6dd"})
}

// many returns a source of n rows, shuffled, that spans several blocks.
func many(name string, n int, row func(i int) []string) sheet {
	s := sheet{name: name, rows: [][]string{{"id", "v", "w", "x"}}}
	for _, i := range rand.New(rand.NewPCG(uint64(name[0]), 1)).Perm(n) {
		if cells := row(i); cells != nil {
			s.rows = append(s.rows, cells)
		}
	}
	return s
}

func TestManyBlocks(t *testing.T) {
	const n = 30_000
	row := func(i int) []string {
		return []string{fmt.Sprint("K", i), fmt.Sprint(i, "\n", i), "padding, padding", "1.5"}
	}
	left := many("a", n, row)
	right := many("b", 2*n, func(i int) []string {
		cells := row(i)
		switch {
		case i%100 == 0:
			return nil
		case i == n+1:
			return row(1)
		case i%100 == 2:
			cells[3] = "1.6"
			return cells
		default:
			return cells
		}
	})
	r := run(t, keyed("id"), left, right)
	mustEqual(t, r.Rows, compare.RowCounts{Paired: n - n/100, Different: n / 100})
	mustEqual(t, [2]int{r.Sources[0].Only, r.Sources[1].Only}, [2]int{n / 100, n - n/100})

	d := r.Differences[0]
	_, line := d.Record.Where(0)
	key := r.Inspect().Key(d.Record)[0]
	mustEqual(t, line, 2*slices.IndexFunc(left.rows, func(row []string) bool { return row[0] == key }))
}

// The copies of a key lie in many blocks, so that several cores come upon them.
func TestAKeyIsPairedOnceWhicheverCoresMeetItsCopies(t *testing.T) {
	const n, every = 60_000, 50
	row := func(i int) []string { return []string{fmt.Sprint("K", i), fmt.Sprint(i), "padding, padding", "1.5"} }
	right := many("b", n, row)
	for i := 0; i < n; i += every {
		right.rows = append(right.rows, row(i))
	}
	r := run(t, keyed("id"), many("a", n, row), right)
	mustEqual(t, r.Rows, compare.RowCounts{Paired: n})
	mustEqual(t, len(r.Differences), n/every)
}

func TestHugeGroupPairsNearestRows(t *testing.T) {
	const n = 9000
	// A third of the rows differ in one cell, and a third in two.
	left := many("a", n, func(i int) []string {
		return []string{"same", fmt.Sprint("v", i), fmt.Sprint("w", i%7), fmt.Sprint("x", i)}
	})
	right := many("b", n, func(i int) []string {
		row := []string{"same", fmt.Sprint("v", i), fmt.Sprint("w", i%7), fmt.Sprint("x", i)}
		for c := range i % 3 {
			row[1+c] += "!"
		}
		return row
	})
	r := run(t, keyed("id"), left, right)
	mustEqual(t, [2]int{r.Rows.Paired, r.Cells.Different}, [2]int{n, n})

	unlike := many("c", n, func(i int) []string { return []string{"same", fmt.Sprint("p", i), "q", "r"} })
	mustEqual(t, run(t, keyed("id"), left, unlike).Rows.Paired, n)
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	sources := []compare.Source{parse("a", "id\n1").source(t), parse("b", "id\n1").source(t)}
	_, err := compare.Run(ctx, sources, keyed("id"), nil)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
