// Package xlsx streams the cells of Office Open XML workbooks, with their types
// and number formats.
package xlsx

import (
	"context"
	"io"
	"strconv"
	"sync"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/workbook/archive"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

// Book is an open workbook. Several goroutines may read its sheets at once.
type Book struct {
	*archive.Office
	styles   workbook.Styles
	from1904 bool
	// uncalculated is set if the writer left it to a spreadsheet to work out the formulas.
	uncalculated bool
	// linked gives the paths of the other workbooks that formulas refer to by number, from 1.
	linked []func() string
	names  workbook.Definitions
}

// Open reads a workbook's list of sheets and its styles.
func Open(r io.ReaderAt, size int64) (*Book, error) {
	office, err := archive.OpenOffice(r, size, ".xml")
	if err != nil {
		return nil, err
	}
	b := &Book{Office: office}
	err = b.Scan(context.Background(), b.Main, nil, b.readWorkbook)
	if err == nil && b.Has(b.StylesPart) {
		err = b.Scan(context.Background(), b.StylesPart, nil, b.readStyles)
	}
	if err != nil {
		return nil, err
	}
	if len(b.Sheets()) == 0 {
		return nil, workbook.ErrNoSheet
	}
	return b, nil
}

func (b *Book) readWorkbook(s *xmlscan.Scanner) error {
	if string(s.Name()) != "workbook" {
		return archive.ErrNoWorkbook
	}
	var tabs []string
	for name := range archive.Children(s) {
		switch string(name) {
		case "workbookPr":
			b.from1904 = isTrue(s.Attr("date1904"))
		case "calcPr":
			b.uncalculated = isTrue(s.Attr("fullCalcOnLoad"))
		case "externalReferences":
			for range archive.Children(s) {
				id := string(s.Attr("id"))
				b.linked = append(b.linked, sync.OnceValue(func() string { return b.LinkedBook(id) }))
			}
		case "sheets":
			for range archive.Children(s) {
				state := string(s.Attr("state"))
				hidden := state == "hidden" || state == "veryHidden"
				tab := string(appendUnescaped(nil, s.Attr("name")))
				tabs = append(tabs, tab)
				b.AddSheet(tab, string(s.Attr("id")), hidden)
			}
		case "definedNames":
			for range archive.Children(s) {
				b.readName(s, tabs)
			}
		}
	}
	return nil
}

// readName reads a defined name, which may belong to one of the tabs.
func (b *Book) readName(s *xmlscan.Scanner, tabs []string) {
	name := string(appendUnescaped(nil, s.Attr("name")))
	sheet := ""
	if tab, err := strconv.Atoi(string(s.Attr("localSheetId"))); err == nil && tab >= 0 && tab < len(tabs) {
		sheet = tabs[tab]
	}
	if stored := string(archive.Content(s)); stored != "" {
		b.names.Add(sheet, name, func() string { return b.formOf(stored, 1) })
	}
}

func isTrue(value []byte) bool { return string(value) == "1" || string(value) == "true" }

// Read streams the rows of a sheet.
func (b *Book) Read(
	ctx context.Context,
	s workbook.Sheet,
	progress *table.Progress,
	row workbook.RowFunc,
) (workbook.Shape, error) {
	r := &sheetReader{Rows: workbook.Rows{Deliver: row, Limit: b.Limit, Formulas: s.Formulas}, book: b, column: -1}
	r.Names = b.names.On(s)
	part, strings, err := b.Prepare(ctx, s, progress, b.readStrings)
	if err == nil {
		r.strings = strings
		err = b.Scan(ctx, part, progress, r.read)
	}
	return r.shape, r.InSheet(ctx, s, err)
}
