package patterns

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Pairing is two unpaired rows that seem to be one, by the positions of their differences.
// Base is the row that more sources have, or else that of the earlier source.
type Pairing struct {
	Base, Odd int
}

// The ways in which two rows are near.
const (
	nearCase = iota
	nearZeros
	nearPadding
	nearTypo
	nearContents
	// notNamed is for a pair that is only alike. That is no cause, and is left to the Matches screen.
	notNamed
)

var nearnessNames = [...]string{
	nearCase:     "Keys differ in letter case",
	nearZeros:    "Keys differ in leading zeros",
	nearPadding:  "Keys differ in padding or punctuation",
	nearTypo:     "Keys differ by a typo",
	nearContents: "Rows equal in all but the key",
}

// nearKeyPatterns returns a pattern for each cause that keeps apart the pairs which matching finds.
func nearKeyPatterns(ctx context.Context, r *compare.Result) ([]Pattern, error) {
	if r.WholeRows {
		return nil, nil
	}
	pairs, err := r.Unpaired(compare.MatchOptions{}).NearPairs(ctx)
	patterns := make([]Pattern, len(nearnessNames))
	n := nearnessNamer{result: r, in: [2]*compare.Inspector{r.Inspect(), r.Inspect()}}
	for i := range pairs {
		nearness := n.ofPair(&pairs[i])
		if nearness == notNamed {
			continue
		}
		base, odd := pairs[i].Rows[0], pairs[i].Rows[1]
		if odd.Record.In.Len() > base.Record.In.Len() {
			base, odd = odd, base
		}
		p := &patterns[nearness]
		p.claim = claim{cause: nearKey, n: nearness}
		p.Pairings = append(p.Pairings, Pairing{base.Position, odd.Position})
		p.Positions = append(p.Positions, base.Position, odd.Position)
		p.odd |= odd.Record.In
	}
	for _, p := range patterns {
		slices.SortFunc(p.Pairings, func(a, b Pairing) int { return a.Base - b.Base })
		slices.Sort(p.Positions)
	}
	return slices.DeleteFunc(patterns, func(p Pattern) bool { return p.Pairings == nil }), err
}

// nearnessNamer says what keeps two rows apart.
type nearnessNamer struct {
	result *compare.Result
	in     [2]*compare.Inspector
}

// ofPair names no pair that has a rival with a cause of its own.
func (n *nearnessNamer) ofPair(pair *compare.NearPair) int {
	for _, rival := range pair.Rivals {
		other := pair.Rows[0].Record
		if other.In&rival.Record.In != 0 {
			other = pair.Rows[1].Record
		}
		if n.of(other, rival.Record) != notNamed {
			return notNamed
		}
	}
	nearness := n.of(pair.Rows[0].Record, pair.Rows[1].Record)
	// Had nothing else fitted in those ways, the pair would be sure.
	if !pair.Sure && nearness != nearTypo {
		return notNamed
	}
	return nearness
}

func (n *nearnessNamer) of(a, b *compare.Record) int {
	x, y := n.in[0].Key(a), n.in[1].Key(b)
	equalAs := func(form func(string) string) bool {
		return slices.EqualFunc(x, y, func(p, q string) bool { return form(p) == form(q) })
	}
	switch {
	case slices.EqualFunc(x, y, strings.EqualFold):
		return nearCase
	case equalAs(withoutZeros):
		return nearZeros
	case equalAs(bare):
		return nearPadding
	}
	same, telling, different := n.agreement(a, b)
	switch {
	// Consecutive numbers are one slip apart too, so the rows must be nearly equal.
	case same > 0 && same >= 2*different && oneTypo(strings.Join(x, "|"), strings.Join(y, "|")):
		return nearTypo
	case different == 0 && same+telling >= 2:
		return nearContents
	}
	return notNamed
}

// agreement counts the filled cells that are the same in two rows, the long numbers among those,
// and the cells that differ.
func (n *nearnessNamer) agreement(a, b *compare.Record) (same, telling, different int) {
	for c, column := range n.result.Columns {
		if column.Role != compare.Compared || column.In.Len() < len(n.result.Sources) {
			continue
		}
		switch x := n.in[0].Value(a, a.In.First(), c); {
		case !x.Equal(n.in[1].Value(b, b.In.First(), c)):
			different++
		case x.Kind == table.Number && len(x.Text) > 3:
			same++
			telling++
		case len(x.Text) > 0:
			same++
		}
	}
	return same, telling, different
}

func withoutZeros(part string) string { return strings.TrimLeft(part, "0") }

// bare returns a part of a key without case, padding and leading zeros. In a number, the
// sign and the point are no padding.
func bare(part string) string {
	if strings.Trim(strings.TrimPrefix(part, "-"), "0123456789.") == "" {
		return withoutZeros(part)
	}
	return withoutZeros(
		without(strings.ToLower(part), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }),
	)
}

func oneTypo(a, b string) bool {
	const shortest, longest = 3, 64
	return min(len(a), len(b)) >= shortest && max(len(a), len(b)) <= longest && words.Distance([]rune(a), []rune(b)) == 1
}
