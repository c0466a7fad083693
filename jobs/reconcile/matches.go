package reconcile

import "github.com/tieout-dev/tieout/jobs/matches"

// loadMatches feeds what analysts have matched and parted into the comparison, whose job is its own copy.
func (c *Comparison) loadMatches(shared Shared) error {
	load := shared.Matches
	if load == nil {
		load = func() ([]*matches.Entry, error) { return matches.Load(c.Job) }
	}
	entries, err := load()
	c.decided = matches.Of(entries, c.Job.TableName())
	c.Job.Compare.Match.Decisions = matches.Decisions(c.decided)
	return err
}

// Matches returns the result with what analysts have decided of its rows. A recorded run has only its matches.
func (c *Comparison) Matches() matches.Book {
	return matches.Book{Result: c.Result, Table: c.Job.TableName(), Entries: c.decided}
}
