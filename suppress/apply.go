package suppress

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Finding is what a verdict rule of the job says about a difference.
type Finding struct {
	// Rule is the rule's name. Verdict is the same, or NoProof if it found no evidence.
	Rule, Verdict string
	Reason        string
	// Evidence is the row that proves it, and EvidenceFrom where that row is.
	Evidence     []Field
	EvidenceFrom string
}

// Ruling is what the job's rules and its list say about one difference.
type Ruling struct {
	// Finding is that of the first rule that matched, if one did.
	Finding *Finding
	// Entry covers the difference, which the rules left open.
	Entry *Entry
	// Lapsed covered it once, but has expired or was pinned to other values.
	Lapsed *Entry
}

// Verdict names the cause of the difference.
func (r Ruling) Verdict() string {
	switch {
	case r.Entry != nil:
		return r.Entry.Verdict
	case r.Finding != nil:
		return r.Finding.Verdict
	}
	return Divergent
}

// Open reports whether the difference still needs attention.
func (r Ruling) Open() bool {
	verdict := r.Verdict()
	return verdict == Divergent || verdict == NoProof || verdict == Investigating
}

// free reports whether a suppression may cover the difference.
func (r Ruling) free() bool { return r.Entry == nil && r.Open() }

// State is how an entry fared against a result.
type State uint8

// The states of an entry.
const (
	Unused  State = iota // nothing differs there any more
	Active               // it covers something
	Changed              // the difference is there, with other values
	Expired
	OverCap // its pattern matches more than it may cover
)

func (s State) String() string {
	return [...]string{"unused", "active", "changed", "expired", "over cap"}[s]
}

// Use is what one entry did.
type Use struct {
	State State
	// Hits counts the differences that it covers, or would cover but for its cap.
	Hits int
}

// Outcome is a list applied to a result.
type Outcome struct {
	// Rulings go with the result's differences, and Uses with the list's entries.
	Rulings []Ruling
	Uses    []Use

	Open, Explained int
	Verdicts        map[string]int
	Notes           []string
}

// Apply rules on every difference of a result, as of a date. The entries cover
// what the findings of the verdict rules, if there are any, leave open.
func Apply(r *compare.Result, findings []*Finding, entries []*Entry, asOf time.Time) *Outcome {
	o := &Outcome{Rulings: make([]Ruling, len(r.Differences)), Uses: make([]Use, len(entries)), Verdicts: map[string]int{}}
	for i, finding := range findings {
		if finding != nil {
			o.Rulings[i].Finding = finding
		}
	}
	m := newMatcher(r)
	// Narrow entries go first, so that a note on one difference outranks a pattern.
	for _, scope := range []Scope{Pinned, AnyValue, Pattern} {
		for i, entry := range entries {
			if entry.Scope == scope && !entry.Expired(asOf) {
				o.Uses[i] = o.cover(entry, m)
			}
		}
	}
	for i, entry := range entries {
		if o.Uses[i].State == Unused {
			o.Uses[i].State = o.lapse(entry, m, entry.Expired(asOf))
		}
	}
	o.count()
	return o
}

// cover gives an entry the differences that it matches and no other entry has.
func (o *Outcome) cover(entry *Entry, m *matcher) Use {
	var covered []int
	for i := range m.places(&entry.Target) {
		if o.Rulings[i].free() && entry.holds(m.result, m.inspector, &m.result.Differences[i]) {
			// Under a repeated key, one entry covers one occurrence.
			if covered = append(covered, i); entry.Scope != Pattern {
				break
			}
		}
	}
	switch {
	case len(covered) == 0:
		return Use{}
	case entry.Cap > 0 && len(covered) > entry.Cap:
		o.Notes = append(o.Notes, fmt.Sprintf("suppression %s (%s) matches %s, more than its cap of %s, so it covers none",
			entry.ID, entry.Describe(), words.Count(len(covered), "difference"), words.Number(entry.Cap)))
		return Use{State: OverCap, Hits: len(covered)}
	}
	for _, i := range covered {
		o.Rulings[i].Entry = entry
	}
	return Use{State: Active, Hits: len(covered)}
}

// lapse shows an entry that covers nothing on the open differences it used to cover.
func (o *Outcome) lapse(entry *Entry, m *matcher, expired bool) State {
	state := Unused
	for i := range m.places(&entry.Target) {
		d := &m.result.Differences[i]
		if !o.Rulings[i].free() || o.Rulings[i].Lapsed != nil || entry.Scope == Pattern && !entry.fits(m.result, d) {
			continue
		}
		o.Rulings[i].Lapsed, state = entry, Changed
		if entry.Scope != Pattern {
			break
		}
	}
	if expired {
		return Expired
	}
	return state
}

func (o *Outcome) count() {
	divergent := 0
	for _, ruling := range o.Rulings {
		if ruling.Entry == nil && ruling.Finding == nil {
			divergent++
			continue
		}
		if o.Verdicts[ruling.Verdict()]++; !ruling.Open() {
			o.Explained++
		}
	}
	if divergent > 0 {
		o.Verdicts[Divergent] = divergent
	}
	o.Open = len(o.Rulings) - o.Explained

	states := map[State]int{}
	for _, use := range o.Uses {
		states[use.State]++
	}
	note := func(state State, one, many string) {
		if n := states[state]; n > 0 {
			o.Notes = append(o.Notes, words.Count(n, "suppression")+" "+words.Pick(n, one, many))
		}
	}
	note(Changed, "no longer applies, because the values changed", "no longer apply, because the values changed")
	note(Expired, "has expired", "have expired")
	note(Unused, "is unused: it matches no difference", "are unused: they match no difference")
}

// Covers returns the positions of all the differences that a target matches,
// whether or not something else explains them.
func Covers(r *compare.Result, t *Target) []int {
	var covered []int
	m := newMatcher(r)
	for i := range m.places(t) {
		if t.holds(r, m.inspector, &r.Differences[i]) {
			covered = append(covered, i)
		}
	}
	return covered
}

// matcher finds the differences that a target points at.
type matcher struct {
	result    *compare.Result
	inspector *compare.Inspector
	names     []string
	columns   map[string]int
}

func newMatcher(r *compare.Result) *matcher {
	return &matcher{result: r, inspector: r.Inspect(), names: r.ColumnNames(), columns: map[string]int{}}
}

func (m *matcher) column(name string) int {
	c, known := m.columns[name]
	if !known {
		c = table.FindName(m.names, name)
		m.columns[name] = c
	}
	return c
}

// places yields the differences at the target's key and column.
func (m *matcher) places(t *Target) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		column := -1
		if t.Column != "" {
			if column = m.column(t.Column); column < 0 {
				return
			}
		}
		from, to, keyMatches := m.keyRange(t)
		for i := from; i < to; i++ {
			d := &m.result.Differences[i]
			if (d.Column == column || t.Scope == Pattern && column < 0) && keyMatches(d.Record) && !yield(i) {
				return
			}
		}
	}
}

// keyRange returns the differences that may have the target's key, and a test for them.
func (m *matcher) keyRange(t *Target) (from, to int, matches func(*compare.Record) bool) {
	r := m.result
	always := func(*compare.Record) bool { return true }
	key := make([]string, len(r.Key))
	var places []int
	for _, part := range t.Key {
		at := slices.Index(r.Key, m.column(part.Name))
		if at < 0 {
			return 0, 0, nil
		}
		key[at], places = part.Text, append(places, at)
	}
	switch {
	case t.Scope == Pattern && len(t.Key) == 0:
		return 0, len(r.Differences), always
	case t.Scope == Pattern:
		return 0, len(r.Differences), m.globTest(key, places)
	case t.Kind == compare.KindColumn.String():
		return 0, min(len(r.Columns), len(r.Differences)), func(record *compare.Record) bool { return record == nil }
	case len(t.Key) != len(r.Key):
		return 0, 0, nil
	}
	from, to = m.inspector.Find(key)
	return from, to, always
}

var globMarks = strings.NewReplacer(`\*`, ".*", `\?`, ".")

// globTest returns a test of some parts of the key against globs, in which * is
// any text and ? any one character.
func (m *matcher) globTest(globs []string, places []int) func(*compare.Record) bool {
	patterns := make([]*regexp.Regexp, len(globs))
	for _, at := range places {
		patterns[at] = regexp.MustCompile("(?s)^" + globMarks.Replace(regexp.QuoteMeta(strings.ToValidUTF8(globs[at], "?"))) + "$")
	}
	return func(record *compare.Record) bool {
		if record == nil {
			return false
		}
		key := m.inspector.Key(record)
		return !slices.ContainsFunc(places, func(at int) bool { return !patterns[at].MatchString(key[at]) })
	}
}
