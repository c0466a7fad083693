package suppress

import (
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// TargetOf returns the target that covers a difference at a scope. As a pattern,
// that is all differences of its kind in its column.
func TargetOf(r *compare.Result, in *compare.Inspector, d *compare.Difference, scope Scope) Target {
	t := Target{Scope: scope, Kind: d.Kind.String(), Column: r.ColumnOf(d), Duplicate: d.Duplicate}
	if !d.Kind.OfCell() {
		t.MissingFrom = r.Names(r.Missing(d))
	}
	if aside := r.Aside(d); aside != nil && scope == Pinned {
		for source := range d.In.All() {
			t.Values = append(t.Values, Field{r.Sources[source].Name, aside.Texts[source]})
		}
	}
	if scope == Pattern || d.Record == nil {
		return t
	}
	for i, part := range in.Key(d.Record) {
		t.Key = append(t.Key, Field{r.Columns[r.Key[i]].Name, part})
	}
	if scope == AnyValue {
		if d.Kind.OfCell() && !d.Kind.OfStorage() {
			t.Kind = ""
		}
		return t
	}
	for source := range d.In.All() {
		name := r.Sources[source].Name
		if d.Column < 0 {
			t.Contents = append(t.Contents, Field{name, in.Contents(d.Record, source)})
			continue
		}
		t.Values = append(t.Values, Field{name, in.Plain(d.Record, source, d.Column)})
		if d.Kind != compare.KindValue {
			t.Stored = append(t.Stored, Field{name, storage(in, d, source)})
		}
	}
	return t
}

// storage returns the aspect of a cell in which equal values differ.
func storage(in *compare.Inspector, d *compare.Difference, source int) string {
	if d.Kind.OfStorage() {
		return in.StoredAnywhere(d, source)
	}
	return string(in.Cell(d.Record, source, d.Column).Bytes)
}

// holds reports whether a difference, already known to be at the target's key
// and column, is still as it was pinned.
func (t *Target) holds(r *compare.Result, in *compare.Inspector, d *compare.Difference) bool {
	if !t.fits(r, d) {
		return false
	}
	if t.Scope != Pinned || d.Kind == compare.KindColumn {
		return true
	}
	if t.OfTable() && len(t.Values) == 0 {
		return true // it has named the sources that lack the table
	}
	all := func(pins []Field, holds func(source int, text string) bool) bool {
		for source := range d.In.All() {
			at := slices.IndexFunc(pins, func(pin Field) bool { return pin.Name == r.Sources[source].Name })
			if at < 0 || !holds(source, pins[at].Text) {
				return false
			}
		}
		return len(pins) == d.In.Len()
	}
	if aside := r.Aside(d); aside != nil {
		sameMissing := t.OfTable() || len(t.MissingFrom) == aside.Missing.Len()
		return sameMissing && all(t.Values, func(source int, text string) bool { return aside.Texts[source] == text })
	}
	if d.Column < 0 {
		return all(t.Contents, func(source int, text string) bool { return in.Contents(d.Record, source) == text })
	}
	return all(t.Values, func(source int, text string) bool { return in.Holds(d.Record, source, d.Column, text) }) &&
		(len(t.Stored) == 0 || all(t.Stored, func(source int, text string) bool { return storage(in, d, source) == text }))
}

// fits reports whether a difference is of the target's kind, and missing from the same sources.
func (t *Target) fits(r *compare.Result, d *compare.Difference) bool {
	if d.Kind == compare.KindTable {
		return t.OfTable() && (len(t.MissingFrom) == 0 || compare.MissingTableName(t.MissingFrom) == r.ColumnOf(d))
	}
	// A formula decides for itself whether it is about cells alone.
	if t.Kind != d.Kind.String() && (t.Kind != "" || !d.Kind.OfCell() && t.When == "") {
		return false
	}
	// Likewise for duplicates. Lists that predate the field pin them by their contents alone.
	if t.Duplicate != d.Duplicate && (t.Duplicate || t.When == "" && t.Scope != Pinned) {
		return false
	}
	if len(t.MissingFrom) == 0 {
		return true
	}
	missing := r.Missing(d)
	for source := range missing.All() {
		if !slices.Contains(t.MissingFrom, r.Sources[source].Name) {
			return false
		}
	}
	return missing.Len() == len(t.MissingFrom)
}

func (t *Target) ofStorage() bool {
	kind := slices.Index(compare.KindNames, t.Kind)
	return kind >= 0 && compare.Kind(kind).OfStorage()
}

// Widened returns the target at a scope that is no narrower. As a pattern, that is
// all differences of its kind in its column.
func (t Target) Widened(scope Scope) Target {
	if scope == t.Scope {
		return t
	}
	if scope == Pattern {
		t.Key = nil
		t.Tables = slices.Clone(t.Tables)
		for i, name := range t.Tables {
			t.Tables[i] = table.QuoteGlob(name)
		}
	} else if len(t.Values) > 0 && !t.OfAside() && !t.ofStorage() {
		t.Kind = ""
	}
	t.Scope = scope
	t.Values, t.Stored, t.Contents = nil, nil, nil
	return t
}

// CheckNames fails if the target has a formula that cannot be used on a result, or
// misspells one of its columns or sources.
func (t *Target) CheckNames(r *compare.Result) error {
	var err error
	check := func(what, name string, known []string) {
		if near, ok := words.Nearest(name, known); ok && err == nil && name != "" && table.FindName(known, name) < 0 {
			err = fmt.Errorf("there is no %s %s; did you mean %s?", what, words.Quote(name), words.Quote(near))
		}
	}
	if !t.OfAside() {
		check("column", t.Column, r.ColumnNames())
	}
	for _, part := range t.Key {
		check("key column", part.Name, r.KeyNames())
	}
	for _, value := range t.Values {
		check("source", value.Name, sourceNames(r))
	}
	if t.When != "" && err == nil {
		_, err = Compile(t.When, Subject{Result: r})
	}
	return err
}

func sourceNames(r *compare.Result) []string { return r.Names(1<<len(r.Sources) - 1) }

// Rescoped is Widened for a scope that someone asked for.
func (t Target) Rescoped(scope Scope) (Target, error) {
	if scope < t.Scope {
		const tooWide = "its scope is %s, and cannot be narrowed; remove it, and add the differences by their ids"
		return t, fmt.Errorf(tooWide, t.Scope)
	}
	return t.Widened(scope), nil
}
