package reports

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
)

// Comparison returns the report of a comparison. only holds the positions in the
// result of the differences to list; nil means all. The summary is always that
// of the whole comparison, so that a filter cannot make it look clean.
func Comparison(r *review.Review, only []int) *Document { return newComparison(r, only).document() }

func (c *comparison) document() *Document {
	totals, totalSections := c.controlTotals()
	d := &Document{
		Title:      "Reconciliation: " + c.Job.Name(),
		Headline:   c.headline(),
		Facts:      c.facts(),
		Breakdowns: append([]Breakdown{c.sources()}, totals...),
		Notes:      c.AllNotes(),
		SignOff:    true,
		Sections:   c.sections(),
		Appendices: slices.Concat(totalSections, c.sourceSections()),
		Data:       c.data(),
		Totals:     c.totals(),
		Checks:     c.checks,
		writeJSON:  c.writeJSON,
	}
	if c.only != nil {
		d.Title += " (filtered)"
	}
	if !c.AsOf.IsZero() {
		d.Subtitle = "As of " + c.AsOf.Format(time.DateOnly)
	}
	if c.Run != nil {
		d.Subtitle += fmt.Sprintf(", run %d", c.Run.ID)
	}
	if len(c.Result.Differences) > 0 {
		d.Breakdowns = append(d.Breakdowns, c.byVerdict(), c.byColumn())
	}
	d.complete = func(ctx context.Context) error {
		if streak := c.streakFact(ctx); streak != "" {
			d.Facts = append(d.Facts, Fact{"Streak", streak})
		}
		return c.addPatterns(ctx, d)
	}
	return d
}

// comparison is a review, and the part of it that a report lists.
type comparison struct {
	*review.Review
	// only is nil unless the report is filtered, and picked may say how it is.
	only   []int
	picked string
	// sequence, if set, has the listed differences in another order than the result's.
	sequence []int
	// columns counts all the differences by column, and the other three those of whole rows.
	columns                                               []tally
	unpaired, duplicates, rejected, outside, failedChecks tally
	// has says what is among the listed differences, so that no table or column is there for nothing.
	has struct {
		explained, unpaired, rejected, cells, stored, repeats, lapsed bool
		entries, evidence, unproved, doubts                           bool
	}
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

func newComparison(r *review.Review, only []int) *comparison {
	c := &comparison{Review: r, columns: make([]tally, len(r.Result.Columns))}
	if only != nil {
		c.only = slices.Clone(only)
		slices.Sort(c.only)
		c.only = slices.Compact(c.only)
		if len(c.only) == len(r.Result.Differences) {
			c.only = nil
		}
	}
	for i := range r.Result.Differences {
		switch d := &r.Result.Differences[i]; d.Kind {
		case compare.KindRow:
			if d.Duplicate {
				c.duplicates.add(c.isOpen(i))
			} else {
				c.unpaired.add(c.isOpen(i))
			}
		case compare.KindRejected:
			c.rejected.add(c.isOpen(i))
		case compare.KindOutside, compare.KindTable:
			c.outside.add(c.isOpen(i))
		case compare.KindCheck:
			c.failedChecks.add(c.isOpen(i))
		default:
			c.columns[d.Column].add(c.isOpen(i))
		}
	}
	for i := range c.listed() {
		c.notice(&r.Result.Differences[i], r.Outcome.Rulings[i])
	}
	return c
}

func (c *comparison) notice(d *compare.Difference, ruling suppress.Ruling) {
	has := &c.has
	has.unpaired = has.unpaired || d.Kind == compare.KindRow
	has.rejected = has.rejected || d.Kind == compare.KindRejected
	has.cells = has.cells || d.Kind.OfCell()
	has.stored = has.stored || d.Kind.OfStorage()
	has.repeats = has.repeats || d.Record != nil && d.Record.Occurrence > 0
	if ruling == (suppress.Ruling{}) {
		return
	}
	has.explained = has.explained || !ruling.Open()
	has.doubts = has.doubts || inDoubt(ruling)
	has.lapsed = has.lapsed || ruling.Lapsed != nil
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

func (c *comparison) ofKind(kind compare.Kind) iter.Seq[int] {
	return c.where(func(i int) bool { return c.Result.Differences[i].Kind == kind })
}

func (c *comparison) isOpen(i int) bool { return c.Outcome.Rulings[i].Open() }

// share says how much of the result a filtered report lists.
func (c *comparison) share() string {
	return words.Number(c.count()) + " of " + words.Count(len(c.Result.Differences), "difference")
}

func (c *comparison) headline() Headline {
	h := Headline{Word: strings.ToUpper(string(c.Status())), Failed: !c.Clean()}
	open, explained := c.Outcome.Open, c.Outcome.Explained
	switch c.Status() {
	case suppress.Match:
		h.Text = "No differences in " + words.Count(c.Result.Rows.Paired, "row")
	case suppress.Explained:
		h.Text = words.Count(explained, "difference") + " explained, none open"
	case suppress.Empty:
		h.Text = "No source has a row, so nothing was compared"
	case suppress.Differ:
		h.Text = words.Count(open, "open difference")
		if explained > 0 {
			h.Text += ", " + words.Number(explained) + " explained"
		}
	}
	if n := c.Result.Cells.Tolerated; n > 0 && c.Clean() {
		h.Text += "; " + words.Count(n, "cell") + words.Pick(n, " agrees", " agree") + " only within tolerance"
	}
	return h
}
