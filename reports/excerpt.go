package reports

import (
	"bytes"
	"context"
	"strings"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// excerpt is the start of a table, for a format that cannot hold any amount.
type excerpt struct {
	rows [][]output.Cell
	// total counts all the table's rows, and shortened the cells that were cut.
	total, shortened int
}

// excerptOf keeps a table's first rows, and the first characters of their cells.
func excerptOf(ctx context.Context, t output.Table, rows, characters int) (*excerpt, error) {
	e := &excerpt{}
	return e, t.Each(ctx, func(row []output.Cell) error {
		if e.total++; e.total > rows {
			return nil
		}
		kept := make([]output.Cell, len(row))
		for i, cell := range row {
			text := bytes.Clone(cell.Text)
			if utf8.RuneCount(text) > characters {
				text = []byte(string(bytes.Runes(text)[:characters]) + "…")
				e.shortened++
			}
			kept[i] = output.Cell{Text: text, Value: table.Value{Kind: cell.Value.Kind}, Mark: cell.Mark}
		}
		e.rows = append(e.rows, kept)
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
