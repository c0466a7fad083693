package matches

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/jobs/matches"
)

// candidates are those of the selected row.
type candidates struct {
	// of is that row, and searched the one that all were last found for. Either may be -1.
	of, searched int
	all          []matches.Candidate
	failure      error
	// searching is set during a search. There is one at a time, so that holding a key down piles none up.
	searching bool
	chosen    int
	// crossedTo is, from 1, the row at which the analyst came into this list. The list that they left keeps its place.
	crossedTo int
}

// look finds the candidates of the selected row, if that is another than before.
func (b *board) look(s *Screen) {
	c := &b.candidates
	at, _ := b.list().Current()
	if at != c.of {
		c.of, c.searched, c.all, c.failure, c.chosen = at, -1, nil, nil, 0
		if at >= 0 {
			c.all = b.Known(at)
			b.follow()
		}
	}
	if at == c.searched || c.searching {
		return
	}
	c.searching = true
	s.host.Go(func() func() {
		all, err := b.Candidates(context.Background(), at)
		return func() {
			c.searching = false
			if c.of == at {
				c.searched, c.all, c.failure = at, all, err
				b.follow()
			}
			s.resume()
		}
	})
}

// standing returns the candidates that no decision has ruled out, and the place of the chosen one.
func (b *board) standing() (all []matches.Candidate, chosen int) {
	all = slices.DeleteFunc(slices.Clone(b.candidates.all), func(c matches.Candidate) bool { return !b.stands(&c) })
	return all, min(b.candidates.chosen, len(all)-1)
}

func (b *board) candidate() *matches.Candidate {
	if all, chosen := b.standing(); chosen >= 0 {
		return &all[chosen]
	}
	return nil
}

func (b *board) turnCandidate(by int) {
	if all, chosen := b.standing(); len(all) > 0 {
		b.candidates.chosen = (chosen + by + len(all)) % len(all)
		b.candidates.crossedTo = 0
		b.follow()
	}
}

// follow brings the other lists to the chosen candidate, or else to the rows that sort beside the selected one.
// They stay where they are while rows are being marked.
func (b *board) follow() {
	own := b.candidates.of
	if b.marked() || b.candidates.crossedTo == own+1 {
		return
	}
	b.candidates.crossedTo = 0
	c := b.candidate()
	if c != nil {
		for _, row := range slices.Backward(c.Rows) {
			if at := b.Index(row); b.Open[at].Row().Source != b.side {
				b.moveTo(at)
			}
		}
		return
	}
	for source := range b.lists {
		if list := &b.lists[source]; source != b.side && b.candidates.searched == own {
			index, _ := slices.BinarySearch(list.Rows, own)
			list.MoveTo(index)
		}
	}
}

// withCandidates guards an action that depends on all the candidates of the selected row.
func (s *Screen) withCandidates(do func()) func() {
	return func() {
		s.when(func() bool {
			s.board.look(s)
			return s.board.candidates.searched == s.board.candidates.of
		}, do)
	}
}

func (s *Screen) turnCandidate(by int) {
	before := s.board.candidate()
	s.board.turnCandidate(by)
	if s.board.candidate() == before {
		s.host.Say("This row has no other candidate.")
	}
}

// withCandidate guards an action on the chosen one. A suggestion need not wait for the others to be found.
func (s *Screen) withCandidate(do func(*matches.Candidate)) func() {
	return func() {
		s.board.look(s)
		if c := s.board.candidate(); c != nil {
			do(c)
			return
		}
		meant := s.board.selectedID()
		s.withCandidates(func() {
			switch c := s.board.candidate(); {
			case s.board.selectedID() != meant:
				s.host.Say("That row has been matched meanwhile.")
			case c == nil:
				s.host.Say("There is no candidate. Mark rows with space, and m matches them.")
			default:
				do(c)
			}
		})()
	}
}
