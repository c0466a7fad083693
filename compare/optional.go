package compare

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/optional"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// KeyOptions are a key that another outranks.
type KeyOptions struct {
	Columns  []string
	Optional *optional.Setting
}

// PreferKey sets the key. If it is optional, the one before it is next in line.
func (o *Options) PreferKey(columns []string, setting *optional.Setting) {
	next := o.keys()
	o.Key, o.OptionalKey, o.NextKeys = columns, setting, next
	if setting == nil || len(columns) == 0 {
		o.NextKeys = nil
		outrank(next)
	}
}

// keys returns those that were given, the preferred one first.
func (o *Options) keys() []KeyOptions {
	if len(o.Key) == 0 {
		return nil
	}
	return slices.Concat([]KeyOptions{{o.Key, o.OptionalKey}}, o.NextKeys)
}

func outrank(keys []KeyOptions) {
	for _, key := range keys {
		key.Optional.Outranked()
	}
}

func (o *Options) hasOptional() bool {
	return o.OptionalKey != nil || len(o.OptionalIgnore) > 0 ||
		slices.ContainsFunc(o.Columns, func(c ColumnOptions) bool { return c.Optional != nil }) ||
		slices.ContainsFunc(o.Groups, func(g GroupOptions) bool { return g.Optional != nil })
}

// fitted returns the options without the optional ones that cannot apply to some sources.
// A note tells if that is a key.
func (o Options) fitted(sources []Source) (Options, []note.Note) {
	if !o.hasOptional() {
		return o, nil
	}
	p := &plan{sources: withColumns(sources, Options{}), options: o, all: allSources(len(sources))}
	p.matchColumns()
	f := fitting{plan: p, names: columnNames(p.columns)}
	f.fitKey()
	f.fitIgnore()
	f.fitColumns()
	f.fitGroups()
	return p.options, p.notes
}

// fitting is a plan that knows only its columns, and trims its options to them.
type fitting struct {
	*plan

	names []string
}

func (f fitting) fitKey() {
	o := &f.options
	keys := o.keys()
	o.Key, o.OptionalKey, o.NextKeys = nil, nil, nil
	for i, key := range keys {
		var miss error
		if key.Optional != nil {
			miss = f.keyMiss(key.Columns)
		}
		key.Optional.Tried(miss)
		if miss == nil {
			o.Key = key.Columns
			outrank(keys[i+1:])
			return
		}
		if len(f.names) > 0 {
			const format = "the key %s is not used in this table, where not every source has it to compare"
			f.notes = append(f.notes, note.Inform("other-key", format, words.QuoteAll(key.Columns)))
		}
	}
}

func (f fitting) keyMiss(key []string) error {
	for _, name := range key {
		c := table.FindName(f.names, name)
		isRequiredIgnore := func(ignored string) bool {
			return f.options.OptionalIgnore[ignored] == nil && table.FindName(f.names, ignored) == c
		}
		switch {
		case c < 0:
			return optional.NoColumn(name, f.names)
		case f.columns[c].In != f.all:
			return fmt.Errorf("not every source has the column %s", words.Quote(name))
		case slices.ContainsFunc(f.options.Ignore, isRequiredIgnore):
			return fmt.Errorf("column %s is ignored", words.Quote(name))
		}
	}
	return nil
}

// among reports whether one of some names stands for a column.
func (f fitting) among(names []string, c int) bool {
	return slices.ContainsFunc(names, func(name string) bool { return table.FindName(f.names, name) == c })
}

func (f fitting) fitIgnore() {
	o := &f.options
	o.Ignore = slices.DeleteFunc(slices.Clone(o.Ignore), func(name string) bool {
		setting := o.OptionalIgnore[name]
		if setting == nil {
			return false
		}
		var miss error
		switch c := table.FindName(f.names, name); {
		case c < 0 && !f.namesOutside(name):
			miss = optional.NoColumn(name, f.names)
		case c >= 0 && f.among(o.Key, c):
			miss = fmt.Errorf("column %s is in the key, so it cannot be ignored", words.Quote(name))
		}
		setting.Tried(miss)
		return miss != nil
	})
	o.OptionalIgnore = nil
}

func (f fitting) fitColumns() {
	var kept []ColumnOptions
	for _, column := range f.options.Columns {
		c := table.FindName(f.names, column.Name)
		switch {
		case column.Optional == nil:
			kept = append(kept, column)
		case c < 0:
			column.Optional.Tried(optional.NoColumn(column.Name, f.names))
		default:
			column.Optional.Tried(f.trim(&column, c))
			kept = append(kept, column)
		}
	}
	f.options.Columns = kept
}

// trim takes from a column's options what its part in this table rules out, and says why.
func (f fitting) trim(column *ColumnOptions, c int) error {
	name := words.Quote(column.Name)
	inKey := f.among(f.options.Key, c)
	barred := inKey || f.among(f.options.Ignore, c) || !f.options.Column(column.Name).TakesTolerance()
	var miss error
	if barred && column.Tolerance != nil {
		column.Tolerance = nil
		miss = fmt.Errorf("column %s is in the key, is ignored, or has a type that takes no tolerance", name)
	}
	if inKey && column.As == table.AsFloat32 {
		column.As = table.AsFound
		miss = fmt.Errorf("column %s is in the key, which is never rounded", name)
	}
	return miss
}

var errNoGroup = errors.New("there is no such group, or it lacks the field to align by")

func (f fitting) fitGroups() {
	present := f.options.GroupsIn(f.names)
	f.options.Groups = slices.DeleteFunc(slices.Clone(f.options.Groups), func(group GroupOptions) bool {
		if group.Optional == nil || slices.Contains(present, group) {
			group.Optional.Tried(nil)
			return false
		}
		group.Optional.Tried(errNoGroup)
		return true
	})
}

func hasTolerance(o ColumnOptions) bool { return o.Tolerance != nil }

func foldsCase(o ColumnOptions) bool { return o.FoldCase }

// unlessOptional returns the fault of a setting that a column's values leave nothing to do,
// unless all the options that have it are optional. Those are then told of it instead.
func (p *plan) unlessOptional(c int, has func(ColumnOptions) bool, fault error) error {
	names := columnNames(p.columns)
	for _, column := range p.options.Columns {
		if !has(column) || table.FindName(names, column.Name) != c {
			continue
		}
		if column.Optional == nil {
			return fault
		}
		column.Optional.Retract(fault)
	}
	return nil
}
