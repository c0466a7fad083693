package reports

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
)

// document returns the report of a comparison. The summary is always that of
// the whole comparison, so that a filter cannot make it look clean.
func (c *comparison) document() *Document {
	totals, totalSections := c.controlTotals()
	d := &Document{
		Title:      title(c.Job, c.alone().share()),
		Subtitle:   subtitle(c.AsOf, c.Run),
		Headline:   c.headline(),
		Facts:      c.facts(),
		Breakdowns: append(totals, c.sources()...),
		Notes:      c.AllNotes(),
		SignOff:    true,
		Sections:   c.sections(),
		Appendices: slices.Concat(totalSections, c.sourceSections()),
		Data:       c.alone().data(),
		Totals:     c.totals(),
		Checks:     c.checks,
		writeJSON:  c.writeJSON,
		forSigning: c.forSigning,
	}
	if len(c.Result.Differences) > 0 {
		d.Breakdowns = slices.Insert(d.Breakdowns, 0, byVerdict(c.Outcome.Verdicts, c.Job.Allowed), c.byColumn())
	}
	d.complete = func(ctx context.Context) error {
		if streak := streakFact(ctx, c.Job, c.AsOf, c.Run); streak != "" {
			d.Facts = append(d.Facts, Fact{"Streak", streak})
		}
		c.alone().addOwners(d)
		return c.addPatterns(ctx, d)
	}
	return d
}

func title(j *job.Job, s share) string {
	text := "Reconciliation: " + j.Name()
	if name := j.TableName(); name != "" {
		text += ", table " + name
	}
	if s.filtered() {
		text += " (filtered)"
	}
	return text
}

func subtitle(asOf time.Time, run *history.Run) (text string) {
	if !asOf.IsZero() {
		text = "As of " + asOf.Format(time.DateOnly)
	}
	if run != nil {
		text += fmt.Sprintf(", run %d", run.ID)
	}
	return text
}

// comparison is a review, and the part of it that a report lists.
type comparison struct {
	*review.Review
	shape
	// tableName is empty unless it is one of many tables.
	tableName string
	// only is nil unless the report is filtered, and picked may say how it is.
	only   []int
	picked string
	// sequence, if set, has the listed differences in another order than the result's.
	sequence []int
	// columns counts all the differences by column, and the other three those of whole rows.
	columns                                                        []tally
	unpaired, duplicates, rejected, outside, failedChecks, layouts tally

	missingTable tally

	daysOld     func() (func(difference int) int, error)
	matchCounts func() ([]compare.MatchCounts, compare.MatchCounts)
}

// tally counts the differences in one place.
type tally struct {
	open, explained int
}

func (t tally) total() int { return t.open + t.explained }

func (t *tally) add(open bool) {
	if open {
		t.open++
	} else {
		t.explained++
	}
}

// newComparison lists the differences at some positions of the result, or with nil all of them.
func newComparison(r *review.Review, only []int) *comparison {
	c := &comparison{
		Review:      r,
		shape:       shapeOf(r.Result),
		tableName:   r.Job.TableName(),
		columns:     make([]tally, len(r.Result.Columns)),
		daysOld:     sync.OnceValues(r.DaysOld),
		matchCounts: sync.OnceValues(r.Result.Matching.Counts),
	}
	c.has.ages = r.HasPast()
	if only != nil {
		c.only = slices.Clone(only)
		slices.Sort(c.only)
		c.only = slices.Compact(c.only)
		if len(c.only) == len(r.Result.Differences) {
			c.only = nil
		}
	}
	var counting sync.WaitGroup
	counting.Go(c.countAll)
	for i := range c.listed() {
		c.notice(&r.Result.Differences[i], r.Outcome.Rulings.At(i))
	}
	counting.Wait()
	return c
}

// countAll counts every difference, listed or not.
func (c *comparison) countAll() {
	for i := range c.Result.Differences {
		switch d := &c.Result.Differences[i]; d.Kind {
		case compare.KindRow:
			if d.Duplicate {
				c.duplicates.add(c.isOpen(i))
			} else {
				c.unpaired.add(c.isOpen(i))
			}
		case compare.KindRejected:
			c.rejected.add(c.isOpen(i))
		case compare.KindTable:
			c.missingTable.add(c.isOpen(i))
		case compare.KindOutside:
			c.outside.add(c.isOpen(i))
		case compare.KindLayout:
			c.layouts.add(c.isOpen(i))
		case compare.KindCheck:
			c.failedChecks.add(c.isOpen(i))
		default:
			c.columns[d.Column].add(c.isOpen(i))
		}
	}
}

func (c *comparison) notice(d *compare.Difference, ruling suppress.Ruling) {
	has := &c.has
	has.open = has.open || ruling.Open()
	has.unpaired = has.unpaired || d.Kind == compare.KindRow
	has.rejected = has.rejected || d.Kind == compare.KindRejected
	has.cells = has.cells || d.Kind.OfCell()
	has.stored = has.stored || d.Kind.OfStorage()
	has.repeats = has.repeats || c.Result.HasRepeats() && d.Record != nil && d.Record.Occurrence > 0
	if ruling == (suppress.Ruling{}) {
		return
	}
	has.owners = has.owners || ruling.Owner() != ""
	has.comments = has.comments || len(ruling.Comments()) > 0
	has.explained = has.explained || !ruling.Open()
	has.doubts = has.doubts || inDoubt(ruling)
	has.lapsed = has.lapsed || ruling.Lapsed != nil || ruling.Held != nil
	has.entries = has.entries || ruling.Entry != nil
	if finding := ruling.Finding; finding != nil {
		has.evidence = has.evidence || finding.EvidenceFrom != ""
		has.unproved = has.unproved || finding.Verdict == suppress.NoProof
	}
}

// inDoubt reports whether a difference is on the list to investigate.
func inDoubt(ruling suppress.Ruling) bool {
	return ruling.Open() && ruling.Verdict() != suppress.Divergent
}

// count is how many differences are listed, and at gives the position of the nth.
func (c *comparison) count() int {
	if c.only != nil {
		return len(c.only)
	}
	return len(c.Result.Differences)
}

func (c *comparison) at(n int) int {
	switch {
	case c.sequence != nil:
		return c.sequence[n]
	case c.only != nil:
		return c.only[n]
	}
	return n
}

// listed yields the positions of the listed differences.
func (c *comparison) listed() iter.Seq[int] { return c.where(func(int) bool { return true }) }

func (c *comparison) where(keep func(i int) bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		for n := range c.count() {
			if i := c.at(n); keep(i) && !yield(i) {
				return
			}
		}
	}
}

func ofKind(kind compare.Kind) test {
	return func(c *comparison, i int) bool { return c.Result.Differences[i].Kind == kind }
}

func (c *comparison) isOpen(i int) bool      { return c.Outcome.Rulings.Open(i) }
func (c *comparison) isExplained(i int) bool { return !c.isOpen(i) }
func (c *comparison) isInDoubt(i int) bool   { return inDoubt(c.Outcome.Rulings.At(i)) }

// lacking names the sources that have no such table.
func (c *comparison) lacking() []string { return c.Job.Compare.Lacking }

func (c *comparison) figures() tableset.Figures {
	return tableset.Figures{
		Status:    c.Status(),
		Open:      c.Outcome.Open,
		Explained: c.Outcome.Explained,
		Verdicts:  c.Outcome.Verdicts,
		Rows:      c.Result.Rows,
		Cells:     c.Result.Cells,
	}
}

func (c *comparison) headline() Headline { return headline(c.figures(), "") }

// headline concludes from some figures. where, which may be empty, says in which tables.
func headline(f tableset.Figures, where string) Headline {
	h := Headline{Word: strings.ToUpper(string(f.Status)), Failed: !f.Status.Clean()}
	switch f.Status {
	case suppress.Match:
		h.Text = "No differences in " + words.Count(f.Rows.Paired, "row") + where
	case suppress.Explained:
		h.Text = words.Count(f.Explained, "difference") + " explained" + where + ", none open"
	case suppress.Empty:
		h.Text = "No source has a row, so nothing was compared"
	default:
		h.Text = andCount(words.Count(f.Open, "open difference")+where, f.Explained, "explained")
	}
	if n := f.Cells.Tolerated; n > 0 && !h.Failed {
		h.Text += "; " + words.Count(n, "cell") + words.Pick(n, " agrees", " agree") + " only within tolerance"
	}
	return h
}
