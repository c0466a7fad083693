package history

import (
	"context"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/jobs/expect"
)

// Deliveries returns what some sources or reference tables brought on the recorded days before a date,
// latest first, in one of many tables if that is named. Unless all are wanted, it may end once each has a sound one.
func (h *History) Deliveries(
	ctx context.Context,
	name string,
	sources []string,
	date time.Time,
	all bool,
) (map[string][]expect.Past, error) {
	view := h
	if name != "" {
		enough := func(own *Run) bool {
			return !all && !slices.ContainsFunc(sources, func(source string) bool {
				past, found := deliveryIn(own, source)
				return !found || past.Failed
			})
		}
		var err error
		if view, err = h.back(ctx, name, func(run *Run) bool { return run.Date.Before(date) }, enough); err != nil {
			return nil, err
		}
	}
	deliveries := map[string][]expect.Past{}
	for _, run := range slices.Backward(view.Days()) {
		for _, source := range sources {
			if past, found := deliveryIn(run, source); found && run.Date.Before(date) && !ofMany(run) {
				deliveries[source] = append(deliveries[source], past)
			}
		}
	}
	return deliveries, nil
}

func deliveryIn(run *Run, name string) (past expect.Past, found bool) {
	checked, found := run.Checked[name]
	past = expect.Past{Date: run.Date, Rows: checked.Rows, Figures: checked.Figures, Failed: checked.Failed}
	if source := run.Source(name); source != nil {
		found = true
		past.Rows = source.Rows
		past.Failed = past.Failed || source.ShortOf > 0
	}
	return past, found
}
