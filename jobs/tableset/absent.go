package tableset

import (
	"context"

	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/sources"
)

// isAbsent reports whether the source stands for a file that was added or deleted.
func (h *holding) isAbsent() bool { return len(h.paths) == 1 && sources.IsAbsent(h.paths[0]) }

// holdsSeveral is areMany against an absent source, which has no table that could choose among this one's.
func (h *holding) holdsSeveral(ctx context.Context) (bool, error) {
	if err := (holdings{h}).list(ctx); err != nil {
		return false, err
	}
	return h.shape == sources.Database || len(h.listing.Entries) > 1, nil
}

// fillAbsent gives an absent source every table, without rows, so that the rows of the others are listed.
func (held holdings) fillAbsent(pairs []*job.Pair) {
	for _, h := range held.those((*holding).isAbsent) {
		for _, pair := range pairs {
			if !pair.ByBytes() {
				pair.Locations[h.source.Name] = &sources.Location{Paths: h.paths}
			}
		}
	}
}
