package patterns

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/scratch"
)

// candidate is a claim, and the free members that it is true of.
type candidate struct {
	// first is the offer that the claim can be read from again.
	first   offer
	members []int32
}

// cover takes the explanation that covers most, for as long as one is convincing.
func (g *group) cover(ctx context.Context, rd *reader, candidates []candidate) []Pattern {
	const mostPatterns = 40
	var patterns []Pattern
	for len(patterns) < mostPatterns && ctx.Err() == nil {
		candidates = g.ranked(candidates)
		best, members := g.best(candidates, rd)
		ratio, scaled := g.bestFactor()
		if best.cause == scale && !clearlyMore(scaled, members) {
			scaled = nil
		}
		if len(scaled) > 0 && cmp.Or(len(scaled)-len(members), int(best.cause)-int(factor)) > 0 {
			best, members = ratio, scaled
		}
		if len(members) == 0 {
			break
		}
		patterns = append(patterns, g.take(best, members))
	}
	return joinAffixes(patterns)
}

// affixSeparator stands between the affixes of one claim.
const affixSeparator = "\x00"

// joinAffixes makes one pattern of three or more endings, such as Inc., Corp. and plc, or of as many prefixes.
func joinAffixes(patterns []Pattern) []Pattern {
	alike := func(p, q Pattern) bool {
		return p.cause == affix && q.cause == affix && p.flipped == q.flipped && (p.a == "") == (q.a == "")
	}
	for i := 0; i < len(patterns); i++ {
		p, rest := &patterns[i], patterns[i+1:]
		others := slices.DeleteFunc(slices.Clone(rest), func(q Pattern) bool { return !alike(*p, q) })
		if len(others) < 2 {
			continue
		}
		for _, q := range others {
			p.Positions = append(p.Positions, q.Positions...)
			if p.a != "" {
				p.a += affixSeparator + q.a
			} else {
				p.b += affixSeparator + q.b
			}
		}
		slices.Sort(p.Positions)
		rest = slices.DeleteFunc(rest, func(q Pattern) bool { return alike(*p, q) })
		patterns = patterns[:i+1+len(rest)]
	}
	return patterns
}

func (c claim) affixes() []string { return strings.Split(c.a+c.b, affixSeparator) }

// byChance reports whether two cells that have nothing to do with each other often make such a claim.
func (c cause) byChance() bool { return c >= cutAt && c <= affix }

func (g *group) candidates(room *scratch.Disk) []candidate {
	slices.SortFunc(g.offers, func(a, b offer) int {
		if a.hash != b.hash {
			return cmp.Compare(a.hash, b.hash)
		}
		return int(a.member - b.member)
	})
	var candidates []candidate
	members := scratch.Array[int32](room, len(g.offers))
	for from, to := 0, 0; from < len(members); from = to {
		for ; to < len(members) && g.offers[to].hash == g.offers[from].hash; to++ {
			members[to] = g.offers[to].member
		}
		if to-from > 1 || !g.offers[from].cause.byChance() {
			candidates = scratch.Append(room, candidates, candidate{g.offers[from], members[from:to]})
		}
	}
	g.offers = nil
	return candidates
}

// ranked drops the members that have been taken, and puts the largest candidate first.
func (g *group) ranked(candidates []candidate) []candidate {
	for i := range candidates {
		candidates[i].members = slices.DeleteFunc(candidates[i].members, func(m int32) bool { return g.members[m].taken })
	}
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return len(c.members) == 0 })
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(
			len(b.members)-len(a.members),
			int(a.first.cause)-int(b.first.cause),
			int(a.first.member-b.first.member),
			int(a.first.nth)-int(b.first.nth),
		)
	})
	return candidates
}

// best returns the convincing claim that covers most.
func (g *group) best(candidates []candidate, rd *reader) (best claim, covered []int32) {
	var counts [nearKey][]int
	for _, c := range candidates {
		counts[c.first.cause] = append(counts[c.first.cause], len(c.members))
	}
	var seen [nearKey]int
	for _, c := range candidates {
		cause, members := c.first.cause, c.members
		if len(members) < len(covered) {
			break
		}
		seen[cause]++
		if !g.convincing(cause, members, seen[cause] <= outstanding(counts[cause])) {
			continue
		}
		claim := rd.read(&rd.result.Differences[g.members[c.first.member].position]).claims[c.first.nth]
		switch {
		case cause == rounding:
			members = g.rounded(members, claim.n)
		case cause == timeZone:
			claim, members = g.inZone(rd, claim, members)
		case cause == timeRounding && precisions[claim.n].unit > time.Second && !g.varied(members),
			cause == reordered && mostlyInOrder(members, counts[sameJSON], counts[sameList]):
			continue
		}
		// Of two roundings that cover as much, the finer says more.
		if cmp.Or(len(members)-len(covered), int(best.cause)-int(cause)) > 0 ||
			len(members) == len(covered) && cause == rounding && best.cause == rounding && claim.n > best.n {
			best, covered = claim, members
		}
	}
	return best, covered
}

func (g *group) convincing(c cause, members []int32, standsOut bool) bool {
	switch c {
	case empty:
		// One value against nothing, such as N/A, is better told as a pair.
		return len(members) < 3 || g.besides(members, members[0]) > 0 || !g.members[members[0]].plain
	case float32s:
		return g.showFloats(members)
	case cutShort, affix:
		return g.varied(members)
	}
	return !c.byChance() || standsOut && g.varied(members)
}

// outstanding returns how many of some falling counts stand out from the rest.
// Those that chance gives fall off smoothly, down to one.
func outstanding(counts []int) int {
	const most, cliff = 5, 3
	for n := min(most, len(counts)); n > 0; n-- {
		next := 1
		if n < len(counts) {
			next = counts[n]
		}
		if counts[n-1] >= cliff*next {
			return n
		}
	}
	return 0
}

// varied reports whether at least two members have other values than the most
// frequent. One pair of values fits any formula, however often it is repeated.
func (g *group) varied(members []int32) bool {
	return len(members) > 2 && g.besides(members, members[0]) >= 2 && g.besides(members, members[1]) >= 2
}

// besides counts the members whose values are not those of one.
func (g *group) besides(members []int32, one int32) int {
	n := 0
	for _, m := range members {
		if g.members[m].hash != g.members[one].hash {
			n++
		}
	}
	return n
}

// rounded returns the members that rounding to some places really explains: not
// a distance far above the usual one, and none if such distances are just the small end
// of numbers that moved.
func (g *group) rounded(members []int32, places int) []int32 {
	var distances []float64
	for _, m := range Spread(members, 1000) {
		distances = append(distances, g.members[m].distance())
	}
	slices.Sort(distances)
	limit := 10 * distances[(len(distances)-1)*3/4]
	members = slices.DeleteFunc(slices.Clone(members), func(m int32) bool { return g.members[m].distance() > limit })

	nearby := 0
	reach := 9.5 * math.Pow10(-places)
	for i := range g.members {
		if m := &g.members[i]; !m.taken && m.distance() < reach {
			nearby++
		}
	}
	others := nearby - len(members)
	manyMoved := others > 1 && 2*others > len(members)
	tooFew := places < 2 && len(members) < 3
	if manyMoved || tooFew {
		return nil
	}
	return members
}
