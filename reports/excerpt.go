package reports

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// excerpt is the start of a table, for a format that cannot hold any amount.
type excerpt struct {
	header []output.Cell
	rows   [][]output.Cell
	// total counts all the table's rows. shortened has the row of each cell that was cut.
	total     int
	shortened []int
}

// excerptOf keeps a table's first rows, and the first characters that show makes of their cells.
func excerptOf(ctx context.Context, t output.Table, rows, characters int, show func(string) string) (*excerpt, error) {
	e := &excerpt{}
	keep := func(row []output.Cell) []output.Cell {
		kept := make([]output.Cell, len(row))
		for i, cell := range row {
			text := show(string(cell.Text))
			if utf8.RuneCountInString(text) > characters {
				text = string([]rune(text)[:characters]) + "…"
				e.shortened = append(e.shortened, len(e.rows))
			}
			kept[i] = output.Cell{Text: []byte(text), Value: table.Value{Kind: cell.Value.Kind}, Mark: cell.Mark}
		}
		return kept
	}
	e.header = keep(t.Header())
	return e, t.Each(ctx, func(row []output.Cell) error {
		e.total++
		if e.total <= rows {
			e.rows = append(e.rows, keep(row))
		}
		return nil
	})
}

// first returns the excerpt with no more than n rows.
func (e excerpt) first(n int) *excerpt {
	e.rows = e.rows[:min(n, len(e.rows))]
	cut, _ := slices.BinarySearch(e.shortened, n)
	e.shortened = e.shortened[:cut]
	return &e
}

// omitted says what is left out, if anything is.
func (e *excerpt) omitted() string {
	var parts []string
	if e.total > len(e.rows) {
		parts = append(parts, "Only the first "+words.Number(len(e.rows))+" of "+words.Count(e.total, "row")+" are listed.")
	}
	if n := len(e.shortened); n > 0 {
		parts = append(parts, words.Count(n, "long value")+words.Pick(n, " is", " are")+" cut short.")
	}
	if parts == nil {
		return ""
	}
	return strings.Join(parts, " ") + " The XLSX, HTML and CSV reports hold everything."
}
