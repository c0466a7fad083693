package tableset

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/store"
)

// Record compares the sources of a request, and adds the run to its job's history, whole or not at
// all. at is the moment at which the run started. Only a set of one still has its rows afterwards.
func Record(
	ctx context.Context,
	session *review.Session,
	request reconcile.Request,
	h *history.History,
	at time.Time,
	progress *table.Progress,
) (*Set, error) {
	if err := h.HoldLists(); err != nil {
		return nil, err
	}
	request.KeepRows = true
	plan, err := Find(ctx, request)
	if err != nil {
		return nil, err
	}
	defer plan.Close()
	r := &recorder{at: at, progress: progress, entries: map[string]*history.Entry{}}
	defer r.batch.Close()
	var delivered []store.Input
	if plan.Many() {
		delivered = deliveredFiles(plan.Job, request.AsOf)
	}
	s, err := plan.Compare(ctx, session, progress, r.pack)
	if err != nil {
		return nil, err
	}
	if one := s.One(); one != nil {
		progress.Begin("recording")
		if one, err = one.Record(ctx, h, at, progress); err != nil {
			return nil, err
		}
		return Of(one), nil
	}
	progress.Begin("recording")
	return r.record(ctx, h, s, delivered)
}

// Resumed returns a set that Record gave as one to go on working with. It stands for the
// sources and not for the run, and the edits that led to before can still be undone.
func (s *Set) Resumed(before *Set) *Set {
	if r := s.One(); r != nil {
		return Of(r.Resumed(before.One()))
	}
	next := *s
	next.Run = nil
	next.Request.KeepRows = false
	next.trail = before.trail
	next.Tables = s.changed(func(r *review.Review) *review.Review { return r.Resumed(nil) })
	return &next
}

// recorder gathers the tables of a run as they finish.
type recorder struct {
	at       time.Time
	progress *table.Progress
	batch    history.Batch

	mu      sync.Mutex
	entries map[string]*history.Entry
}

// pack takes a table's rows while they are open. One whose rows cannot be had as they were compared has failed.
func (r *recorder) pack(ctx context.Context, t *Table) error {
	if t.Err != nil {
		return nil
	}
	with := reconcile.Recording{Outcome: t.Review.Outcome, Author: t.Review.Session.Author, At: r.at}
	entry, err := t.Review.Entry(ctx, with)
	if err == nil {
		err = r.batch.Pack(ctx, entry, r.progress)
	}
	if err != nil {
		t.Review, t.Err = nil, err
		return ctx.Err()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.entries[t.Name] = entry
	return nil
}

// record stores a set that nobody else has yet, and makes it that run.
func (r *recorder) record(
	ctx context.Context,
	h *history.History,
	s *Set,
	delivered []store.Input,
) (_ *Set, err error) {
	b := &r.batch
	b.Run = s.summary(r.at)
	b.Skipped, b.Notes = s.Skipped, s.Notes
	for _, t := range s.Tables {
		entry := r.entries[t.Name]
		if t.Err != nil {
			entry = failedEntry(b.Run, t)
		}
		entry.Run.Table = t.Name
		entry.Run.MissingFrom = t.MissingFrom
		entry.Run.Gone = len(t.pair.Locations) == 0
		b.Tables = append(b.Tables, entry)
	}
	b.Run.Sources = sumSources(s.Job.SourceNames(), b.Tables)
	b.Inputs = allInputs(b.Tables, delivered)
	if b.JobText, err = s.Job.Text(); err != nil {
		return nil, err
	}
	notes, err := h.RecordTables(ctx, b)
	if err != nil {
		return nil, err
	}
	s.Run = b.Run
	s.Notes = append(notes, s.Notes...)
	for i, t := range s.Tables {
		if t.Review != nil {
			t.Review.Run = b.Tables[i].Run
		}
	}
	return s, nil
}

func failedEntry(whole *history.Run, t *Table) *history.Entry {
	return &history.Entry{Run: &history.Run{
		Date:      whole.Date,
		Recorded:  whole.Recorded,
		Author:    whole.Author,
		Overrides: whole.Overrides,
		Status:    string(t.Status()),
		Error:     sqldb.HideSecrets(t.Err.Error()),
	}}
}

func (s *Set) summary(at time.Time) *history.Run {
	const mostNamed = 3
	figures := s.Figures()
	tables := &store.Tables{}
	for _, t := range s.WorstFirst() {
		if t.open() == 0 {
			continue
		}
		tables.Open++
		if len(tables.FirstOpen) < mostNamed {
			tables.FirstOpen = append(tables.FirstOpen, t.Name)
		}
	}
	return &history.Run{
		Date:       s.AsOf,
		Recorded:   at.UTC(),
		Author:     s.Session.Author,
		Status:     string(figures.Status),
		Open:       figures.Open,
		Explained:  figures.Explained,
		Verdicts:   figures.Verdicts,
		OpenChecks: s.OpenChecks(),
		Partial:    s.partial(),
		Overrides:  s.Request.Overrides.Arguments(),
		Rows:       figures.Rows,
		Cells:      figures.Cells,
		Tables:     tables,
	}
}

// OpenChecks counts the checks that failed, in all tables, and are not explained.
func (s *Set) OpenChecks() (n int) {
	for r := range s.Reviews() {
		n += len(r.OpenChecks(r.Outcome))
	}
	return n
}

// partial says why many tables cannot count as a clean run, whatever is open, if there is a reason.
func (s *Set) partial() string {
	if err := s.Err(); err != nil {
		return err.Error()
	}
	// The request has been carried out, so it is sound.
	if departure, _ := s.Request.Departure(); departure.Loosened {
		return reconcile.Loosened
	}
	var names []string
	var first string
	for r := range s.Reviews() {
		why := r.Partial()
		if why == "" {
			continue
		}
		if names == nil {
			first = why
		}
		names = append(names, r.Job.TableName())
	}
	switch len(names) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("in %s, %s", words.Quote(names[0]), first)
	}
	return fmt.Sprintf("%s are partial; in the first, %s", words.QuoteAll(names), first)
}

func sumSources(names []string, tables []*history.Entry) []store.Source {
	sums := make([]store.Source, len(names))
	for i, name := range names {
		sum := &sums[i]
		sum.Name = name
		for _, t := range tables {
			if own := t.Run.Source(name); own != nil {
				sum.Rows += own.Rows
				sum.Only += own.Only
				sum.Missing += own.Missing
				sum.Rejected += own.Rejected
			}
		}
	}
	return sums
}

// deliveredFiles returns the sources' files as they are before any is read.
func deliveredFiles(j *job.Job, date time.Time) (files []store.Input) {
	for _, source := range j.Sources {
		paths, _, _ := j.Resolve(&source, date) // the tables were found in them
		for _, path := range paths {
			if info, err := os.Stat(path); err == nil {
				files = append(files, history.FileInput(j, source.Name, path, info))
			}
		}
	}
	return files
}

// allInputs returns what the tables read, each once, and then the delivered files that
// none did. Without those, watch would take a delivery for a new one.
func allInputs(tables []*history.Entry, delivered []store.Input) (all []store.Input) {
	seen := map[[2]string]bool{}
	add := func(inputs []store.Input) {
		for _, input := range inputs {
			if place := [2]string{input.Source, input.Path}; !seen[place] {
				seen[place] = true
				all = append(all, input)
			}
		}
	}
	for _, t := range tables {
		add(t.Run.Inputs)
	}
	add(delivered)
	return all
}
