package sources

import (
	"context"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/grid"
	"github.com/tieout-dev/tieout/sources/input"
	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/xls"
	"github.com/tieout-dev/tieout/sources/xlsb"
	"github.com/tieout-dev/tieout/sources/xlsx"
)

// bookOpener opens one format of workbook.
type bookOpener func(ctx context.Context, file *input.File, options *Options) (workbook.Book, error)

func openXLSX(_ context.Context, file *input.File, _ *Options) (workbook.Book, error) {
	return xlsx.Open(file, file.Size())
}

func openXLSB(ctx context.Context, file *input.File, _ *Options) (workbook.Book, error) {
	return xlsb.Open(ctx, file, file.Size())
}

func openXLS(ctx context.Context, file *input.File, options *Options) (workbook.Book, error) {
	encoding, err := input.Encoding(options.Encoding)
	if err != nil {
		return nil, err
	}
	return xls.Open(ctx, file.Bytes, encoding)
}

// LookInWorkbook calls look if a file is a workbook, of any format, that opens with no settings.
// What is wrong with any other file is told when it is read.
func LookInWorkbook(ctx context.Context, path string, look func(workbook.Book)) {
	if headOf(path, 1) == "" {
		return // A pipe can be read only once.
	}
	file, err := input.Open(ctx, path)
	if err != nil {
		return
	}
	_ = parallel.Guard(func() error {
		var r reader
		f, file, err := r.recognise(ctx, file, path)
		if err != nil {
			return err
		}
		defer file.Close()
		if f.book == nil {
			return nil
		}
		book, err := f.book(ctx, file, &r.options)
		if err == nil {
			look(book)
		}
		return err
	})
}

func rangeSetting() Setting {
	return Setting{
		Name: "range",
		Help: "read only these `CELLS` of a sheet: B4:F200, B4:F or B:F",
		Set: func(o *Options, value string) (err error) {
			o.Layout.Range = workbook.Range{}
			if value != "" {
				o.Layout.Range, err = workbook.ParseRange(value)
			}
			return err
		},
		Get: func(o *Options) []string {
			if o.Layout.Range == (workbook.Range{}) {
				return nil
			}
			return given(o.Layout.Range.String())
		},
	}
}

func (r *reader) readWorkbook(ctx context.Context, file *input.File, open bookOpener) (*table.Table, error) {
	t, err := r.readSheet(ctx, file, open)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	return t, nil
}

func (r *reader) readSheet(ctx context.Context, file *input.File, open bookOpener) (*table.Table, error) {
	book, err := open(ctx, file, &r.options)
	if err != nil {
		return nil, err
	}
	if len(r.options.MoreSheets) > 0 {
		return nil, fmt.Errorf("the sheets %s are named, and one table is needed here; name one",
			words.QuoteAll(r.options.Sheets()))
	}
	sheet, others, err := r.options.chooseSheet(book)
	if err != nil {
		return nil, err
	}
	asked := sheet
	asked.Formulas = r.options.Layout.Formulas
	t, err := grid.Sheet{
		Origin: table.Origin{File: file.Name, Sheet: sheet.Name},
		Layout: r.options.Layout,
		Limit:  table.MaxUnpacked(file.Size()),
		Read:   func(row workbook.RowFunc) (workbook.Shape, error) { return book.Read(ctx, asked, r.progress, row) },
	}.Table(ctx)
	if err != nil && r.amongMany {
		if filled, fault := workbook.Filled(book, asked); fault == nil && !filled {
			return emptyTable(table.Origin{File: file.Name, Sheet: sheet.Name}), nil
		}
	}
	if err != nil {
		return nil, err
	}
	t.Workbook = true
	if r.options.Sheet != "" && !r.amongMany {
		t.Notes = append(t.Notes, leftOutNotes(file.Name, "sheet", sheet.Name, r.options.otherFilledSheets(book, sheet))...)
	}
	r.addUnreadSheets(t, sheet, others)
	return t, nil
}

// addUnreadSheets accounts for the filled sheets that nobody chose to leave out.
func (r *reader) addUnreadSheets(t *table.Table, read workbook.Sheet, others []workbook.Sheet) {
	if len(others) == 0 {
		return
	}
	file := t.Parts[0].Origin.File
	for _, other := range others {
		t.Outside = append(t.Outside, unreadPart(table.Sheets, other.Name, table.Origin{File: file, Sheet: other.Name}))
	}
	unread := note.Warn("unread-sheets", "read sheet %s and not %s; --sheet chooses one and leaves out the others",
		words.Quote(read.Name), words.QuoteAll(sheetNames(others)))
	t.Notes = append(t.Notes, unread.Offering("sheet", read.Name).At(file))
	visible := slices.DeleteFunc(others, func(s workbook.Sheet) bool { return s.Hidden })
	if len(visible) > 0 {
		r.all.Sheets = append([]string{read.Name}, sheetNames(visible)...)
		r.all.Several = manyError(file, Workbook, r.all.Sheets)
	}
}

// isFilled reports whether a sheet has anything to compare. Formulas that show nothing count if formulas
// do. A sheet of only those is then marked as hidden, since it is never the table that its workbook stands for.
func (o *Options) isFilled(book workbook.Book, sheet *workbook.Sheet) (bool, error) {
	filled, err := workbook.Filled(book, *sheet)
	if filled || err != nil || !o.Layout.Formulas {
		return filled, err
	}
	sheet.Hidden = true
	asked := *sheet
	asked.Formulas = true
	return workbook.Filled(book, asked)
}

// otherFilledSheets names what choosing a sheet leaves out. A damaged sheet may be the reason for the choice.
func (o *Options) otherFilledSheets(book workbook.Book, chosen workbook.Sheet) []string {
	var names []string
	for _, sheet := range book.Sheets() {
		if sheet == chosen {
			continue
		}
		if filled, err := o.isFilled(book, &sheet); filled || err != nil {
			names = append(names, sheet.Name)
		}
	}
	return names
}

// chooseSheet returns the named sheet, or else the first that is visible and
// filled, together with the other filled ones.
func (o *Options) chooseSheet(book workbook.Book) (sheet workbook.Sheet, others []workbook.Sheet, err error) {
	sheets := book.Sheets()
	if name := o.Sheet; name != "" {
		at := slices.IndexFunc(sheets, func(s workbook.Sheet) bool { return s.Name == name })
		if at < 0 {
			at = table.FindName(sheetNames(sheets), name)
		}
		if at < 0 {
			return sheet, nil, fmt.Errorf("there is no sheet %s; %s", words.Quote(name), words.Suggest(name, sheetNames(sheets)))
		}
		return sheets[at], nil, nil
	}
	if len(sheets) == 1 {
		return sheets[0], nil, nil
	}
	for _, candidate := range sheets {
		filled, err := o.isFilled(book, &candidate)
		if err != nil {
			return sheet, nil, err
		}
		if filled {
			others = append(others, candidate)
		}
	}
	at := slices.IndexFunc(others, func(s workbook.Sheet) bool { return !s.Hidden })
	switch {
	case len(others) == 0:
		return sheets[0], nil, nil
	case at < 0:
		return sheet, nil, fmt.Errorf("only hidden sheets have data; choose %s with --sheet",
			words.QuoteAll(sheetNames(others)))
	}
	sheet = others[at]
	return sheet, slices.Delete(others, at, at+1), nil
}

func sheetNames(sheets []workbook.Sheet) []string {
	names := make([]string, len(sheets))
	for i, sheet := range sheets {
		names[i] = sheet.Name
	}
	return names
}
