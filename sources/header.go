package sources

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/database"
	"github.com/tieout-dev/tieout/sources/input"
	"github.com/tieout-dev/tieout/sources/parquet"
)

// HasOneHeader reports whether the tables of a folder or a zip are whole files with the same columns.
func (s *Shelf) HasOneHeader(ctx context.Context, l *Listing, options Options) bool {
	tables := l.Tables()
	isMore := func(e Entry) bool { return !e.mayBePart() }
	return len(tables) > 0 && !slices.ContainsFunc(tables, isMore) && opener{s, &options}.haveOneHeader(ctx, tables)
}

// haveOneHeader passes over the files that are empty, or faulty: reading them tells of that.
func (o opener) haveOneHeader(ctx context.Context, entries []Entry) bool {
	if len(entries) == 1 {
		return true
	}
	var mu sync.Mutex
	var first []string
	err := parallel.Share(ctx, len(entries), func(ctx context.Context, _, i int) error {
		names := o.columns(ctx, &entries[i].Location)
		mu.Lock()
		defer mu.Unlock()
		if len(first) == 0 {
			first = names
		}
		if len(names) > 0 && !slices.Equal(names, first) {
			return table.ErrStop
		}
		return nil
	})
	return !errors.Is(err, table.ErrStop)
}

// Columns returns the names of a table's columns, folded and sorted, and reads
// as little as it can. One that cannot be read, or can be read only once, has none.
func (s *Shelf) Columns(ctx context.Context, l *Location, options Options) []string {
	options.Shelf = s
	return opener{s, &options}.columns(ctx, l)
}

func (o opener) columns(ctx context.Context, l *Location) []string {
	switch {
	case l.Fault != nil || len(l.Paths) == 0:
		return nil
	case l.files != nil:
		return o.columnsOfFile(ctx, l.files[0], l.Sheet)
	case IsURL(l.Paths[0]):
		options := o.options.At(l)
		source, err := database.Connect(ctx, options.Database(l.Paths[0]))
		if err != nil {
			return nil
		}
		defer source.Close() //nolint:errcheck // it only read
		return foldedNames(source.Columns())
	}
	f, err := storedAt(l.Paths[0])
	if err != nil {
		return nil
	}
	return o.columnsOfFile(ctx, f, l.Sheet)
}

func foldedNames(names []string) []string {
	folded := make([]string, len(names))
	for i, name := range names {
		folded[i] = table.FoldName(name)
	}
	slices.Sort(folded)
	return folded
}

func (o opener) columnsOfFile(ctx context.Context, f *stored, sheet string) []string {
	key := table.Origin{File: f.name, Sheet: sheet}.String()
	s := o.shelf
	s.mu.Lock()
	names, known := s.headers[key]
	s.mu.Unlock()
	if known {
		return names
	}
	_ = parallel.Guard(func() error {
		names = foldedNames(o.readHeader(ctx, f, sheet))
		return nil
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.headers == nil {
		s.headers = map[string][]string{}
	}
	s.headers[key] = names
	return names
}

func (o opener) readHeader(ctx context.Context, f *stored, sheet string) []string {
	namesOf := func(read func(r *reader) error) []string {
		r := newReader(o.options.At(&Location{Sheet: sheet}), nil)
		r.shelf, r.glancing = o.shelf, true
		defer r.all.Close() //nolint:errcheck // nothing was written
		if err := read(r); err != nil {
			return nil
		}
		return r.all.Names()
	}
	start := o.peek(ctx, f)
	switch format := start.format(o.options); {
	case format == nil || sheet != "":
	case format.name == "parquet" && !start.compressed:
		file, err := o.open(ctx, f)
		if err != nil {
			return nil
		}
		defer file.Close()
		return parquet.Columns(file)
	case format.name == "csv" && len(start.head) == headSize:
		lines := &input.File{Name: f.name, Bytes: start.head[:bytes.LastIndexByte(start.head, '\n')+1]}
		if names := namesOf(func(r *reader) error { return r.readTable(ctx, lines, start.name) }); len(names) > 0 {
			return names
		}
	}
	return namesOf(func(r *reader) error { return r.readStored(ctx, f) })
}
