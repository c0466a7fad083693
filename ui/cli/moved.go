package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
)

const currentHelp = "pin the values as they are now, even if they moved since the last recorded run"

// refuseMoved fails if some of the differences had other values in the last recorded
// run. Their ids are the same, so those may be the only values that the analyst saw.
func refuseMoved(ctx context.Context, r *review.Review, differences []int, dateGiven bool) error {
	if r.Job.Path == "" {
		return nil
	}
	h, err := history.Open(ctx, r.Job)
	if err != nil {
		return err
	}
	defer h.Close()
	if len(h.Runs) == 0 {
		return nil
	}
	run := h.Runs[len(h.Runs)-1]
	if same := h.On(r.AsOf); dateGiven && same != nil {
		run = same
	}
	moved, err := h.Moved(ctx, r, differences, run)
	if err != nil || len(moved) == 0 {
		return err
	}
	in := r.Result.Inspect()
	for _, i := range moved {
		d := &r.Result.Differences[i]
		target := suppress.TargetOf(r.Result, in, d, suppress.Pinned)
		now := strings.TrimSuffix(strings.TrimPrefix(target.DescribePin(), "while "), ", and its contents stay the same")
		tell(fmt.Sprintf("%s  %s has changed: now %s", in.ID(d), target.Describe(), now))
	}
	return fmt.Errorf("the values moved since %s, so nothing was saved; if you accept them as they are now, add --current", run)
}
