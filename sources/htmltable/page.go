// Package htmltable reads a web page as a spreadsheet does: as one sheet, with its
// tables one below the other and each other line of text as a row of one cell.
package htmltable

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/workbook"
)

// text is the UTF-8 of one page.
type text struct {
	io.ReaderAt
	size int64
}

type book struct {
	pages []text
	limit int64
}

// Open returns the page in UTF-8 text, or those of a web archive, as a workbook of one sheet.
func Open(ctx context.Context, r io.ReaderAt, size int64) (workbook.Book, error) {
	b := &book{pages: []text{{r, size}}, limit: table.MaxUnpacked(size)}
	head := make([]byte, 4096)
	n, _ := r.ReadAt(head, 0) // A failure shows again when the page is read.
	var err error
	if isArchive(head[:n]) {
		b.pages, err = archivedPages(ctx, workbook.Stream(ctx, r, size, nil))
	}
	return b, err
}

func (b *book) Sheets() []workbook.Sheet { return []workbook.Sheet{{}} }

func (b *book) Read(
	ctx context.Context,
	_ workbook.Sheet,
	progress *table.Progress,
	row workbook.RowFunc,
) (workbook.Shape, error) {
	p := &parser{ctx: ctx, sheet: sheet{rows: workbook.Rows{Deliver: row, Limit: b.limit}}}
	for _, page := range b.pages {
		if err := p.parse(page, progress); err != nil {
			return p.shape, err
		}
	}
	return p.shape, p.whyNoData()
}

// whyNoData returns an error if what was read is not the export that somebody meant to save.
func (p *parser) whyNoData() error {
	// A form to sign in may be laid out as a table of a few rows.
	const mostFormRows = 20
	what := "this is a web page"
	if p.title != "" {
		what += ", " + words.Quote(p.title) + ","
	}
	switch {
	case p.asksPassword && p.tableRows <= mostFormRows:
		return fmt.Errorf("%s that asks for a password; sign in, and download the export again", what)
	case p.hasFrames && p.tableRows == 0:
		return errors.New("this web page is only a frame around other files, and holds no table; " +
			"read a sheet's file in the folder beside it, such as sheet001.htm, or save the workbook as .xlsx")
	case p.tableRows == 0 && p.closesCells:
		return errors.New("the page's table is empty; a table with no rows still needs its header")
	case p.tableRows == 0:
		return fmt.Errorf("%s with no table in it; open it in a browser to see what it says, "+
			"and download the export again", what)
	}
	return nil
}
