// Package xlsb streams the cells of Excel's binary workbooks, with their types
// and number formats.
package xlsb

import (
	"bytes"
	"cmp"
	"context"
	"io"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/workbook/archive"
	"github.com/tieout-dev/tieout/sources/workbook/biff"
)

// Book is an open workbook. Several goroutines may read its sheets at once.
type Book struct {
	*archive.Office
	globals biff.Globals
	// uncalculated is set if the writer left it to a spreadsheet to work out the formulas.
	uncalculated bool
}

// Open reads a workbook's list of sheets and its styles.
func Open(ctx context.Context, r io.ReaderAt, size int64) (*Book, error) {
	office, err := archive.OpenOffice(r, size, ".bin")
	if err != nil {
		return nil, err
	}
	b := &Book{Office: office}
	b.globals.Version = biff.Version12
	if err := b.eachRecord(ctx, office.Main, nil, b.readWorkbook); err != nil {
		return nil, err
	}
	if err := b.readStyles(ctx); err != nil {
		return nil, err
	}
	if len(b.Sheets()) == 0 {
		return nil, workbook.ErrNoSheet
	}
	return b, nil
}

// eachRecord calls read for the records of a part, and refuses one that is too short for it.
func (b *Book) eachRecord(
	ctx context.Context,
	part string,
	progress *table.Progress,
	read func(kind int, f *biff.Fields),
) error {
	return b.Stream(ctx, part, progress, func(source io.Reader) error {
		r := records{source: source}
		var f biff.Fields
		for !f.Short {
			kind, body, ok := r.next()
			if !ok {
				return r.err
			}
			f.Rest = body
			read(kind, &f)
		}
		return errCutShort
	})
}

func (b *Book) readWorkbook(kind int, f *biff.Fields) {
	g := &b.globals
	switch kind {
	case brtWbProp:
		g.From1904 = f.Int(1)&1 != 0
	case brtCalcProp:
		const flags, onOpening = 24, 1
		b.uncalculated = len(f.Rest) > flags && f.Rest[flags]&onOpening != 0
	case brtBundleSh:
		hidden := f.Int(4) != 0
		f.Take(4)
		link, name := readString(f), readString(f)
		g.Tabs = append(g.Tabs, name)
		b.AddSheet(name, link, hidden)
	case brtName:
		f.Take(5)
		tab := int(int32(f.Int(4)))
		name := readString(f)
		g.Define(name, tab, readDefinition(f.Rest))
	case brtSupSelf, brtSupSame, brtSupBookSrc, brtSupAddin:
		g.Own = append(g.Own, kind == brtSupSelf)
	case brtExternSheet:
		g.ReadLinks(f.Rest, 4)
	}
}

// readDefinition returns the formula of a name, which outlives its record. One that is cut short passes for unreadable.
func readDefinition(rest []byte) biff.Formula {
	rest = bytes.Clone(rest)
	f := biff.Fields{Rest: rest}
	formula := readFormula(&f)
	if f.Short {
		return biff.Formula{Extra: rest}
	}
	return formula
}

func (b *Book) readStyles(ctx context.Context) error {
	if !b.Has(b.StylesPart) {
		return nil
	}
	var formats []int
	codes := map[int]string{}
	ofCells := false // Named styles have records of the same kind.
	err := b.eachRecord(ctx, b.StylesPart, nil, func(kind int, f *biff.Fields) {
		switch {
		case kind == brtFmt:
			id := f.Int(2)
			codes[id] = readString(f)
		case kind == brtBeginCellXFs, kind == brtEndCellXFs:
			ofCells = kind == brtBeginCellXFs
		case kind == brtXF && ofCells:
			f.Take(2)
			formats = append(formats, f.Int(2))
		}
	})
	b.globals.Styles = workbook.StylesOf(formats, codes)
	return err
}

func (b *Book) readStrings(ctx context.Context, part string, progress *table.Progress, all *workbook.Strings) error {
	var unkept error
	err := b.eachRecord(ctx, part, progress, func(kind int, f *biff.Fields) {
		if kind == brtSSTItem && unkept == nil {
			f.Take(1) // Whether fonts and hints to pronunciation follow the text.
			unkept = all.Add(appendString(all.Room(), f))
		}
	})
	return cmp.Or(unkept, err)
}

// Read streams the rows of a sheet.
func (b *Book) Read(
	ctx context.Context,
	s workbook.Sheet,
	progress *table.Progress,
	row workbook.RowFunc,
) (workbook.Shape, error) {
	r := &sheetReader{uncalculated: b.uncalculated}
	part, strings, err := b.Prepare(ctx, s, progress, b.readStrings)
	if err == nil {
		r.Cells = biff.Cells{Rows: workbook.Rows{Deliver: row, Limit: b.Limit}, Book: &b.globals, Strings: strings}
		r.Formulas, r.Names = s.Formulas, b.globals.Definitions.On(s)
		err = b.Stream(ctx, part, progress, r.read)
	}
	return r.shape, r.InSheet(ctx, s, err)
}
