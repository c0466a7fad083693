package feeds

import (
	"context"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/suppress"
)

// Judge applies the job's verdict rules to a result that Compare has just
// returned, and adds what they and their tables have to say to its notes.
func (f *Feeds) Judge(ctx context.Context, result *compare.Result) ([]*suppress.Finding, error) {
	if len(f.job.Verdicts) == 0 {
		return nil, nil
	}
	findings, notes, err := suppress.Judge(ctx, result, f.job.Verdicts, f.Env(ctx, ""))
	if err != nil {
		return nil, err
	}
	result.Notes = append(result.Notes, notes...)
	return findings, f.finishTables(ctx, result)
}
