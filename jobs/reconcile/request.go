// Package reconcile carries out a request: it compares a job's sources, or loads a
// recorded run, and gives back a comparison that owns all that came of it.
package reconcile

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
)

// Request says what to compare. It is plain data, and can be carried out any number of times.
type Request struct {
	// Job is as its file has it, or as it was made from files.
	Job *job.Job
	// AsOf picks the dated files, and decides which suppressions have expired.
	AsOf      time.Time
	Overrides job.Overrides
	// Pair, if set, is which of the job's many tables to compare.
	Pair *job.Pair
	// Recorded, if set, picks a recorded run to take the place of the sources.
	Recorded *history.Selector
	// Repeats, if set, is the number of a recorded run. The open items that it started with are carried again.
	Repeats int
	// Notes say how the request was understood.
	Notes []note.Note

	// Totals asks for control totals and the hashes of the files, which take another pass.
	Totals bool
	// KeepRows leaves the sources open, so that their rows can be recorded and
	// published. One source is then enough.
	KeepRows bool
	// KeepMatched keeps the rows of confirmed matches, to be shown or parted.
	KeepMatched bool
	// EveryRow asks for a record of every aligned row, and for no verdicts.
	EveryRow bool
	// MapColumns gives the columns that seem to correspond the same names.
	MapColumns bool
	// ProposeChecks gives the draft of a new job the checks that its sources pass.
	ProposeChecks bool
}

// Effective returns the job under the overrides.
func (r Request) Effective() (*job.Job, error) { return r.under(r.Overrides) }

func (r Request) under(overrides job.Overrides) (j *job.Job, err error) {
	if r.Pair != nil {
		j, err = r.Job.ForTable(r.Pair, overrides)
	} else {
		j, err = r.Job.With(overrides)
	}
	if err != nil {
		return nil, err
	}
	j.Compare.Totals = r.Totals
	j.Compare.Match.KeepRows = r.KeepMatched
	return j, nil
}

// Feeds returns the sources and tables of the request, for work that compares
// nothing. Close them when done.
func (r Request) Feeds(progress *table.Progress) (*feeds.Feeds, error) {
	j, err := r.Effective()
	if err != nil {
		return nil, err
	}
	return feeds.Open(j, r.AsOf, progress), nil
}

// Glimpse returns the first rows of a source as they are read with other values for some settings.
func (r Request) Glimpse(ctx context.Context, name string, values job.Values, rows int) (feeds.Glimpse, error) {
	j, err := r.Effective()
	if err != nil {
		return feeds.Glimpse{}, err
	}
	source, err := j.Source(name)
	if err == nil {
		source.Options, err = source.Options.Replaced(values)
	}
	if err != nil {
		return feeds.Glimpse{}, err
	}
	f := feeds.Open(j, r.AsOf, nil)
	defer f.Close()
	return f.Glimpse(ctx, name, rows)
}

// Under returns the request for another version of its job. The first file of a
// job holds the settings that were overrides until then.
func (r Request) Under(j *job.Job) Request {
	if r.Job.Path == "" && j.Path != "" {
		given := r.Overrides
		r.Overrides = r.Job.GivenFiles()
		r.Overrides.Pushdown = given.Pushdown
		r.Overrides.NoPushdown = given.NoPushdown
	}
	r.Job = j
	return r
}

// Reread returns the request for its job as the file is now.
func (r Request) Reread() (Request, error) {
	if r.Job.Path == "" {
		return r, nil
	}
	j, err := audit.Load(context.Background(), r.Job.Path)
	if err != nil {
		return r, err
	}
	return r.Under(j), nil
}

// OfRun returns the request for a recorded run of its job.
func (r Request) OfRun(which history.Selector) Request {
	r.Recorded = &which
	return r
}

// Answered returns the request with a setting that its files left open. A new job is saved with it.
// Of many tables, it is only for the one that asked.
func (r Request) Answered(setting job.Setting) Request {
	place := r.Job.Path
	if r.Pair != nil {
		setting.Table = r.Pair.Name
		place += ", under " + words.Quote(r.Pair.Name) + " in per_table"
	}
	r.Overrides.Settings = append(slices.Clip(r.Overrides.Settings), setting)
	if r.Job.Path != "" {
		hint := note.Inform("answered", "for later runs, add %s: %s to source %s in %s",
			strings.ReplaceAll(setting.Name, "-", "_"), setting.Value, setting.Source, place)
		r.Notes = append(slices.Clip(r.Notes), hint.About(setting.Source))
	}
	return r
}

// AtLatestDelivery spares someone who opens a job before today's files have come
// from looking up the date. A script never gets an older day in the place of today.
func (r Request) AtLatestDelivery() Request {
	j, err := r.Effective()
	if err != nil {
		return r // carrying it out says what is wrong
	}
	if day, _ := j.LatestDelivery(r.AsOf); !day.Equal(r.AsOf) {
		r.AsOf = day
		date := day.Format("Monday 2006-01-02")
		moved := note.Inform("latest-delivery", "this is %s, the latest day that has all its files", date)
		r.Notes = append(slices.Clip(r.Notes), moved)
	}
	return r
}
