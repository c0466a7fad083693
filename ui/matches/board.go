package matches

import (
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/jobs/matches"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/screen"
)

// board is the open rows of one result, in a list for each source. The lists hold places in Open.
type board struct {
	*matches.Desk
	// review is the latest that has the result.
	review *review.Review
	in     *compare.Inspector

	lists []grid.List
	// side is the list that has the keys.
	side int
	// hits are the rows that a find admits, if found is set.
	hits  bitset.Set
	found bool

	// taken are the rows that have been matched since, and refused the candidates that were refused.
	taken   bitset.Set
	refused [][]matches.Row

	candidates candidates
	// layout is where the lists were last drawn.
	layout layout
}

func newBoard(desk *matches.Desk, r *review.Review) *board {
	b := &board{Desk: desk, review: r, in: desk.Result.Inspect(), lists: make([]grid.List, len(desk.Result.Sources))}
	b.candidates = candidates{of: -1, searched: -1}
	b.relist()
	b.side = max(0, slices.IndexFunc(b.lists, func(l grid.List) bool { return len(l.Rows) > 0 }))
	return b
}

func (b *board) list() *grid.List { return &b.lists[b.side] }

// relist lists the rows that are left and found. Each cursor stays on its row, or goes to the next.
func (b *board) relist() {
	rows := make([][]int, len(b.lists))
	for at := range b.Open {
		if !b.taken.Has(at) && (!b.found || b.hits.Has(at)) {
			source := b.Open[at].Row().Source
			rows[source] = append(rows[source], at)
		}
	}
	for source := range b.lists {
		list := &b.lists[source]
		list.EndRange()
		current, _ := list.Current()
		cursor, _ := slices.BinarySearch(rows[source], current)
		list.SetRows(rows[source], cursor)
	}
}

// leaveEmptyList gives the keys to a list that has rows, if theirs has none.
func (b *board) leaveEmptyList() {
	if other := slices.IndexFunc(b.lists, func(l grid.List) bool { return len(l.Rows) > 0 }); len(b.list().Rows) == 0 {
		b.side = max(other, 0)
	}
}

// moveTo puts the cursor of a row's list on it, if it is listed.
func (b *board) moveTo(at int) {
	list := &b.lists[b.Open[at].Row().Source]
	if index, listed := slices.BinarySearch(list.Rows, at); listed {
		list.MoveTo(index)
	}
}

func (b *board) selectedID() string {
	if at, ok := b.list().Current(); ok {
		return b.Open[at].ID
	}
	return ""
}

func (b *board) selectRow(at int) {
	b.moveTo(at)
	b.side = b.Open[at].Row().Source
}

// cross gives the keys to the next list that has rows, or with -1 to the one before.
func (b *board) cross(by int) {
	for side := b.side + by; 0 <= side && side < len(b.lists); side += by {
		if len(b.lists[side].Rows) > 0 {
			b.crossTo(side)
			return
		}
	}
}

func (b *board) crossTo(side int) {
	if at, ok := b.lists[side].Current(); ok && side != b.side {
		b.list().EndRange()
		b.side, b.candidates.crossedTo = side, at+1
	}
}

// takePlace gives the board the cursors and marks of an older one, and reports whether the selected row is still open.
func (b *board) takePlace(old *board) (stayed bool) {
	if len(old.lists) != len(b.lists) {
		return false
	}
	for source := range b.lists {
		was, list := &old.lists[source], &b.lists[source]
		var marks []int
		for _, at := range was.Marks() {
			if now, open := b.Find(old.Open[at].ID); open && b.Open[now].Row().Source == source {
				marks = append(marks, now)
			}
		}
		rows, cursor := list.Rows, len(list.Rows)
		for _, at := range was.Rows[min(was.Cursor(), len(was.Rows)):] {
			if now, open := b.Find(old.Open[at].ID); open {
				cursor, _ = slices.BinarySearch(rows, now)
				stayed = stayed || source == old.side && at == was.Rows[was.Cursor()]
				break
			}
		}
		*list = *was
		list.Mark(marks)
		list.SetRows(rows, cursor)
	}
	b.side, b.layout = old.side, old.layout
	b.leaveEmptyList()
	return stayed
}

// arrival is where the cursor goes when the rows have been compared again.
type arrival uint8

const (
	// atReopened is for an undo, which leads to what it has opened again.
	atReopened arrival = iota
	atSuggestion
	inPlace
)

func (b *board) arrive(where arrival, old *board) {
	switch where {
	case atSuggestion:
		b.seekSuggestion(0)
	case atReopened:
		isNew := func(at int) bool {
			was, open := old.Find(b.Open[at].ID)
			return !open || old.taken.Has(was)
		}
		if index := slices.IndexFunc(b.list().Rows, isNew); index >= 0 {
			b.list().MoveTo(index)
		}
	case inPlace:
	}
}

// seekSuggestion selects the first row with one from some rows past the cursor, going round.
// It reports whether there is any.
func (b *board) seekSuggestion(skip int) bool {
	for turn := range b.lists {
		side := (b.side + turn) % len(b.lists)
		list := &b.lists[side]
		for step := range list.Rows {
			index := (list.Cursor() + skip + step) % len(list.Rows)
			if b.isSuggested(list.Rows[index]) {
				b.side = side
				list.MoveTo(index)
				return true
			}
		}
	}
	return false
}

func (b *board) isSuggested(at int) bool {
	suggestion := b.Open[at].Suggestion
	return suggestion != nil && b.stands(suggestion)
}

// stands reports whether no decision since the comparison has ruled a candidate out.
func (b *board) stands(c *matches.Candidate) bool {
	return !slices.ContainsFunc(c.Rows, func(row matches.Row) bool { return b.taken.Has(b.Index(row)) }) &&
		!slices.ContainsFunc(b.refused, func(rows []matches.Row) bool { return slices.Equal(rows, c.Rows) })
}

// take shows some rows as matched.
func (b *board) take(rows []matches.Row) {
	for _, row := range rows {
		b.taken.Put(b.Index(row), true)
	}
	for source := range b.lists {
		b.lists[source].Mark(slices.DeleteFunc(b.lists[source].Marks(), b.taken.Has))
	}
	b.relist()
	b.leaveEmptyList()
}

func (b *board) marked() bool {
	return slices.ContainsFunc(b.lists, func(l grid.List) bool { return l.Marked() })
}

func (b *board) unmark() {
	for source := range b.lists {
		b.lists[source].Unmark()
	}
}

func (b *board) marks() (marks []int) {
	for source := range b.lists {
		marks = append(marks, b.lists[source].Marks()...)
	}
	return marks
}

func (b *board) markedOrCurrent() []int {
	if at, ok := b.list().Current(); ok && !b.marked() {
		return []int{at}
	}
	return b.marks()
}

// chosen returns the rows that m would match: the marks, and the selected row if its list has none.
// With no marks at all, they are the selected row and that of the list beside it.
func (b *board) chosen() (rows []matches.Row) {
	beside := -1
	if !b.marked() {
		beside = b.beside()
	}
	for source := range b.lists {
		marks := b.lists[source].Marks()
		if at, ok := b.lists[source].Current(); ok && len(marks) == 0 && (source == b.side || source == beside) {
			marks = []int{at}
		}
		for _, at := range marks {
			rows = append(rows, b.Open[at].Row())
		}
	}
	return rows
}

// beside returns the list that is drawn next to the one with the keys.
func (b *board) beside() int {
	if b.side > b.layout.first || b.side == len(b.lists)-1 {
		return b.side - 1
	}
	return b.side + 1
}

func (b *board) mouse(mouse screen.Mouse) {
	if mouse.Y >= b.layout.height {
		if mouse.Wheel != 0 {
			b.turnCandidate(mouse.Wheel / grid.WheelStep)
		}
		return
	}
	side := b.layout.first + min(mouse.X/max(1, b.layout.width), b.layout.count-1)
	if mouse.Wheel != 0 {
		b.lists[side].Scroll(mouse.Wheel)
		return
	}
	b.lists[side].Click(mouse.Y)
	b.crossTo(side)
}
