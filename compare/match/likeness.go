package match

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/tieout-dev/tieout/internal/scratch"
)

// likeness has, for each open row, the rows that are most like it. Rows that have their
// partners are among those: a row that is as like one of them is only of the same family.
type likeness struct {
	*features
	// items go with the rows of the features.
	items []int32
	// postings list, from starts on, the rows of each side that have a feature that is not common.
	postings [2][]posting
	listed   [2][]int32
	// nearest go with the rows, best first.
	nearest [][]neighbour
	room    [][mostScored + 1]neighbour

	// Scratch space.
	partial, weights []float32
	met              []int32
	order            []uint64
}

type posting struct {
	row    int32
	weight float32
}

type neighbour struct {
	row   int32
	score float32
}

const (
	// mostPostings bounds the rows that are looked at for one, and mostScored those that are then weighed in full.
	mostPostings = 1500
	mostScored   = 12
	// familyRows is about how many rows with partners are enough to show what is common.
	familyRows = 50_000
	// A pair must be this alike to be confirmed. A row that has less than that share of its likeness is no rival.
	sureLikeness = 0.3
	clearLead    = 0.55
	// leastLikeness is what is worth suggesting.
	leastLikeness = 0.12
)

func (b *book) newLikeness() *likeness {
	every := uint64(1 + (len(b.items)-len(b.open))/familyRows)
	l := &likeness{}
	for i := range b.items {
		if x := &b.items[i]; x.open() || x.hash%every == 0 {
			l.items = append(l.items, int32(i))
		}
	}
	l.features = newFeatures(len(l.items), b.disk)
	for _, i := range l.items {
		r := b.readers[b.items[i].side]
		r.Seek(int(b.items[i].row))
		l.addRow(r)
	}
	l.weigh()
	l.list(b)
	l.nearest = scratch.Array[[]neighbour](b.disk, len(l.items))
	l.room = scratch.Array[[mostScored + 1]neighbour](b.disk, len(l.items))
	for row := range l.nearest {
		l.nearest[row] = l.room[row][:0]
	}
	l.partial, l.weights = make([]float32, len(l.items)), scratch.Array[float32](b.disk, len(l.holders))
	return l
}

func (l *likeness) list(b *book) {
	each := func(visit func(side uint8, row int, one feature)) {
		for row, i := range l.items {
			for _, one := range l.of(row) {
				if holders := l.holders[one.id]; holders > 1 && holders <= mostPostings {
					visit(b.items[i].side, row, one)
				}
			}
		}
	}
	for side := range l.listed {
		l.listed[side] = scratch.Array[int32](b.disk, len(l.holders)+1)
	}
	each(func(side uint8, _ int, one feature) { l.listed[side][one.id]++ })
	for side, ends := range l.listed {
		for id := 1; id < len(ends); id++ {
			ends[id] += ends[id-1]
		}
		l.postings[side] = scratch.Array[posting](b.disk, int(ends[len(ends)-1]))
	}
	each(func(side uint8, row int, one feature) {
		l.listed[side][one.id]--
		l.postings[side][l.listed[side][one.id]] = posting{int32(row), one.weight}
	})
}

// search finds the rows of the other side that share a row's rarest features, and weighs the likeliest.
func (l *likeness) search(b *book, row int) []neighbour {
	x, own := &b.items[l.items[row]], l.of(row)
	other := 1 - x.side
	l.met = l.met[:0]
	budget := mostPostings
	l.order = l.rarestFirst(row, l.order[:0])
	for _, ranked := range l.order {
		one := own[uint32(ranked)]
		if budget -= int(ranked>>32) / 2; budget < 0 {
			break
		}
		for _, p := range l.postings[other][l.listed[other][one.id]:l.listed[other][one.id+1]] {
			if l.partial[p.row] == 0 {
				l.met = append(l.met, p.row)
			}
			l.partial[p.row] += one.weight * p.weight
		}
	}
	likeliest := make([]neighbour, 0, mostScored+1)
	for _, met := range l.met {
		candidate := neighbour{met, l.partial[met]}
		l.partial[met] = 0
		if len(likeliest) == mostScored && candidate.score < likeliest[mostScored-1].score {
			continue
		}
		if b.items[l.items[met]].account == x.account && !b.parted(l.items[row], l.items[met]) {
			likeliest = l.insert(b, likeliest, candidate)
		}
	}
	for _, one := range own {
		l.weights[one.id] = one.weight
	}
	for i := range likeliest {
		likeliest[i].score = l.score(int(likeliest[i].row))
	}
	for _, one := range own {
		l.weights[one.id] = 0
	}
	slices.SortFunc(likeliest, l.bestFirst(b))
	return likeliest
}

// score is the likeness of a row to the one whose weights are set. It is rounded, to be the same from either side.
func (l *likeness) score(row int) float32 {
	const steps = 1 << 16
	var sum float64
	for _, one := range l.of(row) {
		sum += float64(one.weight) * float64(l.weights[one.id])
	}
	return float32(math.Round(sum*steps) / steps)
}

func (l *likeness) bestFirst(b *book) func(m, n neighbour) int {
	return func(m, n neighbour) int {
		if m.score != n.score {
			return cmp.Compare(n.score, m.score)
		}
		return b.byHash(l.items[m.row], l.items[n.row])
	}
}

// insert keeps the best few, in order.
func (l *likeness) insert(b *book, best []neighbour, one neighbour) []neighbour {
	at, known := slices.BinarySearchFunc(best, one, l.bestFirst(b))
	if !known {
		best = slices.Insert(best, at, one)
	}
	return best[:min(len(best), mostScored)]
}

// matchLikeness matches the rows that are each the other's best by a clear margin.
func (b *book) matchLikeness(ctx context.Context) {
	isFirst := b.likes == nil
	if isFirst {
		b.likes = b.newLikeness()
		b.likes.searchAll(ctx, b)
	}
	l := b.likes
	if b.suggesting {
		l.suggest(b)
		return
	}
	for row, i := range l.items {
		if isFirst && b.items[i].side == 0 && l.isClear(b, int32(row)) && l.isClear(b, l.nearest[row][0].row) {
			b.confirm(Likeness, i, l.items[l.nearest[row][0].row])
		}
	}
}

func (l *likeness) searchAll(ctx context.Context, b *book) {
	for row, i := range l.items {
		if !b.items[i].open() || row%256 == 0 && ctx.Err() != nil {
			continue
		}
		for _, found := range l.search(b, row) {
			l.nearest[row] = l.insert(b, l.nearest[row], found)
			if b.items[l.items[found.row]].open() {
				l.nearest[found.row] = l.insert(b, l.nearest[found.row], neighbour{int32(row), found.score})
			}
		}
	}
}

// isClear reports whether a row is its best's best, and has no rival.
func (l *likeness) isClear(b *book, row int32) bool {
	own := l.nearest[row]
	if len(own) == 0 || !b.items[l.items[own[0].row]].open() || l.nearest[own[0].row][0].row != row {
		return false
	}
	isRival := func(other neighbour) bool { return l.isRival(row, own[0], other) }
	return l.shareEnough(row, own[0]) && !slices.ContainsFunc(own[1:], isRival)
}

// isRival reports whether another row is nearly as like a row as its best is. The bonds of one issuer are all
// alike, as are the people of one house. Such a row is no rival if it shares what the best does, but much less of it.
func (l *likeness) isRival(row int32, best, other neighbour) bool {
	const little, much = 3, 8
	if other.score <= clearLead*best.score {
		return false
	}
	return l.surprise(row, other.row, best.row) > little || l.surprise(row, best.row, other.row) < much
}

// shareEnough reports whether two rows are all but the same, or share more than namesakes in one town do.
// Among few rows, the lack of a rival says little.
func (l *likeness) shareEnough(row int32, other neighbour) bool {
	const nearlySame, enough = 0.75, 10
	return other.score >= nearlySame || other.score >= sureLikeness && l.surprise(row, other.row) >= enough
}

func (l *likeness) suggest(b *book) {
	type pair struct {
		rows  [2]int32
		score float32
		hash  uint64
	}
	var pairs []pair
	for row, i := range l.items {
		for _, n := range l.nearest[row] {
			x, y := &b.items[i], &b.items[l.items[n.row]]
			if x.open() && y.open() && n.score >= leastLikeness {
				pairs = scratch.Append(b.disk, pairs, pair{[2]int32{int32(row), n.row}, n.score, x.hash + y.hash})
			}
		}
	}
	slices.SortStableFunc(
		pairs,
		func(p, q pair) int { return cmp.Or(cmp.Compare(q.score, p.score), cmp.Compare(p.hash, q.hash)) },
	)
	for _, p := range pairs {
		members := []int32{l.items[p.rows[0]], l.items[p.rows[1]]}
		if slices.ContainsFunc(members, b.isSuggested) {
			continue
		}
		var rivals []Rival
		for end, row := range p.rows {
			for _, n := range l.nearest[row] {
				partner := neighbour{p.rows[1-end], p.score}
				if n.row != partner.row && b.items[l.items[n.row]].open() && l.isRival(row, partner, n) {
					rivals = append(rivals, Rival{b.rowOf(l.items[n.row]), sayLikeness(n.score)})
				}
			}
		}
		b.propose(Likeness, members, sayLikeness(p.score), l.sayAgainst(b, p.rows, p.score, len(rivals)),
			rivals[:min(len(rivals), mostRivals)])
	}
}

func (l *likeness) sayAgainst(b *book, rows [2]int32, score float32, rivals int) string {
	switch {
	case rivals > 0:
		return "another row is nearly as like"
	case !l.shareEnough(rows[0], neighbour{rows[1], score}):
		return "that is too little to be sure"
	case l.isClear(b, rows[0]) && l.isClear(b, rows[1]):
		return ""
	}
	return "a row that has its partner is nearly as like"
}

func sayLikeness(score float32) string {
	return fmt.Sprintf("their values are %.0f%% alike", 100*score)
}
