// Package sources opens a source, whatever its format, as a table.
package sources

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/input"
	"github.com/tieout-dev/tieout/sources/statement"
)

// Opened is an open source.
type Opened struct {
	*table.Table
	Kinds Kinds
	// Sheets are the filled sheets of a workbook that has several, if none was named.
	Sheets []string
	// Several is set if it may well be many tables: it has such sheets, or is files that have only their
	// header in common. Against one table it stands for one. Against its like, this is the error.
	Several error
	// Documents are the XML files that were left unread, for a stylesheet.
	Documents []Document
	// Statements are those of its files that are bank statements, in the order of the rows.
	Statements []statement.Statement
}

// Document is the text of an XML file. It can be read until its source is closed.
type Document struct {
	Origin table.Origin
	Open   func() (io.Reader, error)
	// AddFolders gives the rows that were made of it the columns of its name=value folders.
	AddFolders func(ctx context.Context, rows *table.Table) error
}

// Open reads the files, or a database, as one table, with their columns united by name.
func Open(ctx context.Context, paths []string, options Options, progress *table.Progress) (*Opened, error) {
	r := newReader(options, progress)
	if r.shelf == nil {
		r.shelf = new(Shelf)
		defer r.shelf.Close()
	}
	err := parallel.Guard(func() error { return r.read(ctx, paths) })
	if err == nil {
		err = r.all.AssumeTypes(ctx)
	}
	if err != nil {
		_ = r.all.Close()
		return nil, err
	}
	r.all.addBalances()
	options.Declare(r.all.Table)
	return r.all, nil
}

// reader adds files to one source.
type reader struct {
	options  Options
	progress *table.Progress
	all      *Opened
	// folders are those of the file being read that belong to the source.
	folders []string
	shelf   *Shelf
	// amongMany is set for a file of a folder or a zip, or a sheet of a workbook, that are all
	// read. It may be empty, and leaves out no other.
	amongMany bool
	// glancing is set if only the columns are wanted, and the rows are yet to be read.
	glancing bool
}

func newReader(options Options, progress *table.Progress) *reader {
	return &reader{options: options, progress: progress, all: &Opened{Table: neutralTable()}, shelf: options.Shelf}
}

// neutralTable returns one that leaves any other as it is, when they are united.
func neutralTable() *table.Table {
	return &table.Table{Workbook: true, KeepsNull: true, Tells: table.TellsItems | table.TellsAbsent}
}

func (r *reader) read(ctx context.Context, paths []string) error {
	switch at := r.options.at; {
	case at != nil && at.files != nil:
		return r.readListed(ctx, at)
	case r.options.Folder != "":
		return r.readAsOne(ctx, r.options.Folder, Folder, paths)
	}
	folders := ownFolders(paths, r.options.Roots)
	for i, path := range paths {
		r.folders = folders[i]
		if err := r.readPath(ctx, path); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) readPath(ctx context.Context, path string) error {
	if IsAbsent(path) {
		r.addAbsent(path)
		return nil
	}
	if IsURL(path) {
		return r.readDatabase(ctx, path)
	}
	if item := r.shelvedBook(path); item != nil {
		return r.readShelved(ctx, item)
	}
	file, err := input.Open(ctx, path)
	if err != nil {
		return err
	}
	if string(file.Head(len(sqliteMagic))) == sqliteMagic {
		file.Close()
		return r.readDatabase(ctx, "sqlite:"+path)
	}
	err = r.readFile(ctx, file, path, 0)
	// A zip that can be read again may turn out to hold the parts of one table.
	if errors.As(err, new(severalMembers)) && len(r.options.Roots) == 0 && headOf(path, 1) != "" {
		return r.readAsOne(ctx, path, Zip, []string{path})
	}
	return err
}

// add takes the table of the file being read, and closes it if there is an error.
func (r *reader) add(ctx context.Context, t *table.Table, kind string) error {
	r.all.Kinds = r.all.Kinds.With(kind)
	if err := addFolderColumns(ctx, t, folderColumns(r.folders)); err != nil {
		_ = t.Close()
		return err
	}
	r.all.Unite(t)
	if t.Census != nil {
		r.all.Census = cmp.Or(r.all.Census, &table.Census{})
		r.all.Census.Rows += t.Census.Rows
	}
	return nil
}
