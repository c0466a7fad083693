package suppressions

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/search"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/screen"
)

// row is a line of the list: the entries of one tag that fit the find and the filter, or one entry.
type row struct {
	entries []*suppress.Entry
	// use is that of the first entry, and hits and states add up those of all.
	use    suppress.Use
	hits   int
	states suppress.Tally
	// covers says in a few words what they are about.
	covers string
	// here counts the entries of the tag in this table, and elsewhere those in others.
	here, elsewhere int
}

func (r *row) several() bool { return len(r.entries) > 1 }

// choice says which entries are listed.
type choice struct {
	text string
	// state, if set, is the name of the only state that is listed.
	state string
	// tag, if set, is the only tag that is listed. Its entries then have a row each.
	tag *suppress.Tag
}

// listing is the rows of a choice.
type listing struct {
	// order has their names, which are positions in the review's entries: for a tag, that of its first.
	order []int
	rows  map[int]*row
	// names has the name of each listed entry's row, by its id.
	names map[string]int
}

// tagSize tells where the entries of a tag are.
type tagSize struct{ first, here, all int }

func tagSizes(r *review.Review) map[suppress.Tag]tagSize {
	sizes := map[suppress.Tag]tagSize{}
	for at, e := range slices.Backward(r.Entries) {
		tag := e.Tag()
		sizes[tag] = tagSize{first: at, here: sizes[tag].here + 1}
	}
	for _, e := range r.Listed.All() {
		tag := e.Tag()
		if size, known := sizes[tag]; known {
			size.all++
			sizes[tag] = size
		}
	}
	return sizes
}

func (c choice) list(r *review.Review) listing {
	l := listing{rows: map[int]*row{}, names: map[string]int{}}
	sizes := tagSizes(r)
	for _, at := range c.matching(r) {
		entry, use := r.Entries[at], r.Outcome.Uses[at]
		size := sizes[entry.Tag()]
		name := size.first
		if c.tag != nil {
			name = at
		}
		own := l.rows[name]
		if own == nil {
			own = &row{use: use, states: suppress.Tally{}, here: size.here, elsewhere: size.all - size.here}
			l.rows[name] = own
			l.order = append(l.order, name)
		}
		own.entries = append(own.entries, entry)
		own.hits += use.Hits
		own.states[use.State]++
		l.names[entry.ID] = name
	}
	for _, own := range l.rows {
		own.covers = screen.CoverOf(own.entries)
	}
	return l
}

func (c choice) matching(r *review.Review) []int {
	texts := make([][]string, len(r.Entries))
	for i, e := range r.Entries {
		if c.text != "" {
			stateName := r.Outcome.Uses[i].State.String()
			texts[i] = []string{e.Describe(), e.Verdict, e.Reason, e.By(), e.Scope.String(), stateName, e.ID}
		}
	}
	return slices.DeleteFunc(search.Rank(c.text, texts), func(i int) bool {
		return c.state != "" && r.Outcome.Uses[i].State.String() != c.state || c.tag != nil && r.Entries[i].Tag() != *c.tag
	})
}
