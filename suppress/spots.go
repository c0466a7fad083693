package suppress

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/parallel"
)

// spots say where the entries of a long list that are about one difference point, in one result. Finding
// that is most of the work of applying the list. So it is done on all cores, and not again after an edit.
type spots struct {
	result   *compare.Result
	byTarget map[*Target]spot
}

// spot is the only difference at a target's key and column, or -1 if there is none.
type spot struct {
	at int32
	// known is set unless there are several, and holds if the target is true of this one.
	known, holds bool
}

// spotShare is how many entries a core takes at a time. A list that has no more needs no spots.
const spotShare = 1024

// findSpots fails only if it is cancelled.
func findSpots(ctx context.Context, r *compare.Result, entries []*Entry) (spots, error) {
	if len(entries) <= spotShare {
		return spots{}, nil
	}
	found := make([]spot, len(entries))
	err := parallel.Share(ctx, (len(entries)+spotShare-1)/spotShare, func(ctx context.Context, _, n int) error {
		m := newMatcher(ctx, r, formula.Calendar{})
		for i := n * spotShare; i < min((n+1)*spotShare, len(entries)); i++ {
			if entries[i].Scope != Pattern {
				found[i] = m.spotOf(&entries[i].Target)
			}
		}
		return nil
	})
	all := spots{result: r, byTarget: make(map[*Target]spot, len(entries))}
	for i, entry := range entries {
		all.byTarget[&entry.Target] = found[i]
	}
	return all, err
}

func (m *matcher) spotOf(t *Target) spot {
	switch places := slices.Collect(m.places(t, nil)); len(places) {
	case 0:
		return spot{at: -1, known: true}
	case 1:
		holds := t.holds(m.result, m.inspector, &m.result.Differences[places[0]])
		return spot{at: int32(places[0]), known: true, holds: holds}
	}
	return spot{}
}

// places yields the difference, if there is one.
func (s spot) places(yield func(int) bool) {
	if s.at >= 0 {
		yield(int(s.at))
	}
}
