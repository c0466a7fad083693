package match

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/tieout-dev/tieout/internal/parallel"
)

// Board finds the candidates of any one row, for someone who is matching by hand. Any goroutine may use it.
type Board struct {
	mu    sync.Mutex
	books []*book
	// places has the book and the item of each row.
	places [2][][2]int32
}

// Candidate is a row that may belong with another.
type Candidate struct {
	Row Row
	Why string
}

// NewBoard reads the rows of an input.
func NewBoard(ctx context.Context, in *Input) (*Board, error) {
	m, err := newMatcher(in)
	if err != nil {
		return nil, err
	}
	shelves, err := m.shelve(ctx)
	if err != nil {
		return nil, err
	}
	board := &Board{books: make([]*book, len(shelves))}
	for s, side := range in.Sides {
		board.places[s] = make([][2]int32, side.Len())
	}
	return board, parallel.Share(ctx, len(shelves), func(ctx context.Context, _, n int) error {
		b := newBook(m, nil)
		board.books[n] = b
		if err := b.read(ctx, &shelves[n]); err != nil {
			return err
		}
		b.begin()
		b.suggesting = true
		for i := range b.items {
			board.places[b.items[i].side][b.items[i].row] = [2]int32{int32(n), int32(i)}
		}
		if !b.Rules.ByAmount() {
			b.likes = b.newLikeness()
		}
		return nil
	})
}

// Candidates returns the best few for a row of a side, best first.
func (board *Board) Candidates(side, index, most int) (candidates []Candidate) {
	board.mu.Lock()
	defer board.mu.Unlock()
	place := board.places[side][index]
	b, own := board.books[place[0]], place[1]
	if l := b.likes; l != nil {
		row, _ := slices.BinarySearch(l.items, own)
		for _, n := range l.search(b, row) {
			if i := l.items[n.row]; b.items[i].open() && len(candidates) < most {
				candidates = append(candidates, Candidate{b.rowOf(i), sayLikeness(n.score)})
			}
		}
		return candidates
	}
	found := b.candidatesOf(own)
	for _, n := range found[:min(len(found), most)] {
		x, y := b.inOrder(own, n.row)
		why := b.sayPair(x, y)
		if doubt := b.weighText(x, y, nothingShared).doubt; doubt != noDoubt && x.amount == y.amount {
			why += "; but " + doubt.String()
		}
		candidates = append(candidates, Candidate{b.rowOf(n.row), why})
	}
	return candidates
}

func (b *book) inOrder(i, j int32) (x, y *item) { return &b.items[min(i, j)], &b.items[max(i, j)] }

// candidatesOf ranks the lines of an item's account that have its amount, cancel it, or share a rare word with it.
func (b *book) candidatesOf(own int32) (found []neighbour) {
	const forAmount = 10
	x := &b.items[own]
	stamp := b.newStamp()
	for _, w := range b.wordsOf(x) {
		if b.words[w].weight >= rare {
			b.words[w].mark = stamp
		}
	}
	isMarked := func(w int32) bool { return b.words[w].mark == stamp }
	for _, i := range b.open {
		y := &b.items[i]
		switch {
		case y.account != x.account || i == own || y.has(sumless):
		case y.side != x.side && y.amount == x.amount, y.side == x.side && y.amount == x.amount.Negated():
			found = append(found, neighbour{i, forAmount})
		case y.side != x.side && slices.ContainsFunc(b.wordsOf(y), isMarked):
			found = append(found, neighbour{i, 0})
		}
	}
	found = slices.DeleteFunc(found, func(n neighbour) bool { return b.parted(own, n.row) })
	for n := range found {
		x, y := b.inOrder(own, found[n].row)
		e := b.weighText(x, y, nothingShared)
		found[n].score += e.shared + b.habits.lags[lagPlace(lagBetween(x, y))]
	}
	slices.SortFunc(
		found,
		func(m, n neighbour) int { return cmp.Or(cmp.Compare(n.score, m.score), b.byHash(m.row, n.row)) },
	)
	return found
}
