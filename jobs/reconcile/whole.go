package reconcile

import (
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
)

// Shortfall is why a result proves less than a whole one would. A wide suppression
// can explain all its differences away, and they still prove nothing. The gate, the
// publisher and pruning all go by it.
type Shortfall struct {
	// Why is empty for a whole result.
	Why string
	// Empty names the first source that has no rows, if there is one.
	Empty string
}

// ShortfallOf judges whether a result is whole.
func ShortfallOf(r *compare.Result) Shortfall {
	var s Shortfall
	if at := slices.IndexFunc(r.Sources, func(s compare.SourceSummary) bool { return s.Rows == 0 }); at >= 0 {
		s.Empty = r.Sources[at].Name
	}
	lacksColumns := slices.ContainsFunc(r.Columns, func(c compare.Column) bool {
		return c.Role == compare.Compared && c.In.Len() < len(r.Sources)
	})
	switch {
	case len(r.Sources) == 1:
		s.Why = "the job has one source, so nothing was compared"
	case s.Empty != "":
		s.Why = "source " + words.Quote(s.Empty) + " had no rows"
	case r.Rows.Paired == 0:
		s.Why = "no row was paired"
	case r.Cells.Compared == 0 && r.Cells.Uncompared > 0 && lacksColumns:
		s.Why = "the sources share no column outside the key"
	}
	return s
}

// Shrunk says which source has under half of its usual rows, if one has. runs are those recorded so far.
func (c *Comparison) Shrunk(runs []*history.Run) string {
	for _, source := range c.Result.Sources {
		if usual, where := c.mostRows(source.Name, runs); source.Rows*2 < usual {
			return fmt.Sprintf("source %s has only %s, against %s %s",
				words.Quote(source.Name), words.Count(source.Rows, "row"), words.Number(usual), where)
		}
	}
	return ""
}

// mostRows is the most that a source had in the last few runs. One may be the
// run in question, so with fewer than two the other sources stand in.
func (c *Comparison) mostRows(name string, runs []*history.Run) (usual int, where string) {
	const recent = 10
	for _, run := range runs[max(0, len(runs)-recent):] {
		if source := run.Source(name); source != nil && source.Rows > usual {
			usual, where = source.Rows, "in "+run.String()
		}
	}
	for _, other := range c.Result.Sources {
		if len(runs) < 2 && other.Rows > usual {
			usual = other.Rows
			where = "in " + words.Quote(other.Name)
		}
	}
	return usual, where
}

// Departure is how far some overrides take a comparison from its job. Other files are none.
type Departure struct {
	// Changed is set if the sources are compared in another way, and Loosened if
	// that way can pass what the job's own would not.
	Changed, Loosened bool
}

// Departure returns that of the request. To compare only some of many tables loosens it.
func (r Request) Departure() (Departure, error) {
	own, err := r.under(job.Overrides{})
	if err != nil {
		return Departure{}, err
	}
	effective, err := r.Effective()
	if err != nil {
		return Departure{}, err
	}
	return departureOf(own, effective), nil
}

// departureOf sets a job against itself under some overrides. A flag that repeats the job changes nothing.
func departureOf(own, effective *job.Job) Departure {
	if own.Path == "" {
		return Departure{} // the overrides are all that it has
	}
	loosened := effective.ComparesLessThan(own) != nil
	tightened := own.ComparesLessThan(effective) != nil
	rekeyed := !slices.EqualFunc(own.Compare.Key, effective.Compare.Key, table.SameName)
	return Departure{Changed: loosened || tightened || rekeyed, Loosened: loosened}
}

// Loosened is why a run with such a departure is partial.
const Loosened = "flags made it less strict than the job"

// Partial says why the comparison cannot count as a clean run, whatever is open, if there is a reason.
func (c *Comparison) Partial() string {
	switch {
	case c.Departure.Loosened:
		return Loosened
	case follows(c.Result):
		return ""
	case c.Result.Empty():
		return "" // its status says so
	}
	return c.Shortfall.Why
}
