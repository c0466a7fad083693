package reconcile

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/mapping"
	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/expect"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/matches"
	"github.com/tieout-dev/tieout/jobs/store"
	"github.com/tieout-dev/tieout/sources"
	"github.com/tieout-dev/tieout/suppress"
)

// Comparison is what came of a request. It never changes, and any goroutine may
// read it until it is closed.
type Comparison struct {
	Request Request
	// Job is the request's job under its overrides, with the text that was really used.
	Job  *job.Job
	AsOf time.Time

	Result *compare.Result
	// Findings go with the result's differences. There are none if the job has no verdict rules.
	Findings []*suppress.Finding
	// Notes tell of the reading, the aligning and the verdict rules.
	Notes []note.Note
	// Hashes go with the result's sources and their origins, if they were asked for.
	Hashes [][]string
	// Renames go with the sources, if the request was to map columns. Only the strong ones were made.
	Renames [][]mapping.Match

	// Shortfall says why the sources prove less than whole ones would.
	Shortfall Shortfall
	// Departure says how the overrides made the comparison another than the job's own.
	Departure Departure

	// Run is the recorded run that this is, or nil, and RunNotes set it among the others.
	Run      *history.Run
	RunNotes []note.Note

	// Feeds are the open sources, if the request was to keep the rows.
	Feeds *feeds.Feeds

	// checked has the figures that the job's checks saw, and proposals those checks that a new job could have.
	checked   map[string]store.Checked
	proposals [][]expect.Proposal

	// decided are the entries of the list of matches that are about its table.
	decided []*matches.Entry

	ages *keptAges
}

// Open carries out a request. Close the comparison when done.
func Open(ctx context.Context, request Request, progress *table.Progress) (*Comparison, error) {
	return Shared{}.Open(ctx, request, progress)
}

// Shared is what the comparisons of many tables use together. Any part may be nil.
type Shared struct {
	Shelf *sources.Shelf
	// History is that of the whole job.
	History *history.History
	Hashes  *feeds.Hashes
	// Matches gives the list of matches of the whole job.
	Matches func() ([]*matches.Entry, error)
	// Kept gives the rows of a recorded run, to be aligned again. They are then neither checked nor judged.
	Kept func(source string) (compare.Source, error)
}

// withHistory calls use with the history of the whole job.
func (shared Shared) withHistory(ctx context.Context, j *job.Job, use func(*history.History) error) error {
	if shared.History != nil {
		return use(shared.History)
	}
	h, err := history.Open(ctx, j.Whole())
	if err != nil {
		return err
	}
	defer h.Close()
	return use(h)
}

// Open is the package's Open, for one of many tables.
func (shared Shared) Open(ctx context.Context, request Request, progress *table.Progress) (*Comparison, error) {
	j, err := request.Effective()
	if err != nil {
		return nil, err
	}
	own, err := request.under(job.Overrides{})
	if err != nil {
		return nil, err
	}
	c := &Comparison{Request: request, Job: j, AsOf: request.AsOf, ages: new(keptAges)}
	switch {
	case request.Recorded != nil:
		err = shared.withHistory(ctx, j, func(h *history.History) error { return c.load(ctx, h, *request.Recorded) })
	case request.Pair != nil && request.Pair.Fault(j.SourceNames()) != nil:
		err = request.Pair.Fault(j.SourceNames())
	case request.Pair != nil && request.Pair.Lone():
		c.Result = compare.Lone(j.SourceNames(), j.Compare)
	default:
		err = c.compare(ctx, shared, progress)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	c.Result.SetLabels(c.Job.Labels())
	c.Shortfall = ShortfallOf(c.Result)
	c.Departure = departureOf(own, j)
	return c, nil
}

// Close releases every file, mapping and connection. The differences and records
// of the result may not be read afterwards.
func (c *Comparison) Close() {
	if c.Result != nil {
		c.Result.Close()
	}
	if c.Feeds != nil {
		c.Feeds.Close()
	}
}

func (c *Comparison) compare(ctx context.Context, shared Shared, progress *table.Progress) error {
	request := c.Request
	if len(c.Job.Sources) < 2 && !request.KeepRows && !request.EveryRow {
		return fmt.Errorf("%s: the job has one source, so there is nothing to compare; add another", c.Job.Path)
	}
	if c.Job.ComparesMany() && c.Job.Pair == nil {
		return fmt.Errorf("%s: the job compares many tables, and this works on one; give that table a job of its own",
			c.Job.Path)
	}
	if err := c.loadMatches(shared); err != nil {
		return err
	}
	var notes []note.Note
	if !request.EveryRow {
		notes = c.findUsualRows(ctx, shared)
	}
	if request.KeepRows {
		c.Job.Compare.Match.KeepRows = true
	}
	ofCarrying, err := c.findCarried(ctx, shared)
	if err != nil {
		return err
	}
	notes = slices.Concat(notes, ofCarrying, c.Job.PreviousNotes(c.AsOf))
	f := feeds.Open(c.Job, c.AsOf, progress)
	f.Shelf = shared.Shelf
	if request.KeepRows {
		c.Feeds = f
	} else {
		defer f.Close()
	}
	if shared.Kept != nil {
		f.Kept = shared.Kept
		return c.align(ctx, f)
	}
	hashed := request.Totals || request.KeepRows
	if hashed {
		f.StartHashing(ctx, shared.Hashes)
	}
	if err := c.alignAndCheck(ctx, f, shared, progress); err != nil {
		return err
	}
	if !request.EveryRow {
		if err := c.judge(ctx, f); err != nil {
			return err
		}
	}
	c.Notes = append(c.Notes, notes...)
	if !hashed {
		return nil
	}
	c.Hashes, err = f.Hashes(c.Result)
	return err
}

func (c *Comparison) align(ctx context.Context, f *feeds.Feeds) (err error) {
	if c.Request.MapColumns && !c.matchesItems(ctx, f) {
		if c.Renames, err = f.RenameAlike(ctx); err != nil {
			return err
		}
	}
	var notes []note.Note
	if c.Request.EveryRow {
		c.Result, err = f.Align(ctx)
	} else {
		c.Result, notes, err = f.Compare(ctx, c.Request.KeepRows)
	}
	if err != nil {
		return c.withGuesses(err)
	}
	ofTables, err := f.TableNotes(ctx)
	c.Notes = note.AppendNew(slices.Concat(c.renameNotes(), c.Result.Notes), ofTables...)
	c.Notes = slices.Concat(c.Notes, notes, c.Matches().Notes())
	return err
}

// judge applies the job's verdict rules, which may open more tables.
func (c *Comparison) judge(ctx context.Context, f *feeds.Feeds) error {
	if len(c.Job.Verdicts) == 0 {
		return nil
	}
	findings, notes, err := suppress.Judge(ctx, c.Result, c.Job.Verdicts, f.Env(ctx, ""))
	if err != nil {
		return err
	}
	c.Findings = findings
	ofTables, err := f.TableNotes(ctx)
	c.Notes = note.AppendNew(append(c.Notes, notes...), ofTables...)
	return err
}

// Calendar returns the as-of date and the job's business days, for formulas.
func (c *Comparison) Calendar() formula.Calendar { return c.Job.CalendarOn(c.AsOf) }
