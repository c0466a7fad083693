// Package matches is the screen on which rows that no key pairs are matched and parted by hand.
package matches

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/jobs/matches"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// Screen implements screen.Screen.
//
// Every decision has the sources compared again. Keys wait for that where it is quick. Otherwise the
// board stays, less the rows that were decided on, until the analyst pauses and the next is ready.
type Screen struct {
	host   screen.Host
	review *review.Review
	// board may be of an earlier review, and is nil at first. building is the result that the next is of.
	board    *board
	building *compare.Result
	// failed is the result of which no board could be made, and failure says why.
	failed  *compare.Result
	failure error

	// pending counts the decisions that are being saved, and queued those of them that have yet to start.
	pending int
	queued  atomic.Int32
	// foreseeing is set while the board differs from the review only by decisions that it shows as made.
	foreseeing bool
	// arrival says where the cursor is to go on the next board.
	arrival arrival
	// awaited is a key that waits for something that is worked out in the background.
	awaited *awaited

	// shelf is set while matches are listed in the place of the open rows.
	shelf *shelf
	find  finder
	// lastReason is that of the last match by hand.
	lastReason string
}

type awaited struct {
	ready func() bool
	do    func()
}

// New returns the screen.
func New(host screen.Host) *Screen { return &Screen{host: host} }

// Title implements screen.Screen.
func (*Screen) Title() string { return "Matches" }

// Show implements screen.Screen.
func (s *Screen) Show(r *review.Review) {
	if s.pending == 0 && s.review != nil && s.review.Result != r.Result {
		s.foreseeing = false
	}
	s.review = r
	if s.isCurrent() {
		s.board.review = r
	}
}

// Holds implements screen.Holder.
func (s *Screen) Holds() *compare.Result {
	if s.board == nil {
		return nil
	}
	return s.board.Result
}

func (s *Screen) isCurrent() bool { return s.board != nil && s.board.Result == s.review.Result }

// Busy implements screen.Screen.
func (s *Screen) Busy() bool {
	if s.review == nil {
		return false
	}
	s.prepare()
	stale := !s.isCurrent() && !s.foreseeing && s.failed != s.review.Result
	return stale || s.awaited != nil || s.find.running || s.shelf != nil && s.shelf.items == nil
}

// prepare starts whatever work the screen needs next. Nothing is worked out while it is not in view.
func (s *Screen) prepare() {
	r := s.review
	if s.board != nil {
		s.board.look(s)
	}
	if s.isCurrent() || s.pending > 0 || s.building == r.Result || s.failed == r.Result {
		return
	}
	s.building = r.Result
	s.host.Go(func() func() {
		desk, err := matches.NewDesk(context.Background(), r.Matches(), r.Job.Compare.Match)
		return func() {
			if s.building == r.Result {
				s.building = nil
			}
			switch {
			case s.review.Result != r.Result || s.pending > 0:
			case err != nil:
				s.failed, s.failure, s.board, s.shelf, s.awaited = r.Result, err, nil, nil, nil
			default:
				s.replace(newBoard(desk, s.review))
			}
		}
	})
}

// replace shows a new board, at the place where the analyst was on the old one.
func (s *Screen) replace(next *board) {
	old := s.board
	s.board = next
	switch {
	case old == nil:
		next.seekSuggestion(0)
	case s.foreseeing:
		if stayed := next.takePlace(old); !stayed && s.arrival == atSuggestion {
			next.seekSuggestion(0)
		}
	default:
		next.takePlace(old)
		next.arrive(s.arrival, old)
	}
	s.foreseeing, s.arrival = false, atReopened
	if s.shelf != nil {
		s.openShelf(s.shelf.filter)
	} else if s.find.text != "" {
		s.search()
	}
	s.resume()
}

// when does something as soon as it can be done. Keys wait until then.
func (s *Screen) when(ready func() bool, do func()) {
	s.awaited = &awaited{ready, do}
	s.resume()
}

func (s *Screen) resume() {
	if a := s.awaited; a != nil && a.ready() {
		s.awaited = nil
		a.do()
	}
}

// settled guards an action that needs every decision so far to be in the board.
func (s *Screen) settled(do func()) func() {
	return func() { s.when(func() bool { return s.pending == 0 && s.isCurrent() }, do) }
}

// Select shows the open row of the first of some differences, once the board is there. It marks those of several.
func (s *Screen) Select(positions []int) {
	if s.failed == s.review.Result {
		return
	}
	s.shelf = nil
	s.find.cancel()
	s.settled(func() {
		s.setFind("")
		b := s.board
		marks := make([][]int, len(b.lists))
		for at, row := range b.Open {
			if _, wanted := slices.BinarySearch(positions, row.Position); wanted {
				marks[row.Row().Source] = append(marks[row.Row().Source], at)
			}
		}
		for source, rows := range slices.Backward(marks) {
			if len(positions) > 1 {
				b.lists[source].Mark(rows)
			}
			if len(rows) > 0 {
				b.selectRow(rows[0])
			}
		}
	})()
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	common := keys.Group{Title: "Matches", Off: s.board == nil, Bindings: []keys.Binding{
		{Keys: "w", Help: "Write the rule that your matches follow to the job", Do: s.settled(s.openOffers)},
		{Keys: "f", Help: "List the matches by pass, or the open rows again", Hint: "matches", Do: s.settled(s.openShelves)},
		{Keys: "/", Help: "Find by any value", Hint: "find", Minor: true, Do: s.openFind},
		{Keys: "i", Help: "Read all the fields", Do: s.openDetails},
		{Keys: "esc", Help: "Clear the marks, then the find, then go back to the open rows", Idle: !s.narrowed(), Do: s.back},
	}}
	groups := []keys.Group{s.boardKeys(), s.shelfKeys(), common}
	switch {
	case s.shelf != nil:
		return append(groups, s.shelf.panes.List.Keys()...)
	case s.board != nil:
		return append(groups, s.board.list().Keys()...)
	}
	return groups
}

func (s *Screen) boardKeys() keys.Group {
	matchHint := ""
	if s.board != nil && s.board.marked() {
		matchHint = "match"
	}
	turn := func(by int) func() { return s.withCandidates(func() { s.turnCandidate(by) }) }
	cross := func(by int) func() { return s.withCandidates(func() { s.board.cross(by) }) }
	off := s.board == nil || s.shelf != nil
	return keys.Group{Title: "The open rows", Off: off, Where: "on the open rows", Bindings: []keys.Binding{
		{
			Keys: "m",
			Help: "Match the marked rows, or those under the cursors",
			Hint: matchHint,
			Asks: true,
			Do:   s.openMatch,
		},
		{Keys: "enter", Help: "Accept the chosen candidate", Hint: "accept", Do: s.withCandidate(s.accept)},
		{Keys: "x", Help: "Refuse it for good", Hint: "refuse", Do: s.withCandidate(s.refuse)},
		{Keys: "c", Help: "Choose the next candidate", Do: turn(1)},
		{Keys: "C", Help: "Choose the previous candidate", Do: turn(-1)},
		{Keys: "s", Help: "Skip to the next suggestion", Hint: "skip", Minor: true, Do: s.skip},
		{Keys: "O", Help: "Accept the suggestions of all the rows that are marked, or listed", Do: s.openAcceptAll},
		{Keys: "t", Help: "Tag the row, or those marked", Hint: "tag", Asks: true, Do: s.settled(s.tag)},
		{Keys: "right l", Help: "To the next source", Hint: "side", Minor: true, Do: cross(1)},
		{Keys: "left h", Help: "To the previous source", Do: cross(-1)},
	}}
}

func (s *Screen) narrowed() bool {
	return s.shelf != nil || s.find.text != "" || s.board != nil && s.board.marked()
}

func (s *Screen) back() {
	switch {
	case s.shelf != nil && s.shelf.panes.List.Unmark():
	case s.shelf == nil && s.board.marked():
		s.board.unmark()
	case s.find.text != "":
		s.setFind("")
	default:
		s.closeShelf()
	}
}

func (s *Screen) skip() {
	if !s.board.seekSuggestion(1) {
		s.host.Say("No suggestion is left.")
	}
}

func (s *Screen) tag() {
	var positions []int
	for _, at := range s.board.markedOrCurrent() {
		positions = append(positions, s.board.Open[at].Position)
	}
	board := s.board
	s.host.Tag(positions, func() {
		if board.marked() {
			board.unmark()
		} else {
			board.list().Move(1)
		}
	})
}

// Mouse implements screen.Screen.
func (s *Screen) Mouse(mouse screen.Mouse) {
	switch {
	case s.shelf != nil:
		s.shelf.panes.Mouse(mouse)
	case s.board != nil:
		s.board.mouse(mouse)
	}
}

// View implements screen.Screen.
func (s *Screen) View(width, height int) []draw.Line {
	s.prepare()
	switch {
	case s.failed == s.review.Result:
		return draw.Centre(screen.Empty(theme.Bad, "✗ The open rows could not be read", s.failure.Error()), width, height)
	case s.board == nil:
		return draw.Centre(screen.Empty(theme.Muted, "Reading the open rows…"), width, height)
	case s.shelf != nil:
		return s.shelfView(width, height)
	}
	return s.board.view(s.find.text, width, height)
}
