package compare_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

func TestEquallyDifferentRowsPairWithTheNearest(t *testing.T) {
	for _, c := range []struct {
		why, a, b string
		want      []string
	}{
		{
			"the least total, not the nearest first", "k|v\n1|0\n1|10", "k|v\n1|9\n1|20",
			[]string{"value 1 v a=0,b=9", "value 1 v a=10,b=20"},
		},
		{
			"equal totals do not cross", "k|v\n1|1\n1|2", "k|v\n1|3\n1|4",
			[]string{"value 1 v a=1,b=3", "value 1 v a=2,b=4"},
		},
		{
			"the farthest is left over", "k|v\n1|5", "k|v\n1|-80\n1|7\n1|90",
			[]string{"row 1 not in a", "row 1 not in a", "value 1 v a=5,b=7"},
		},
		{
			"times of day count", "k|v\n1|2026-01-05 09:00\n1|2026-01-05 17:00", "k|v\n1|2026-01-05 16:00\n1|2026-01-05 09:30",
			[]string{"value 1 v a=2026-01-05 09:00,b=2026-01-05 09:30", "value 1 v a=2026-01-05 17:00,b=2026-01-05 16:00"},
		},
		{
			"fewer cells come before nearness", "k|v|w\n1|5|x", "k|v|w\n1|6|y\n1|900|x",
			[]string{"row 1 not in a", "value 1 v a=5,b=900"},
		},
	} {
		got := describe(run(t, keyed("k"), parse("a", c.a), parse("b", c.b)))
		if slices.Sort(got); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}

func TestNearnessHoldsInGroupsOfAnySize(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, weeks := range []int{4, 40, 3000} {
		for _, texts := range []bool{false, true} {
			sheets := make([]sheet, 3)
			for s := range sheets {
				var rows [][]string
				for week := range weeks + s { // the later sources have more
					day := time.Date(2000, 1, 1+7*week+s, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
					rows = append(rows, []string{"-500", day, map[bool]string{true: fmt.Sprint("t", s, "-", week)}[texts]})
				}
				random.Shuffle(len(rows), func(a, b int) { rows[a], rows[b] = rows[b], rows[a] })
				sheets[s] = sheet{name: fmt.Sprint("s", s), rows: slices.Insert(rows, 0, []string{"amount", "day", "text"})}
			}
			r := run(t, keyed("amount"), sheets...)
			in := r.Inspect()
			for _, record := range r.Records {
				var starts []time.Time
				for s := range record.In.All() {
					day, _ := time.Parse(time.DateOnly, in.Plain(record, s, 1))
					starts = append(starts, day.AddDate(0, 0, -s))
				}
				if len(slices.Compact(starts)) > 1 {
					t.Fatalf("among %d weeks, texts %v: %v were paired", weeks, texts, starts)
				}
			}
			mustEqual(t, r.Rows.Paired, weeks+1)
		}
	}
}
