package suppress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources"
	"github.com/tieout-dev/tieout/sources/delimited"
	"github.com/tieout-dev/tieout/sources/workbook"
)

// Import reads the suppressions in a file: a list kept as a table, or a report
// that was typed into. The notes say what was passed over.
func Import(
	ctx context.Context,
	path string,
	options sources.Options,
	job Importing,
) (rows []Imported, notes []note.Note, err error) {
	sheets, isReport := reportSheets(ctx, path)
	if options.Sheet != "" || len(sheets) == 0 {
		if isReport && options.Sheet == "" {
			const unstamped = "%s: this report has no column %q, so the values to pin are not known; export it again"
			return nil, nil, fmt.Errorf(unstamped, path, StampHeading)
		}
		sheets = []string{options.Sheet}
	}
	long := newLongTexts(ctx, path)
	for _, sheet := range sheets {
		options.Sheet = sheet
		more, remarks, err := importSheet(ctx, path, options, long, job)
		if err != nil {
			return nil, nil, err
		}
		rows = append(rows, more...)
		notes = append(notes, remarks...)
	}
	for i := range rows {
		job.place(&rows[i].Entry)
	}
	return rows, notes, nil
}

func importSheet(
	ctx context.Context,
	path string,
	options sources.Options,
	long *longTexts,
	job Importing,
) (rows []Imported, notes []note.Note, err error) {
	options.Layout.Expect = []string{"reason"}
	// Neither tieout nor a spreadsheet writes escapes.
	options.Escapes = cmp.Or(options.Escapes, delimited.No)
	opened, err := sources.Open(ctx, []string{path}, options, nil)
	if err != nil {
		return nil, nil, err
	}
	defer opened.Close() //nolint:errcheck // nothing was written
	err = parallel.Guard(func() (err error) {
		if slices.Contains(opened.Names(), StampHeading) {
			rows, err = readReport(ctx, opened.Table, long, job.Verdict)
			return err
		}
		var unused []string
		rows, unused, err = readSheet(ctx, opened.Table, long, job)
		if len(unused) > 0 {
			verb := words.Pick(len(unused), "is", "are")
			left := note.Warn("unused-headings", "%s %s not imported", words.QuoteAll(unused), verb)
			notes = append(notes, left.At(path))
		}
		// A list is on one sheet, so it is no news that the others were left out.
		ofOtherSheets := func(n note.Note) bool { return n.Cause == "left-out-parts" }
		notes = append(notes, slices.DeleteFunc(opened.Notes, ofOtherSheets)...)
		return err
	})
	return rows, notes, errors.Join(err, opened.Verify())
}

// reportSheets returns the sheets of a workbook that are known to hold suppressions, and
// whether it is one of our reports. Whatever is wrong with the file shows when it is read.
func reportSheets(ctx context.Context, path string) (names []string, isReport bool) {
	sources.LookInWorkbook(ctx, path, func(book workbook.Book) { names, isReport = stampedSheets(ctx, book) })
	return names, isReport
}

func stampedSheets(ctx context.Context, book workbook.Book) (names []string, isReport bool) {
	hasSheet := func(name string) bool {
		return slices.ContainsFunc(book.Sheets(), func(s workbook.Sheet) bool { return s.Name == name })
	}
	for _, sheet := range book.Sheets() {
		// People add a few lines above a header.
		const deepest = 20
		_, _ = book.Read(ctx, sheet, nil, func(number int, cells []table.Cell) error {
			if slices.ContainsFunc(cells, func(cell table.Cell) bool { return string(cell.Bytes) == StampHeading }) {
				names = append(names, sheet.Name)
				return table.ErrStop
			}
			if number >= deepest {
				return table.ErrStop
			}
			return nil
		})
	}
	if all := book.Sheets(); len(all) == 2 && all[1].Name == output.LongTextSheet {
		return []string{all[0].Name}, false // an exported list
	}
	return names, hasSheet("Summary") && hasSheet("Differences")
}
