package compare_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/a1"
	"github.com/tieout-dev/tieout/internal/table"
)

var strictly = compare.Options{Key: []string{"id"}, Strict: true}

// headed has one row, with a 1 under each name.
func headed(name string, header []string) sheet {
	row := make([]string, len(header))
	for i := range row {
		if header[i] != "" {
			row[i] = "1"
		}
	}
	return sheet{name: name, rows: [][]string{header, row}}
}

func namesOfDifferences(r *compare.Result) []string {
	var names []string
	for i := range r.Differences {
		names = append(names, r.ColumnOf(&r.Differences[i]))
	}
	return slices.Sorted(slices.Values(names))
}

func TestHeaders(t *testing.T) {
	for _, c := range []struct{ why, ours, theirs, ignore, want string }{
		{"one column moved", "id|a|b|c|d", "id|b|c|d|a", "", "place of a"},
		{"two changed places", "id|a|b|c", "id|c|b|a", "", "place of a,place of c"},
		{"an inserted column is already a difference", "id|a|b", "id|x|a|b", "", "x"},
		{"unless it is ignored", "id|a|b", "id|x|a|b", "x", "place of a"},
		{"which at the end shifts nothing", "id|a|b", "id|a|b|x", "x", ""},
		{"ignored columns may change places and names", "id|x|y|a", "id|Y|X|a", "x|y", ""},
		{"an empty column", "id|a|b|c", "id|a||b|c", "", "place of b"},
		{"a margin", "id|a|b", "|id|a|b", "", "place of id"},
		{"case, spacing and padding", "id|a|b c|d", "id|A|b_c|d ", "", "header of a,header of b c,header of d"},
	} {
		options := strictly
		options.Ignore = strings.FieldsFunc(c.ignore, func(r rune) bool { return r == '|' })
		r := run(t, options, headed("a", strings.Split(c.ours, "|")), headed("b", strings.Split(c.theirs, "|")))
		if got := strings.Join(namesOfDifferences(r), ","); got != c.want {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}

func TestPlacesAgreeExactlyWhenTheHeadersDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		orders := rapid.Permutation([]string{"id", "a", "b", "c", "", ""})
		var sheets []sheet
		same := true
		for _, name := range []string{"p", "q", "r"}[:rapid.IntRange(2, 3).Draw(t, "sources")] {
			sheets = append(sheets, headed(name, orders.Draw(t, name)))
			same = same && slices.Equal(sheets[0].rows[0], sheets[len(sheets)-1].rows[0])
		}
		found := namesOfDifferences(run(t, strictly, sheets...))
		if (len(found) == 0) != same {
			t.Fatalf("%v gives %q", sheets, found)
		}
		slices.Reverse(sheets)
		if again := namesOfDifferences(run(t, strictly, sheets...)); !slices.Equal(found, again) {
			t.Fatalf("the order of the sources turns %q into %q", found, again)
		}
	})
}

// workbookOf has the columns id and v, and one row.
func workbookOf(t *testing.T, name string, id, v table.Cell) compare.Source {
	t.Helper()
	var spool table.Spool
	if err := spool.Add(2, []table.Cell{id, v}); err != nil {
		t.Fatal(err)
	}
	sheet := spool.Table(table.Origin{File: name}, []string{"id", "v"})
	sheet.Workbook = true
	sheet.Parts[0].Layout.Unreadable = a1.IsUnreadable(v.Format.Formula())
	return compare.Source{Name: name, Table: sheet}
}

func TestACellCountsOnceAndIsStoredWithAllItsDifferences(t *testing.T) {
	cell := func(text string, kind table.Type, code, form string) table.Cell {
		return table.Cell{Bytes: []byte(text), Type: kind, Format: table.FormatOf(code).WithFormula(form)}
	}
	r, err := compare.Run(t.Context(), []compare.Source{
		workbookOf(t, "a", cell("1", table.TypeNumber, "General", ""), cell("2", table.TypeNumber, "0.0", "=A{row}*2")),
		workbookOf(t, "b", cell("1", table.TypeText, "General", ""), cell("3", table.TypeNumber, "0", "")),
	}, strictly, nil)
	var file bytes.Buffer
	if err == nil {
		err = r.Encode(&file, compare.Annex{})
	}
	if err == nil {
		r, _, err = compare.Decode(&file)
	}
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for i := range r.Differences {
		d := &r.Differences[i]
		line := d.Kind.String() + " " + r.ColumnOf(d)
		if d.Kind.OfStorage() {
			line += " " + r.Inspect().Stored(d, 0) + "/" + r.Inspect().Stored(d, 1)
		}
		got = append(got, line)
	}
	want := []string{"type id number/text", "value v", "format v 0.0/0", "formula v =A2*2/no formula"}
	if !slices.Equal(got, want) || r.Cells != (compare.CellCounts{Compared: 2, Different: 2}) || r.Rows.Different != 1 {
		t.Errorf("got %q, with %+v and %+v", got, r.Cells, r.Rows)
	}
}

func TestAnUnreadableFormulaDiffersFromItself(t *testing.T) {
	id := table.Cell{Bytes: []byte("1"), Type: table.TypeNumber}
	v := id
	v.Format = v.Format.WithFormula(a1.Unreadable("3a01"))
	r, err := compare.Run(
		t.Context(),
		[]compare.Source{workbookOf(t, "a", id, v), workbookOf(t, "b", id, v)},
		strictly,
		nil,
	)
	if err != nil || len(r.Differences) != 1 || r.Differences[0].Kind != compare.KindFormula {
		t.Errorf("got %v, %v", r, err)
	}
}
