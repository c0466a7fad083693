package history

import (
	"runtime"
	"testing"
	"time"

	"github.com/tieout-dev/tieout/internal/scratch/scratchtest"
)

func TestManyMarksAreAgedOnDiskUntilTheyAreGarbage(t *testing.T) {
	const count, gone, changed = 100_000, 10, 3
	held := scratchtest.Confine(t)
	today := time.Date(2027, 1, 5, 0, 0, 0, 0, time.UTC)
	before, now := newMarks(count), newMarks(count)
	for i := range uint64(count) {
		before.list = append(before.list, mark{id: i * 0x9e3779b97f4a7c15, since: dayNumber(today) - 4})
		now.list = append(now.list, mark{id: (i + gone) * 0x9e3779b97f4a7c15, values: i / (count - gone - changed)})
	}
	ages := inherit(now, before, today)
	want := [...]int{New: gone, Recurring: count - gone - changed, Changed: changed, Resolved: gone}
	if ages.Counts != want || ages.Of(0).Days(today) != 4 || ages.Of(count-1).Days(today) != 0 || len(held()) == 0 {
		t.Errorf("the counts are %v, not %v; the first is %+v; on disk: %v", ages.Counts, want, ages.Of(0), held())
	}
	runtime.KeepAlive(ages)
	runtime.GC()
	scratchtest.Expect(t, held, 0)
}
