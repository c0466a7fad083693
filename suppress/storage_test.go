package suppress_test

import (
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/suppress"
)

// workbooks compares two workbooks that have one cell v each.
func workbooks(t *testing.T, tolerance *table.Tolerance, cells ...table.Cell) *compare.Result {
	t.Helper()
	var sources []compare.Source
	for i, cell := range cells {
		var spool table.Spool
		if err := spool.Add(1, []table.Cell{number("1"), cell}); err != nil {
			t.Fatal(err)
		}
		rows := spool.Table(table.Origin{}, []string{"id", "v"})
		rows.Workbook = true
		sources = append(sources, compare.Source{Name: []string{"a", "b"}[i], Table: rows})
	}
	r, err := compare.Run(t.Context(), sources, compare.Options{Key: []string{"id"}, Tolerance: tolerance}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func number(text string) table.Cell { return table.Cell{Bytes: []byte(text), Type: table.TypeNumber} }
func asText(text string) table.Cell { return table.Cell{Bytes: []byte(text), Type: table.TypeText} }

func openKinds(r *compare.Result, entries ...*suppress.Entry) string {
	var kinds []string
	for i, ruling := range suppress.Apply(r, nil, entries, nil, formula.Calendar{Today: today}).Rulings.All() {
		if ruling.Open() {
			kinds = append(kinds, r.Differences[i].Kind.String())
		}
	}
	return strings.Join(kinds, " ")
}

func TestHowACellIsStoredIsADifferenceOfItsOwn(t *testing.T) {
	cent, _ := table.ParseTolerance("0.01")
	formatted := number("10")
	formatted.Format = table.FormatOf("0%")
	for _, c := range []struct {
		why       string
		tolerance *table.Tolerance
		other     table.Cell
		want      string
	}{
		{"a number as text", nil, asText("10.00"), "value type"},
		{"another format", nil, formatted, "value format"},
		{"a tolerance is about the value", cent, asText("10.00"), "type"},
		{"a word cannot be stored as a number", nil, asText("N/A"), "value"},
		{"nor can an error", nil, table.Cell{Bytes: []byte("#N/A"), Type: table.TypeError}, "value"},
		{"a blank is not stored", nil, table.Cell{}, "value"},
	} {
		r := workbooks(t, c.tolerance, number("10.01"), c.other)
		if got := openKinds(r); got != c.want || r.Cells.Different != 1 {
			t.Errorf("%s: %q in %d cells, want %q in one", c.why, got, r.Cells.Different, c.want)
		}
	}
}

func TestExplainingAValueLeavesItsType(t *testing.T) {
	both := workbooks(t, nil, number("10.01"), asText("10.00"))
	typeOnly := workbooks(t, nil, number("10"), asText("10"))
	pattern := func(target suppress.Target) suppress.Entry {
		target.Scope = suppress.Pattern
		return suppress.Entry{Target: target, Note: suppress.Note{Verdict: "KNOWN"}}
	}
	released := entryFor(both, 1, suppress.AnyValue)
	released.Kind = ""
	for _, c := range []struct {
		why            string
		entry          suppress.Entry
		both, typeOnly string
	}{
		{"a pin", entryFor(both, 0, suppress.Pinned), "type", "type"},
		{"any value", entryFor(both, 0, suppress.AnyValue), "type", "type"},
		{"a formula on the values", pattern(suppress.Target{When: "gap <= 0.01"}), "type", "type"},
		{"a tag on the type", entryFor(both, 1, suppress.AnyValue), "value", ""},
		{"one from before tags had that kind", released, "value", ""},
		{"a formula on the kind", pattern(suppress.Target{When: `kind == "type"`}), "value", ""},
		{"the whole column", pattern(suppress.Target{When: `column == "v"`}), "", ""},
	} {
		got := [2]string{openKinds(both, &c.entry), openKinds(typeOnly, &c.entry)}
		if want := [2]string{c.both, c.typeOnly}; got != want {
			t.Errorf("%s leaves %q open, want %q", c.why, got, want)
		}
	}
}
