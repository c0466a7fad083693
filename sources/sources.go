// Package sources opens a source, whatever its format, as a table.
package sources

import (
	"context"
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
	all := &table.Table{Workbook: true, KeepsNull: true, Tells: table.TellsItems | table.TellsAbsent}
	r := &reader{options: options, progress: progress, all: &Opened{Table: all}}
	folders := ownFolders(paths, options.Roots)
	for i, path := range paths {
		r.folders = folders[i]
		if err := parallel.Guard(func() error { return r.readPath(ctx, path) }); err != nil {
			_ = r.all.Close()
			return nil, err
		}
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
}

func (r *reader) readPath(ctx context.Context, path string) error {
	if IsURL(path) {
		return r.readDatabase(ctx, path)
	}
	file, err := input.Open(ctx, path)
	if err != nil {
		return err
	}
	if string(file.Head(len(sqliteMagic))) == sqliteMagic {
		file.Close()
		return r.readDatabase(ctx, "sqlite:"+path)
	}
	return r.readFile(ctx, file, path, 0)
}

// add takes the table of the file being read, and closes it if there is an error.
func (r *reader) add(ctx context.Context, t *table.Table, kind string) error {
	r.all.Kinds = r.all.Kinds.With(kind)
	if err := addFolderColumns(ctx, t, folderColumns(r.folders)); err != nil {
		_ = t.Close()
		return err
	}
	r.all.Unite(t)
	return nil
}
