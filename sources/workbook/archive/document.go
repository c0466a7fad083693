package archive

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"sync"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/input"
	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

// Document calls read inside the root element of the XML that holds all of a workbook's sheets.
type Document func(ctx context.Context, progress *table.Progress, read func(*xmlscan.Scanner) error) error

// Document returns that of a part.
func (a *Archive) Document(name string) Document {
	return func(ctx context.Context, progress *table.Progress, read func(*xmlscan.Scanner) error) error {
		progress.Expect(a.PackedSize(name))
		return a.Scan(ctx, name, progress, read)
	}
}

// Flat returns the document of a workbook that is not zipped, and is UTF-8.
func Flat(r io.ReaderAt, size int64) Document {
	return func(ctx context.Context, progress *table.Progress, read func(*xmlscan.Scanner) error) error {
		s := xmlscan.New(workbook.Stream(ctx, r, size, progress))
		var err error
		if s.Next() == xmlscan.Start {
			err = read(s)
		}
		if err == nil {
			s.Leave(0)
			s.Next()
		}
		var fault *xmlscan.Error
		if errors.As(s.Err(), &fault) && errors.Is(fault, xmlscan.ErrEncoding) {
			err = fmt.Errorf("line %d: %w", fault.Line, input.ErrNotUTF8)
		}
		return cmp.Or(ctx.Err(), err, s.Err())
	}
}

// SheetFunc reads the rows of the sheet whose element has just started.
type SheetFunc func(s *xmlscan.Scanner, rows *workbook.Rows) (workbook.Shape, error)

// Sequence is a workbook whose sheets follow each other in one document. Reaching
// a sheet means passing all before it, so the first row of each is kept: asking
// which sheets are filled then takes no pass at all.
type Sequence struct {
	Document Document
	// Limit is how many bytes the rows of a sheet may come to.
	Limit int64
	// Elements stops at the start of each sheet's element.
	Elements func(s *xmlscan.Scanner, yield func() bool)
	Rows     SheetFunc
	// Names reads the defined names within an element, which are those of a sheet unless that is empty.
	Names func(s *xmlscan.Scanner, sheet string, into *workbook.Definitions)

	namesLock sync.Mutex
	names     *workbook.Definitions // read when formulas first are

	sheets []workbook.Sheet
	leads  []lead
	spent  int64 // on finding and keeping the leads, which share one Limit
}

// lead is the first row of a sheet that is not blank. It has no cells if there is none.
type lead struct {
	number int
	cells  []table.Cell
}

// cellSize is about what a cell takes in memory, besides its bytes.
const cellSize = 32

// Add lists the sheet whose element has just started, and reads on to its first row.
func (q *Sequence) Add(s *xmlscan.Scanner, name string, hidden bool) error {
	var first lead
	keep := func(number int, cells []table.Cell) error {
		for _, cell := range cells {
			q.spent += int64(cellSize + len(cell.Bytes))
		}
		if q.spent > q.Limit {
			return table.ErrUnpacksTooFar
		}
		if !slices.ContainsFunc(cells, func(c table.Cell) bool { return !c.Blank() }) {
			return nil
		}
		first.number, first.cells = number, slices.Clone(cells)
		for i := range cells {
			first.cells[i].Bytes = bytes.Clone(cells[i].Bytes)
		}
		return table.ErrStop
	}
	_, err := q.Rows(s, &workbook.Rows{Deliver: keep, Limit: q.Limit})
	if err != nil && !errors.Is(err, table.ErrStop) {
		return fmt.Errorf("sheet %q: %w", name, err)
	}
	q.leads = append(q.leads, first)
	q.sheets = append(q.sheets, workbook.Sheet{Name: name, Hidden: hidden, Index: len(q.sheets)})
	return nil
}

// HideLast hides the sheet that was added last.
func (q *Sequence) HideLast() { q.sheets[len(q.sheets)-1].Hidden = true }

// Sheets returns the worksheets in the order of their tabs.
func (q *Sequence) Sheets() []workbook.Sheet { return q.sheets }

var errSheetRead = errors.New("the sheet has been read")

// Read streams the rows of a sheet.
func (q *Sequence) Read(
	ctx context.Context,
	sheet workbook.Sheet,
	progress *table.Progress,
	row workbook.RowFunc,
) (shape workbook.Shape, err error) {
	first := q.leads[sheet.Index]
	rows := &workbook.Rows{Limit: q.Limit, Formulas: sheet.Formulas}
	switch {
	case sheet.Formulas:
		first.number = 0 // It was kept without them.
		rows.Names, err = q.scope(ctx, sheet)
	case first.cells == nil:
		return shape, nil
	default:
		err = row(first.number, slices.Clone(first.cells))
	}
	if err != nil {
		return shape, err
	}
	var refusal error
	rows.Deliver = func(number int, cells []table.Cell) error {
		if number > first.number {
			refusal = cmp.Or(ctx.Err(), row(number, cells))
		}
		return refusal
	}
	err = q.Document(ctx, progress, func(s *xmlscan.Scanner) (err error) {
		before := sheet.Index
		q.Elements(s, func() bool {
			before--
			if before >= 0 {
				return true
			}
			shape, err = q.Rows(s, rows)
			// The rest of the document was checked when it was opened.
			err = cmp.Or(err, s.Err(), errSheetRead)
			return false
		})
		return err
	})
	if errors.Is(err, errSheetRead) {
		return shape, nil
	}
	return shape, cmp.Or(refusal, rows.InSheet(ctx, sheet, err))
}

// scope returns the names that a sheet's formulas may use. They can follow the sheets, and so take a pass of their own.
func (q *Sequence) scope(ctx context.Context, sheet workbook.Sheet) (workbook.Scope, error) {
	q.namesLock.Lock()
	defer q.namesLock.Unlock()
	if q.names == nil {
		names := new(workbook.Definitions)
		err := q.Document(ctx, nil, func(s *xmlscan.Scanner) error {
			q.Names(s, "", names)
			return nil
		})
		if err != nil {
			return workbook.Scope{}, err
		}
		q.names = names
	}
	return q.names.On(sheet), nil
}

// MostRows is far more rows than a spreadsheet has, and keeps sums of counts from overflowing.
const MostRows = 1 << 29

// Count reads an attribute that counts rows or columns. It is 0 if there is none, and at most MostRows.
func Count(value []byte) (int, error) {
	if len(value) == 0 {
		return 0, nil
	}
	n, err := strconv.ParseUint(string(bytes.TrimSpace(value)), 10, 64)
	if err != nil {
		return 0, workbook.Damaged("%.20q is no number of rows or columns", value)
	}
	return int(min(n, MostRows)), nil
}
