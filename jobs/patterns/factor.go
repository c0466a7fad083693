package patterns

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
)

// bestFactor looks for an exchange rate, a tax or a unit: a number by which one
// side was multiplied or divided, and then perhaps rounded. Rounding makes each
// row's ratio a little different, so a sample votes for the shortest that fits.
func (g *group) bestFactor() (best claim, covered []int32) {
	numbers := slices.DeleteFunc(g.free(), func(i int32) bool {
		m := &g.members[i]
		return !m.plain || !(math.Abs(m.number[0]*m.number[1]) > 0)
	})
	if len(numbers) < 3 {
		return best, nil
	}
	sample := Spread(numbers, 600)
	for _, flipped := range []bool{false, true} {
		for _, divides := range []bool{false, true} {
			c, ok := g.vote(sample, claim{cause: factor, flipped: flipped, n: g.usualPlaces(sample, flipped)}, divides)
			if !ok {
				continue
			}
			members := g.scaledBy(numbers, c)
			if flipped && !best.flipped && !clearlyMore(members, covered) {
				continue
			}
			if cmp.Or(len(members)-len(covered), len(best.a+best.b)-len(c.a+c.b)) > 0 && g.varied(members) {
				best, covered = c, members
			}
		}
	}
	return best, covered
}

// clearlyMore is what a looser reading of the same numbers must cover. Taken as
// rounded, a division fits all that its multiplication does, and small errors too.
func clearlyMore(looser, exact []int32) bool { return 2*len(looser) > 3*len(exact) }

// scaledBy returns the members that a factor fits, or none if many just miss it:
// among prices that all moved a little, some moved by 1% as nearly as can be told.
func (g *group) scaledBy(numbers []int32, c claim) []int32 {
	var members []int32
	ratio := c.ratio()
	nearMisses := 0
	for _, m := range numbers {
		from, to, slack := g.members[m].scaling(c)
		if miss := math.Abs(to - from*ratio); miss <= slack {
			members = append(members, m)
		} else if miss <= 20*slack {
			nearMisses++
		}
	}
	if 3*nearMisses > len(members) || len(members) < 6 && 2*len(members) < len(numbers) {
		return nil
	}
	return members
}

// derivedSide is the side of a member that comes from the other.
func derivedSide(flipped bool) int {
	if flipped {
		return 0
	}
	return 1
}

func (g *group) usualPlaces(sample []int32, flipped bool) int {
	var all []int
	for _, m := range sample {
		all = append(all, int(g.members[m].places[derivedSide(flipped)]))
	}
	slices.Sort(all)
	return all[len(all)*3/4]
}

func (c claim) ratio() float64 {
	if c.a == "" {
		return 1 / float(c.b)
	}
	return float(c.a)
}

// scaling returns a member's numbers, and how far rounding may have moved the
// result. A small whole number must be exact, or any factor would fit it.
func (m *member) scaling(c claim) (from, to, slack float64) {
	from, to = m.number[1-derivedSide(c.flipped)], m.number[derivedSide(c.flipped)]
	slack = math.Pow10(-c.n) / 2
	if c.n < 2 && slack > math.Abs(to)/200 {
		slack = 0
	}
	return from, to, slack + math.Abs(to)*1e-15
}

func (g *group) vote(sample []int32, c claim, divides bool) (claim, bool) {
	votes := map[string]int{}
	for _, m := range sample {
		from, to, slack := g.members[m].scaling(c)
		low, high := (to-slack)/from, (to+slack)/from
		if divides {
			low, high = 1/low, 1/high
		}
		if ratio, ok := shortestBetween(min(low, high), max(low, high)); ok && ratio != "1" {
			votes[ratio]++
		}
	}
	mostVotesFirst := func(a, b string) int { return cmp.Or(votes[b]-votes[a], cmp.Compare(a, b)) }
	ratios := slices.SortedFunc(maps.Keys(votes), mostVotesFirst)
	counts := make([]int, len(ratios))
	for i, ratio := range ratios {
		counts[i] = votes[ratio]
	}
	if outstanding(counts) == 0 {
		return c, false
	}
	c.a = ratios[0]
	if divides {
		c.a, c.b = "", c.a
	}
	return c, true
}

// shortestBetween returns the shortest number in a range, if the range is so
// narrow that it would not hold one that short by chance.
func shortestBetween(low, high float64) (string, bool) {
	const mostDigits = 8
	middle := (low + high) / 2
	for digits := 1; digits <= mostDigits && high-low < math.Abs(middle)*math.Pow10(-digits); digits++ {
		if short := float(strconv.FormatFloat(middle, 'e', digits-1, 64)); low <= short && short <= high {
			return strconv.FormatFloat(short, 'f', -1, 64), true
		}
	}
	return "", false
}
