package formula

import (
	"slices"
	"testing"

	"github.com/tieout-dev/tieout/internal/table"
)

type oneCell struct {
	cell    table.Cell
	reading *table.Reading
}

func (c oneCell) Cell(int) (table.Cell, *table.Reading) { return c.cell, c.reading }

// indexed returns the rows that a condition on x holds for, and those that an index leaves.
func indexed(t *testing.T, x *Index, rows []oneCell, text string) (holding, left []int, narrowed bool) {
	t.Helper()
	syntax, err := ParseCondition(text)
	if err != nil {
		t.Fatal(err)
	}
	f, err := syntax.Compile(Scope{Names: []string{"x"}})
	if err != nil {
		t.Fatal(err)
	}
	for at, row := range rows {
		if holds, _ := new(Evaluator).Test(f, row); holds {
			holding = append(holding, at)
		}
	}
	if left, narrowed, err = x.Candidates(t.Context(), f, func(at int) Row { return rows[at] }); err != nil {
		t.Fatal(err)
	}
	return holding, left, narrowed
}

func TestAnIndexRulesOutNoRowThatAConditionHoldsFor(t *testing.T) {
	texts := []string{
		"", " ", "a", "A", " a", "1", "1.0", "01", "1,5", "1.5", "$1", "true", "TRUE", "NA", "45355", "2024-03-04",
		"04/03/2024", "2024-03-04T00:00:00Z", "1709510400", "10:30", "10:30:00",
	}
	readings := []*table.Reading{
		nil,
		{Text: true},
		{FoldCase: true},
		{Booleans: true, EmptyText: true},
		{Serials: true},
		{Nulls: table.NullsOf([]string{"NA"})},
		{Spelling: table.Spelling{Extras: table.Currencies}},
	}
	var rows []oneCell
	for _, reading := range readings {
		rows = append(rows, oneCell{table.Cell{Bytes: []byte("true"), Type: table.TypeBool}, reading})
		rows = append(rows, oneCell{List([]table.Cell{{Bytes: []byte("a")}}), reading})
		for _, text := range texts {
			for _, kind := range []table.Type{table.Untyped, table.TypeText} {
				rows = append(rows, oneCell{table.Cell{Bytes: []byte(text), Type: kind}, reading})
			}
		}
	}
	constants := []string{"nil", "true", "1", "1.50", "45355", "3 / 2", `date("2024-03-04")`}
	for _, text := range texts {
		constants = append(constants, `"`+text+`"`)
	}
	x := NewIndex(len(rows))
	for _, c := range constants {
		for _, text := range []string{
			"x == " + c, c + " == x", `x in ["b", ` + c + "]", "x == 1 || x == " + c, "x != 2 && x == " + c,
		} {
			holding, left, narrowed := indexed(t, x, rows, text)
			lost := slices.DeleteFunc(holding, func(at int) bool { return slices.Contains(left, at) })
			if !narrowed || len(lost) > 0 {
				t.Errorf("%s: narrowed is %t, and the rows %v are lost", text, narrowed, lost)
			}
		}
	}
}

func TestAnIndexLeavesOnlyWhatIsRequired(t *testing.T) {
	var rows []oneCell
	for _, text := range []string{"1", "2", "2.0", "a", ""} {
		rows = append(rows, oneCell{cell: table.Cell{Bytes: []byte(text)}})
	}
	for text, want := range map[string][]int{
		"x == 2":                     {1, 2},
		`x in [1, 2, "a"] && x == 1`: {0},
		`x > 0 && x == "a"`:          {3},
		"x == 1 || x == nil":         {0, 4},
		"x == 1 || x > 1":            nil,
		"x != 1":                     nil,
		"x not in [1]":               nil,
		"!(x == 1)":                  nil,
	} {
		_, left, narrowed := indexed(t, NewIndex(len(rows)), rows, text)
		if !slices.Equal(left, want) || narrowed != (want != nil) {
			t.Errorf("%s: got %v and %t, want %v", text, left, narrowed, want)
		}
	}
}
