// Package xlsx streams the cells of Office Open XML workbooks, with their types
// and number formats.
package xlsx

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"sync"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/workbook/archive"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

var (
	errBinary = errors.New("this is a binary .xlsb workbook; save it as .xlsx")
	errODS    = errors.New("this is an OpenDocument file, such as .ods; save it as .xlsx")
)

// Book is an open workbook. Several goroutines may read its sheets at once.
type Book struct {
	archive *archive.Archive
	sheets  []workbook.Sheet
	// parts holds the name of each sheet's part, or "" if nothing says which it is.
	parts    []string
	styles   []workbook.Style
	from1904 bool
	// uncalculated is set if the writer left it to a spreadsheet to work out the formulas.
	uncalculated bool

	stringsPart string
	stringsLock sync.Mutex
	strings     *sharedStrings // read when a sheet first is
}

// Open reads a workbook's list of sheets and its styles.
func Open(r io.ReaderAt, size int64) (*Book, error) {
	a, err := archive.Open(r, size)
	if err != nil {
		return nil, err
	}
	top, err := a.Relationships("/")
	if err != nil {
		return nil, err
	}
	main := a.Related(top, "officedocument", "/xl/workbook.xml")
	switch {
	case path.Ext(main) == ".bin":
		return nil, errBinary
	case !a.Has(main) && a.Has("/mimetype") && a.Has("/content.xml"):
		return nil, errODS
	case !a.Has(main):
		return nil, archive.ErrNoWorkbook
	}
	links, err := a.Relationships(main)
	if err != nil {
		return nil, err
	}
	b := &Book{archive: a, stringsPart: a.Related(links, "sharedstrings", "/xl/sharedstrings.xml")}
	err = a.Scan(context.Background(), main, nil, func(s *xmlscan.Scanner) error { return b.readWorkbook(s, links) })
	if styles := a.Related(links, "styles", "/xl/styles.xml"); err == nil && a.Has(styles) {
		err = a.Scan(context.Background(), styles, nil, b.readStyles)
	}
	if err != nil {
		return nil, err
	}
	if len(b.sheets) == 0 {
		return nil, errors.New("the workbook has no worksheet; check that it is the right file")
	}
	return b, nil
}

func (b *Book) readWorkbook(s *xmlscan.Scanner, links []archive.Relationship) error {
	if string(s.Name()) != "workbook" {
		return archive.ErrNoWorkbook
	}
	byID := map[string]archive.Relationship{}
	for _, link := range links {
		byID[link.ID] = link
	}
	for name := range archive.Children(s) {
		switch string(name) {
		case "workbookPr":
			b.from1904 = isTrue(s.Attr("date1904"))
		case "calcPr":
			b.uncalculated = isTrue(s.Attr("fullCalcOnLoad"))
		case "sheets":
			for range archive.Children(s) {
				b.addSheet(s, byID)
			}
		}
	}
	return nil
}

// addSheet lists a sheet unless it is a chart, a dialog or a macro. One whose
// part cannot be found is listed, so that the next is not read in its place.
func (b *Book) addSheet(s *xmlscan.Scanner, links map[string]archive.Relationship) {
	link, linked := links[string(s.Attr("id"))]
	state := string(s.Attr("state"))
	sheet := workbook.Sheet{
		Name:   string(appendUnescaped(nil, s.Attr("name"))),
		Hidden: state == "hidden" || state == "veryHidden",
		Index:  len(b.sheets),
	}
	if link.Kind == "worksheet" || !linked && !sheet.Hidden {
		b.sheets = append(b.sheets, sheet)
		b.parts = append(b.parts, link.Target)
	}
}

func isTrue(value []byte) bool { return string(value) == "1" || string(value) == "true" }

// Sheets returns the worksheets in the order of their tabs. There is at least one.
func (b *Book) Sheets() []workbook.Sheet { return b.sheets }

// Read streams the rows of a sheet.
func (b *Book) Read(
	ctx context.Context,
	s workbook.Sheet,
	progress *table.Progress,
	row workbook.RowFunc,
) (workbook.Shape, error) {
	r := &sheetReader{book: b, deliver: row, column: -1}
	err := b.read(ctx, b.parts[s.Index], progress, r)
	if err == nil || err == r.refusal || ctx.Err() != nil { //nolint:errorlint // It asks where the error came from.
		return r.shape, err
	}
	return r.shape, fmt.Errorf("sheet %q: %w", s.Name, err)
}

func (b *Book) read(ctx context.Context, part string, progress *table.Progress, r *sheetReader) (err error) {
	if part == "" {
		return workbook.Damaged("nothing says which part holds this sheet")
	}
	// The sheet's size is announced first, so that progress never runs backwards.
	progress.Expect(b.archive.PackedSize(part))
	if r.strings, err = b.sharedStrings(ctx, progress); err != nil {
		return err
	}
	return b.archive.Scan(ctx, part, progress, r.read)
}
