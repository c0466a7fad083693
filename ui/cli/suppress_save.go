package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
)

// listState is a job's list, and how it fares against the sources.
type listState struct {
	review.Request
	entries []*suppress.Entry
	// review and uses are nil if the sources were not compared, and trouble may say why.
	review  *review.Review
	uses    []suppress.Use
	trouble error
}

func stateOf(r *review.Review) *listState {
	return &listState{Request: r.Request, entries: r.Entries, review: r, uses: r.Outcome.Uses}
}

// openList reads a job's list, which does not depend on today's feeds being there.
func openList(ctx context.Context, request review.Request) (*listState, error) {
	r, trouble := openReview(ctx, request)
	switch {
	case trouble == nil:
		return stateOf(r), nil
	case ctx.Err() != nil || request.Job.Path == "":
		return nil, trouble
	}
	s, err := readList(request)
	if s.trouble = trouble; err == nil {
		tellNotes([]string{"hits are not counted, because " + trouble.Error()})
	}
	return s, err
}

func readList(request review.Request) (*listState, error) {
	entries, err := suppress.Load(request.Job.ListPath())
	return &listState{Request: request, entries: entries}, err
}

// save makes a change unless it is a dry run, and says what that is and what it covers.
func (s *listState) save(change suppress.Change, removed []*suppress.Entry, dryRun bool) (err error) {
	for _, entry := range removed {
		change.Remove = append(change.Remove, entry.ID)
	}
	var effect review.Effect
	after := s.review
	if s.review != nil {
		effect, err = s.review.Effect(change)
	} else {
		_, err = change.Preview(s.entries)
	}
	switch {
	case err != nil || dryRun:
	case s.review != nil:
		after, err = s.review.Edit("edit", change)
	default:
		_, _, err = suppress.Edit(s.Job.ListPath(), change)
	}
	if err != nil {
		return err
	}
	printChange(change, removed, dryRun)
	if s.review != nil && len(change.Add)+len(change.Replace) > 0 {
		printEffect(effect, dryRun)
	}
	if s.review != nil && !dryRun {
		fmt.Printf("%s open, %s explained\n", words.Number(after.Outcome.Open), words.Number(after.Outcome.Explained))
		tellSaved(s.Job, after)
	}
	return nil
}

func printEffect(effect review.Effect, dryRun bool) {
	fmt.Println(pickVerb(dryRun, "Covers", "Would cover"), words.Count(effect.Covered, "difference"))
	if effect.OverCap > 0 {
		fmt.Printf("A pattern matches %s, which is more than its cap, so it covers none\n", words.Count(effect.OverCap, "difference"))
	}
	tellNotes(effect.Failures)
}

func pickVerb(dryRun bool, done, would string) string {
	if dryRun {
		return would
	}
	return done
}

// printChange says what was done to some entries, and what each is pinned to.
func printChange(change suppress.Change, removed []*suppress.Entry, dryRun bool) {
	for i := range change.Add {
		printEntry(pickVerb(dryRun, "Added", "Would add"), &change.Add[i])
	}
	for i := range change.Replace {
		printEntry(pickVerb(dryRun, "Changed", "Would change"), &change.Replace[i])
	}
	for _, entry := range removed {
		printEntry(pickVerb(dryRun, "Removed", "Would remove"), entry)
	}
}

func printEntry(verb string, entry *suppress.Entry) {
	terms := entry.DescribePin()
	if entry.Cap > 0 {
		terms += ", up to " + words.Count(entry.Cap, "difference")
	}
	if !entry.Expires.IsZero() {
		terms += ", until " + entry.Expires.Format(time.DateOnly)
	}
	fmt.Println(words.Printable(fmt.Sprintf("%s %s  %s  %s: %s", verb, entry.ID, entry.Describe(), entry.Verdict, entry.Reason)))
	fmt.Println(words.Printable("  " + terms))
}
