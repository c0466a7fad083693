// Package ods streams the cells of OpenDocument spreadsheets, zipped or flat, with
// their types and number formats.
package ods

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/workbook/archive"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

var (
	errEncrypted = errors.New("the workbook is encrypted; remove the password and save it again")
	errNoSheets  = errors.New(
		"this is an OpenDocument text, drawing or presentation, not a table; ask for the data as CSV or as a workbook",
	)
)

type book struct {
	archive.Sequence
	styles   styles
	from1904 bool
}

// Open reads the styles and the list of sheets of an .ods file.
func Open(ctx context.Context, r io.ReaderAt, size int64) (workbook.Book, error) {
	a, err := archive.Open(r, size)
	if err != nil {
		return nil, err
	}
	if isEncrypted(ctx, a) {
		return nil, errEncrypted
	}
	b := newBook(a.Document("/content.xml"), a.Limit)
	if a.Has("/styles.xml") {
		if err := a.Scan(ctx, "/styles.xml", nil, b.readDocument); err != nil {
			return nil, err
		}
	}
	return b.open(ctx)
}

// OpenFlat is Open for the UTF-8 text of a .fods file.
func OpenFlat(ctx context.Context, r io.ReaderAt, size int64) (workbook.Book, error) {
	return newBook(archive.Flat(r, size), table.MaxUnpacked(size)).open(ctx)
}

func isEncrypted(ctx context.Context, a *archive.Archive) bool {
	// The manifest is not needed otherwise, so its faults do not count.
	err := a.Scan(ctx, "/meta-inf/manifest.xml", nil, func(s *xmlscan.Scanner) error {
		for token := s.Next(); token != xmlscan.Done; token = s.Next() {
			if token == xmlscan.Start && string(s.Name()) == "encryption-data" {
				return errEncrypted
			}
		}
		return nil
	})
	return errors.Is(err, errEncrypted)
}

func newBook(document archive.Document, limit int64) *book {
	b := &book{styles: newStyles()}
	b.Sequence = archive.Sequence{
		Document: document,
		Limit:    limit,
		Elements: sheetElements,
		Rows:     b.readSheet,
		Names:    readNames,
	}
	return b
}

func (b *book) open(ctx context.Context) (workbook.Book, error) {
	if err := b.Document(ctx, nil, b.readDocument); err != nil {
		return nil, err
	}
	if len(b.Sheets()) == 0 {
		return nil, workbook.ErrNoSheet
	}
	return b, nil
}

func (b *book) readDocument(s *xmlscan.Scanner) error {
	for section := range archive.Children(s) {
		switch string(section) {
		case "styles", "automatic-styles":
			b.styles.read(s)
		case "body":
			// Reading stops after the first body, as sheetElements does.
			return b.readBody(s)
		}
	}
	return nil
}

func (b *book) readBody(s *xmlscan.Scanner) error {
	b.styles.resolve()
	for kind := range archive.Children(s) {
		if string(kind) != "spreadsheet" {
			return errNoSheets
		}
		for name := range archive.Children(s) {
			if string(name) == "calculation-settings" {
				b.readSettings(s)
			} else if isSheet(s) {
				hidden := b.styles.hiddenSheets[string(s.Attr("style-name"))]
				if err := b.Add(s, string(s.Attr("name")), hidden); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (b *book) readSettings(s *xmlscan.Scanner) {
	for name := range archive.Children(s) {
		if string(name) == "null-date" && len(b.Sheets()) == 0 {
			b.from1904 = bytes.HasPrefix(s.Attr("date-value"), []byte("1904"))
		}
	}
}

// isSheet reports whether an element is a sheet, and not the values kept of another file's.
func isSheet(s *xmlscan.Scanner) bool {
	name := s.Attr("name")
	linked := bytes.HasPrefix(name, []byte("'")) && bytes.Contains(name, []byte("'#"))
	return string(s.Name()) == "table" && !linked
}

func sheetElements(s *xmlscan.Scanner, yield func() bool) {
	for section := range archive.Children(s) {
		if string(section) != "body" {
			continue
		}
		for range archive.Children(s) {
			for range archive.Children(s) {
				if isSheet(s) && !yield() {
					return
				}
			}
		}
		return
	}
}
