package history

import (
	"context"
	"errors"
	"io"
	"runtime"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/store"
	"github.com/tieout-dev/tieout/suppress"
)

// State is how a difference stands against the recorded day before.
type State uint8

// The states.
const (
	New State = iota
	// Recurring was there with the same values, and Changed with others.
	Recurring
	Changed
	// Resolved was there, and is gone.
	Resolved
)

func (s State) String() string { return [...]string{"new", "recurring", "changed", "resolved"}[s] }

// Age is the past of one difference.
type Age struct {
	State State
	// Since is the first of the recorded days on which it has been there without a break.
	Since time.Time
}

// Days is the age in calendar days on a date.
func (a Age) Days(on time.Time) int { return int(dayNumber(on) - dayNumber(a.Since)) }

// Ages is a result set against the recorded day before it.
type Ages struct {
	// Previous is the run of that day, or nil.
	Previous *Run
	// Counts are by State.
	Counts [Resolved + 1]int
	// Resolved holds the positions, in the result of Previous, of the differences that are gone.
	Resolved []int

	marks, before *marks
}

// Of returns the age of the difference at a position in the result.
func (a *Ages) Of(difference int) Age {
	m := a.marks.at(difference)
	return m.age(m.state)
}

// OfResolved returns the age of a difference that Resolved names.
func (a *Ages) OfResolved(difference int) Age { return a.before.at(difference).age(Resolved) }

// ageing adds up the ages of one table or of many.
type ageing struct {
	// previous is the latest of the runs that they were set against.
	previous *Run
	counts   [Resolved + 1]int
	lost     error
}

func (a *ageing) add(ages *Ages, err error) {
	if err != nil {
		a.lost = err
		return
	}
	if ages.Previous != nil && (a.previous == nil || ages.Previous.Date.After(a.previous.Date)) {
		a.previous = ages.Previous
	}
	for state, n := range ages.Counts {
		a.counts[state] += n
	}
}

// What becomes of ages that cannot be read.
const (
	startAgain = "start again, because"
	notKnown   = "are not known:"
)

// notes tell how many differences are in each state, if there was a day before.
func (a *ageing) notes(ifLost string) []note.Note {
	if a.lost != nil {
		return []note.Note{note.Warn("ages-lost", "the ages of the differences %s %v", ifLost, a.lost)}
	}
	if a.previous == nil || a.counts == [Resolved + 1]int{} {
		return nil
	}
	var parts []string
	for state, n := range a.counts {
		parts = append(parts, words.Number(n)+" "+State(state).String())
	}
	return []note.Note{note.Inform("ages", "since %s: %s", a.previous.Day(), words.List(parts))}
}

// NotesOn set a recorded run among the others. Damage to the day before must not
// keep it from being looked at, so that is a note too.
func (h *History) NotesOn(ctx context.Context, run *Run) []note.Note {
	var all ageing
	var tables []*Run
	tables, all.lost = h.TablesOf(ctx, run)
	for _, own := range tables {
		if own.HasResult() {
			all.add(h.AgesOf(ctx, own))
		}
	}
	when := run.Recorded.Local().Format("2006-01-02 15:04 MST")
	recorded := note.Inform("recorded-run", "%s, recorded at %s", run, when)
	return slices.Concat([]note.Note{recorded}, all.notes(notKnown), h.staleNotes(run), h.outdatedNotes(run))
}

// Moved returns those of some differences of a result that a run had with other values.
func (h *History) Moved(ctx context.Context, r *compare.Result, differences []int, run *Run) ([]int, error) {
	before, err := h.storedMarks(ctx, run)
	if err != nil {
		return nil, err
	}
	ages := inherit(marksOf(r, run.Date), before, run.Date)
	return slices.DeleteFunc(slices.Clone(differences), func(i int) bool { return ages.Of(i).State != Changed }), nil
}

// keepAges stores the marks of the new run. A damaged day before does not stop it: the ages then start again.
func (e *Entry) keepAges(ctx context.Context, w *store.Writer, earlier *History, all *ageing) error {
	today := newMarks(0)
	if e.Result != nil {
		today = marksOf(e.Result, e.Run.Date)
	}
	ages, err := earlier.against(ctx, e.Run.Table, today, e.Run.Date)
	if err != nil && !errors.Is(err, store.ErrDamaged) {
		return err
	}
	if err == nil && ages.Previous != nil {
		e.Run.Previous = ages.Previous.ID
	}
	if e.Result == nil {
		return nil
	}
	all.add(ages, err)
	e.Run.Marks, err = w.Stream(ctx, func(w io.Writer) error { return writeMarks(w, today) })
	return err
}

// Ages sets the differences of a result that is not recorded against the recorded day before its date.
// name is that of one of many tables, or empty.
func (h *History) Ages(ctx context.Context, name string, r *compare.Result, date time.Time) (*Ages, error) {
	return h.against(ctx, name, marksOf(r, date), date)
}

// AgesOf is Ages for a recorded run.
func (h *History) AgesOf(ctx context.Context, run *Run) (*Ages, error) {
	stored, err := h.storedMarks(ctx, run)
	if err != nil {
		return nil, err
	}
	return h.against(ctx, run.Table, stored, run.Date)
}

// hasAges is false of a day without rows or a result. That shows nothing to be resolved, so it is passed over.
func hasAges(run *Run) bool { return run.HasResult() && run.Status != string(suppress.Empty) }

// against ages the marks of a date by the days before it, in one of many tables if that is named.
func (h *History) against(ctx context.Context, name string, today *marks, date time.Time) (*Ages, error) {
	own, err := h.forAges(ctx, name, date)
	if err != nil {
		return nil, err
	}
	days := slices.DeleteFunc(own.Days(), func(run *Run) bool { return !run.Date.Before(date) || !hasAges(run) })
	if len(days) == 0 {
		return oldest(today, date), nil
	}
	// Stored ages hold up to the first day whose day before was filled in or run again later.
	sound := 0
	for sound+1 < len(days) && days[sound+1].Previous == days[sound].ID {
		sound++
	}
	var before *marks
	for i, day := range days[sound:] {
		stored, err := h.storedMarks(ctx, day)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			inherit(stored, before, day.Date)
		}
		before = stored
	}
	ages := inherit(today, before, date)
	ages.Previous = days[len(days)-1]
	return ages, nil
}

// oldest returns the ages on the first day of a history, which may outlast days that were pruned.
func oldest(today *marks, date time.Time) *Ages {
	ages := &Ages{marks: today}
	for i := range today.list {
		m := &today.list[i]
		if m.since < dayNumber(date) {
			m.state = Recurring
		}
		ages.Counts[m.state]++
	}
	runtime.KeepAlive(ages)
	return ages
}

// inherit gives the marks of a date their states and ages, from those of the day before.
func inherit(today, before *marks, date time.Time) *Ages {
	ages := &Ages{marks: today, before: before}
	index := indexMarks(before.list, before.disk)
	var stays bitset.Set
	for i := range today.list {
		m := &today.list[i]
		m.since, m.state = dayNumber(date), New
		if at := int(*index.slotOf(m.id)) - 1; at >= 0 {
			m.since, m.state = before.list[at].since, Recurring
			stays.Put(at, true)
			if m.values != before.list[at].values {
				m.state = Changed
			}
		}
		ages.Counts[m.state]++
	}
	for i := range before.list {
		if !stays.Has(i) {
			ages.Resolved = append(ages.Resolved, i)
		}
	}
	ages.Counts[Resolved] = len(ages.Resolved)
	runtime.KeepAlive(ages)
	return ages
}
