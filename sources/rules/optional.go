package rules

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/optional"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// leeway is what a step for many tables knows of the one that it is bound to.
type leeway struct {
	log *optional.Log
	key []string
}

// Optional returns rules for many tables, which may be nil, as they are for one with a key. A
// step is passed over if the table lacks a column that it names. But rename, drop, select and
// set still do the rest of their work. With no log, the rules are returned as they are.
func (r *Rules) Optional(log *optional.Log, key []string) *Rules {
	if r == nil || log == nil {
		return r
	}
	marked := &Rules{steps: slices.Clone(r.steps)}
	for i := range marked.steps {
		if marked.steps[i].Name != "xslt" {
			marked.steps[i].leeway = &leeway{log, key}
		}
	}
	return marked
}

// Join returns some rules, any of which may be nil, one after another. Of none it returns nil.
func Join(all ...*Rules) *Rules {
	var joined *Rules
	for _, r := range all {
		switch {
		case joined == nil:
			joined = r
		case r != nil:
			joined = &Rules{steps: slices.Concat(joined.steps, r.steps)}
		}
	}
	return joined
}

// setting returns the step, or its work on one thing, as a setting that need not apply.
func (s step) setting(about string) *optional.Setting {
	if s.Line == 0 {
		if flagged, ok := s.filter.(*flaggedWhere); ok {
			about = flagged.condition.String()
		}
		return s.leeway.log.OfFlag(s.File + " " + words.Quote(about))
	}
	label := yamlfile.Place(s.File, s.Line) + ": " + s.Name
	if about != "" {
		label += " of " + words.Quote(about)
	}
	return s.leeway.log.OfJob(label)
}

// bindOptional binds as much of a step as the columns allow.
func (b *binder) bindOptional(s step) error {
	if entry, ok := s.filter.(*gate); ok {
		delete(b.marks, entry) // an earlier use of its ruleset may have left one
	}
	_, entered := b.marks[s.within]
	switch {
	case s.within != nil && !entered, len(b.input.Columns) == 0:
		return nil
	case b.partial:
		return b.bindStep(s)
	}
	part, divisible := b.applicable(s)
	if part == nil {
		return nil
	}
	columns, named, notes := slices.Clone(b.columns), b.named, b.notes
	s.filter = part
	err := b.bindStep(s)
	if !divisible || s.when != nil {
		s.setting("").Tried(err)
	}
	if optional.IsLack(err) {
		b.columns, b.named, b.notes = columns, named, notes
		return nil
	}
	return err
}

// applicable returns the part of a step that is about the columns there are, or nil if there
// is none. A step that is not divisible is returned whole.
func (b *binder) applicable(s step) (part filter, divisible bool) {
	lacks := func(name string, found bool) bool {
		var miss error
		if !found {
			miss = optional.NoColumn(name, names(b.columns))
		}
		s.setting(name).Tried(miss)
		return !found
	}
	matchesNone := func(name string) bool { return lacks(name, len(b.matching(name)) > 0) }
	switch f := s.filter.(type) {
	case rename:
		return orNil(kept(f, func(r renaming) bool { return lacks(r.old, b.position(r.old) >= 0) })), true
	case drop:
		return orNil(kept(f, matchesNone)), true
	case selection:
		return orNil(f.beyondKey(kept(f, matchesNone), s.leeway.key)), true
	case flaggedSelection:
		f.selection = f.beyondKey(kept(f.selection, matchesNone), s.leeway.key)
		if len(f.selection) == 0 {
			return nil, true
		}
		return f, true
	case set:
		return orNil(b.computable(s, f)), true
	}
	return s.filter, false
}

func kept[S ~[]E, E any](items S, unwanted func(E) bool) S {
	return slices.DeleteFunc(slices.Clone(items), unwanted)
}

func orNil[S interface {
	~[]E
	filter
}, E any](items S) filter {
	if len(items) == 0 {
		return nil
	}
	return items
}

// beyondKey returns the part of a selection that a table has, unless that is only the
// key. Such a table is not one that it was meant for, and nothing would be left to compare.
func (s selection) beyondKey(present selection, key []string) selection {
	isOther := func(name string) bool { return table.FindName(key, name) < 0 }
	if slices.ContainsFunc(s, isOther) && !slices.ContainsFunc(present, isOther) {
		return nil
	}
	return present
}

// computable returns the assignments whose formulas name only columns that are there by then.
func (b *binder) computable(s step, all set) set {
	scope := formula.Scope{Names: names(b.columns), Calendar: b.env.Calendar}
	return kept(all, func(a assignment) bool {
		_, err := a.value.Compile(scope)
		s.setting(a.name).Tried(err)
		if optional.IsLack(err) {
			return true
		}
		scope.Names = append(scope.Names, a.name)
		return false
	})
}
