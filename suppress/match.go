package suppress

import (
	"context"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/table"
)

// Covers returns the positions of all the differences that a target matches,
// whether or not something else explains them. A faulty formula matches none.
func Covers(r *compare.Result, t *Target, calendar formula.Calendar) []int {
	found, _ := newMatcher(context.Background(), r, calendar).find(t, func(int) bool { return true })
	return found.Positions
}

// matcher finds the differences that a target points at.
type matcher struct {
	ctx        context.Context
	result     *compare.Result
	inspector  *compare.Inspector
	calendar   formula.Calendar
	names      []string
	columns    map[string]int
	candidates candidates
	spots      spots
}

func newMatcher(ctx context.Context, r *compare.Result, calendar formula.Calendar) *matcher {
	return &matcher{
		ctx:        ctx,
		result:     r,
		inspector:  r.Inspect(),
		calendar:   calendar,
		names:      r.ColumnNames(),
		columns:    map[string]int{},
		candidates: candidates{result: r},
	}
}

func (m *matcher) column(name string) int {
	c, known := m.columns[name]
	if !known {
		c = table.FindName(m.names, name)
		m.columns[name] = c
	}
	return c
}

// find returns the differences that a target matches, of those that are wanted.
func (m *matcher) find(t *Target, wanted func(i int) bool) (Selection, error) {
	if err := m.ctx.Err(); err != nil {
		return Selection{}, err
	}
	if s := m.spots.byTarget[t]; s.known {
		if s.holds && wanted(int(s.at)) {
			return Selection{Positions: []int{int(s.at)}}, nil
		}
		return Selection{}, nil
	}
	if t.When == "" {
		return Selection{Positions: m.fitting(t, nil, wanted)}, nil
	}
	test, err := Compile(t.When, Subject{Result: m.result, Calendar: m.calendar, oneOfSeveral: t.ForSeveral()})
	if err != nil {
		return Selection{}, err
	}
	try := func(among []int) (Selection, error) {
		return test.Select(m.ctx, test.narrow(m.fitting(t, among, wanted), t))
	}
	few := m.candidates.fewFormulas()
	var found Selection
	if few {
		// A failure on a difference that the index rules out does not count, however few the patterns.
		if found, err = try(nil); err != nil || len(found.Failed) == 0 {
			return found, err
		}
	}
	among, err := m.candidates.meeting(m.ctx, test)
	if err != nil || few && among == nil {
		return found, err
	}
	return try(among)
}

// fitting returns the wanted differences that a target matches, but for its formula.
// among, unless it is nil, has in order the only ones that may.
func (m *matcher) fitting(t *Target, among []int, wanted func(i int) bool) []int {
	positions := []int{}
	for i := range m.places(t, among) {
		if _, listed := slices.BinarySearch(among, i); among != nil && !listed {
			continue
		}
		if wanted(i) && t.holds(m.result, m.inspector, &m.result.Differences[i]) {
			positions = append(positions, i)
		}
	}
	return positions
}

// speaksOf reports whether an entry for one cell, which names no kind, is about a
// difference there. It is about the value, unless it was made for the type or format.
func (m *matcher) speaksOf(entry *Entry, i int) bool {
	d := &m.result.Differences[i]
	switch {
	case entry.Kind != "" || entry.Scope == Pattern || !d.Kind.OfStorage():
		return true
	case entry.Scope == Pinned && !m.result.SharesCell(i):
		return true // it pins equal values, so there is nothing else that it could mean
	}
	return entry.ID == m.inspector.ID(d)
}

// sameAspect tells which of a cell's differences an entry was about. Any other difference passes.
func (m *matcher) sameAspect(entry *Entry, i int) bool {
	kind := m.result.Differences[i].Kind
	shared := m.result.SharesCell(i) || i+1 < len(m.result.Differences) && m.result.SharesCell(i+1)
	sameFormula := (entry.Kind == compare.KindFormula.String()) == (kind == compare.KindFormula)
	return !shared || sameFormula && entry.ofStorage() == kind.OfStorage()
}

// places yields the differences at the target's key and column. Unless among is nil, it may leave out any other.
func (m *matcher) places(t *Target, among []int) iter.Seq[int] {
	if t.OfAside() {
		return m.asides(t.Column)
	}
	return func(yield func(int) bool) {
		column := -1
		if t.Column != "" {
			column = m.column(t.Column)
			if column < 0 {
				return
			}
		}
		anyColumn := t.Scope == Pattern && column < 0
		for i := range m.atKey(t, column, among) {
			if (anyColumn || m.result.Differences[i].Column == column) && !yield(i) {
				return
			}
		}
	}
}

// oldPlaces is places for a target that may have lapsed. A table that other sources
// lack than before is the same difference to an analyst, though it has another name.
func (m *matcher) oldPlaces(t *Target) iter.Seq[int] {
	if t.OfTable() && m.result.LacksTable() {
		return slices.Values([]int{0})
	}
	if s := m.spots.byTarget[t]; s.known {
		return s.places
	}
	return m.places(t, nil)
}

// asides yields the differences that are about an aside with a name, or with any if that is empty.
func (m *matcher) asides(name string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range m.result.Keyless() {
			aside := m.result.Aside(&m.result.Differences[i])
			if aside != nil && (name == "" || aside.Name == name) && !yield(i) {
				return
			}
		}
	}
}

// atKey yields the differences that have the target's key. It may leave out those of other columns.
func (m *matcher) atKey(t *Target, column int, among []int) iter.Seq[int] {
	r := m.result
	none := slices.Values([]int{})
	key := make([]string, len(r.Key))
	var places []int
	for _, part := range t.Key {
		at := slices.Index(r.Key, m.column(part.Name))
		if at < 0 {
			return none
		}
		key[at] = part.Text
		places = append(places, at)
	}
	switch {
	case t.Scope == Pattern && len(t.Key) == 0:
		return m.mayMatch(t, column, among)
	case t.Scope == Pattern:
		return m.whose(m.mayMatch(t, column, among), m.globTest(key, places))
	case t.Kind == compare.KindColumn.String():
		return m.whose(upTo(r.Keyless()), func(record *compare.Record) bool { return record == nil })
	case len(t.Key) != len(r.Key):
		return none
	}
	return slices.Values(m.inspector.Find(key))
}

// mayMatch yields the differences that are worth trying a pattern on.
func (m *matcher) mayMatch(t *Target, column int, among []int) iter.Seq[int] {
	positions, narrowed := m.candidates.likeKey(t.Key)
	if !narrowed {
		positions, narrowed = m.candidates.inColumn(column)
	}
	switch {
	case among != nil && (!narrowed || len(among) < len(positions)):
		return slices.Values(among)
	case narrowed:
		return slices.Values(positions)
	}
	return upTo(len(m.result.Differences))
}

func upTo(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			if !yield(i) {
				return
			}
		}
	}
}

// whose yields those of some differences whose record passes a test.
func (m *matcher) whose(positions iter.Seq[int], passes func(*compare.Record) bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range positions {
			if passes(m.result.Differences[i].Record) && !yield(i) {
				return
			}
		}
	}
}

// meant picks the one difference that an entry covers, among several that it
// matches: the one that it was made for, or else the first.
func (m *matcher) meant(entry *Entry, matched []int) []int {
	at := slices.IndexFunc(matched, func(i int) bool { return m.inspector.ID(&m.result.Differences[i]) == entry.ID })
	at = max(at, 0)
	return matched[at : at+1]
}

var globMarks = strings.NewReplacer(`\*`, ".*", `\?`, ".")

// globTest returns a test of some parts of the key against globs, in which * is
// any text and ? any one character.
func (m *matcher) globTest(globs []string, places []int) func(*compare.Record) bool {
	patterns := make([]*regexp.Regexp, len(globs))
	for _, at := range places {
		quoted := regexp.QuoteMeta(strings.ToValidUTF8(globs[at], "?"))
		patterns[at] = regexp.MustCompile("(?s)^" + globMarks.Replace(quoted) + "$")
	}
	return func(record *compare.Record) bool {
		if record == nil {
			return false
		}
		key := m.inspector.Key(record)
		return !slices.ContainsFunc(places, func(at int) bool { return !patterns[at].MatchString(key[at]) })
	}
}
