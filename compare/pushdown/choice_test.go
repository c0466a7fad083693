package pushdown

import (
	"errors"
	"testing"

	"github.com/tieout-dev/tieout/internal/scratch"
)

func TestTheChoiceGoesBySizeAndLink(t *testing.T) {
	scratch.SetBudget(8 << 30)
	defer scratch.SetBudget(0)
	tests := []struct {
		size estimate
		rate float64 // 0 if the link need not be measured
		want Choice
	}{
		{estimate{5e5, 0.01}, 0, Choice{false, "the tables are small"}},
		{estimate{3e8, 10}, 60e6, Choice{false, "the link is fast enough (60 MB/s) to send tables of about 300 MB"}},
		{estimate{3e8, 10}, 12e6, Choice{true, "the link is too slow (12 MB/s) to send tables of about 300 MB"}},
		{estimate{3e8, 3}, 60e6, Choice{true, "the link is too slow (60 MB/s) to send tables of about 300 MB"}},
		{estimate{6e9, 200}, 1e9, Choice{false, "the link is fast enough (1.0 GB/s) to send tables of about 6.0 GB"}},
		{estimate{5e10, 2000}, 0, Choice{true, "the tables have about 50 GB, which is more than the memory budget"}},
	}
	for _, test := range tests {
		got, err := choose(test.size, func() (float64, error) {
			if test.rate == 0 {
				return 0, errors.New("the link was measured")
			}
			return test.rate, nil
		})
		if err != nil || got != test.want {
			t.Errorf("got %v and %v, want %v", got, err, test.want)
		}
	}
}
