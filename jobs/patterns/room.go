package patterns

import (
	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/scratch"
)

// roomFor returns where to keep the working arrays of a result, or nil if they fit in memory.
func roomFor(r *compare.Result) *scratch.Store {
	// This allows for arrays that are copied as they grow, and for the result itself.
	const bytesForEach = 1000
	if scratch.Shares(bytesForEach*int64(len(r.Differences))) == 1 {
		return nil
	}
	return new(scratch.Store)
}

// makeIn returns n zero items, on disk if there is a room for them.
func makeIn[T any](room *scratch.Store, n int) ([]T, error) {
	if room == nil {
		return make([]T, n), nil
	}
	return scratch.Make[T](room, n)
}

// appendIn is append, for items that point to nothing outside the room.
func appendIn[T any](room *scratch.Store, items []T, item T) ([]T, error) {
	if len(items) == cap(items) {
		larger, err := makeIn[T](room, max(8, 2*len(items)))
		if err != nil {
			return nil, err
		}
		items = larger[:copy(larger, items)]
	}
	return append(items, item), nil
}
