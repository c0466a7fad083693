package sources

import (
	"bytes"
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/htmltable"
	"github.com/tieout-dev/tieout/sources/input"
	"github.com/tieout-dev/tieout/sources/ods"
	"github.com/tieout-dev/tieout/sources/spreadsheetml"
	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

func openODS(ctx context.Context, file *input.File, _ *Options) (workbook.Book, error) {
	return ods.Open(ctx, file, file.Size())
}

func openFlatODS(ctx context.Context, file *input.File, _ *Options) (workbook.Book, error) {
	return ods.OpenFlat(ctx, file, file.Size())
}

func openSpreadsheetML(ctx context.Context, file *input.File, _ *Options) (workbook.Book, error) {
	return spreadsheetml.Open(ctx, file, file.Size())
}

func openHTML(ctx context.Context, file *input.File, _ *Options) (workbook.Book, error) {
	return htmltable.Open(ctx, file, file.Size())
}

// readHTML reads a page as a sheet is read. It then compares as text does: it has
// no sheets to choose from, and too few types to hold against a workbook's.
func (r *reader) readHTML(ctx context.Context, file *input.File) (*table.Table, error) {
	page := *r
	page.options.Sheet = ""
	t, err := page.readWorkbook(ctx, file, openHTML)
	if err == nil {
		t.Workbook = false
	}
	return t, err
}

var (
	marksFlatODS       = rootedAt("document", "application/vnd.oasis.opendocument.spreadsheet")
	marksSpreadsheetML = rootedAt("Workbook", "urn:schemas-microsoft-com:office:spreadsheet")
)

// rootedAt returns the mark of XML whose root has a name, and an attribute with a value.
func rootedAt(name, value string) func(head []byte) bool {
	return func(head []byte) bool {
		if !startsWithTag(head) || !bytes.Contains(head, []byte(value)) {
			return false
		}
		s := xmlscan.New(bytes.NewReader(head))
		if s.Next() != xmlscan.Start || string(s.Name()) != name {
			return false
		}
		return slices.ContainsFunc(s.Attrs(), func(a xmlscan.Attr) bool { return string(a.Value) == value })
	}
}
