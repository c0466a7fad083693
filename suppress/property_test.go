package suppress_test

import (
	"errors"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/spelling"
	"github.com/tieout-dev/tieout/suppress"
)

var (
	anyTexts = []string{
		"", " ", "a", "A", " a", "007", "7", "1.10", "1.1", "1e16", "30E2", "3000", "2.5e3", "-0", "1,5", "1.234,5", "(2)",
		"2027-01-04", "2027-01-04T00:00:00", "25/12/2024", "46391", "true", "TRUE", "null", "NA", "*", "a / b", `["a"]`,
		"é", "e\u0301", "two\r\nlines",
	}
	typedCells = map[table.Type][]string{
		table.TypeText:   anyTexts,
		table.TypeNumber: {"7", "1.10", "1e16", "1E+16", "30E2", "3000", "1e-7", "46391"},
		table.TypeDate:   {"2027-01-04", "2027-01-04T10:00:00Z", "10:00:00"},
		table.TypeBool:   {"true", "false"},
		table.TypeError:  {"#N/A"},
		table.TypeList:   {`["a"]`, `["1.10",null,"b"]`, `["a", "é"]`},
		table.Untyped:    {""},
	}
)

// drawSource returns a text file, a typed file, a workbook or a database table.
func drawSource(t *rapid.T, name, kind string) compare.Source {
	var spool table.Spool
	var types [3]table.TypeSet
	for line := range rapid.IntRange(1, 5).Draw(t, "rows") {
		cells := make([]table.Cell, len(types))
		for c := range cells {
			texts := anyTexts
			if kind != "text" {
				cells[c].Type = rapid.SampledFrom(slices.Sorted(maps.Keys(typedCells))).Draw(t, "type")
				texts = typedCells[cells[c].Type]
				types[c] = types[c].With(cells[c].Type)
			}
			// Few keys, so that rows pair and repeat.
			if c < 2 && rapid.Bool().Draw(t, "common key") {
				texts = texts[:1]
			}
			cells[c].Bytes = []byte(rapid.SampledFrom(texts).Draw(t, "text"))
		}
		if err := spool.Add(line+1, cells); err != nil {
			t.Fatal(err)
		}
	}
	rows := spool.Table(table.Origin{File: name}, []string{"x", "y", "v"})
	rows.Workbook, rows.KeepsNull = kind == "workbook", kind == "database"
	for c := range rows.Columns {
		rows.Columns[c].Types = types[c]
		rows.Columns[c].Reading.Nulls = table.NullsOf([]string{"NA"})
	}
	return compare.Source{Name: name, Table: rows}
}

func TestAnyDifferenceThatIsTaggedIsExplained(t *testing.T) {
	kinds := rapid.SampledFrom([]string{"text", "typed", "workbook", "database"})
	rapid.Check(t, func(rt *rapid.T) {
		kind := kinds.Draw(rt, "kind")
		all := []compare.Source{drawSource(rt, "a", kind), drawSource(rt, "b", kind)}
		if rapid.Bool().Draw(rt, "a third source") {
			all = append(all, drawSource(rt, "c", kinds.Draw(rt, "its kind")))
		}
		options := compare.Options{
			Key:    rapid.SampledFrom([][]string{{"x"}, {"x", "y"}, nil}).Draw(rt, "key"),
			Strict: rapid.Bool().Draw(rt, "strict"),
		}
		r, err := compare.Run(t.Context(), all, options, nil)
		if errors.As(err, new(*spelling.UndecidedError)) {
			rt.Skip("the sources are ambiguous")
		} else if err != nil {
			rt.Fatal(err)
		}
		scope := rapid.SampledFrom([]suppress.Scope{suppress.Pinned, suppress.AnyValue, suppress.Pattern}).Draw(rt, "scope")
		var entries []suppress.Entry
		for i := range r.Differences {
			entry := entryFor(r, i, scope)
			entries = append(entries, entry)
			if o := suppress.Apply(r, nil, []*suppress.Entry{&entry}, nil, formula.Calendar{Today: today}); o.Rulings.Open(i) {
				rt.Fatalf("difference %d is still open under %+v", i, entry.Target)
			}
		}
		if o := suppress.Apply(r, nil, saved(t, entries...), nil, formula.Calendar{Today: today}); o.Open > 0 {
			rt.Fatalf("%d are open once all are tagged and saved", o.Open)
		}
	})
}
