package compare

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLeadsAreSortedHoweverManyRunsTheyMake(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	byLead := func(a, b sortedRecord) int { return cmp.Compare(a.lead, b.lead) }
	for range 300 {
		var items []sortedRecord
		for range 1 + random.IntN(12) {
			start := len(items)
			for range []int{1, 3, 40, 2000}[random.IntN(4)] {
				items = append(items, sortedRecord{lead: random.Uint64N(5000), index: uint32(len(items))})
			}
			if len(items)-start > 40 || random.IntN(2) == 0 {
				slices.SortFunc(items[start:], byLead)
			}
		}
		sortByLead(items, make([]sortedRecord, len(items)))
		seen := map[uint32]bool{}
		for _, item := range items {
			seen[item.index] = true
		}
		if !slices.IsSortedFunc(items, byLead) || len(seen) != len(items) {
			t.Fatalf("%d items are out of order, or only %d are left", len(items), len(seen))
		}
	}
}
