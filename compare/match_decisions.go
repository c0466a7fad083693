package compare

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/parallel"
)

// decided is a decision whose rows are there.
type decided struct {
	Decision
	rows []match.Row
}

// resolve finds the rows of the analysts' decisions. A match takes one copy of a row for each
// of its pins. Rows that were parted are parted with all their copies.
func (s *stage) resolve(ctx context.Context) (all []decided, err error) {
	decisions := s.options.Match.Decisions
	if len(decisions) == 0 {
		return nil, nil
	}
	copies, err := s.findPinned(ctx, decisions)
	if err != nil {
		return nil, err
	}
	s.lapsed = map[string][]match.Row{}
	used := map[Pin]int{}
	for _, decision := range decisions {
		d := decided{Decision: decision}
		wanted := map[Pin]int{}
		whole := true
		for _, pin := range decision.Rows {
			next := used[pin] + wanted[pin]
			switch {
			case decision.Apart && len(copies[pin]) > 0:
				if wanted[pin] == 0 {
					d.rows = append(d.rows, copies[pin]...)
				}
			case next < len(copies[pin]):
				d.rows = append(d.rows, copies[pin][next])
			default:
				whole = false
			}
			wanted[pin]++
		}
		if !whole {
			s.lapsed[decision.ID] = d.rows
			continue
		}
		if !decision.Apart {
			for pin, n := range wanted {
				used[pin] += n
			}
		}
		slices.SortFunc(d.rows, byRow)
		all = append(all, d)
	}
	return all, nil
}

// findPinned returns, in order, the rows that have the contents of each pin.
func (s *stage) findPinned(ctx context.Context, decisions []Decision) (map[Pin][]match.Row, error) {
	pinned := map[Pin]bool{}
	for _, decision := range decisions {
		for _, pin := range decision.Rows {
			pinned[pin] = true
		}
	}
	type pinnedRow struct {
		pin Pin
		row match.Row
	}
	outline := &Result{Sources: make([]SourceSummary, len(s.sides)), Columns: s.columns, readings: s.readings}
	outline.orderByName()
	copies := map[Pin][]match.Row{}
	for source, side := range s.sides {
		found := make([][]pinnedRow, (s.loose(source)+keptRows-1)/keptRows)
		err := parallel.Share(ctx, len(found), func(_ context.Context, _, n int) error {
			in := outline.Inspect()
			for index := n * keptRows; index < min((n+1)*keptRows, s.loose(source)); index++ {
				own := s.rowAt(source, index)
				record := loneRecord(source, s.row(own))
				if pin := (Pin{side.Name, in.Contents(record, source)}); pinned[pin] {
					found[n] = append(found[n], pinnedRow{pin, own})
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		for _, one := range slices.Concat(found...) {
			copies[one.pin] = append(copies[one.pin], one.row)
		}
	}
	return copies, nil
}
