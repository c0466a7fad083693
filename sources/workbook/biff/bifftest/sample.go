package bifftest

import (
	"context"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/workbook/booktest"
)

// Sample has every kind of cell. In any format, its Dump is SampleDump.
func Sample() Book {
	seven := Bytes(0x1e, uint16(7))
	first := Sheet{Name: "Données", Rows: [][]any{
		{"text", Inline("青空 😀"), "", nil, true, false, Error(0x2a)},
		{-12, 0.1 + 0.2, 1e21, Styled{1234.5, "#,##0.00"}, Styled{"007", "@"}, Styled{nil, "0"}},
		{},
		{Styled{45384, "yyyy-mm-dd"}, Styled{45384.75, "d/m/yy h:mm"}, Styled{0.5, "h:mm"}, Styled{1.25, "[h]:mm"}},
		{Styled{-1, "yyyy-mm-dd"}},
		{Formula{seven, 0.0}, Formula{seven, "x"}, Formula{seven, ""}, Formula{seven, false}, Formula{seven, Error(7)}},
	}}
	first.Merged = []workbook.Range{{Rows: workbook.Span{First: 5, Last: 5}, Columns: workbook.Span{First: 0, Last: 2}}}
	first.HiddenRows = []workbook.Span{{First: 2, Last: 3}, {First: 6, Last: 6}}
	return Book{Sheets: []Sheet{first, {Name: "Empty"}, {Name: "Old", Hidden: true, Rows: [][]any{{nil, "text"}}}}}
}

// SampleDump is what Sample holds.
const SampleDump = "Données: A1 text text; B1 text 青空 😀; E1 boolean true; F1 boolean false; G1 error #N/A; " +
	"A2 number -12; B2 number 0.3; C2 number 1000000000000000000000; D2 number 1234.5 as #,##0.00; E2 text 007 as @; " +
	"A4 date 2024-04-02 as yyyy-mm-dd; B4 date 2024-04-02T18:00:00 as d/m/yy h:mm; C4 date 12:00:00 as h:mm; " +
	"D4 date 30:00:00 as [h]:mm; A5 number -1 as yyyy-mm-dd; " +
	"A6 number 0; B6 text x; D6 boolean false; E6 error #DIV/0!; merged [A5:C5] hidden [{2 3} {6 6}]\n" +
	"Empty: \nOld (hidden): B1 text text"

// CheckPromises reads a workbook that may be damaged, and says which promise of workbook.Book it breaks, if any.
func CheckPromises(book workbook.Book) error {
	if len(book.Sheets()) == 0 {
		return errors.New("there is no sheet")
	}
	if _, err := booktest.Formulas(book); errors.Is(err, booktest.ErrBroken) {
		return err
	}
	left := 1 << 20 // Small files can hold much, and all but the start of that is more of the same.
	for _, sheet := range book.Sheets() {
		var broken error
		last := 0
		shape, _ := book.Read(context.Background(), sheet, nil, func(number int, cells []table.Cell) error {
			if number <= last || len(cells) > table.MaxColumns || len(cells[len(cells)-1].Bytes) == 0 {
				broken = fmt.Errorf("row %d, after row %d, has %d cells", number, last, len(cells))
			}
			last = number
			for _, cell := range cells {
				left -= 1 + len(cell.Bytes)
				if !utf8.Valid(cell.Bytes) || (cell.Type == table.Untyped) != (len(cell.Bytes) == 0) {
					broken = fmt.Errorf("row %d has the %s cell %q", number, cell.Type, cell.Bytes)
				}
			}
			if left < 0 {
				return table.ErrStop
			}
			return broken
		})
		if broken != nil || left < 0 {
			return broken
		}
		if err := checkShape(shape); err != nil {
			return err
		}
	}
	return nil
}

func checkShape(shape workbook.Shape) error {
	last := 0
	for _, rows := range shape.HiddenRows {
		if rows.First <= last || rows.Last < rows.First {
			return fmt.Errorf("the hidden rows are %v", shape.HiddenRows)
		}
		last = rows.Last
	}
	for _, m := range shape.Merged {
		if m.Rows.First < 1 || m.Rows.Last < m.Rows.First || m.Columns.Last < m.Columns.First {
			return fmt.Errorf("%v is merged", m)
		}
	}
	return nil
}
