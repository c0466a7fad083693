// Package booktest spells out workbooks, for the tests of their readers.
package booktest

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
)

// ErrLong ends a sheet that repeats have made too long to spell out.
var ErrLong = errors.New("the sheet is long")

// Dump returns each sheet's name, its cells as in A1=5:number:0.00, and its shape.
// It fails the test if the book breaks a promise of its interface.
func Dump(t *testing.T, book workbook.Book) (string, error) {
	t.Helper()
	var words []string
	if len(book.Sheets()) == 0 {
		t.Fatal("there is no sheet")
	}
	work := 0
	for _, sheet := range book.Sheets() {
		if sheet.Hidden {
			words = append(words, "hidden")
		}
		if sheet.Name != "" {
			words = append(words, "["+sheet.Name+"]")
		}
		last := 0
		shape, err := book.Read(t.Context(), sheet, nil, func(number int, cells []table.Cell) error {
			if number <= last || len(cells) == 0 || len(cells) > table.MaxColumns || len(cells[len(cells)-1].Bytes) == 0 {
				t.Fatalf("row %d, after %d, has %d cells or ends in an empty one", number, last, len(cells))
			}
			last = number
			for column, cell := range cells {
				work += 1 + len(cell.Bytes)
				if work > 50_000 {
					return ErrLong
				}
				if len(cell.Bytes) > 0 {
					words = append(words, spell(number, column, cell))
				}
			}
			return nil
		})
		if err != nil {
			return "", err
		}
		for _, m := range shape.Merged {
			if m.Rows.First < 1 || m.Rows.Last < m.Rows.First || m.Columns.First < 0 || m.Columns.Last < m.Columns.First {
				t.Fatalf("%v is no range", m)
			}
			words = append(words, fmt.Sprintf("merged:%s%d:%s%d",
				table.Letters(m.Columns.First), m.Rows.First, table.Letters(m.Columns.Last), m.Rows.Last))
		}
		for _, rows := range shape.HiddenRows {
			words = append(words, fmt.Sprintf("hidden:%d-%d", rows.First, rows.Last))
		}
	}
	return strings.Join(words, " "), nil
}

func spell(row, column int, cell table.Cell) string {
	text := fmt.Sprintf("%s%d=%s", table.Letters(column), row, cell.Bytes)
	if cell.Type != table.Untyped {
		text += ":" + cell.Type.String()
	}
	if code := cell.Format.String(); code != "General" {
		text += ":" + code
	}
	return text
}

// Case is a piece of a workbook, and its Dump or else "!" and a part of its error.
type Case struct{ Why, Text, Want string }

// Check holds a reader to its cases.
func Check(t *testing.T, cases []Case, dump func(t *testing.T, text string) (string, error)) {
	t.Helper()
	for _, c := range cases {
		got, err := dump(t, c.Text)
		fault, refused := strings.CutPrefix(c.Want, "!")
		if refused != (err != nil) || refused && !strings.Contains(err.Error(), fault) || !refused && got != c.Want {
			t.Errorf("%s:\n got %q, %v\nwant %q", c.Why, got, err, c.Want)
		}
	}
}
