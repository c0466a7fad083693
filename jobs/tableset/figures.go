package tableset

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/suppress"
)

// Figures are those of all the tables together.
type Figures struct {
	Status          suppress.Status
	Open, Explained int
	Verdicts        map[string]int
	Rows            compare.RowCounts
	Cells           compare.CellCounts
	// Tables counts them by their own results. Those that are pending are in no figure.
	Tables map[suppress.Status]int
	// Missing counts the tables that some source lacks, and Lone those of them that too few have to be compared.
	Missing, Lone int
}

// Figures adds up the tables.
func (s *Set) Figures() Figures {
	f := Figures{Verdicts: map[string]int{}, Tables: map[suppress.Status]int{}}
	for _, t := range s.Tables {
		if !t.Pending() {
			f.Tables[t.Status()]++
		}
		if t.Review != nil && t.MissingFrom != nil {
			f.Missing++
		}
		if t.Review != nil && !t.Compared() {
			f.Lone++
		}
	}
	hasRows := false
	for r := range s.Reviews() {
		// A README that agrees does not make up for tables that are all empty.
		isTable := r.Job.Pair == nil || !r.Job.Pair.ByBytes()
		hasRows = hasRows || isTable && !r.Result.Empty()
		f.Open += r.Outcome.Open
		f.Explained += r.Outcome.Explained
		for verdict, n := range r.Outcome.Verdicts {
			f.Verdicts[verdict] += n
		}
		f.Rows.Paired += r.Result.Rows.Paired
		f.Rows.Different += r.Result.Rows.Different
		f.Cells.Add(r.Result.Cells)
	}
	f.Status = f.status(hasRows)
	if r := s.One(); r != nil {
		f.Status = r.Status()
	}
	return f
}

// status lets a table that is empty everywhere pass, unless its columns differ or no other has a row.
func (f *Figures) status(hasRows bool) suppress.Status {
	switch {
	case f.Tables[suppress.Failed] > 0:
		return suppress.Failed
	case f.Open > 0:
		return suppress.Differ
	case !hasRows:
		return suppress.Empty
	case f.Explained > 0:
		return suppress.Explained
	}
	return suppress.Match
}

// LeftOut says what the rates do not count, since a table that was not compared has no cells. It may be empty.
func (f *Figures) LeftOut() string {
	var parts []string
	if f.Lone > 0 {
		parts = append(parts, words.Count(f.Lone, "missing table"))
	}
	if n := f.Tables[suppress.Failed]; n > 0 {
		parts = append(parts, words.Count(n, "table")+" that could not be compared")
	}
	if parts == nil {
		return ""
	}
	return "not counting " + words.List(parts)
}

// Compared is false for a table that is pending, that failed, or that too few sources have.
func (t *Table) Compared() bool { return t.Review != nil && !t.Review.Result.Lone() }

// OpenlyMissing reports whether some source lacks the table, and nothing explains that.
func (t *Table) OpenlyMissing() bool {
	return t.Review != nil && t.Review.Result.LacksTable() && t.Review.Outcome.Rulings.Open(0)
}

// Word is the table's result as a list of tables has it. It must not be pending.
func (t *Table) Word() string {
	switch {
	case t.OpenlyMissing():
		return "missing"
	case t.open() > 0:
		return string(suppress.Differ) // even if it has no rows, and only its columns do
	}
	return string(t.Status())
}

// Rows counts the rows of the source that has most. They are not known of a table that was not read.
func (t *Table) Rows() (rows int, known bool) {
	if !t.Compared() {
		return 0, false
	}
	for _, source := range t.Review.Result.Sources {
		rows = max(rows, source.Rows)
	}
	return rows, true
}

// Err says which tables could not be compared, if any.
func (s *Set) Err() error {
	var failed []string
	for _, t := range s.Tables {
		if t.Err != nil {
			failed = append(failed, t.Name)
		}
	}
	if failed == nil {
		return nil
	}
	return fmt.Errorf("%s of %s could not be compared: %s",
		words.Number(len(failed)), words.Count(len(s.Tables), "table"), words.QuoteAll(failed))
}

// WorstFirst returns the tables in the order in which they need attention.
func (s *Set) WorstFirst() []*Table {
	return slices.SortedStableFunc(slices.Values(s.Tables), func(a, b *Table) int {
		return cmp.Or(a.rank()-b.rank(), b.open()-a.open())
	})
}

func (t *Table) open() int {
	if t.Review == nil {
		return 0
	}
	return t.Review.Outcome.Open
}

// rank puts a missing table before any number of differences, since all its rows are missing.
func (t *Table) rank() int {
	order := []suppress.Status{suppress.Explained, suppress.Match, suppress.Empty}
	switch {
	case t.Err != nil:
		return 0
	case t.OpenlyMissing():
		return 1
	case t.open() > 0:
		return 2
	case t.Pending():
		return 3
	}
	return 4 + slices.Index(order, t.Status())
}
