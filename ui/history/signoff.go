package history

import (
	"context"

	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/signoff"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// addSignOff says how the sign-off of a run's day stands, once that is known.
func (s *Screen) addSignOff(facts *screen.Facts, run *history.Run) {
	j := s.review.Job.Whole()
	standing, _ := s.signed.Get(s.host, signedIn{run, s.review}, func() (text string) {
		ctx := context.Background()
		// The list of runs tells of a history that cannot be read.
		_ = withHistory(ctx, j, func(h *history.History) error {
			text = signoff.OfDate(ctx, h, run.Date)
			return nil
		})
		return text
	})
	facts.Add("sign-off", draw.Text(theme.Strong, standing))
}

// signedIn is a run under a review, since any edit may void its sign-off.
type signedIn struct {
	run    *history.Run
	review *review.Review
}
