package assign

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// least tries every way to give the rows columns that are not taken.
func least(costs [][]float64, taken uint) float64 {
	if len(costs) == 0 {
		return 0
	}
	best := math.Inf(1)
	for c, cost := range costs[0] {
		if taken>>c&1 == 0 {
			best = min(best, cost+least(costs[1:], taken|1<<c))
		}
	}
	return best
}

func TestTheTotalIsTheLeast(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	points := func(n int) []float64 {
		all := make([]float64, n)
		for i := range all {
			all[i] = float64(random.IntN(30) - 10)
		}
		slices.Sort(all)
		return all
	}
	for range 2000 {
		few := points(random.IntN(6))
		many := points(len(few) + random.IntN(3))
		costs := make([][]float64, len(few))
		for i, x := range few {
			for _, y := range many {
				costs[i] = append(costs[i], math.Abs(x-y))
			}
		}
		want := least(costs, 0)
		for name, chosen := range map[string][]int{"Cheapest": Cheapest(costs), "OnLine": OnLine(few, many)} {
			total := 0.0
			for i, j := range chosen {
				total += costs[i][j]
			}
			if distinct := slices.Compact(slices.Sorted(slices.Values(chosen))); total != want || len(distinct) != len(few) {
				t.Fatalf("%s pairs %v with %v of %v: total %v, want %v", name, few, chosen, many, total, want)
			}
		}
	}
}
