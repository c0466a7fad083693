package history

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/compare"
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

	marks, before []mark
}

// Of returns the age of the difference at a position in the result.
func (a *Ages) Of(difference int) Age { return a.marks[difference].age(a.marks[difference].state) }

// OfResolved returns the age of a difference that Resolved names.
func (a *Ages) OfResolved(difference int) Age { return a.before[difference].age(Resolved) }

// Notes tell how many differences are in each state, if there was a day before.
func (a *Ages) Notes() []note.Note {
	if a.Previous == nil || a.Counts == [Resolved + 1]int{} {
		return nil
	}
	var parts []string
	for state, n := range a.Counts {
		parts = append(parts, words.Number(n)+" "+State(state).String())
	}
	return []note.Note{note.Inform("ages", "since %s: %s", a.Previous.Day(), words.List(parts))}
}

// mark is what a run keeps of a difference, for later runs to know it by.
type mark struct {
	id, values uint64
	since      int32
	state      State // not stored
}

const markSize, secondsInDay = 20, 24 * 60 * 60

func dayNumber(date time.Time) int32 { return int32(date.Unix() / secondsInDay) }

func (m mark) age(state State) Age {
	return Age{state, time.Unix(int64(m.since)*secondsInDay, 0).UTC()}
}

func marksOf(r *compare.Result, date time.Time) []mark {
	marks := make([]mark, len(r.Differences))
	in := r.Inspect()
	var buf []byte
	for i := range marks {
		d := &r.Differences[i]
		id, _ := strconv.ParseUint(in.ID(d), 16, 64)
		marks[i] = mark{id: id, since: dayNumber(date)}
		// A sum does not depend on the order of the sources.
		for source := range d.In.All() {
			buf = append(buf[:0], r.Sources[source].Name...)
			buf = append(buf, 0)
			buf = appendHeld(buf, r, in, d, source)
			marks[i].values += xxh3.Hash(buf)
		}
	}
	return marks
}

// appendHeld appends what one source holds in a difference.
func appendHeld(dst []byte, r *compare.Result, in *compare.Inspector, d *compare.Difference, source int) []byte {
	switch {
	case d.Kind.OfAside():
		return append(dst, r.Aside(d).Texts[source]...)
	case d.Record == nil:
		return dst
	case d.Column < 0:
		return append(dst, in.Contents(d.Record, source)...)
	case d.Kind == compare.KindValue:
		return append(dst, in.Value(d.Record, source, d.Column).Text...)
	}
	cell := in.Cell(d.Record, source, d.Column)
	dst = append(dst, cell.Bytes...)
	dst = append(dst, byte(cell.Type))
	return append(dst, cell.Format.String()...)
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

// keepAges stores the marks of the new run, and returns notes on them. A damaged
// day before does not stop it: the ages then start again.
func (e *Entry) keepAges(ctx context.Context, w *store.Writer, earlier *History) ([]note.Note, error) {
	marks := marksOf(e.Result, e.Run.Date)
	var notes []note.Note
	ages, err := earlier.against(ctx, marks, e.Run.Date)
	switch {
	case errors.Is(err, store.ErrDamaged):
		notes = append(notes, note.Warn("ages-lost", "the ages of the differences start again, because %v", err))
	case err != nil:
		return nil, err
	case ages.Previous != nil:
		e.Run.Previous = ages.Previous.ID
		notes = ages.Notes()
	}
	e.Run.Marks, err = w.Stream(ctx, func(w io.Writer) error { return writeMarks(w, marks) })
	return notes, err
}

func writeMarks(w io.Writer, marks []mark) error {
	buf := make([]byte, markSize)
	for _, m := range marks {
		binary.LittleEndian.PutUint64(buf, m.id)
		binary.LittleEndian.PutUint64(buf[8:], m.values)
		binary.LittleEndian.PutUint32(buf[16:], uint32(m.since))
		if _, err := w.Write(buf); err != nil {
			return err
		}
	}
	return nil
}

func (h *History) storedMarks(ctx context.Context, run *Run) ([]mark, error) {
	if run.Damage != nil {
		return nil, run.Damage
	}
	data, err := io.ReadAll(h.reader.Stream(ctx, run.Marks))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", run, err)
	}
	marks := make([]mark, 0, len(data)/markSize)
	order := binary.LittleEndian
	for m := range slices.Chunk(data, markSize) {
		marks = append(marks, mark{id: order.Uint64(m), values: order.Uint64(m[8:]), since: int32(order.Uint32(m[16:]))})
	}
	return marks, nil
}

// Ages sets the differences of a result that is not recorded against the recorded day before its date.
func (h *History) Ages(ctx context.Context, r *compare.Result, date time.Time) (*Ages, error) {
	return h.against(ctx, marksOf(r, date), date)
}

// AgesOf is Ages for a recorded run.
func (h *History) AgesOf(ctx context.Context, run *Run) (*Ages, error) {
	marks, err := h.storedMarks(ctx, run)
	if err != nil {
		return nil, err
	}
	return h.against(ctx, marks, run.Date)
}

// against ages the marks of a date by the days before it. A day without rows
// shows nothing to be resolved, so it is passed over.
func (h *History) against(ctx context.Context, marks []mark, date time.Time) (*Ages, error) {
	days := slices.DeleteFunc(h.Days(), func(run *Run) bool {
		return !run.Date.Before(date) || run.Status == string(suppress.Empty)
	})
	if len(days) == 0 {
		return oldest(marks, date), nil
	}
	// Stored ages hold up to the first day whose day before was filled in or run again later.
	sound := 0
	for sound+1 < len(days) && days[sound+1].Previous == days[sound].ID {
		sound++
	}
	var before []mark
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
	ages := inherit(marks, before, date)
	ages.Previous = days[len(days)-1]
	return ages, nil
}

// oldest returns the ages on the first day of a history, which may outlast days that were pruned.
func oldest(marks []mark, date time.Time) *Ages {
	ages := &Ages{marks: marks}
	for i := range marks {
		if marks[i].since < dayNumber(date) {
			marks[i].state = Recurring
		}
		ages.Counts[marks[i].state]++
	}
	return ages
}

// inherit gives the marks of a date their states and ages, from those of the day before.
func inherit(marks, before []mark, date time.Time) *Ages {
	ages := &Ages{marks: marks, before: before}
	places := make(map[uint64]int32, len(before))
	for i := range before {
		places[before[i].id] = int32(i)
	}
	stays := make([]bool, len(before))
	for i := range marks {
		m := &marks[i]
		m.since, m.state = dayNumber(date), New
		if at, found := places[m.id]; found {
			m.since, m.state = before[at].since, Recurring
			stays[at] = true
			if m.values != before[at].values {
				m.state = Changed
			}
		}
		ages.Counts[m.state]++
	}
	for i := range stays {
		if !stays[i] {
			ages.Resolved = append(ages.Resolved, i)
		}
	}
	ages.Counts[Resolved] = len(ages.Resolved)
	return ages
}
