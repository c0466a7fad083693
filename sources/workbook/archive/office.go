package archive

import (
	"context"
	"io"
	"path"
	"strings"
	"sync"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
)

// Office is the parts of an .xlsx or .xlsb workbook, which differ only in what is inside them.
type Office struct {
	*Archive
	// Main is the part that lists the sheets. StylesPart may be absent.
	Main, StylesPart string

	links  map[string]Relationship // of Main, by ID
	sheets []workbook.Sheet
	// parts holds the name of each sheet's part, or "" if nothing says which it is.
	parts []string

	stringsPart string
	stringsLock sync.Mutex
	strings     *workbook.Strings // read when a sheet first is
}

// OpenOffice finds the parts of a workbook. Their usual names have the given extension.
func OpenOffice(r io.ReaderAt, size int64, extension string) (*Office, error) {
	a, err := Open(r, size)
	if err != nil {
		return nil, err
	}
	top, err := a.Relationships("/")
	if err != nil {
		return nil, err
	}
	o := &Office{Archive: a, links: map[string]Relationship{}}
	o.Main = a.Related(top, "officedocument", "/xl/workbook"+extension)
	if !a.Has(o.Main) {
		return nil, ErrNoWorkbook
	}
	links, err := a.Relationships(o.Main)
	if err != nil {
		return nil, err
	}
	for _, link := range links {
		o.links[link.ID] = link
	}
	o.StylesPart = a.Related(links, "styles", "/xl/styles"+extension)
	o.stringsPart = a.Related(links, "sharedstrings", "/xl/sharedstrings"+extension)
	return o, nil
}

// AddSheet lists a sheet unless it is a chart, a dialog or a macro. One whose
// part cannot be found is listed, so that the next is not read in its place.
func (o *Office) AddSheet(name, linkID string, hidden bool) {
	link, linked := o.links[linkID]
	if link.Kind == "worksheet" || !linked && !hidden {
		o.sheets = append(o.sheets, workbook.Sheet{Name: name, Hidden: hidden, Index: len(o.sheets)})
		o.parts = append(o.parts, link.Target)
	}
}

// LinkedBook returns the path of the other workbook that a link leads to, or "" if it does not say.
func (o *Office) LinkedBook(linkID string) string {
	part := o.links[linkID].Target
	links, err := o.Relationships(part)
	if part == "" || err != nil || len(links) == 0 {
		return ""
	}
	return strings.TrimPrefix(links[0].Target, path.Dir(part)+"/")
}

// Sheets returns the worksheets in the order of their tabs.
func (o *Office) Sheets() []workbook.Sheet { return o.sheets }

// StringsReader adds the shared strings in a part to all.
type StringsReader func(ctx context.Context, part string, progress *table.Progress, all *workbook.Strings) error

// Prepare returns a sheet's part and the shared strings, and announces the work of reading both.
func (o *Office) Prepare(
	ctx context.Context,
	sheet workbook.Sheet,
	progress *table.Progress,
	read StringsReader,
) (part string, shared *workbook.Strings, err error) {
	part = o.parts[sheet.Index]
	if part == "" {
		return "", nil, workbook.Damaged("nothing says which part holds this sheet")
	}
	// The sheet's size is announced first, so that progress never runs backwards.
	progress.Expect(o.PackedSize(part))
	o.stringsLock.Lock()
	defer o.stringsLock.Unlock()
	if o.strings == nil {
		all := &workbook.Strings{}
		if o.Has(o.stringsPart) {
			progress.Expect(o.PackedSize(o.stringsPart))
			if err := read(ctx, o.stringsPart, progress, all); err != nil {
				return "", nil, err
			}
		}
		o.strings = all
	}
	return part, o.strings, nil
}
