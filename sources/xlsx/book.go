// Package xlsx streams the cells of Office Open XML workbooks, with their types
// and number formats.
package xlsx

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"sync"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

// Sheet is a worksheet of a Book.
type Sheet struct {
	Name   string
	Hidden bool
	part   string
}

// Book is an open workbook. Several goroutines may read its sheets at once.
type Book struct {
	archive  *archive
	sheets   []Sheet
	styles   []style
	from1904 bool
	// uncalculated is set if the writer left it to a spreadsheet to work out the formulas.
	uncalculated bool

	stringsPart string
	stringsLock sync.Mutex
	strings     *sharedStrings // read when a sheet first is
}

// Open reads a workbook's list of sheets and its styles.
func Open(r io.ReaderAt, size int64) (*Book, error) {
	a, err := openArchive(r, size)
	if err != nil {
		return nil, err
	}
	top, err := a.relationships("/")
	if err != nil {
		return nil, err
	}
	main := a.related(top, "officedocument", "/xl/workbook.xml")
	switch {
	case path.Ext(main) == ".bin":
		return nil, errBinary
	case !a.has(main) && a.has("/mimetype") && a.has("/content.xml"):
		return nil, errODS
	case !a.has(main):
		return nil, errNoWorkbook
	}
	links, err := a.relationships(main)
	if err != nil {
		return nil, err
	}
	b := &Book{archive: a, stringsPart: a.related(links, "sharedstrings", "/xl/sharedstrings.xml")}
	err = a.scan(context.Background(), main, nil, func(s *xmlscan.Scanner) error { return b.readWorkbook(s, links) })
	if styles := a.related(links, "styles", "/xl/styles.xml"); err == nil && a.has(styles) {
		err = a.scan(context.Background(), styles, nil, b.readStyles)
	}
	if err != nil {
		return nil, err
	}
	if len(b.sheets) == 0 {
		return nil, errors.New("the workbook has no worksheet; check that it is the right file")
	}
	return b, nil
}

func (b *Book) readWorkbook(s *xmlscan.Scanner, links []relationship) error {
	if string(s.Name()) != "workbook" {
		return errNoWorkbook
	}
	byID := map[string]relationship{}
	for _, link := range links {
		byID[link.id] = link
	}
	for name := range children(s) {
		switch string(name) {
		case "workbookPr":
			b.from1904 = isTrue(s.Attr("date1904"))
		case "calcPr":
			b.uncalculated = isTrue(s.Attr("fullCalcOnLoad"))
		case "sheets":
			for range children(s) {
				b.addSheet(s, byID)
			}
		}
	}
	return nil
}

// addSheet lists a sheet unless it is a chart, a dialog or a macro. One whose
// part cannot be found is listed, so that the next is not read in its place.
func (b *Book) addSheet(s *xmlscan.Scanner, links map[string]relationship) {
	link, linked := links[string(s.Attr("id"))]
	state := string(s.Attr("state"))
	sheet := Sheet{
		Name:   string(appendUnescaped(nil, s.Attr("name"))),
		Hidden: state == "hidden" || state == "veryHidden",
		part:   link.target,
	}
	if link.kind == "worksheet" || !linked && !sheet.Hidden {
		b.sheets = append(b.sheets, sheet)
	}
}

func isTrue(value []byte) bool { return string(value) == "1" || string(value) == "true" }

// Sheets returns the worksheets in the order of their tabs. There is at least one.
func (b *Book) Sheets() []Sheet { return b.sheets }

// Filled reports whether any cell of a sheet is not blank.
func (b *Book) Filled(sheet Sheet) (bool, error) {
	err := b.Read(context.Background(), sheet, nil, func(_ int, cells []table.Cell) error {
		if slices.ContainsFunc(cells, func(c table.Cell) bool { return !c.Blank() }) {
			return table.ErrStop
		}
		return nil
	})
	if errors.Is(err, table.ErrStop) {
		return true, nil
	}
	return false, err
}

// Read calls row for each row of a sheet that has a filled cell. The cells are
// indexed by column, end with the last filled one, and are valid only during the
// call. An error from row is returned as it is.
func (b *Book) Read(
	ctx context.Context,
	s Sheet,
	progress *table.Progress,
	row func(number int, cells []table.Cell) error,
) error {
	r := &sheetReader{book: b, deliver: row, column: -1}
	err := b.read(ctx, s, progress, r)
	if err == nil || err == r.refusal || ctx.Err() != nil { //nolint:errorlint // It asks where the error came from.
		return err
	}
	return fmt.Errorf("sheet %q: %w", s.Name, err)
}

func (b *Book) read(ctx context.Context, s Sheet, progress *table.Progress, r *sheetReader) (err error) {
	if s.part == "" {
		return damaged("nothing says which part holds this sheet")
	}
	// The sheet's size is announced first, so that progress never runs backwards.
	progress.Expect(b.archive.packedSize(s.part))
	if r.strings, err = b.sharedStrings(ctx, progress); err != nil {
		return err
	}
	return b.archive.scan(ctx, s.part, progress, r.read)
}
