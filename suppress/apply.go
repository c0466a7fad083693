package suppress

import (
	"context"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/words"
)

// Outcome is a list applied to a result.
type Outcome struct {
	// Rulings go with the result's differences, and Uses with the list's entries.
	Rulings *Rulings
	Uses    []Use

	Status          Status
	Open, Explained int
	Verdicts        map[string]int
	Notes           []note.Note

	allowed *Allowed
	spots   spots
}

// Apply rules on every difference of a result, as of a calendar's date. The entries cover
// what the findings of the verdict rules, if there are any, leave open.
func Apply(
	r *compare.Result,
	findings []*Finding,
	entries []*Entry,
	allowed *Allowed,
	calendar formula.Calendar,
) *Outcome {
	o, _ := ApplyContext(context.Background(), nil, r, findings, entries, allowed, calendar) // it is never cancelled
	return o
}

// ApplyContext is Apply for someone who may interrupt it. It fails only then.
// earlier, which may be nil, is the outcome of a list with many of the very same entries, and saves time.
func ApplyContext(
	ctx context.Context,
	earlier *Outcome,
	r *compare.Result,
	findings []*Finding,
	entries []*Entry,
	allowed *Allowed,
	calendar formula.Calendar,
) (_ *Outcome, err error) {
	asOf := calendar.Today
	o := &Outcome{
		Rulings:  NewRulings(len(r.Differences)),
		Uses:     make([]Use, len(entries)),
		Verdicts: map[string]int{},
		allowed:  allowed,
	}
	o.Rulings.addFindings(findings, allowed)
	if earlier != nil && earlier.spots.result == r {
		o.spots = earlier.spots
	} else if o.spots, err = findSpots(ctx, r, entries); err != nil {
		return nil, err
	}
	m := newMatcher(ctx, r, calendar)
	m.spots = o.spots
	// Narrow entries go first, so that a note on one difference outranks a pattern.
	for width := range widest + 1 {
		for i, entry := range entries {
			switch {
			case entry.width() != width || entry.Expired(asOf) || entry.Held():
			case entry.FollowsUp():
				o.Uses[i] = o.follow(entry, m)
			default:
				o.Uses[i] = o.cover(entry, m)
			}
		}
	}
	for width := range widest + 1 {
		for i, entry := range entries {
			if entry.Held() && entry.width() == width && !entry.Expired(asOf) {
				o.Uses[i] = o.hold(entry, m)
			}
		}
	}
	for i, entry := range entries {
		if o.Uses[i].State == Unused {
			o.Uses[i].State = o.lapse(entry, m, entry.Expired(asOf))
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	o.count()
	o.tell(entries, r)
	o.Status = statusOf(r, o)
	return o, nil
}

// widest is the width of a pattern for several tables. That of any other target is its scope.
const widest = Pattern + 1

func (t *Target) width() Scope {
	if t.ForSeveral() {
		return widest
	}
	return t.Scope
}

// cover gives an entry the differences that it matches and no other entry has.
func (o *Outcome) cover(entry *Entry, m *matcher) Use {
	if err := o.allowed.Check(entry.Verdict); err != nil {
		return Use{State: Faulty, Fault: err}
	}
	found, err := m.find(&entry.Target, func(i int) bool { return o.Rulings.At(i).free() && m.speaksOf(entry, i) })
	// Under a repeated key, one entry covers one occurrence.
	if entry.Scope != Pattern && len(found.Positions) > 1 {
		found.Positions = m.meant(entry, found.Positions)
	}
	use := o.useOf(entry, found, err)
	if use.State == Active {
		o.Rulings.Amend(found.Positions, func(r *Ruling) { r.Entry, r.Allowed = entry, o.allowed })
	}
	return use
}

// useOf says how an entry fares, given what it matches.
func (o *Outcome) useOf(entry *Entry, found Selection, err error) Use {
	covered := found.Positions
	if err != nil {
		return Use{State: Faulty, Fault: err}
	}
	var failure *note.Note
	if len(found.Failed) > 0 {
		failure = new(found.note("suppression " + entry.ID))
		o.Notes = append(o.Notes, *failure)
	}
	switch {
	case len(covered) == 0 && len(found.Failed) > 0:
		return Use{State: Faulty, Fault: found.Failure, Failure: failure}
	case len(covered) == 0:
		return Use{}
	case entry.Cap > 0 && len(covered) > entry.Cap:
		o.Notes = append(o.Notes, overCap("suppression "+entry.ID+" ("+entry.DescribeInTable()+")", len(covered), entry.Cap))
		return Use{State: OverCap, Hits: len(covered)}
	}
	return Use{State: Active, Hits: len(covered), Failure: failure}
}

func overCap(who string, matched, limit int) note.Note {
	return note.Warn("over-cap", "%s matches %s, more than its cap of %s, so it covers none",
		who, words.Count(matched, "difference"), words.Number(limit))
}

// lapse shows an entry that covers nothing on the open differences it used to cover.
func (o *Outcome) lapse(entry *Entry, m *matcher, expired bool) State {
	state := Unused
	shown := func(i int) bool { return !entry.FollowsUp() && o.Rulings.At(i).free() && o.Rulings.At(i).Lapsed == nil }
	show := func(r *Ruling) { r.Lapsed = entry }
	if entry.Scope == Pattern && expired {
		found, _ := m.find(&entry.Target, shown) // a faulty formula shows on nothing
		o.Rulings.Amend(found.Positions, show)
	} else if entry.Scope != Pattern {
		for i := range m.oldPlaces(&entry.Target) {
			if shown(i) && m.sameAspect(entry, i) {
				o.Rulings.Amend([]int{i}, show)
				state = Changed
				break
			}
		}
	}
	if expired {
		return Expired
	}
	return state
}

func (o *Outcome) count() {
	uses := make([]int, len(o.Rulings.distinct))
	for _, number := range o.Rulings.numbers {
		uses[number]++
	}
	divergent := o.Rulings.Len()
	for number, ruling := range o.Rulings.distinct {
		if uses[number] > 0 && (ruling.Entry != nil || ruling.Finding != nil) {
			divergent -= uses[number]
			o.Verdicts[ruling.Verdict()] += uses[number]
		}
	}
	for verdict, n := range o.Verdicts {
		if !o.allowed.LeavesOpen(verdict) {
			o.Explained += n
		}
	}
	if divergent > 0 {
		o.Verdicts[Divergent] = divergent
	}
	o.Open = o.Rulings.Len() - o.Explained
}

// tell notes the entries that do nothing. One table is no judge of a pattern for
// several, nor a missing table of what is said of its rows.
func (o *Outcome) tell(entries []*Entry, r *compare.Result) {
	lone := r.LacksTable() && r.Empty()
	tally := Tally{}
	for i, entry := range entries {
		use := &o.Uses[i]
		coversNone := use.State == Unused || use.State == Faulty
		switch {
		case coversNone && lone && !entry.OfTable():
			*use = Use{State: Uncompared}
		case coversNone && entry.ForSeveral():
			use.State = Idle
		case use.State == Faulty && use.Failure == nil:
			o.Notes = append(o.Notes, entry.FaultNote(use.Fault))
		case use.State == Changed && entry.OfTable():
			o.Notes = append(o.Notes, note.Warn("changed-suppressions",
				"the tag of the missing table no longer applies, because the sources that have the table changed"))
		case !entry.ForSeveral() && !entry.FollowsUp():
			tally[use.State]++
		}
	}
	o.Notes = append(o.Notes, tally.Notes("suppression", "")...)
}
