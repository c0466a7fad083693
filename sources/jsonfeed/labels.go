package jsonfeed

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/nested"
)

// label is a member of a group, as date is in [{"date": ..., "trades": [...]}, ...].
// It is a column of the group's records, since one that moves to another group has changed.
type label struct {
	member
	// group is the path of the group, and alias the column's name if a record has one like it.
	group, alias string
}

var paging = words.Pattern(`(?i)^(page(_?(no|number|token))?|paging|pagination|offset|cursor|has_?more|` +
	`(next|prev|previous)(_?(page|cursor|url|link|token|page_?token))?)$`)

// labelsOf returns the labels of the group at the reader. A page of results has none.
func (f *feed) labelsOf(steps []string, taken int) []label {
	ahead := f.current.scanner
	members := f.listMembers(&ahead)
	if ahead.err != nil || slices.ContainsFunc(members, func(m member) bool { return paging().MatchString(m.name) }) {
		return nil
	}
	prefix := "_"
	if taken > 0 {
		prefix = steps[taken-1] + "."
	}
	var labels []label
	for _, m := range members {
		if m.name != steps[taken] && len(f.otherRecords(steps[:taken], m)) == 0 {
			labels = append(labels, label{m, pathOf(steps[:taken]), prefix + m.name})
		}
	}
	return labels
}

// carry has records get some labels until the function that it returns is called.
// If no record came by then, they are values of the envelope.
func (f *feed) carry(labels []label) (end func()) {
	outer := len(f.labels)
	f.labels = append(f.labels, labels...)
	first, before := f.current, f.current.spooled
	return func() {
		f.labels = f.labels[:outer]
		if f.current == first && first.spooled == before && first.err == nil {
			f.passLabels(labels)
		}
	}
}

func (f *feed) passLabels(labels []label) {
	r := f.current
	back, lines := r.at, r.countLines()
	for _, l := range labels {
		r.at, r.counted = l.at, l.at
		f.envelope.Enter(step(l.name))
		f.pass()
		f.envelope.Leave()
		r.lines = lines
	}
	r.at, r.counted = back, back
}

// addLabels adds those of the groups around the record just begun.
func (r *reader) addLabels() {
	back := r.at
	for _, l := range *r.labels {
		f, err := r.rows.Root.Child([]byte(l.name), " label "+l.group)
		if !r.check(err) {
			return
		}
		f.Alias, f.Added = l.alias, true
		place, err := r.rows.Enter(nested.Record, f)
		if f.Again() {
			err = twice(l.name)
		}
		if !r.check(err) {
			return
		}
		r.at = l.at
		r.member(place, f)
	}
	if r.err == nil {
		r.at = back
	}
}
