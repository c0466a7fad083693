package tableset

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
)

// openHistory returns nil if a job has no history that can be read. Comparing then says so.
func openHistory(ctx context.Context, j *job.Job) *history.History {
	h, _ := history.Open(ctx, j)
	return h
}

// hadMany reports whether sources that could all hold many tables did in the last run.
// They still answer for those when they are down to one each.
func (p *Plan) hadMany(ctx context.Context, held holdings) bool {
	if len(held) < 2 || slices.ContainsFunc(held, (*holding).isPinned) {
		return false
	}
	h := openHistory(ctx, p.Job)
	if h == nil {
		return false
	}
	defer h.Close()
	last := h.Before(p.Request.AsOf.AddDate(0, 0, 1))
	return last != nil && last.Tables != nil
}

// addVanished adds the tables that had rows and have left every source, which would otherwise go unseen.
func (p *Plan) addVanished(ctx context.Context) error {
	h := openHistory(ctx, p.Job)
	if h == nil {
		return nil
	}
	defer h.Close()
	vanished, err := h.Vanished(ctx, p.Request.AsOf, append(p.names(), p.Skipped...))
	vanished = slices.DeleteFunc(vanished, p.LeavesOut)
	if len(vanished) == 0 {
		return err
	}
	for _, name := range vanished {
		p.Pairs = append(p.Pairs, &job.Pair{Name: name})
	}
	slices.SortFunc(p.Pairs, func(a, b *job.Pair) int { return ByName(a.Name, b.Name) })
	const text = "no source has %s, which had rows in an earlier run"
	p.Notes = append(p.Notes, note.Inform("vanished-tables", text, words.QuoteAll(vanished)))
	return nil
}
