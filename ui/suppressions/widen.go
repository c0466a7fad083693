package suppressions

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/screen"
)

func (s *Screen) openWiden(selected *row) {
	entries, first := selected.entries, selected.entries[0]
	wider := widerScopes(entries)
	if len(wider) == 0 {
		s.host.Say("One pattern cannot stand for entries of several columns or kinds; find those of one with /.")
		return
	}
	scope := (&dialog.Field{Label: "Scope", Options: wider, Fixed: true}).With(wider[0])
	toPattern := func() bool { return scope.Value() == suppress.Pattern.String() }
	pattern := newPatternFields(s.review, first.Target)
	form := &dialog.Form{
		Title:  "Widen " + words.Pick(len(entries), "a suppression", words.Count(len(entries), "suppression")),
		Verb:   "save",
		About:  s.about(entries),
		Fields: append([]*dialog.Field{scope}, pattern.all()...),
	}
	widened := func() (suppress.Change, error) {
		if toPattern() {
			return asPattern(entries, pattern)
		}
		return atAnyValue(entries)
	}
	preview := &screen.Previewer{Host: s.host, Form: form}
	form.Changed = func(*dialog.Field) {
		for _, field := range pattern.all() {
			field.Hidden = !toPattern()
		}
		change, err := widened()
		remark := pattern.applies(&change.Replace[0].Target)
		preview.Count(s.review, func() (suppress.Change, error) { return change, err }, remark)
	}
	form.Submit = func() error {
		change, err := widened()
		if err == nil {
			s.save("widening", "Widened", change, form)
		}
		return err
	}
	form.Changed(scope)
	s.host.Open(form)
}

// widerScopes names the scopes that some entries of one tag can be given.
func widerScopes(entries []*suppress.Entry) []string {
	first := entries[0]
	wider := suppress.ScopeNames[min(first.Scope+1, suppress.Pattern):]
	unlike := func(e *suppress.Entry) bool {
		return e.Column != first.Column || e.Kind != first.Kind || e.Duplicate != first.Duplicate ||
			!slices.Equal(e.MissingFrom, first.MissingFrom)
	}
	if slices.ContainsFunc(entries, unlike) {
		return wider[:len(wider)-1]
	}
	return wider
}

// asPattern returns the change that has one pattern take the place of some entries.
func asPattern(entries []*suppress.Entry, pattern *patternFields) (suppress.Change, error) {
	target, err := pattern.read()
	entry := entries[0].Revised(target, entries[0].Note)
	if err == nil {
		err = entry.Check()
	}
	change := suppress.Removal(entries[1:])
	change.Replace = []suppress.Entry{entry}
	return change, err
}

func atAnyValue(entries []*suppress.Entry) (change suppress.Change, err error) {
	for _, old := range entries {
		entry := old.Revised(old.Widened(suppress.AnyValue), old.Note)
		change.Replace = append(change.Replace, entry)
		if err := entry.Check(); err != nil {
			return change, err
		}
	}
	return change, nil
}
