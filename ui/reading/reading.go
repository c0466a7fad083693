package reading

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/sources"
	"github.com/tieout-dev/tieout/ui/picker"
	"github.com/tieout-dev/tieout/ui/screen"
)

// Choose asks for a source, or all, and opens their settings.
func Choose(host screen.Host, r *review.Review) {
	if !screen.Revisable(host, r) {
		return
	}
	names := r.Job.SourceNames()
	var items []picker.Item
	for _, name := range names {
		label := name
		if at := slices.IndexFunc(r.Result.Sources, func(s compare.SourceSummary) bool { return s.Name == name }); at >= 0 {
			label = r.Result.Sources[at].Title()
		}
		items = append(items, picker.Item{Label: label, Choose: func() { Open(host, r, []string{name}, "") }})
	}
	items = append(items, picker.Item{Label: "every source", Choose: func() { Open(host, r, names, "") }})
	host.Open(picker.New("Change how a source is read", items))
}

// Open opens the settings of some sources, with the cursor on one if it is named. They are saved to the job.
func Open(host screen.Host, r *review.Review, names []string, setting string) {
	if !screen.Revisable(host, r) {
		return
	}
	open(host, r.Request, names, setting, func(f *form) {
		f.Verb = "save"
		screen.Revise(host, r, &f.Form, func() (*screen.Revision, error) {
			values, err := f.edited()
			if err != nil || len(values) == 0 {
				return nil, err
			}
			return revision(names, values), nil
		})
	})
}

func revision(names []string, values job.Values) *screen.Revision {
	what := words.List(slices.Sorted(maps.Keys(values))) + " of " + words.List(names)
	return &screen.Revision{
		What: what,
		Did:  "Set " + what,
		Propose: func(ctx context.Context, s *tableset.Set, progress *table.Progress) (*tableset.Proposal, error) {
			return s.Proposed(s.One().ProposeReading(ctx, names, values, progress))
		},
	}
}

// Apply saves the setting that a note names, or opens it if the note has no value for it.
func Apply(host screen.Host, r *review.Review, remedy review.Remedy) {
	switch {
	case remedy.Value == "":
		Open(host, r, remedy.Sources, remedy.Name)
	case screen.Revisable(host, r):
		revision(remedy.Sources, job.Values{remedy.Name: {remedy.Value}}).Save(host)
	}
}

// Describe says what Apply does.
func Describe(remedy review.Remedy) string {
	if remedy.Value == "" {
		return "opens " + remedy.Name
	}
	return "sets " + remedy.Name + " " + remedy.Value
}

// Mend opens the settings of a source that could not be read for want of one, and reports
// whether that is why a request failed. answered is given the request with the new values.
func Mend(host screen.Host, request reconcile.Request, failure error, answered func(reconcile.Request)) bool {
	var unread feeds.ReadError
	setting := sources.SettingIn(failure)
	if setting == "" || !errors.As(failure, &unread) || request.Job.Repeatable() != nil ||
		!slices.Contains(request.Job.SourceNames(), unread.Source) {
		return false
	}
	open(host, request, []string{unread.Source}, setting, func(f *form) {
		f.Verb = "compare"
		f.alone = true
		f.Preview = faultLines(failure)
		f.Submit = func() error {
			values, err := f.edited()
			if err != nil {
				return err
			}
			for _, name := range slices.Sorted(maps.Keys(values)) {
				for _, value := range values[name] {
					request = request.Answered(job.Setting{Name: name, Source: unread.Source, Value: value})
				}
			}
			answered(request)
			return nil
		}
		host.Open(&f.Form)
	})
	return true
}
