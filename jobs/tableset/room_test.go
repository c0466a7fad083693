package tableset_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/tieout-dev/tieout/internal/scratch/scratchtest"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
)

func TestResultsPastTheBudgetHoldNoDescriptors(t *testing.T) {
	t.Chdir(t.TempDir())
	const tables = 5
	for digit, side := range []string{"a", "b"} {
		for n := range tables {
			path := filepath.Join(side, fmt.Sprintf("table%c.csv", 'a'+n))
			if err := errors.Join(
				os.MkdirAll(side, 0o777),
				os.WriteFile(path, []byte(scratchtest.Feed(digit)), 0o666),
			); err != nil {
				t.Fatal(err)
			}
		}
	}
	held := scratchtest.Confine(t)
	session := new(review.Session)
	set, err := tableset.Open(t.Context(), session, requestFor(t, "a", "b"), nil)
	if err != nil {
		t.Fatal(err)
	}
	if open := set.Figures().Open; open != tables*12_000 {
		t.Fatalf("%d are open", open)
	}
	scratchtest.Expect(t, held, tables) // a mapping for each
	session.Close()
	scratchtest.Expect(t, held, 0)
}
