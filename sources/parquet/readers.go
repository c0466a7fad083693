package parquet

import (
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
)

// readersFor returns how many groups of some files may be read at once, for their pages to take little of the budget.
func readersFor(files ...*file) int { return max(1, parallel.Workers()/crowding(files...)) }

// crowding is how many times their share of the budget the readers would take, if every core had one.
func crowding(files ...*file) int {
	// A reader has a page of each column, unpacked and decoded. Few are larger than usualPage.
	const usualPage, copies, share = 4 << 20, 3, 8
	var most int64
	for _, f := range files {
		for _, group := range f.groups {
			var size int64
			for i := range group.Columns {
				size += copies * min(max(group.Columns[i].Pages.PackedSize, 0), usualPage)
			}
			most = max(most, size)
		}
	}
	return scratch.Shares(share * most * int64(parallel.Workers()))
}

// poolOf hands out n things to goroutines, which wait for one and give it back.
func poolOf[T any](n int, create func() T) chan T {
	pool := make(chan T, n)
	for range n {
		pool <- create()
	}
	return pool
}
