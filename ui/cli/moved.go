package cli

import (
	"context"
	"fmt"

	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
)

const currentHelp = "pin the values as they are now, even if they moved since the last recorded run"

// refuseMoved fails if some of the differences had other values in the last recorded run.
func refuseMoved(ctx context.Context, picked []pickedIn, dateGiven bool) (refusal error) {
	for _, p := range picked {
		moved, run, err := p.review.Moved(ctx, p.differences, dateGiven)
		if err != nil {
			return err
		}
		if len(moved) > 0 {
			tellMoved(p.review, moved)
			refusal = fmt.Errorf(
				"the values moved since %s, so nothing was saved; if you accept them as they are now, add --current", run)
		}
	}
	return refusal
}

func tellMoved(r *review.Review, moved []int) {
	in := r.Result.Inspect()
	for _, i := range moved {
		d := &r.Result.Differences[i]
		target := suppress.TargetOf(r.Result, in, d, suppress.Pinned).In(r.Job.TableName())
		tell(fmt.Sprintf("%s  %s has changed: now %s", in.ID(d), target.Describe(), target.DescribeState()))
	}
}
