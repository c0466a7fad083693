package compare

import "slices"

// onward says how to go on after a set of columns.
type onward uint8

const (
	extendSet onward = iota
	dropSet
	stopSets
)

// eachSet visits sets of columns, the smaller first. Among those of one size, the
// further left a set ends the earlier it comes, since that is where keys stand.
func eachSet(columns []int, visit func(set []int) onward) {
	for smaller := [][]int{nil}; len(smaller) > 0; {
		var next [][]int
		for i, c := range columns {
			for _, set := range smaller {
				if len(set) > 0 && !slices.Contains(columns[:i], set[len(set)-1]) {
					break
				}
				wider := append(slices.Clip(set), c)
				switch visit(wider) {
				case stopSets:
					return
				case extendSet:
					next = append(next, wider)
				}
			}
		}
		smaller = next
	}
}

// leading returns the fewest leading columns that fit as a key, which all of them together must.
func leading(columns []int, fits func(key []int) bool) []int {
	n := 1
	for n < len(columns) && !fits(columns[:n]) {
		n++
	}
	key := columns[:n]
	for i := n - 2; i >= 0; i-- {
		if fewer := slices.Delete(slices.Clone(key), i, i+1); fits(fewer) {
			key = fewer
		}
	}
	return key
}
