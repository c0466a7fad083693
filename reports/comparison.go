package reports

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/review"
	"github.com/tieout-dev/tieout/internal/words"
)

// Comparison returns the report of a comparison. only holds the positions in the
// result of the differences to list; nil means all. The summary is always that
// of the whole comparison, so that a filter cannot make it look clean.
func Comparison(r *review.Review, only []int) *Document {
	c := newComparison(r, only)
	d := &Document{
		Title:      "Reconciliation: " + r.Job.Name(),
		Headline:   c.headline(),
		Facts:      c.facts(),
		Breakdowns: []Breakdown{c.sources()},
		Notes:      r.AllNotes(),
		SignOff:    true,
		Sections:   c.sections(),
		Data:       c.data(),
		Totals:     c.totals(),
		Checks:     c.checks,
		writeJSON:  c.writeJSON,
	}
	if c.only != nil {
		d.Title += " (filtered)"
	}
	if !r.AsOf.IsZero() {
		d.Subtitle = "As of " + r.AsOf.Format(time.DateOnly)
	}
	if len(r.Result.Differences) > 0 {
		d.Breakdowns = append(d.Breakdowns, c.byVerdict(), c.byColumn())
	}
	return d
}

// comparison is a review, and the part of it that a report lists.
type comparison struct {
	*review.Review
	// only is nil unless the report is filtered.
	only []int
	// columns counts all the differences by column, and unpaired those of whole rows.
	columns  []tally
	unpaired tally
	// has says what is among the listed differences, so that no table or column is there for nothing.
	has struct {
		explained, unpaired, cells, stored, repeats, lapsed bool
	}
}

// tally counts the differences in one place.
type tally struct {
	open, explained int
}

func (t tally) total() int { return t.open + t.explained }

func newComparison(r *review.Review, only []int) *comparison {
	c := &comparison{Review: r, columns: make([]tally, len(r.Result.Columns))}
	if only != nil {
		c.only = slices.Clone(only)
		slices.Sort(c.only)
		if c.only = slices.Compact(c.only); len(c.only) == len(r.Result.Differences) {
			c.only = nil
		}
	}
	for i := range r.Result.Differences {
		counts := &c.unpaired
		if column := r.Result.Differences[i].Column; column >= 0 {
			counts = &c.columns[column]
		}
		if r.Outcome.Rulings[i].Open() {
			counts.open++
		} else {
			counts.explained++
		}
	}
	for i := range c.listed() {
		d, ruling, has := &r.Result.Differences[i], r.Outcome.Rulings[i], &c.has
		has.explained = has.explained || !ruling.Open()
		has.lapsed = has.lapsed || ruling.Lapsed != nil
		has.unpaired = has.unpaired || d.Kind == compare.KindRow
		has.cells = has.cells || d.Kind.OfCell()
		has.stored = has.stored || d.Kind == compare.KindType || d.Kind == compare.KindFormat
		has.repeats = has.repeats || d.Record != nil && d.Record.Occurrence > 0
	}
	return c
}

// count is how many differences are listed, and at gives the position of the nth.
func (c *comparison) count() int {
	if c.only != nil {
		return len(c.only)
	}
	return len(c.Result.Differences)
}

func (c *comparison) at(n int) int {
	if c.only != nil {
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

func (c *comparison) isOpen(i int) bool { return c.Outcome.Rulings[i].Open() }

// share says how much of the result a filtered report lists.
func (c *comparison) share() string {
	return words.Number(c.count()) + " of " + words.Count(len(c.Result.Differences), "difference")
}

func (c *comparison) headline() Headline {
	h := Headline{Word: strings.ToUpper(string(c.Status())), Failed: !c.Clean()}
	open, explained := c.Outcome.Open, c.Outcome.Explained
	switch c.Status() {
	case review.Match:
		h.Text = "No differences in " + words.Count(c.Result.Rows.Paired, "row")
	case review.Explained:
		h.Text = words.Count(explained, "difference") + " explained, none open"
	case review.Empty:
		h.Text = "No source has a row, so nothing was compared"
	case review.Differ:
		if h.Text = words.Count(open, "open difference"); explained > 0 {
			h.Text += ", " + words.Number(explained) + " explained"
		}
	}
	return h
}

// totals are the figures of the JSON result, flat.
func (c *comparison) totals() []output.Total {
	r := c.Result
	totals := []output.Total{{Name: "result", Value: output.TextCell(string(c.Status()))}}
	add := func(name string, n int) { totals = append(totals, output.Total{Name: name, Value: integerCell(n)}) }
	add("open", c.Outcome.Open)
	add("explained", c.Outcome.Explained)
	add("rows.paired", r.Rows.Paired)
	add("rows.different", r.Rows.Different)
	add("cells.compared", r.Cells.Compared)
	add("cells.equal", r.Cells.Equal())
	add("cells.different", r.Cells.Different)
	add("cells.uncompared", r.Cells.Uncompared)
	add("cells.respelled", r.Cells.Respelled)
	add("cells.tolerated", r.Cells.Tolerated)
	totals = append(totals,
		output.Total{Name: "match_rate.paired", Value: fractionCell(r.Cells.Paired(), resultPlaces)},
		output.Total{Name: "match_rate.overall", Value: fractionCell(r.Cells.Overall(), resultPlaces)})
	if c.only != nil {
		add("filtered.listed", c.count())
		add("filtered.of", len(r.Differences))
	}
	return totals
}

// checks makes a test case of the rows, and one of each compared column.
func (c *comparison) checks() []Check {
	open := map[int][]int{}
	for i := range c.where(c.isOpen) {
		column := c.Result.Differences[i].Column
		open[column] = append(open[column], i)
	}
	check := func(name string, column int, counts tally) Check {
		if counts.open == 0 {
			return Check{Name: name}
		}
		failure := words.Count(counts.open, "open difference")
		if listed := len(open[column]); listed < counts.open {
			failure += fmt.Sprintf(", of which this filtered report lists %s", words.Number(listed))
		}
		return Check{Name: name, Failure: failure, Details: c.differences(name, slices.Values(open[column]), c.briefFields)}
	}
	checks := []Check{check("every row is in every source", -1, c.unpaired)}
	if c.Status() == review.Empty {
		checks[0].Failure = c.headline().Text
	}
	for i, column := range c.Result.Columns {
		if column.Role == compare.Compared {
			checks = append(checks, check("column "+column.Name, i, c.columns[i]))
		}
	}
	return checks
}
