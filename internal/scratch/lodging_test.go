package scratch_test

import (
	"reflect"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tieout-dev/tieout/internal/scratch"
)

type lodger struct {
	name   string
	day    time.Time
	parts  [][]string
	parent *lodger
	extra  any
}

func newLodger(n int) *lodger {
	text := strings.Repeat(strconv.Itoa(n), n%5)
	parts := [][]string{nil, {}, append(make([]string, 0, 9), text, "")}
	return &lodger{name: text, day: time.Unix(int64(n), 0).UTC(), parts: parts, parent: &lodger{name: text + "!"}}
}

func TestLodgedValuesOutliveWhatTheyWereCopiedFrom(t *testing.T) {
	const count = 20_000
	defer debug.SetGCPercent(debug.SetGCPercent(1)) // so that collections come in mid-copy
	var lodging scratch.Lodging[lodger]
	for n := range count {
		lodging.Keep(uint64(n), newLodger(n))
	}
	runtime.GC()
	for n := range count {
		if got := lodging.Find(uint64(n)); !reflect.DeepEqual(got, newLodger(n)) || cap(got.parts[2]) != 2 {
			t.Fatalf("value %d became %+v", n, got)
		}
	}
	if kept := lodging.Keep(count, &lodger{extra: 1}); kept != nil {
		t.Error("a value with an interface was kept")
	}
}
