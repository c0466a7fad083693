package reconcile

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/optional"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/expect"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/store"
	"github.com/tieout-dev/tieout/suppress"
)

// checked is a source or a reference table of which something is expected.
type checked struct {
	expect.Delivery
	// source is its place among those compared. A reference table has -1, and its own counts.
	source int
	counts expect.Counts
}

type checks []*checked

// alignAndCheck compares the sources, with a difference for each check that one fails.
func (c *Comparison) alignAndCheck(ctx context.Context, f *feeds.Feeds, shared Shared, progress *table.Progress) error {
	if c.Request.EveryRow || !c.Job.HasChecks() {
		err := c.align(ctx, f)
		if err == nil && c.Request.ProposeChecks {
			err = c.proposeChecks(ctx, f)
		}
		return err
	}
	all, err := c.prepareChecks(ctx, f, shared, progress)
	if err != nil {
		return err
	}
	// The job's options also serve to compare other things than today's sources.
	c.Job.Compare.Check = all.failures
	err = c.align(ctx, f)
	c.Job.Compare.Check = nil
	if err == nil {
		c.concludeChecks(all)
		c.noteNoPushdown(all)
	}
	return err
}

// prepareChecks gathers all that the job's checks need, but for the counts that comparing gives.
func (c *Comparison) prepareChecks(
	ctx context.Context,
	f *feeds.Feeds,
	shared Shared,
	progress *table.Progress,
) (all checks, err error) {
	var names []string
	farBack := false
	for _, source := range slices.Concat(c.Job.Sources, c.Job.Tables) {
		if len(source.Expect) == 0 {
			continue
		}
		one := &checked{source: slices.Index(c.Job.SourceNames(), source.Name)}
		one.Source, one.Calendar = source.Name, c.Calendar()
		if one.Checks, err = applicable(ctx, f, source.Expect); err != nil {
			return nil, err
		}
		if err := one.measure(ctx, f, progress); err != nil {
			return nil, err
		}
		all = append(all, one)
		if expect.LooksBack(one.Checks) {
			names = append(names, source.Name)
		}
		farBack = farBack || expect.LooksFarBack(one.Checks)
	}
	if names == nil {
		return all, nil
	}
	// Without its history, a check against the previous run would pass for one that is not yet checkable.
	return all, shared.withHistory(ctx, c.Job, func(h *history.History) error {
		earlier, err := h.Deliveries(ctx, c.Job.TableName(), names, c.AsOf, farBack)
		for _, one := range all {
			one.Earlier = earlier[one.Source]
		}
		return err
	})
}

// applicable leaves out the checks for many tables that add up a column which no source has in this one.
func applicable(ctx context.Context, f *feeds.Feeds, given []expect.Check) (kept []expect.Check, _ error) {
	for _, check := range given {
		var miss error
		if check.Optional != nil {
			opened, err := f.Sources(ctx)
			if err != nil {
				return nil, err
			}
			var names []string
			for _, source := range opened {
				names = append(names, source.Table.Names()...)
			}
			for _, column := range check.Columns() {
				if table.FindName(names, column) < 0 {
					miss = optional.NoColumn(column, names)
				}
			}
		}
		check.Optional.Tried(miss)
		if miss == nil {
			kept = append(kept, check)
		}
	}
	return kept, nil
}

// measure leaves a source unopened if its count of rows is enough, so that a database may still do the comparing.
func (one *checked) measure(ctx context.Context, f *feeds.Feeds, progress *table.Progress) error {
	isTable := one.source < 0
	if !isTable && !expect.ReadsSource(one.Checks) {
		return nil
	}
	if !isTable {
		// The sources open side by side, as they do for comparing.
		if _, err := f.Sources(ctx); err != nil {
			return err
		}
	}
	opened, err := f.Source(ctx, one.Source)
	if err != nil {
		return err
	}
	summary := compare.SourceSummary{}
	summary.Rows, err = one.Measure(ctx, opened.Table, f.Job().Compare.Ignore, isTable, progress)
	if changed := opened.Table.Verify(); changed != nil {
		return changed
	}
	if isTable && opened.Steps != nil {
		summary.Steps = opened.Steps()
	}
	one.counts = countsOf(&summary)
	return err
}

func countsOf(s *compare.SourceSummary) expect.Counts {
	counts := expect.Counts{Rows: s.Rows, Read: s.Rows}
	// Steps that change no count may have seen only the rows that a database did not discard.
	if slices.ContainsFunc(s.Steps, func(step compare.Step) bool { return step.In != step.Out }) {
		counts.Read = s.Steps[0].In
	}
	return counts
}

func (one *checked) judge(sources []compare.SourceSummary) (expect.Counts, []expect.Outcome, expect.Figures) {
	counts := one.counts
	if one.source >= 0 {
		counts = countsOf(&sources[one.source])
	}
	outcomes, figures := one.Judge(counts)
	return counts, outcomes, figures
}

// failures are the differences of the checks. That of a reference table stands under the first source.
func (all checks) failures(sources []compare.SourceSummary) (failed []compare.FailedCheck) {
	for _, one := range all {
		_, outcomes, _ := one.judge(sources)
		for _, outcome := range outcomes {
			if outcome.Status == expect.Failed {
				failed = append(failed,
					compare.FailedCheck{Source: max(0, one.source), Name: outcome.Name(one.Source), Saw: outcome.Saw})
			}
		}
	}
	return failed
}

// concludeChecks keeps the figures for the next run, and tells of the checks that did not pass.
func (c *Comparison) concludeChecks(all checks) {
	c.checked = map[string]store.Checked{}
	for _, one := range all {
		counts, outcomes, figures := one.judge(c.Result.Sources)
		c.checked[one.Source] = store.Checked{Rows: counts.Rows, Figures: figures}
		var waiting []string
		for _, outcome := range outcomes {
			switch outcome.Status {
			case expect.Failed:
				failed := note.Warn("failed-check", "%s, but %s", outcome.Name(one.Source), outcome.Saw)
				c.Notes = append(c.Notes, failed.About(one.Source))
			case expect.NotYet:
				waiting = append(waiting, outcome.String())
			}
		}
		if waiting != nil {
			const text = "%s: not yet checkable, for want of an earlier run: %s"
			told := note.Inform("not-yet-checkable", text, one.Source, strings.Join(waiting, "; "))
			c.Notes = append(c.Notes, told.About(one.Source))
		}
	}
}

// noteNoPushdown says so if a check had every row read from databases that might have done the comparing.
func (c *Comparison) noteNoPushdown(all checks) {
	wanted := c.Job.Pushdown == job.PushAlways || c.Job.Pushdown == job.PushUnlessRecording && !c.Request.KeepRows
	if !wanted || slices.ContainsFunc(c.Job.Sources, func(s job.Source) bool { return s.URL != c.Job.Sources[0].URL }) {
		return
	}
	at := slices.IndexFunc(all, func(one *checked) bool { return one.source >= 0 && expect.ReadsSource(one.Checks) })
	if at >= 0 && c.Job.Sources[0].URL != "" && c.Result.Pushdown == nil {
		const text = "every row was read, without pushdown, because a check of %s needs more than the count of its rows"
		c.Notes = append(c.Notes, note.Inform("no-pushdown", text, words.Quote(all[at].Source)))
	}
}

// OpenChecks returns the names of the differences of the kind check that an outcome leaves open.
func (c *Comparison) OpenChecks(o *suppress.Outcome) (names []string) {
	for i := range c.Result.Keyless() {
		if d := &c.Result.Differences[i]; d.Kind == compare.KindCheck && o.Rulings.Open(i) {
			names = append(names, c.Result.ColumnOf(d))
		}
	}
	return names
}

// noteChecks gives the summary of a run what came of its checks.
func (c *Comparison) noteChecks(run *history.Run, o *suppress.Outcome) {
	open := c.OpenChecks(o)
	run.OpenChecks = len(open)
	for i, source := range run.Sources {
		if slices.Contains(open, compare.UsualRowsName(source.Name)) {
			run.Sources[i].ShortOf = c.Job.Compare.Usual[source.Name].Rows
		}
	}
	run.Checked = maps.Clone(c.checked)
	for source, own := range run.Checked {
		own.Failed = slices.ContainsFunc(open, func(name string) bool {
			return strings.HasPrefix(name, expect.NamePrefix(source))
		})
		run.Checked[source] = own
	}
}

// WhyHeld says which checks an outcome leaves open, or is empty.
func (c *Comparison) WhyHeld(o *suppress.Outcome) string {
	open := c.OpenChecks(o)
	var short []string
	for _, name := range c.Job.SourceNames() {
		if slices.Contains(open, compare.UsualRowsName(name)) {
			short = append(short, name)
		}
	}
	switch {
	case open == nil:
		return ""
	case len(short) == len(open):
		return words.QuoteAll(short) + " had under half the usual rows"
	}
	return words.Pick(len(open), "the check ", "the checks ") + words.QuoteAll(open) + " failed"
}

// proposeChecks finds those that hold for each source as it is now.
func (c *Comparison) proposeChecks(ctx context.Context, f *feeds.Feeds) error {
	if c.Result.Pushdown != nil {
		return nil // a database has nothing outside its table
	}
	opened, err := f.Sources(ctx)
	if err != nil {
		return err
	}
	for s, source := range opened {
		calendar := c.Job.CalendarOn(cmp.Or(c.Job.Sources[s].DateInName(), c.AsOf))
		proposals, err := expect.Propose(ctx, source.Table, countsOf(&c.Result.Sources[s]), calendar)
		if err != nil {
			return err
		}
		// Some of many tables are sure to be small, and to vary widely.
		// So do the days of an account.
		if c.Job.Pair == nil && c.Result.Sources[s].Rows > 0 && c.Result.ItemColumn(compare.ItemAmount) < 0 {
			proposals = append(proposals, expect.Growth)
		}
		c.proposals = append(c.proposals, proposals)
	}
	return nil
}
