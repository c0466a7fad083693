package grid

import (
	"errors"
	"fmt"
	"testing"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
)

func TestMergesCostOnlyWhatTheyChange(t *testing.T) {
	for _, c := range []struct {
		why, merged string
		reads       int
		err         error
	}{
		{"a title", "A1:C2", 1, nil},
		{"a header of two rows", "A3:A4", 1, nil},
		{"a line across the table", "A300:C300", 1, nil},
		{"a few rows", "A5:A9", 2, nil},
		{"more than the limit", "A5:A1048576", 2, table.ErrUnpacksTooFar},
	} {
		merged, _ := workbook.ParseRange(c.merged)
		reads := 0
		read := func(row workbook.RowFunc) (workbook.Shape, error) {
			reads++
			lines := [][]string{{"Our title"}, nil, {"fund", "Sum"}, {"", "debit", "credit"}, {"Growth fund", "1", "2"}}
			for n := range 300 {
				lines = append(lines, []string{"", fmt.Sprint(n), "2"})
			}
			for i, line := range lines {
				var cells []table.Cell
				for _, text := range line {
					cells = append(cells, table.Cell{Bytes: []byte(text)})
				}
				if err := row(i+1, cells); err != nil {
					return workbook.Shape{}, err
				}
			}
			return workbook.Shape{Merged: []workbook.Range{merged}}, nil
		}
		if _, err := (Sheet{Limit: 1000, Read: read}).Table(t.Context()); reads != c.reads || !errors.Is(err, c.err) {
			t.Errorf("%s: read %d times, error %v", c.why, reads, err)
		}
	}
}
