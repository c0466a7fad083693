package mapping

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// Two columns may share their values by chance, as any two of small numbers do.
// What shows them to be one is that they agree row by row. So some rows are
// paired, on the columns that look most like a key.

const (
	// mostRows bounds the rows that are held of a source, and mostPairs those that are compared.
	mostRows, mostPairs = 4000, 500
	// mostAnchors is how many links are tried as the first part of a key, and mostLinks as further ones.
	mostAnchors, mostLinks = 4, 200
	mostKeyParts           = 3
)

// link is two columns that may be the same.
type link struct {
	from, to *Column
	// promise rates them as a key.
	promise float64
}

// pairing is some rows of two sources, as the hashes of their cells.
type pairing struct {
	key   []link
	pairs [][2][]uint64
	// confirmed is set if other columns agree under the key.
	confirmed bool
}

// pairRows pairs some rows of two sources, if any columns allow that.
func pairRows(ctx context.Context, from, to *Source, links []link) (*pairing, error) {
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Compare(b.promise, a.promise) })
	links = links[:min(len(links), mostLinks)]
	first := &pairing{}
	for i, anchor := range links[:min(len(links), mostAnchors)] {
		wanted := anchor.sharedValues()
		ours, err := from.rowsWith(ctx, anchor.from, wanted)
		if err != nil {
			return nil, err
		}
		theirs, err := to.rowsWith(ctx, anchor.to, wanted)
		if err != nil {
			return nil, err
		}
		p := pairFrom(anchor, links, ours, theirs)
		p.confirmed = slices.ContainsFunc(links, func(l link) bool { return !p.uses(l) && p.agreement(l).strong(l) })
		if p.confirmed {
			return p, nil
		}
		if i == 0 {
			first = p
		}
	}
	return first, nil
}

// sharedValues returns values that both columns have, and not too many rows.
func (l link) sharedValues() map[uint64]bool {
	values := map[uint64]bool{}
	rows := 0
	for _, hash := range l.from.hashes {
		n := max(l.from.counts[hash], l.to.counts[hash])
		if l.to.counts[hash] > 0 && rows+n <= mostRows {
			values[hash] = true
			rows += n
		}
	}
	return values
}

// rowsWith returns the rows that have one of some values in a column.
func (s *Source) rowsWith(ctx context.Context, column *Column, values map[uint64]bool) (rows [][]uint64, err error) {
	var parser table.Parser
	hash := func(c int, cells []table.Cell) uint64 { return hashOf(parser.Value(&s.readings[c], cells[c]).AsBool()) }
	err = s.table.EachRow(ctx, func(_ table.Place, cells []table.Cell) error {
		parser.Reset()
		if values[hash(column.at, cells)] {
			row := make([]uint64, len(cells))
			for c := range cells {
				row[c] = hash(c, cells)
			}
			rows = append(rows, row)
		}
		return nil
	})
	return rows, err
}

// pairFrom starts a key with one link, and adds others for as long as that pairs many more rows.
func pairFrom(anchor link, links []link, ours, theirs [][]uint64) *pairing {
	best := pairOn([]link{anchor}, ours, theirs)
	for len(best.key) < mostKeyParts && 2*len(best.pairs) < min(len(ours), len(theirs)) {
		narrow := best
		for _, l := range links {
			if narrow.uses(l) {
				continue
			}
			if wider := pairOn(append(slices.Clip(narrow.key), l), ours, theirs); len(wider.pairs) > len(best.pairs) {
				best = wider
			}
		}
		if best == narrow {
			break
		}
	}
	best.pairs = best.pairs[:min(len(best.pairs), mostPairs)]
	return best
}

// pairOn pairs the rows whose key each source has once, in an order that is not theirs.
func pairOn(key []link, ours, theirs [][]uint64) *pairing {
	type holders struct{ ours, theirs [][]uint64 }
	byKey := map[uint64]holders{}
	for side, rows := range [][][]uint64{ours, theirs} {
		for _, row := range rows {
			var hash uint64
			for _, l := range key {
				hash = 31*hash + row[[]int{l.from.at, l.to.at}[side]]
			}
			held := byKey[hash]
			if side == 0 {
				held.ours = append(held.ours, row)
			} else {
				held.theirs = append(held.theirs, row)
			}
			byKey[hash] = held
		}
	}
	p := &pairing{key: key}
	for _, hash := range slices.Sorted(maps.Keys(byKey)) {
		if held := byKey[hash]; len(held.ours) == 1 && len(held.theirs) == 1 {
			p.pairs = append(p.pairs, [2][]uint64{held.ours[0], held.theirs[0]})
		}
	}
	return p
}

// uses reports whether either of a link's columns is in the key.
func (p *pairing) uses(l link) bool {
	return slices.ContainsFunc(p.key, func(part link) bool { return part.from == l.from || part.to == l.to })
}

func (p *pairing) keyedOn(l link) bool {
	return slices.ContainsFunc(p.key, func(part link) bool { return part.from == l.from && part.to == l.to })
}

// agreement is how two columns do on the paired rows in which either is filled.
type agreement struct {
	rows, same int
	// chance is the share that would be the same if the rows were paired at random.
	chance float64
}

func (p *pairing) agreement(l link) (a agreement) {
	for _, pair := range p.pairs {
		ours, theirs := pair[0][l.from.at], pair[1][l.to.at]
		if ours != empty || theirs != empty {
			a.rows++
		}
		if ours != empty && ours == theirs {
			a.same++
		}
	}
	if a.share() < 0.5 {
		return a
	}
	held := map[uint64]int{}
	for _, pair := range p.pairs {
		held[pair[0][l.from.at]]++
	}
	delete(held, empty)
	for _, pair := range p.pairs {
		a.chance += float64(held[pair[1][l.to.at]]) / float64(a.rows*a.rows)
	}
	return a
}

func (a agreement) share() float64 { return float64(a.same) / float64(max(1, a.rows)) }

// strong reports whether the columns agree too well for chance. With like names, less will do.
func (a agreement) strong(l link) bool {
	if likeness(&l.from.name, &l.to.name) >= likeNames {
		return a.same >= 2 && a.share() >= 0.5 && a.share() >= a.chance
	}
	enough := 8
	if l.from.telling() {
		enough = 2
	}
	return a.same >= enough && a.share() >= 0.75 && a.share()-a.chance > 0.6*(1-a.chance) && a.chance < 0.99
}
