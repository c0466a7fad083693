package match

import (
	"cmp"
	"slices"

	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/words"
)

// equalLine is an item with the hash of its values.
type equalLine struct {
	key  uint64
	item int32
}

// matchEqual matches the open rows that alone have their values in some columns.
func (b *book) matchEqual(pass *Pass) {
	if b.layouts[0].keys[b.pass] == nil || b.layouts[1].keys[b.pass] == nil {
		return
	}
	keys := b.keysOfPass()
	b.equals = scratch.Grow(b.disk, b.equals, len(b.open))
	all := b.equals
	for _, i := range b.open {
		if keys[i] != 0 {
			all = append(all, equalLine{keys[i] + mix(uint64(b.items[i].account)), i})
		}
	}
	slices.SortFunc(all, func(x, y equalLine) int { return cmp.Or(cmp.Compare(x.key, y.key), int(x.item-y.item)) })
	var lines []int32
	for from, to := 0, 0; from < len(all); from = to {
		lines = lines[:0]
		middle := 0
		for ; to < len(all) && all[to].key == all[from].key; to++ {
			lines = append(lines, all[to].item)
			middle += count(b.items[all[to].item].side == 0)
		}
		if 0 < middle && middle < len(lines) {
			b.settleEqual(pass, lines, middle)
		}
	}
}

// settleEqual decides on the lines of one value, of which the second side's start in the middle.
func (b *book) settleEqual(pass *Pass, lines []int32, middle int) {
	first, second := lines[:middle], lines[middle:]
	if b.parted(lines...) {
		return
	}
	sure := len(lines) == 2 || b.allCopies(first) && b.allCopies(second) && len(first) == len(second)
	if b.Rules.ByAmount() && !sure {
		sure = b.sumOf(first) == b.sumOf(second)
	}
	if !b.suggesting {
		if sure {
			b.confirm(Equal, lines...)
		}
		return
	}
	says := "equal in " + words.List(pass.ColumnsOf(b.Sides[0].Name))
	switch {
	case sure:
		b.propose(Equal, lines, says, "", nil)
	case !slices.ContainsFunc(b.Rules.Passes, func(p Pass) bool { return p.Kind == Likeness }):
		// Otherwise that pass knows better which of them to suggest.
		slices.SortFunc(first, b.byHash)
		slices.SortFunc(second, b.byHash)
		rivals := b.asRivals(slices.Concat(first[1:], second[1:]), says)
		if pair := []int32{first[0], second[0]}; !b.parted(pair...) {
			b.propose(Equal, pair, says, sayRivals(len(lines)-2), rivals)
		}
	}
}

// allCopies reports whether some lines of one side are the same bytes.
func (b *book) allCopies(lines []int32) bool {
	return !slices.ContainsFunc(lines, func(i int32) bool { return b.items[i].hash != b.items[lines[0]].hash })
}

func (b *book) byHash(i, j int32) int {
	return cmp.Or(cmp.Compare(b.items[i].hash, b.items[j].hash), cmp.Compare(i, j))
}
