package review

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/suppress"
)

// DefaultVerdict is the verdict of a tag that names none.
const DefaultVerdict = "KNOWN"

// Verdicts returns the verdicts to offer. Unless the job lists them, they are the default, one
// that keeps a difference open, those in the list by how often they are used, and common ones.
func (r *Review) Verdicts() []string {
	if r.Job.Allowed != nil {
		return r.Job.Allowed.Names()
	}
	verdicts := []string{DefaultVerdict, suppress.Investigating}
	uses := map[string]int{}
	var listed []string
	for _, entry := range r.Listed.All() {
		if entry.FollowsUp() {
			continue
		}
		uses[entry.Verdict]++
		if uses[entry.Verdict] == 1 {
			listed = append(listed, entry.Verdict)
		}
	}
	slices.SortStableFunc(listed, func(a, b string) int { return cmp.Compare(uses[b], uses[a]) })
	for _, verdict := range append(listed, "THEIR_BUG", "OUR_BUG", "TIMING", "ROUNDING") {
		if !slices.Contains(verdicts, verdict) {
			verdicts = append(verdicts, verdict)
		}
	}
	return verdicts
}

// TrialTag returns a tag by which to see what a scope would cover.
func (r *Review) TrialTag(scope suppress.Scope) Tag {
	return Tag{Verdict: r.Job.Allowed.Nearest(DefaultVerdict), Reason: "preview", Scope: scope}
}

// Tag is what an analyst says about some differences.
type Tag struct {
	Verdict, Reason string
	Scope           suppress.Scope
	Expires         time.Time
}

// Tag suppresses the differences at the given positions in the result.
func (r *Review) Tag(differences []int, tag Tag) (*Review, error) {
	change, err := r.Tagging(differences, tag)
	if err != nil {
		return nil, err
	}
	return r.Commit(Edit{What: "tag of " + words.Count(len(differences), "difference"), Suppressions: change})
}

// Tagging returns the change that Tag would make. A new entry takes the place
// of one that was about the same single difference, or was the same pattern.
func (r *Review) Tagging(differences []int, tag Tag) (suppress.Change, error) {
	var change suppress.Change
	said, err := r.Note(tag)
	if err != nil {
		return change, err
	}
	inspector := r.Result.Inspect()
	patterns := map[string]bool{}
	for _, i := range differences {
		d := &r.Result.Differences[i]
		target := suppress.TargetOf(r.Result, inspector, d, tag.Scope).In(r.Job.TableName())
		entry := suppress.Entry{ID: inspector.ID(d), Target: target, Note: said}
		ruling := r.Outcome.Rulings.At(i)
		for _, old := range []*suppress.Entry{ruling.Entry, ruling.Held, ruling.Lapsed} {
			if old != nil && (old.Scope != suppress.Pattern || old.Cap == 0 && old.Same() == target.Same()) {
				change.Remove = append(change.Remove, old.ID)
				entry.KeepComments(old)
			}
		}
		if tag.Scope == suppress.Pattern {
			entry.ID = entry.Target.ID()
			if patterns[entry.ID] {
				continue
			}
			patterns[entry.ID] = true
		}
		change.Add = append(change.Add, entry)
	}
	return change, nil
}

// Note checks a tag, and returns what it says.
func (r *Review) Note(tag Tag) (suppress.Note, error) { return tag.Note(r.Job.Allowed, r.AsOf) }

// Note checks a tag that is to apply as of a date, and returns what it says.
func (tag Tag) Note(allowed *suppress.Allowed, asOf time.Time) (suppress.Note, error) {
	verdict, err := allowed.Parse(tag.Verdict)
	if err != nil {
		return suppress.Note{}, err
	}
	return suppress.Note{Verdict: verdict, Reason: tag.Reason, Expires: tag.Expires}, CheckExpiry(tag.Expires, asOf)
}

// TaggingByFormula returns the change that adds some patterns, each with a formula.
func (r *Review) TaggingByFormula(targets []suppress.Target, tag Tag) (suppress.Change, error) {
	var change suppress.Change
	said, err := r.Note(tag)
	if err != nil {
		return change, err
	}
	for _, target := range targets {
		target = target.In(r.Job.TableName())
		change.Add = append(change.Add, suppress.Entry{ID: target.ID(), Target: target, Note: said})
	}
	return change, nil
}

// Taggable returns those of some differences that a suppression can cover, which
// are all but those that a verdict rule explains. It fails if tags cannot be saved.
func (r *Review) Taggable(differences []int) ([]int, error) {
	if r.Job.Path == "" {
		if err := r.Job.Repeatable(); err != nil {
			return nil, err
		}
		if err := r.Job.CheckLasting(); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(slices.Clone(differences), func(i int) bool {
		ruling := r.Outcome.Rulings.At(i)
		return ruling.Entry == nil && !ruling.Open()
	}), nil
}

// Moved returns those of some differences that had other values in a recorded run:
// the last, or that of the review's date if sameDay is set and there is one. Their
// ids are the same, so those may be the only values that the analyst saw.
func (r *Review) Moved(
	ctx context.Context,
	differences []int,
	sameDay bool,
) (moved []int, since *history.Run, err error) {
	if r.Job.Path == "" {
		return nil, nil, nil
	}
	h, err := history.Open(ctx, r.Job)
	if err != nil {
		return nil, nil, err
	}
	defer h.Close()
	if len(h.Runs) == 0 {
		return nil, nil, nil
	}
	since = h.Runs[len(h.Runs)-1]
	if run := h.On(r.AsOf); sameDay && run != nil {
		since = run
	}
	moved, err = h.Moved(ctx, r.Result, differences, since)
	return moved, since, err
}
