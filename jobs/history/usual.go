package history

import (
	"context"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/store"
)

// Usual returns the rows that each source had in its previous recorded run, in one of
// many tables if that is named. A run in which it was empty, or short with no
// explanation, sets no standard.
func (h *History) Usual(ctx context.Context, name string, date time.Time) (map[string]compare.Usual, error) {
	if name == "" {
		return h.usual(date), nil
	}
	view, err := h.upTo(ctx, name, date)
	if err != nil {
		return nil, err
	}
	return view.usual(date), nil
}

func (h *History) usual(date time.Time) map[string]compare.Usual {
	usual := map[string]compare.Usual{}
	for _, run := range h.Runs {
		if run.Date.After(date) || ofMany(run) {
			continue
		}
		for source, carried := range run.Usual {
			if _, known := usual[source]; !known {
				usual[source] = compare.Usual(carried)
			}
		}
		for _, source := range run.Sources {
			switch _, known := usual[source.Name]; {
			case setsStandard(&source):
				usual[source.Name] = compare.Usual{Rows: source.Rows, In: run.String()}
			case source.ShortOf > 0 && !known:
				usual[source.Name] = compare.Usual{Rows: source.ShortOf, In: "a run that was pruned"}
			}
		}
	}
	return usual
}

func setsStandard(s *store.Source) bool { return s != nil && s.ShortOf == 0 && s.Rows > 0 }

// carryUsual gives a table's new summary the standards that it does not set itself.
func (h *History) carryUsual(ctx context.Context, own *Run) error {
	usual, err := h.Usual(ctx, own.Table, own.Date)
	own.Usual = map[string]store.Usual{}
	for source, rows := range usual {
		if !setsStandard(own.Source(source)) {
			own.Usual[source] = store.Usual(rows)
		}
	}
	return err
}

// Vanished returns the tables that have had rows up to a date and are not among those
// present. Once a run has recorded that one is gone and that this is explained, it is forgotten.
func (h *History) Vanished(ctx context.Context, date time.Time, present []string) ([]string, error) {
	names, err := h.TableNames(ctx)
	if err != nil {
		return nil, err
	}
	var vanished []string
	for i, place := range table.MatchNames(present, names) {
		if place >= 0 {
			continue
		}
		view, err := h.upTo(ctx, names[i], date)
		if err != nil {
			return nil, err
		}
		if len(view.usual(date)) > 0 && !isRetired(view.Runs[len(view.Runs)-1]) {
			vanished = append(vanished, names[i])
		}
	}
	return vanished, nil
}

func isRetired(last *Run) bool { return last.Gone && last.HasResult() && last.Open == 0 }
