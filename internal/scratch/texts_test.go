package scratch_test

import (
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/scratch/scratchtest"
)

func checkTexts(t *testing.T, texts *scratch.Texts) {
	t.Helper()
	const count = 40_000
	text := func(n int) string { return strings.Repeat(strconv.Itoa(n), n%11) }
	for n := range count {
		texts.Open = append(texts.Open, text(n)...)
		if err := texts.End(); err != nil {
			t.Fatal(err)
		}
	}
	if texts.Len() != count {
		t.Fatalf("there are %d texts, want %d", texts.Len(), count)
	}
	for n := range count {
		if got := string(texts.At(n)); got != text(n) {
			t.Fatalf("text %d is %q, want %q", n, got, text(n))
		}
	}
}

func TestTextsKeepTheirNumbers(t *testing.T) { checkTexts(t, &scratch.Texts{}) }

func TestTextsPastTheBudgetAreOnDiskUntilTheyAreGarbage(t *testing.T) {
	held := scratchtest.Confine(t)
	texts := &scratch.Texts{}
	checkTexts(t, texts)
	if len(held()) == 0 {
		t.Error("nothing went to disk")
	}
	runtime.KeepAlive(texts)
	runtime.GC()
	scratchtest.Expect(t, held, 0)
}
