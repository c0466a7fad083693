package patterns

import (
	"bytes"
	"context"
	"hash/maphash"
	"math"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// group is the differences of one column in which the same sources stand apart.
type group struct {
	column  int
	odd     compare.SourceSet
	members []member
	offers  []offer
}

// member is as much of a difference as is needed without reading its record again.
type member struct {
	position int
	// By side, base and then odd: a hash of the value, and the number that it is, or NaN.
	hash   [2]uint64
	number [2]float64
	places [2]uint8
	// text is set if a side is text or empty, and plain if the cell has just two values.
	text, plain bool
	taken       bool
}

// offer is the nth claim that is true of a member. A million differences make
// millions of claims, so only their hashes are kept.
type offer struct {
	hash   uint64
	member int32
	cause  cause
	nth    uint8
}

var seed = maphash.MakeSeed()

// roomFor returns where to keep the working arrays of a result.
func roomFor(r *compare.Result) *scratch.Disk {
	// This allows for arrays that are copied as they grow, and for the result itself.
	const bytesForEach = 1000
	return scratch.DiskFor(bytesForEach * int64(len(r.Differences)))
}

// cellPatterns returns the patterns of the cells, column by column.
func cellPatterns(ctx context.Context, r *compare.Result) ([]Pattern, error) {
	outlierCounts := countOutliers(r)
	room := roomFor(r)
	defer room.Close()
	groups, err := readGroups(ctx, newReader(r, outlierCounts), room)
	if err != nil {
		return nil, err
	}
	found := make([][]Pattern, len(groups))
	err = parallel.Share(ctx, len(groups), func(ctx context.Context, _, i int) error {
		rd := newReader(r, outlierCounts)
		found[i] = append(groups[i].cover(ctx, rd, groups[i].candidates(room)), groups[i].repeats(rd)...)
		return room.Err()
	})
	if err != nil {
		return nil, err
	}
	left := map[int][]int{}
	for _, g := range groups {
		for _, m := range g.free() {
			left[g.column] = append(left[g.column], g.members[m].position)
		}
	}
	patterns := slices.Concat(found...)
	for _, positions := range left {
		slices.Sort(positions)
		patterns = append(patterns, Pattern{Positions: positions})
	}
	return patterns, ctx.Err()
}

func readGroups(ctx context.Context, rd *reader, room *scratch.Disk) (groups []*group, err error) {
	byPlace := map[[2]int]*group{}
	for i := range rd.result.Differences {
		d := &rd.result.Differences[i]
		if i%4096 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if !d.Kind.OfCell() {
			continue
		}
		cell := rd.read(d)
		place := [2]int{d.Column, int(cell.odd)}
		g := byPlace[place]
		if g == nil {
			g = &group{column: d.Column, odd: cell.odd}
			groups = append(groups, g)
			byPlace[place] = g
		}
		for nth, c := range cell.claims {
			made := offer{maphash.Comparable(seed, c), int32(len(g.members)), c.cause, uint8(nth)}
			g.offers = scratch.Append(room, g.offers, made)
		}
		g.members = scratch.Append(room, g.members, cell.member(i))
	}
	return groups, room.Err()
}

// free returns the members that no pattern has taken.
func (g *group) free() []int32 {
	var free []int32
	for m := range g.members {
		if !g.members[m].taken {
			free = append(free, int32(m))
		}
	}
	return free
}

// take makes a pattern of some members, which are in order.
func (g *group) take(c claim, members []int32) Pattern {
	p := Pattern{claim: c, odd: g.odd, Positions: make([]int, len(members))}
	for i, m := range members {
		g.members[m].taken = true
		p.Positions[i] = g.members[m].position
	}
	return p
}

// countOutliers counts, by column and source, how often a source is an outlier.
func countOutliers(r *compare.Result) [][compare.MaxSources]int {
	counts := make([][compare.MaxSources]int, len(r.Columns))
	for i := range r.Differences {
		if d := &r.Differences[i]; d.Kind.OfCell() {
			for source := range d.Outliers.All() {
				counts[d.Column][source]++
			}
		}
	}
	return counts
}

// reader takes the cells of differences apart.
type reader struct {
	result        *compare.Result
	in            *compare.Inspector
	outlierCounts [][compare.MaxSources]int
	parser        table.Parser
	claims, more  []claim
}

func newReader(r *compare.Result, outlierCounts [][compare.MaxSources]int) *reader {
	return &reader{result: r, in: r.Inspect(), outlierCounts: outlierCounts}
}

// sides is a cell that differs. It is valid until the next is read.
type sides struct {
	odd compare.SourceSet
	// values are those of the base and of the first odd source. plain says that there is no third.
	values [2]table.Value
	plain  bool
	// claims are true of every odd source.
	claims []claim
}

// base returns the source to measure the others against. Without a majority it
// is the one that is least often an outlier, so that a row which some source
// lacks joins the pattern of the rest.
func (rd *reader) base(d *compare.Difference) int {
	base := d.Baseline()
	for source := range d.In.All() {
		if d.Outliers == 0 && rd.outlierCounts[d.Column][source] < rd.outlierCounts[d.Column][base] {
			base = source
		}
	}
	return base
}

func (rd *reader) read(d *compare.Difference) sides {
	base := rd.base(d)
	s := sides{plain: true}
	others := d.Outliers
	if others == 0 {
		others = d.In &^ (1 << base)
	}
	rd.parser.Reset()
	for source := range others.All() {
		values := [2]table.Value{rd.aspect(d, base), rd.aspect(d, source)}
		if d.Kind != compare.KindValue && values[0].Equal(values[1]) ||
			d.Kind == compare.KindValue && rd.parser.AllEqual(values[:]) {
			continue
		}
		s.odd |= 1 << source
		if s.odd.Len() == 1 {
			s.values = values
			rd.claims = claimsOfKind(rd.claims[:0], d.Kind, values)
		} else if !values[1].Equal(s.values[1]) {
			s.plain = false
			rd.more = claimsOfKind(rd.more[:0], d.Kind, values)
			rd.claims = slices.DeleteFunc(rd.claims, func(c claim) bool { return !slices.Contains(rd.more, c) })
		}
	}
	if s.odd == 0 { // they differ only under the other reading of an undecided spelling
		return sides{odd: others}
	}
	s.claims = rd.claims
	return s
}

// aspect returns that of a source's cell in which the sources differ.
func (rd *reader) aspect(d *compare.Difference, source int) table.Value {
	switch {
	case d.Kind.OfStorage():
		return table.Value{Kind: table.Text, Text: []byte(rd.in.StoredAnywhere(d, source))}
	case d.Kind == compare.KindSpelling:
		return table.Value{Kind: table.Text, Text: rd.in.Cell(d.Record, source, d.Column).Bytes}
	}
	return rd.in.Compared(d.Record, source, d.Column)
}

func claimsOfKind(claims []claim, kind compare.Kind, values [2]table.Value) []claim {
	switch kind {
	case compare.KindType:
		return append(claims, claim{cause: storedType, a: string(values[0].Text), b: string(values[1].Text)})
	case compare.KindFormat:
		return append(claims, claim{cause: storedFormat, a: string(values[0].Text), b: string(values[1].Text)})
	case compare.KindSpelling:
		return append(claims, claim{cause: spelling})
	case compare.KindFormula:
		return append(claims, claim{cause: formulaCause(values)})
	}
	if bytes.Equal(values[0].Text, values[1].Text) && len(values[0].Text) > 0 {
		return claims
	}
	return claimsOf(claims, values[0], values[1])
}

func formulaCause(formulas [2]table.Value) cause {
	switch compare.NoFormula {
	case string(formulas[0].Text):
		return addedFormula
	case string(formulas[1].Text):
		return lostFormula
	}
	return otherFormula
}

func (s *sides) member(position int) member {
	m := member{position: position, plain: s.plain}
	for side, value := range s.values {
		m.hash[side] = maphash.Bytes(seed, value.Text)
		m.number[side] = math.NaN()
		if value.Kind == table.Number {
			m.number[side] = float(value.Text)
			m.places[side] = uint8(min(places(value.Text), math.MaxUint8))
		}
		m.text = m.text || value.Kind != table.Number && value.Kind != table.Date
	}
	return m
}

func (m *member) distance() float64 { return math.Abs(m.number[1] - m.number[0]) }
