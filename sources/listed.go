package sources

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/input"
	"github.com/tieout-dev/tieout/sources/workbook"
)

// BytesKey is the column that names a file which is no table. The other has the digest of its bytes.
const BytesKey = "file"

func (r *reader) opener() opener { return opener{r.shelf, &r.options} }

// readListed adds a table that was found by listing.
func (r *reader) readListed(ctx context.Context, l *Location) error {
	if l.Fault != nil {
		return l.Fault
	}
	if l.NoTable != "" {
		return r.readBytes(ctx, l.files[0], l.NoTable)
	}
	for _, f := range l.files {
		r.folders = f.folders[l.depth:]
		if err := r.readStored(ctx, f); err != nil {
			return err
		}
	}
	return nil
}

// readStored adds the table in one of many files.
func (r *reader) readStored(ctx context.Context, f *stored) (err error) {
	first := len(r.all.Parts)
	r.amongMany = true
	if r.options.Sheet != "" {
		err = r.readShelved(ctx, r.opener().container(ctx, f))
	} else if item := r.shelvedBook(f.name); item != nil {
		err = r.readShelved(ctx, item)
	} else {
		var file *input.File
		if file, err = r.opener().open(ctx, f); err == nil {
			err = r.readFile(ctx, file, f.name, 0)
		}
	}
	if f.zip != nil {
		r.all.Kinds = r.all.Kinds.With(zipKind)
		for _, part := range r.all.Parts[first:] {
			part.Origin.Container = f.onDisk()
		}
	}
	return err
}

// shelvedBook takes a workbook off the shelf, if listing left it there.
func (r *reader) shelvedBook(name string) *shelved {
	item := r.shelf.take(r.options.keyOf(name), nil)
	if item == nil {
		return nil
	}
	if c, err := item.load(); err != nil || c.book == nil {
		r.shelf.putBack(item, 0)
		return nil
	}
	return item
}

// readShelved adds a sheet of a workbook that was taken off the shelf, and puts that back.
func (r *reader) readShelved(ctx context.Context, item *shelved) error {
	sheets := -1
	if r.glancing {
		sheets = 0
	}
	defer r.shelf.putBack(item, sheets)
	c, err := item.load()
	if err != nil {
		return err
	}
	if c.book == nil {
		return fmt.Errorf("%s: with these settings it is no workbook, so it has no sheet %s; remove them",
			c.file.Name, words.Quote(r.options.Sheet))
	}
	var t *table.Table
	err = parallel.Guard(func() (err error) {
		opened := func(context.Context, *input.File, *Options) (workbook.Book, error) { return c.book, nil }
		t, err = r.readWorkbook(ctx, c.file, opened)
		return err
	})
	if changed := r.shelf.verify(c.onDisk); changed != nil {
		if err == nil {
			_ = t.Close()
		}
		return changed
	}
	if err != nil {
		return err
	}
	return r.add(ctx, t, c.format.name)
}

// isBlank reports whether a file has nothing at all, not even a header.
func isBlank(file *input.File) bool {
	const most = 16
	return file.Size() < most && len(bytes.Trim(file.Head(most), input.BOM+" \r\n")) == 0
}

// emptyTable returns one with no columns, which takes those of whatever it is compared or united with.
func emptyTable(origin table.Origin) *table.Table {
	t := neutralTable()
	t.Parts = []*table.Part{{Origin: origin, Rows: new(table.Spool)}}
	return t
}

func (r *reader) readBytes(ctx context.Context, f *stored, name string) error {
	digest, err := r.digest(ctx, f)
	if err != nil {
		return err
	}
	var rows table.Spool
	if err := rows.Add(1, []table.Cell{{Bytes: []byte(name)}, {Bytes: []byte(digest)}}); err != nil {
		return err
	}
	r.all.Unite(rows.Table(f.origin(), []string{BytesKey, "content"}))
	return nil
}

func (f *stored) origin() table.Origin {
	if f.zip == nil {
		return table.Origin{File: f.name}
	}
	return table.Origin{File: f.name, Container: f.onDisk()}
}

// digest returns a text that only the same bytes have.
func (r *reader) digest(ctx context.Context, f *stored) (digest string, err error) {
	if f.zip == nil {
		r.shelf.stamp(f.name)
	}
	err = r.opener().stream(ctx, f, func(content io.Reader) error {
		sum := sha256.New()
		size, err := io.Copy(sum, input.Cancellable(ctx, content))
		if err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
		digest = fmt.Sprintf("%s, SHA-256 %x", words.Count(size, "byte"), sum.Sum(nil))
		return nil
	})
	if err != nil {
		return "", err
	}
	return digest, r.shelf.verify(f.onDisk())
}

// readAsOne adds all of a folder or a zip, if that is one table.
func (r *reader) readAsOne(ctx context.Context, name string, shape Shape, paths []string) error {
	l, err := r.shelf.List(ctx, shape, paths, r.options)
	if err != nil {
		return err
	}
	var files, others []string
	for _, e := range l.Tables() {
		files = append(files, e.within())
	}
	switch {
	case files == nil:
		return fmt.Errorf("%s: there is no table in it; check the path", name)
	case l.InParts():
	case !r.shelf.HasOneHeader(ctx, l, r.options):
		return manyError(name, shape, files)
	case len(files) > 1:
		r.all.Several = manyError(name, shape, files)
	}
	// These are for other sources: each file here has one table.
	r.options = r.options.At(new(Location))
	read := 0
	for _, e := range l.Entries {
		if e.NoTable == "" {
			e.depth = 0
			read += len(e.files)
			err = r.readListed(ctx, &e.Location)
		} else {
			others = append(others, e.within())
			err = r.addBytesOutside(ctx, &e)
		}
		if err != nil {
			return err
		}
	}
	told := note.Inform("one-of-files", "read %s as one table", words.Count(read, "file"))
	if others != nil {
		told.Text += ", and not " + words.QuoteAll(others)
	}
	r.all.Notes = append(r.all.Notes, told.At(name))
	return nil
}

// within returns the way to an entry from the top of its source.
func (e *Entry) within() string {
	names := make([]string, len(e.Steps))
	for i, step := range e.Steps {
		names[i] = step.Name
	}
	return strings.Join(names, "/")
}

// addBytesOutside accounts for a file that lies among the parts of a table, and is none.
func (r *reader) addBytesOutside(ctx context.Context, e *Entry) error {
	digest, err := r.digest(ctx, e.files[0])
	r.all.Outside = append(r.all.Outside, table.Outside{
		Group: table.Members,
		Name:  table.Members + " " + e.within(),
		Cells: []string{digest},
		Place: table.Place{Origin: e.files[0].origin(), Line: 1},
		Text:  true,
		Doubt: "is no table, so it is compared by its bytes",
	})
	return err
}

// manyError refuses a source that holds many tables, where one is needed.
func manyError(name string, shape Shape, tables []string) error {
	return fmt.Errorf("%s: %s", name, holdsMany(shape, tables))
}

func holdsMany(shape Shape, tables []string) string {
	remedies := map[Shape]string{
		Workbook: "choose with --sheet NAME, or --sheet SOURCE=NAME",
		Zip:      "choose with --member NAME, or read several as one table with --member '*.csv'",
		Folder:   "give one of them, or read several as one table with a glob in quotes, such as 'FOLDER/*.csv'",
	}
	return fmt.Sprintf("it holds %s, and one table is needed here; %s", words.QuoteAll(tables), remedies[shape])
}
