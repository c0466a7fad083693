package reconcile

import (
	"context"
	"sync"

	"github.com/tieout-dev/tieout/jobs/history"
)

// keptAges are the ages of a comparison's differences, once someone has asked for them.
type keptAges struct {
	once sync.Once
	ages *history.Ages
	err  error
}

// HasPast reports whether the job had recorded runs, without reading them.
func (c *Comparison) HasPast() bool { return c.Run != nil || len(c.Job.Compare.Usual) > 0 }

// OwnAges is Ages by the job's own history, which is read the first time only.
// They are nil if no run is recorded.
func (c *Comparison) OwnAges() (*history.Ages, error) {
	kept := c.ages
	if kept == nil || c.Job.Path == "" {
		return nil, nil
	}
	kept.once.Do(func() {
		ctx := context.Background()
		kept.err = Shared{}.withHistory(ctx, c.Job, func(h *history.History) (err error) {
			if len(h.Runs) > 0 {
				kept.ages, err = c.Ages(ctx, h)
			}
			return err
		})
	})
	return kept.ages, kept.err
}

// DaysOld returns what gives the age of the difference at a position. With no history, all are new.
func (c *Comparison) DaysOld() (func(difference int) int, error) {
	ages, err := c.OwnAges()
	if ages == nil {
		return func(int) int { return 0 }, err
	}
	return func(difference int) int { return ages.Of(difference).Days(c.AsOf) }, nil
}
