package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
)

// openList reads a job's list, which does not depend on today's feeds being there.
func openList(ctx context.Context, session *review.Session, request reconcile.Request) (*tableset.List, error) {
	list, err := tableset.OpenList(ctx, session, request, doing("comparing"))
	doing("going through the list")
	if err == nil && list.Trouble != nil {
		tellNote("hits are not counted, because " + list.Trouble.Error())
	}
	if err == nil && list.Set != nil {
		tellFailed(list.Set)
	}
	return list, err
}

// tellFailed tells of the tables that could not be compared, which keep nobody from the others.
func tellFailed(s *tableset.Set) {
	if err := s.Err(); err != nil {
		tellNote(err.Error() + "; tieout compare says why")
	}
}

// saveChange makes a change unless it is a dry run, and says what that is and what it covers.
func saveChange(list *tableset.List, change suppress.Change, removed []*suppress.Entry, dryRun bool) error {
	change.Remove = append(change.Remove, suppress.Removal(removed).Remove...)
	effect, err := list.Effect(change)
	if err != nil {
		return err
	}
	var after *tableset.Set
	if !dryRun {
		if after, err = list.Commit(change); err != nil {
			return err
		}
	}
	printChange(change, removed, list.Job.Allowed, dryRun)
	if list.Set != nil {
		printEffect(effect, slices.Concat(change.Add, change.Replace), list.Job, dryRun)
	}
	if after != nil {
		figures := after.Figures()
		sayf("%s open, %s explained\n", words.Number(figures.Open), words.Number(figures.Explained))
		tellSaved(list.Job, after.Job)
		tellNotes(after.Approvals().Notes())
	}
	return nil
}

func printEffect(effect review.Effect, entries []suppress.Entry, j *job.Job, dryRun bool) {
	switch {
	case slices.ContainsFunc(entries, func(e suppress.Entry) bool { return audit.Suppressions.Needs(j, &e) }):
		verb := pickVerb(dryRun, "Will cover ", "Would cover ")
		say(verb + words.Count(effect.Covered, "difference") + " once approved")
	case slices.ContainsFunc(entries, func(e suppress.Entry) bool { return !e.FollowsUp() }):
		say(pickVerb(dryRun, "Covers", "Would cover") + " " + words.Count(effect.Covered, "difference"))
	}
	if slices.ContainsFunc(entries, func(e suppress.Entry) bool { return e.FollowsUp() }) {
		say(pickVerb(dryRun, "Follows up", "Would follow up") + " " + words.Count(effect.FollowedUp, "difference"))
	}
	if effect.OverCap > 0 {
		sayf("A pattern matches %s, which is more than its cap, so it covers none\n",
			words.Count(effect.OverCap, "difference"))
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
func printChange(change suppress.Change, removed []*suppress.Entry, allowed *suppress.Allowed, dryRun bool) {
	for i := range change.Add {
		printEntry(pickVerb(dryRun, "Added", "Would add"), &change.Add[i], allowed)
	}
	for i := range change.Replace {
		printEntry(pickVerb(dryRun, "Changed", "Would change"), &change.Replace[i], allowed)
	}
	for _, entry := range removed {
		printEntry(pickVerb(dryRun, "Removed", "Would remove"), entry, allowed)
	}
}

func printEntry(verb string, entry *suppress.Entry, allowed *suppress.Allowed) {
	if entry.FollowsUp() {
		printFollowUp(verb, entry)
		return
	}
	terms := entry.DescribeTerms()
	if allowed.LeavesOpen(entry.Verdict) {
		terms += "; it stays open, since " + entry.Verdict + " explains nothing"
	}
	heading := fmt.Sprintf("%s %s  %s  %s: %s", verb, entry.ID, entry.Describe(), entry.Verdict, entry.Reason)
	say(heading)
	say("  " + terms)
}
