package suppress

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources"
	"github.com/tieout-dev/tieout/sources/workbook"
)

// longTexts are the texts that a workbook of ours keeps apart, because no cell can hold them.
type longTexts struct {
	// byRow reads them when the first is wanted.
	byRow func() (map[int]string, error)
}

func newLongTexts(ctx context.Context, path string) *longTexts {
	return &longTexts{sync.OnceValues(func() (map[int]string, error) { return readLongTexts(ctx, path) })}
}

// restore gives a cell that points at a long text that text. Pinning the pointer would cover nothing.
func (l *longTexts) restore(cell *table.Cell) error {
	row, start, points := output.LongTextPointer(cell.Bytes)
	if !points {
		return nil
	}
	texts, err := l.byRow()
	if err != nil || texts[row] == "" || !strings.HasPrefix(texts[row], start) {
		return fmt.Errorf("a cell's text should be in row %d of the sheet %q, and is not; "+
			"import the workbook with that sheet as it was written", row, output.LongTextSheet)
	}
	cell.Bytes = []byte(texts[row])
	return nil
}

func readLongTexts(ctx context.Context, path string) (texts map[int]string, err error) {
	texts = map[int]string{}
	sources.LookInWorkbook(ctx, path, func(book workbook.Book) {
		at := slices.IndexFunc(book.Sheets(), func(s workbook.Sheet) bool { return s.Name == output.LongTextSheet })
		if at < 0 {
			return
		}
		_, err = book.Read(ctx, book.Sheets()[at], nil, func(row int, pieces []table.Cell) error {
			var text strings.Builder
			for _, piece := range pieces {
				text.Write(piece.Bytes)
			}
			texts[row] = text.String()
			return nil
		})
	})
	return texts, err
}
