// Package xls reads the cells of the workbooks of Excel 5 to 2003 (BIFF5 and
// BIFF8), with their types and number formats.
package xls

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/text/encoding"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/workbook/biff"
)

var (
	errTooOld = errors.New(
		"this is a sheet in the format of Excel 2, 3 or 4; open it in a spreadsheet program and save it as .xlsx",
	)
	errCutShort = workbook.Damaged("it is cut short")
)

// Book is an open workbook. Several goroutines may read its sheets at once.
type Book struct {
	biff.Globals
	stream  []byte
	limit   int64
	strings workbook.Strings
	sheets  []workbook.Sheet
	// starts are where the records of each sheet are, and sortedStarts the same from low to high.
	starts, sortedStarts []int
	// namesEngine is set if it says which program's engine calculated it.
	namesEngine bool
}

// Open reads what a workbook says ahead of its sheets. The file must stay as it is while the
// book is used. The encoding is for text of Excel 5 or 95 that comes with no code page.
func Open(ctx context.Context, file []byte, fallback encoding.Encoding) (*Book, error) {
	b := &Book{limit: table.MaxUnpacked(int64(len(file)))}
	stream, err := b.recordsOf(ctx, file)
	if err != nil {
		return nil, err
	}
	b.stream = stream
	b.AddIns = map[int][]string{}
	b.Decode = decoderOf(fallback, errNoCodePage)
	g := globalsReader{Book: b, records: records{stream: stream}, codes: map[int]string{}}
	if err := g.read(ctx); err != nil {
		return nil, err
	}
	if len(b.sheets) == 0 {
		return nil, workbook.ErrNoSheet
	}
	b.sortedStarts = slices.Compact(slices.Sorted(slices.Values(b.starts)))
	if len(b.sortedStarts) < len(b.starts) {
		return nil, workbook.Damaged("two sheets are stored in one place")
	}
	return b, nil
}

// Sheets returns the worksheets in the order of their tabs. There is at least one.
func (b *Book) Sheets() []workbook.Sheet { return b.sheets }

// Read streams the rows of a sheet.
func (b *Book) Read(
	ctx context.Context,
	s workbook.Sheet,
	progress *table.Progress,
	row workbook.RowFunc,
) (workbook.Shape, error) {
	r := &sheetReader{book: b, records: b.sheetRecords(s)}
	r.Cells = biff.Cells{Rows: workbook.Rows{Deliver: row, Limit: b.limit}, Book: &b.Globals, Strings: &b.strings}
	r.Formulas, r.Names = s.Formulas, b.Definitions.On(s)
	err := r.survey(ctx)
	if err == nil {
		err = r.readRuns(ctx, progress)
	}
	return r.shape, r.InSheet(ctx, s, err)
}

// sheetRecords returns those from a sheet's start to the next one's.
func (b *Book) sheetRecords(s workbook.Sheet) records {
	start, end := b.starts[s.Index], len(b.stream)
	if next, _ := slices.BinarySearch(b.sortedStarts, start+1); next < len(b.sortedStarts) {
		end = min(end, b.sortedStarts[next])
	}
	return records{stream: b.stream[min(start, end):end]}
}

// globalsReader reads the records that come before the sheets.
type globalsReader struct {
	*Book
	records
	formats []int // of each style
	codes   map[int]string
	// inAddIn is set while the names are those of an add-in.
	inAddIn bool
}

func (g *globalsReader) read(ctx context.Context) error {
	if err := g.readStart(); err != nil {
		return err
	}
	for n := 0; ; n++ {
		kind, body, ok := g.next()
		switch {
		case !ok:
			return errCutShort
		case kind == recordEOF:
			g.Styles = workbook.StylesOf(g.formats, g.codes)
			return nil
		case n%4096 == 0 && ctx.Err() != nil:
			return ctx.Err()
		}
		if err := g.readRecord(ctx, kind, body); err != nil {
			return err
		}
	}
}

func (g *globalsReader) readStart() error {
	const version8, worksheet = 0x0600, 0x0010
	kind, body, _ := g.next()
	switch {
	case kind == recordBOF2, kind == recordBOF3, kind == recordBOF4:
		return errTooOld
	case kind != recordBOF || len(body) < 4:
		return workbook.ErrMisnamed
	}
	g.Version = biff.Version5
	if two(body, 0) == version8 {
		g.Version = biff.Version8
	}
	if two(body, 2) == worksheet { // Simple exporters write one sheet, and no workbook around it.
		g.addSheet("Sheet1", false, 0)
	}
	return nil
}

func (g *globalsReader) readRecord(ctx context.Context, kind uint16, body []byte) error {
	f := biff.Fields{Rest: body}
	switch kind {
	case recordFilePass:
		return workbook.ErrEncrypted
	case recordCodePage:
		if named := codePage(f.Int(2)); named != nil {
			g.Decode = decoderOf(named, errCodePage)
		}
	case recordDate1904:
		g.From1904 = f.Int(2) != 0
	case recordRecalcID:
		g.namesEngine = true
	case recordFormat:
		return g.readFormat(f)
	case recordXF:
		f.Take(2)
		g.formats = append(g.formats, f.Int(2))
	case recordBoundSheet:
		return g.readTab(f)
	case recordSST:
		return g.readStrings(ctx, body, g.records)
	default:
		if g.Version == biff.Version8 {
			g.readNames(kind, f)
		}
	}
	return nil
}

func (g *globalsReader) readFormat(f biff.Fields) error {
	id, countSize := f.Int(2), 2
	if g.Version == biff.Version5 {
		countSize = 1
	}
	code, err := g.appendString(nil, f.Rest, g.records, countSize)
	g.codes[id] = string(code)
	return err
}

// readTab lists a sheet unless it is a chart or a macro.
func (g *globalsReader) readTab(f biff.Fields) error {
	start, state, kind := f.Int(4), f.Int(1), f.Int(1)
	name, err := g.appendString(nil, f.Rest, g.records, 1)
	g.Tabs = append(g.Tabs, string(name))
	if kind == 0 {
		g.addSheet(string(name), state&3 != 0, start)
	}
	return err
}

func (g *globalsReader) addSheet(name string, hidden bool, start int) {
	g.sheets = append(g.sheets, workbook.Sheet{Name: name, Hidden: hidden, Index: len(g.sheets)})
	g.starts = append(g.starts, start)
}

// readNames reads what only the text of a formula needs, so nothing here is an error.
func (g *globalsReader) readNames(kind uint16, f biff.Fields) {
	const ownBook, addIn = 0x0401, 0x3a01
	switch kind {
	case recordSupBook:
		f.Take(2)
		sort := f.Int(2)
		g.Own = append(g.Own, sort == ownBook)
		g.inAddIn = sort == addIn
	case recordExternName:
		if g.inAddIn {
			f.Take(6)
			count := f.Int(1)
			c := continued{rest: f.Rest}
			book := len(g.Own) - 1
			g.AddIns[book] = append(g.AddIns[book], string(c.appendUnicode(nil, count)))
		}
	case recordExternSheet:
		g.ReadLinks(f.Rest, 2)
	case recordName:
		g.readDefined(f)
	}
}

func (g *globalsReader) readDefined(f biff.Fields) {
	const builtIn = 0x20
	head := f.Take(14)
	if head == nil || head[0]&builtIn != 0 {
		g.Define("", -1, biff.Formula{})
		return
	}
	c := continued{rest: f.Rest}
	name := c.appendUnicode(nil, int(head[3]))
	var formula biff.Formula
	if size := two(head, 4); size <= len(c.rest) {
		formula.Tokens = c.rest[:size]
	} else {
		formula.Extra = head // It goes on in another record, and passes for unreadable.
	}
	g.Define(string(name), two(head, 8)-1, formula)
}
