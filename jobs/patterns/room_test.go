package patterns

import (
	"fmt"
	"testing"

	"github.com/tieout-dev/tieout/internal/scratch"
)

func TestPatternsAreTheSameOnDisk(t *testing.T) {
	a, b := "id,n\n", "id,n\n"
	for i := range 300 {
		a += fmt.Sprintf("%d,%d\n", i, 7*i+1)
		b += fmt.Sprintf("%d,%d\n", i, []int{7*i + 6, -7*i - 1, i * i % 1013}[i%3])
	}
	r := open(t, "", a, b)
	want := summary(find(t, r))
	scratch.SetBudget(1000)
	defer scratch.SetBudget(0)
	if got := summary(find(t, r)); got != want || roomFor(r.Result) == nil {
		t.Errorf("on disk:\n%s\nin memory:\n%s", got, want)
	}
}
