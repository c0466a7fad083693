// Package spreadsheetml streams the cells of workbooks in the XML format of Excel
// 2003, which many systems send under the name .xls.
package spreadsheetml

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/workbook/archive"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

type book struct {
	archive.Sequence
	styles   map[string]*workbook.Style
	from1904 bool
	// calculated is set if a spreadsheet wrote the file. Other programs leave the formulas to one.
	calculated bool
}

// Open reads the styles and the list of sheets from UTF-8 text.
func Open(ctx context.Context, r io.ReaderAt, size int64) (workbook.Book, error) {
	b := &book{}
	b.Sequence = archive.Sequence{
		Document: archive.Flat(r, size),
		Limit:    table.MaxUnpacked(size),
		Elements: sheetElements,
		Rows:     b.readSheet,
		Names:    readNames,
	}
	if err := b.Document(ctx, nil, b.readWorkbook); err != nil {
		return nil, err
	}
	if len(b.Sheets()) == 0 {
		return nil, workbook.ErrNoSheet
	}
	return b, nil
}

var errLate = workbook.Damaged("its styles come after a sheet")

func (b *book) readWorkbook(s *xmlscan.Scanner) error {
	if string(s.Name()) != "Workbook" {
		return errors.New("this XML is no workbook; leave out --input-format")
	}
	for section := range archive.Children(s) {
		begun := len(b.Sheets()) > 0
		switch string(section) {
		case "ExcelWorkbook":
			if !begun {
				b.readSettings(s)
			}
		case "Styles":
			if begun {
				return errLate
			}
			b.styles = readStyles(s)
		case "Worksheet":
			if err := b.addSheet(s); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *book) readSettings(s *xmlscan.Scanner) {
	b.calculated = true
	for name := range archive.Children(s) {
		switch string(name) {
		case "Date1904":
			b.from1904 = true
		case "Uncalced":
			b.calculated = false
		}
	}
}

func (b *book) addSheet(s *xmlscan.Scanner) error {
	depth := s.Depth()
	if err := b.Add(s, string(s.Attr("Name")), false); err != nil {
		return err
	}
	s.Leave(depth)
	if s.Depth() < depth {
		return nil
	}
	// The options follow the rows.
	for section := range archive.Children(s) {
		if string(section) == "Table" {
			return workbook.Damaged("a sheet has two tables")
		}
		if string(section) != "WorksheetOptions" {
			continue
		}
		for option := range archive.Children(s) {
			if string(option) == "Visible" && strings.Contains(string(archive.Content(s)), "Hidden") {
				b.HideLast()
			}
		}
	}
	return nil
}

func sheetElements(s *xmlscan.Scanner, yield func() bool) {
	for name := range archive.Children(s) {
		if string(name) == "Worksheet" && !yield() {
			return
		}
	}
}
