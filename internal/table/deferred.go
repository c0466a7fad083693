package table

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/parallel"
)

// Deferred are rows that stay in a file of columns until a scan goes beyond the first few.
// Until then their Size is an estimate, and the Types of their table's columns are only
// assumed, so their user must end with ConfirmTypes.
type Deferred interface {
	Rows
	// Load reads every row, once.
	Load(ctx context.Context) error
	Loaded() bool
	// Stream passes all rows to visit, on all cores, and keeps none. Other fields than those given may be null.
	Stream(ctx context.Context, fields []int, visit func(worker int, block *Block)) error
	// Types returns the types of each field's filled cells, for which it may have to load them.
	Types(ctx context.Context) ([]TypeSet, error)
	LikelyTypes() []TypeSet
}

// Defers reports whether all of a table's rows are deferred.
func (t *Table) Defers() bool {
	isOther := func(p *Part) bool {
		_, deferred := p.Rows.(Deferred)
		return !deferred
	}
	return len(t.Parts) > 0 && !slices.ContainsFunc(t.Parts, isOther)
}

// Unloaded reports whether some of a table's rows are deferred and not yet read.
func (t *Table) Unloaded() bool {
	return slices.ContainsFunc(t.Parts, func(p *Part) bool { return p.unloaded() != nil })
}

func (p *Part) unloaded() Deferred {
	if rows, ok := p.Rows.(Deferred); ok && !rows.Loaded() {
		return rows
	}
	return nil
}

// Load reads the rows that are deferred.
func (t *Table) Load(ctx context.Context) error {
	for _, part := range t.Parts {
		if rows := part.unloaded(); rows != nil {
			if err := rows.Load(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// AssumeTypes follows the uniting of a table's parts. If all are deferred, it gives the columns
// their likely types. Otherwise it loads any that are, and adds their real ones.
func (t *Table) AssumeTypes(ctx context.Context) error {
	typesOf := func(rows Deferred) ([]TypeSet, error) { return rows.Types(ctx) }
	if t.Defers() {
		typesOf = func(rows Deferred) ([]TypeSet, error) { return rows.LikelyTypes(), nil }
	}
	found, err := t.deferredTypes(typesOf)
	for c, types := range found {
		t.Columns[c].Types |= types
	}
	return err
}

// ConfirmTypes gives the columns the types that their cells have, if they were assumed, and
// reports whether that is a change. It fails if reading the rows would.
func (t *Table) ConfirmTypes(ctx context.Context) (changed bool, err error) {
	if !t.Defers() {
		return false, nil
	}
	found, err := t.deferredTypes(func(rows Deferred) ([]TypeSet, error) { return rows.Types(ctx) })
	for c, types := range found {
		if t.Columns[c].Types != types {
			t.Columns[c].Types = types
			changed = true
		}
	}
	return changed, err
}

// deferredTypes unites, by column, the types of the fields of the deferred parts.
func (t *Table) deferredTypes(typesOf func(Deferred) ([]TypeSet, error)) ([]TypeSet, error) {
	found := make([]TypeSet, len(t.Columns))
	for _, part := range t.Parts {
		rows, deferred := part.Rows.(Deferred)
		if !deferred {
			continue
		}
		types, err := typesOf(rows)
		if err != nil {
			return nil, err
		}
		for c, field := range part.Fields {
			if field >= 0 {
				found[c] |= types[field]
			}
		}
	}
	return found, nil
}

// ScanColumns passes every block to visit, on all cores, for a reader that looks only at some
// columns and keeps nothing. A column may be -1.
func (t *Table) ScanColumns(
	ctx context.Context,
	columns []int,
	progress *Progress,
	visit func(worker, part int, block *Block),
) error {
	for _, part := range t.Parts {
		if part.unloaded() == nil {
			progress.Expect(part.Rows.Size())
		}
	}
	for p, part := range t.Parts {
		var err error
		if rows := part.unloaded(); rows != nil {
			err = rows.Stream(ctx, part.fieldsOf(columns), func(worker int, block *Block) { visit(worker, p, block) })
		} else {
			one := Table{Parts: t.Parts[p : p+1]}
			err = one.Skim(ctx, parallel.Workers(), func(worker, _ int, block *Block) error {
				visit(worker, p, block)
				progress.Advance(int64(len(block.Data)))
				part.Rows.Release(block)
				return nil
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *Part) fieldsOf(columns []int) (fields []int) {
	for _, c := range columns {
		if c >= 0 && p.Fields[c] >= 0 {
			fields = append(fields, p.Fields[c])
		}
	}
	return fields
}
