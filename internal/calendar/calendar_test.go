package calendar_test

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/internal/calendar"
)

func TestCountingAgreesWithWalking(t *testing.T) {
	start := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	dates := rapid.Map(rapid.IntRange(-40, 40), func(days int) time.Time { return start.AddDate(0, 0, days) })
	weekdays := rapid.Map(rapid.IntRange(0, 6), func(day int) time.Weekday { return time.Weekday(day) })
	rapid.Check(t, func(t *rapid.T) {
		weekend := append([]time.Weekday{}, rapid.SliceOfNDistinct(weekdays, 0, 6, rapid.ID).Draw(t, "weekend")...)
		holidays := rapid.SliceOfN(dates, 0, 12).Draw(t, "holidays")
		from := dates.Draw(t, "from")
		count := rapid.IntRange(1, 30).Draw(t, "count")
		direction := rapid.SampledFrom([]int{1, -1}).Draw(t, "direction")

		c := calendar.New(weekend, holidays)
		to := from
		for left := count; left > 0; {
			to = to.AddDate(0, 0, direction)
			works := !slices.Contains(weekend, to.Weekday()) && !slices.Contains(holidays, to)
			if c.IsBusinessDay(to) != works {
				t.Fatalf("%s is a business day: want %v", to, works)
			}
			if works {
				left--
			}
		}
		if got := c.Add(from, direction*count); !got.Equal(to) {
			t.Fatalf("got %s, want %s", got, to)
		}
		if got := c.Between(from, to); direction > 0 && got != count {
			t.Fatalf("%d days between, want %d", got, count)
		}
	})
}
