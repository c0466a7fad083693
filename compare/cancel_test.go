package compare_test

import (
	"context"
	"errors"
	"os"
	"sync/atomic"
	"testing"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/scratch/scratchtest"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources"
)

// interrupting are rows that cancel the work once so many of their blocks have been handed out.
type interrupting struct {
	table.Rows
	left   *atomic.Int64
	cancel context.CancelFunc
}

func (r interrupting) Blocks() table.Cursor { return interruptingCursor{r.Rows.Blocks(), r} }

type interruptingCursor struct {
	table.Cursor
	rows interrupting
}

func (c interruptingCursor) Next(block *table.Block) (bool, error) {
	if c.rows.left.Add(-1) == 0 {
		c.rows.cancel()
	}
	return c.Cursor.Next(block)
}

func TestCancellingInTheMiddleOfAPass(t *testing.T) {
	t.Chdir(t.TempDir())
	for digit, name := range []string{"a.csv", "b.csv"} {
		mustEqual(t, os.WriteFile(name, []byte(scratchtest.Feed(digit)), 0o666), nil)
	}
	held := scratchtest.Confine(t)
	for _, budget := range []int64{1 << 20, 0} {
		scratch.SetBudget(budget)
		blocks := int64(1)
		for compareUntil(t, blocks) {
			scratchtest.Expect(t, held, 0)
			blocks += 3
		}
		if blocks < 20 {
			t.Errorf("the comparison ended after %d blocks, so few passes were interrupted", blocks)
		}
	}
}

// compareUntil cancels a comparison at one of its blocks, and reports whether it got that far.
func compareUntil(t *testing.T, blocks int64) (cancelled bool) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	left := new(atomic.Int64)
	left.Store(blocks)
	var all []compare.Source
	for _, name := range []string{"a.csv", "b.csv"} {
		opened, err := sources.Open(ctx, []string{name}, sources.Options{}, nil)
		mustEqual(t, err, nil)
		defer opened.Close() //nolint:errcheck // nothing was written
		opened.Parts[0].Rows = interrupting{opened.Parts[0].Rows, left, cancel}
		all = append(all, compare.Source{Name: name, Table: opened.Table})
	}
	result, err := compare.Run(ctx, all, compare.Options{Totals: true}, nil)
	if err != nil {
		mustEqual(t, errors.Is(err, context.Canceled) && result == nil, true)
		return true
	}
	// A result that beat the cancellation must be the whole one.
	defer result.Close()
	mustEqual(t, result.Cells.Different, 12_000)
	mustEqual(t, string(result.Columns[1].Totals[1].Text), "71995200")
	return left.Load() <= 0
}
