package history

import "math"

// AgeBands are the groups that ages are counted in, each with the most days that it holds.
var AgeBands = [...]struct {
	Name string
	Most int
}{{"new", 0}, {"1 to 7 days", 7}, {"8 to 30 days", 30}, {"31 to 90 days", 90}, {"over 90 days", math.MaxInt}}

// BandOf returns the place in AgeBands of an age in days.
func BandOf(days int) int {
	band := 0
	for days > AgeBands[band].Most {
		band++
	}
	return band
}
