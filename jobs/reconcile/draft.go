package reconcile

import (
	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
)

// Draft returns what is to be saved with files that have no job yet.
func (c *Comparison) Draft() job.Draft {
	return job.Draft{Key: c.Result.KeyNames(), Renames: c.Renames}
}

// Saved saves the files as a job, unless they have one, and returns the same
// comparison under that job. Closing either closes both.
func (c *Comparison) Saved() (*Comparison, error) {
	if c.Job.Path != "" {
		return c, nil
	}
	j, err := c.Job.SaveOrJoin(c.Draft())
	if err != nil {
		return nil, err
	}
	saved := *c
	saved.Request = c.Request.Under(j)
	saved.Departure = Departure{}
	saved.Job, err = saved.Request.Effective()
	return &saved, err
}

// SharedColumns returns, by source, the columns that another source has too or
// that are ignored, and counts the rest.
func (c *Comparison) SharedColumns() (shared [][]string, others int) {
	shared = make([][]string, len(c.Result.Sources))
	for _, column := range c.Result.Columns {
		if column.In.Len() == 1 && column.Role != compare.Ignored {
			others++
			continue
		}
		for source := range column.In.All() {
			shared[source] = append(shared[source], column.Name)
		}
	}
	return shared, others
}

func (c *Comparison) renameNotes() []note.Note {
	var notes []note.Note
	for s, matches := range c.Renames {
		if len(matches) == 0 {
			continue
		}
		name := c.Job.Sources[s].Name
		renamed := note.Warn("renamed-columns", "%s: renamed %s, such as %s to %s; check the job, which gives the evidence",
			name, words.Count(len(matches), "column"), words.Quote(matches[0].From), words.Quote(matches[0].To))
		notes = append(notes, renamed.About(name))
	}
	return notes
}
