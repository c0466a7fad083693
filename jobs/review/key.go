package review

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
)

// FewPaired says so if under half of the smaller source's rows pair, and is otherwise empty.
func FewPaired(r *compare.Result) string {
	filled := slices.DeleteFunc(slices.Clone(r.Sources), func(s compare.SourceSummary) bool { return s.Rows == 0 })
	if r.WholeRows || r.Itemised() || len(filled) < 2 {
		return ""
	}
	smallest := slices.MinFunc(filled, func(a, b compare.SourceSummary) int { return a.Rows - b.Rows })
	// Among many sources, one may be keyed differently while the others pair well.
	worst := slices.MinFunc(filled, func(a, b compare.SourceSummary) int {
		pairedA, pairedB := a.Rows-a.Only, b.Rows-b.Only
		return cmp.Or(pairedA-pairedB, a.Rows-b.Rows)
	})
	paired := worst.Rows - worst.Only
	if 2*paired >= smallest.Rows {
		return ""
	}
	rows := words.Count(worst.Rows, "row")
	key := words.QuoteAll(r.KeyNames())
	return fmt.Sprintf("the key or the grain looks wrong: %s of %s in %s %s on %s",
		words.Number(paired), rows, worst.Name, words.Pick(paired, "pairs", "pair"), key)
}

// FewAligned is FewPaired, but also for rows that have no key and were compared whole.
func FewAligned(r *compare.Result) string {
	fewest := math.MaxInt
	for _, source := range r.Sources {
		fewest = min(fewest, source.Rows)
	}
	if r.WholeRows && 2*r.Rows.Paired < fewest && len(r.Sources) > 1 {
		return fmt.Sprintf("no key was found, and %s of %s the same in another source",
			words.Number(r.Rows.Paired), words.Count(fewest, "row")+words.Pick(r.Rows.Paired, " is", " are"))
	}
	return FewPaired(r)
}

// FewPairedCause is the cause of the note that goes with FewPaired.
const FewPairedCause note.Cause = "few-paired"

// fewMatchedNotes warns if most rows of both sources of items find no partner.
func fewMatchedNotes(r *compare.Result) []note.Note {
	const telling = 20 // among fewer rows, a day's items in transit may well be half
	for _, s := range r.Sources {
		if s.Rows < telling || 2*s.Only <= s.Rows {
			return nil
		}
	}
	first := r.Sources[0]
	matched := words.Number(first.Rows - first.Only)
	const format = "only %s of %s in %s found a partner; check that the sources are of one account and period"
	return []note.Note{note.Warn("few-matched", format, matched, words.Count(first.Rows, "row"), first.Name)}
}

func keyNotes(r *compare.Result) []note.Note {
	if r.Itemised() {
		return fewMatchedNotes(r)
	}
	warning := FewPaired(r)
	if warning == "" {
		return nil
	}
	remedy := "with no key given, tieout finds the one that pairs most"
	if r.KeyFound {
		remedy = "check that a row means the same in each source"
	}
	if !r.Matched() {
		remedy += "; " + compare.MatchOffer
	}
	return []note.Note{note.Warn(FewPairedCause, "%s; %s", warning, remedy)}
}

// BetterKey looks for a key on which most rows pair, and says how many do. It may find none.
func (r *Review) BetterKey(ctx context.Context) (key []string, paired int, err error) {
	if r.Result.KeyFound || r.Run != nil || r.Job.Repeatable() != nil {
		return nil, 0, nil
	}
	keyless := *r.Job
	keyless.Compare.Key = nil
	keyless.Verdicts = nil // they may name the key
	c, err := reconcile.Open(ctx, reconcile.Request{Job: &keyless, AsOf: r.AsOf}, nil)
	if err != nil {
		return nil, 0, err
	}
	defer c.Close()
	if c.Result.WholeRows || FewPaired(c.Result) != "" {
		return nil, 0, nil
	}
	return c.Result.KeyNames(), c.Result.Rows.Paired, nil
}

// Rekeying returns the edit that gives the job a key. A column of a key cannot be ignored.
func (r *Review) Rekeying(key []string) job.Edit {
	return func(top *yamlfile.Node) {
		job.SetKey(key)(top)
		for _, name := range key {
			if table.FindName(r.Job.Compare.Ignore, name) >= 0 {
				job.SetIgnored(name, false)(top)
			}
		}
	}
}
