package pushdown

import (
	"errors"
	"testing"

	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/sources/database"
)

func TestTheChoiceGoesBySizeAndLink(t *testing.T) {
	scratch.SetBudget(8 << 30)
	defer scratch.SetBudget(0)
	narrow := func(bytes float64) database.Size { return database.Size{Cells: bytes / 12, Bytes: bytes} }
	tests := []struct {
		size database.Size
		rate float64 // 0 if the link need not be measured
		want Choice
	}{
		{narrow(5e5), 0, Choice{false, "the tables are small"}},
		{narrow(3e8), 110e6, Choice{false, "the link is fast (110 MB/s) for tables of about 300 MB"}},
		{narrow(3e8), 12e6, Choice{true, "the link is slow (12 MB/s) for tables of about 300 MB"}},
		{database.Size{Cells: 1e5, Bytes: 3e8}, 60e6, Choice{true, "the link is slow (60 MB/s) for tables of about 300 MB"}},
		{narrow(6e9), 1e9, Choice{false, "the link is fast (1.0 GB/s) for tables of about 6.0 GB"}},
		{narrow(5e10), 0, Choice{true, "the tables have about 50 GB, which is more than the memory budget"}},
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
