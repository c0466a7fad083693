package sources

import (
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/workbook"
)

func (o opener) listFolder(ctx context.Context, paths []string) ([]Entry, error) {
	return o.listFiles(ctx, len(paths), 0, func(i int) (*stored, error) {
		f, err := storedAt(paths[i])
		if err != nil {
			f = &stored{name: paths[i]}
		}
		within, _ := filepath.Rel(o.options.Folder, filepath.Dir(paths[i])) // walking gave the path
		f.folders = foldersIn(filepath.ToSlash(within))
		return f, err
	})
}

func foldersIn(path string) []string {
	return slices.DeleteFunc(strings.Split(path, "/"), func(name string) bool { return name == "" || name == "." })
}

// listFiles lists n files, with their parts put together. depth is how many of their folders lead to where they are.
func (o opener) listFiles(ctx context.Context, n, depth int, file func(i int) (*stored, error)) ([]Entry, error) {
	found := make([][]Entry, n)
	err := parallel.Share(ctx, n, func(ctx context.Context, _, i int) error {
		f, fault := file(i)
		var entries []Entry
		if fault == nil {
			entries, fault = o.listFile(ctx, f)
		}
		if fault != nil {
			entries = []Entry{{Location: f.location()}}
			entries[0].Fault = fault
		}
		var way []Step
		for _, folder := range f.folders[depth:] {
			way = append(way, Step{FolderStep, folder})
		}
		way = append(way, Step{FileStep, f.baseName()})
		for e := range entries {
			entries[e].Steps = slices.Concat(way, entries[e].Steps)
		}
		found[i] = entries
		return nil
	})
	if err != nil {
		return nil, err
	}
	return o.joinParts(ctx, slices.Concat(found...), depth), nil
}

func (f *stored) location() Location {
	return Location{Paths: []string{f.onDisk()}, Size: f.size, files: []*stored{f}, depth: len(f.folders)}
}

// listFile returns what one of many files holds, with the steps that lead on from it.
func (o opener) listFile(ctx context.Context, f *stored) ([]Entry, error) {
	start := o.peek(ctx, f)
	whole := Entry{Location: f.location()}
	extension := strings.ToLower(path.Ext(start.name))
	switch shape := start.shape(o.options); {
	case shape == Database && f.zip == nil:
		if entries, err := o.listDatabase(ctx, f.name); err != nil || len(entries) > 0 {
			return entries, err
		}
	case shape == Database:
		return nil, fmt.Errorf("%s: a database cannot be read inside a zip; unpack it first", f.name)
	case shape == Plain:
		if format := start.format(o.options); format != nil {
			whole.Kinds = Kinds{format.name}
			return []Entry{whole}, nil
		}
	default:
		// Many kinds of document start as a zip or an old workbook does.
		namesTables := extension == ".zip" || formatOfName(start.name) != nil
		l, err := o.listContainer(ctx, f)
		switch {
		case err != nil && namesTables:
			return nil, err
		case err == nil && (l.Shape != Zip || namesTables || extension == "") && len(l.Entries) > 0:
			return l.Entries, nil
		}
	}
	whole.NoTable = f.baseName()
	return []Entry{whole}, nil
}

// listContainer lists a zip or a workbook.
func (o opener) listContainer(ctx context.Context, f *stored) (*Listing, error) {
	item := o.container(ctx, f)
	sheets := 0
	defer func() { o.shelf.putBack(item, sheets) }()
	c, err := item.load()
	switch {
	case err != nil:
		return nil, err
	case c.archive != nil:
		return o.listZip(ctx, f, c)
	case c.book == nil:
		return &Listing{Entries: []Entry{{Location: f.location(), Kinds: Kinds{c.format.name}}}}, nil
	}
	l, err := o.listSheets(f, c)
	if changed := o.shelf.verify(c.onDisk); changed != nil {
		return nil, changed
	}
	if err == nil {
		sheets = len(l.Entries)
	}
	return l, err
}

func (o opener) listZip(ctx context.Context, f *stored, c *container) (*Listing, error) {
	if f.wrappers() == mostWrappers {
		return nil, errTooWrapped(f.name)
	}
	names := slices.Sorted(maps.Keys(c.members))
	above := f.folders
	if f.zip != nil || o.options.Folder != "" {
		above = append(slices.Clip(above), "")
	}
	entries, err := o.listFiles(ctx, len(names), len(above), func(i int) (*stored, error) {
		return &stored{
			name:    f.name + "/" + names[i],
			size:    int64(c.members[names[i]].UncompressedSize64),
			zip:     f,
			member:  names[i],
			folders: slices.Concat(above, foldersIn(path.Dir(slashed(names[i])))),
		}, nil
	})
	for i := range entries {
		entries[i].Kinds = entries[i].Kinds.With(zipKind)
	}
	_, _, refusal := chooseMembers(c.archive, "")
	return &Listing{Shape: Zip, Entries: entries, Sole: refusal == nil}, err
}

// listSheets returns the filled sheets of a workbook, or its first if none is.
func (o opener) listSheets(f *stored, c *container) (*Listing, error) {
	sheets := c.book.Sheets()
	entryOf := func(sheet workbook.Sheet) Entry {
		e := Entry{Location: f.location(), Steps: []Step{{SheetStep, sheet.Name}}, Kinds: Kinds{c.format.name}}
		e.Sheet, e.Hidden = sheet.Name, sheet.Hidden
		return e
	}
	var entries, blank []Entry
	named := map[string]bool{}
	for _, sheet := range sheets {
		if named[sheet.Name] {
			return nil, fmt.Errorf("%s: %w", f.name, workbook.Damaged("two sheets are called %s", words.Quote(sheet.Name)))
		}
		named[sheet.Name] = true
		filled := true
		fault := parallel.Guard(func() (err error) {
			if len(sheets) > 1 {
				filled, err = o.options.isFilled(c.book, &sheet)
			}
			return err
		})
		if !filled && fault == nil {
			blank = append(blank, entryOf(sheet))
			continue
		}
		e := entryOf(sheet)
		if fault != nil {
			e.Fault = fmt.Errorf("%s: %w", f.name, fault)
		}
		entries = append(entries, e)
	}
	if entries == nil {
		entries = append(entries, entryOf(sheets[0]))
	}
	for i := range entries {
		entries[i].Size /= int64(len(entries))
		entries[i].sibling = len(entries) > 1
	}
	return &Listing{Shape: Workbook, Entries: entries, Blank: blank}, nil
}
