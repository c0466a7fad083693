package sources

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/sources/input"
)

// Shape is how a source holds its tables.
type Shape uint8

// The shapes. A plain source is one table, however many files it has.
const (
	Plain Shape = iota
	Workbook
	Zip
	Folder
	Database
)

// ShapeOf tells the shape of a source by a look at its start. A pipe, which can be read only once, is plain.
func ShapeOf(ctx context.Context, paths []string, o Options) Shape {
	shape := Plain
	switch {
	case o.Folder != "":
		return Folder
	case len(paths) != 1 || paths[0] == input.Stdin:
	case IsURL(paths[0]):
		shape = Database
	default:
		if f, err := storedAt(paths[0]); err == nil {
			shape = opener{}.peek(ctx, f).shape(&o)
		}
	}
	if shape == Database && o.Query != "" || shape == Zip && o.Member != "" {
		return Plain
	}
	return shape
}

// Listing is what a source holds.
type Listing struct {
	Shape   Shape
	Entries []Entry
	// Blank are the sheets of a workbook that have nothing on them.
	Blank []Entry
	// Sole is set for a zip with one file besides its documentation, which is read unless something asks for more.
	Sole bool
}

// Entry is a table that a source holds, or a file that is none.
type Entry struct {
	Location
	// Steps lead to it from the top of the source. Parts that lie there have none.
	Steps []Step
	Kinds Kinds
	// Parts is set if its files are the parts of one table by their names.
	Parts bool
	// Hidden is for a sheet. Schema and View are for a database, and Far says that the name needs its schema.
	Hidden    bool
	Schema    string
	View, Far bool

	// sibling is set for a sheet of a workbook that has other filled ones.
	sibling bool
}

// Step is a part of the way to a table.
type Step struct {
	Kind StepKind
	Name string
}

// StepKind is what a step leads into.
type StepKind uint8

// The kinds of step.
const (
	FolderStep StepKind = iota
	FileStep
	SheetStep
	TableStep
)

// Tables returns the entries that are not compared by their bytes.
func (l *Listing) Tables() []Entry {
	return slices.DeleteFunc(slices.Clone(l.Entries), func(e Entry) bool { return e.NoTable != "" })
}

// InParts reports whether a folder or a zip is one table, by the names in it.
func (l *Listing) InParts() bool {
	tables := l.Tables()
	return len(tables) == 1 && tables[0].Parts && (tables[0].depth == 0 || l.Shape == Zip)
}

// List returns the tables of a source that has some shape. Its workbooks and zips stay on the shelf.
func (s *Shelf) List(ctx context.Context, shape Shape, paths []string, options Options) (*Listing, error) {
	options.Shelf = s
	o := opener{s, &options}
	l := &Listing{Shape: shape}
	var err error
	switch shape {
	case Plain:
		l.Entries, err = o.listPlain(paths)
	case Folder:
		l.Entries, err = o.listFolder(ctx, paths)
	case Database:
		l.Entries, err = o.listDatabase(ctx, paths[0])
	case Workbook, Zip:
		var f *stored
		if f, err = storedAt(paths[0]); err == nil {
			l, err = o.listContainer(ctx, f)
		}
	}
	if err != nil {
		return nil, err
	}
	if l.Shape == Zip {
		l.unwrapWorkbook()
	}
	return l, ctx.Err()
}

// unwrapWorkbook lets a zip stand for its workbook, if that has all its tables.
func (l *Listing) unwrapWorkbook() {
	tables := l.Tables()
	isElsewhere := func(e Entry) bool { return !e.sibling || e.files[0] != tables[0].files[0] }
	if slices.ContainsFunc(tables, isElsewhere) {
		return
	}
	for i := range l.Entries {
		if e := &l.Entries[i]; e.sibling {
			e.Steps = e.Steps[len(e.Steps)-1:]
		}
	}
}

func storedAt(path string) (*stored, error) {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		_, err = os.ReadDir(path) // Only one that cannot be read is taken for a file.
	}
	switch {
	case err != nil:
		return nil, input.Describe(path, err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: this is no ordinary file, so it is not read; move it out of the folder", path)
	}
	return &stored{name: path, size: info.Size()}, nil
}

func (o opener) listPlain(paths []string) ([]Entry, error) {
	if len(paths) == 1 && IsAbsent(paths[0]) {
		return nil, nil
	}
	options := o.options
	e := Entry{Location: Location{
		Paths:  paths,
		Roots:  options.Roots,
		Sheet:  strings.Join(options.Sheets(), ","),
		Member: options.Member,
	}}
	for _, path := range paths {
		if IsURL(path) {
			e.Table = strings.Join(options.Tables(), ",")
		} else if info, err := os.Stat(path); err == nil {
			e.Size += info.Size()
		} else if path != input.Stdin {
			return nil, input.Describe(path, err)
		}
		e.Kinds = e.Kinds.With(PossibleKinds(path)...)
	}
	return []Entry{e}, nil
}
