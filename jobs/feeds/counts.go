package feeds

import (
	"context"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/jobs/job"
)

// Count counts the rows and columns of the job's sources. Those of a database or a
// Parquet file are not read, unless a rule needs them.
func (f *Feeds) Count(ctx context.Context) ([]compare.Counts, error) {
	if err := f.job.CheckSettings(nil); err != nil {
		return nil, err
	}
	// These feeds are apart, since the rules of one source may want the rows of another.
	counting := Open(f.job, f.asOf, f.progress)
	counting.Shelf = f.Shelf
	counting.countOnly = true
	defer counting.Close()
	opened := make([]*Source, len(f.job.Sources))
	err := parallel.Each(len(opened), func(s int) (err error) {
		from := counting
		if needsRows(&f.job.Sources[s]) {
			from = f
		}
		opened[s], err = from.Source(ctx, f.job.Sources[s].Name)
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := f.prepare(opened); err != nil {
		return nil, err
	}
	counts, err := compare.Count(ctx, forComparing(opened), f.job.Compare)
	return counts, blameSource(err, opened)
}

// needsRows reports whether a source's rows must be read to know how many it has.
func needsRows(source *job.Source) bool {
	if source.Rules != nil {
		if _, found := source.Rules.BeyondNames(); found {
			return true
		}
	}
	return source.Merge != nil || len(source.Join) > 0
}
