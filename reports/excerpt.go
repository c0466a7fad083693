package reports

import (
	"context"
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
	// total counts all the table's rows, and shortened the cells that were cut.
	total, shortened int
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
				e.shortened++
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

// omitted says what is left out, if anything is.
func (e *excerpt) omitted() string {
	var parts []string
	if e.total > len(e.rows) {
		parts = append(parts, "Only the first "+words.Number(len(e.rows))+" of "+words.Count(e.total, "row")+" are listed.")
	}
	if e.shortened > 0 {
		parts = append(parts, words.Count(e.shortened, "long value")+words.Pick(e.shortened, " is", " are")+" cut short.")
	}
	if parts == nil {
		return ""
	}
	return strings.Join(parts, " ") + " The XLSX, HTML and CSV reports hold everything."
}
