package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/job"
)

// FewPaired says so if under half of the smaller source's rows pair, and is otherwise empty.
func FewPaired(r *compare.Result) string {
	filled := slices.DeleteFunc(slices.Clone(r.Sources), func(s compare.SourceSummary) bool { return s.Rows == 0 })
	if r.WholeRows || len(filled) < 2 {
		return ""
	}
	smallest := slices.MinFunc(filled, func(a, b compare.SourceSummary) int { return a.Rows - b.Rows })
	// Among many sources, one may be keyed differently while the others pair well.
	worst := slices.MinFunc(filled, func(a, b compare.SourceSummary) int { return cmp.Or(a.Rows-a.Only-(b.Rows-b.Only), a.Rows-b.Rows) })
	paired := worst.Rows - worst.Only
	if 2*paired >= smallest.Rows {
		return ""
	}
	return fmt.Sprintf("the key or the grain looks wrong: %s of %s in %s %s on %s",
		words.Number(paired), words.Count(worst.Rows, "row"), worst.Name, words.Pick(paired, "pairs", "pair"), words.QuoteAll(r.KeyNames()))
}

func keyNotes(r *compare.Result) []string {
	switch warning := FewPaired(r); {
	case warning == "":
		return nil
	case r.KeyFound:
		return []string{warning + "; check that a row means the same in each source"}
	default:
		return []string{warning + "; with no key given, tieout finds the one that pairs most"}
	}
}

// BetterKey looks for a key on which most rows pair, and says how many do. It may find none.
func (r *Review) BetterKey(ctx context.Context) (key []string, paired int, err error) {
	if r.Result.KeyFound || r.Recorded != nil || r.Repeatable() != nil {
		return nil, 0, nil
	}
	keyless := *r.Job
	keyless.Compare.Key, keyless.Compare.Totals = nil, false
	feeds := feeds.Open(&keyless, r.AsOf, new(table.Progress))
	defer feeds.Close()
	result, err := feeds.Compare(ctx)
	if err != nil {
		return nil, 0, err
	}
	defer result.Close()
	if result.WholeRows || FewPaired(result) != "" {
		return nil, 0, nil
	}
	return result.KeyNames(), result.Rows.Paired, nil
}

// ProposeKey is Propose for a new key, which from then on outranks the command line's.
func (r *Review) ProposeKey(ctx context.Context, key []string, progress *table.Progress) (*Proposal, error) {
	trial := *r
	if flags := r.Flags; flags != nil {
		trial.Flags = func(j *job.Job) error {
			saved := j.Compare.Key
			err := flags(j)
			j.Compare.Key = saved
			return err
		}
	}
	return trial.Propose(ctx, job.SetKey(key), progress)
}
