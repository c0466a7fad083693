package patterns

import (
	"context"
	"hash/maphash"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/words"
)

const shortestTypo, longestTypo = 3, 64

func oneTypo(a, b string) bool {
	return min(len(a), len(b)) >= shortestTypo && max(len(a), len(b)) <= longestTypo &&
		words.Distance([]rune(a), []rune(b)) == 1
}

// matchTypos pairs keys that are one slip apart, which are the same with one
// character left out of each. So are consecutive numbers, so the rows must be
// nearly equal too, and neither may have a second such match.
func (m *matcher) matchTypos(ctx context.Context) {
	// With more unpaired rows than this the key is wrong, and with more alike they are a series.
	const mostUnpaired, mostAlike = 100_000, 24
	m.dropPaired()
	if len(m.unpaired) > mostUnpaired {
		return
	}
	var all []signedRow
	for i, row := range m.unpaired {
		runes := []rune(row.key)
		if len(row.key) <= longestTypo {
			all = append(all, signedRow{maphash.String(seed, row.key), i})
			for at := range runes {
				all = append(all, signedRow{maphash.String(seed, string(runes[:at])+string(runes[at+1:])), i})
			}
		}
	}
	const none, several = 0, -1
	partners := make([]int, len(m.unpaired)) // a partner's index, from 1
	other := m.result.Inspect()
	meet := func(a, b int) {
		if partners[a] == none {
			partners[a] = b + 1
		} else if partners[a] != b+1 {
			partners[a] = several
		}
	}
	eachAlike(all, func(alike []signedRow) {
		for i, x := range alike {
			if len(alike) > mostAlike || m.unpaired[x.row].doubtful || len(alike) > 1 && ctx.Err() != nil {
				partners[x.row] = several
				continue
			}
			for _, y := range alike[:i] {
				a, b := &m.unpaired[x.row], &m.unpaired[y.row]
				if a.in&b.in == 0 && m.nearlyEqual(other, a, b) && oneTypo(a.key, b.key) {
					meet(x.row, y.row)
					meet(y.row, x.row)
				}
			}
		}
	})
	for a, partner := range partners {
		if b := partner - 1; b > a && partners[b] == a+1 {
			m.pair(&m.unpaired[a], &m.unpaired[b], nearTypo)
		}
	}
}

// nearlyEqual reports whether two rows agree in at least two of every three filled cells.
func (m *matcher) nearlyEqual(other *compare.Inspector, a, b *unpairedRow) bool {
	same, different := 0, 0
	for _, c := range m.shared {
		x := m.in.Value(m.result.Differences[a.position].Record, a.in.First(), c)
		if y := other.Value(m.result.Differences[b.position].Record, b.in.First(), c); !x.Equal(y) {
			different++
		} else if len(x.Text) > 0 {
			same++
		}
	}
	return same > 0 && same >= 2*different
}
