package signoff

import (
	"context"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/suppress"
)

// Decision is an item of a list that a signed run relied on.
type Decision struct {
	List, Noun, ID, About string
	// Content is the digest of all that it says, and Run the last that relied on it.
	Content string
	Run     int
}

func (d Decision) String() string { return fmt.Sprintf("%s %s (%s)", d.Noun, d.ID, d.About) }

// ReliedOn returns the suppressions that gave a run's differences their verdicts, and all that was
// in force in its other lists. A run of an earlier release kept no lists, so it takes them from usual.
func ReliedOn(ctx context.Context, h *history.History, run *history.Run, usual audit.Texts) ([]audit.Decision, error) {
	texts, err := h.ListsOf(ctx, run)
	if err != nil {
		return nil, err
	}
	if len(texts) == 0 {
		texts = usual
	}
	if len(texts) == 0 {
		return nil, nil
	}
	type said struct{ id, verdict, reason string }
	gave := map[said]bool{}
	var then *job.Job
	err = EachTable(ctx, h, run, func(t *Table) error {
		then = t.Request.Job
		if t.Loaded == nil {
			return nil
		}
		for _, ruling := range t.Rulings {
			gave[said{ruling.Suppression, ruling.Verdict, ruling.Reason}] = true
		}
		return nil
	})
	if err != nil || then == nil {
		return nil, err
	}
	all, err := texts.InForce(then)
	return slices.DeleteFunc(all, func(d audit.Decision) bool {
		return d.List == suppress.List.Field && !gave[said{d.ID, d.Says, d.Reason}]
	}), err
}

// standing is the lists of a job as they are now.
type standing struct {
	texts audit.Texts
	// inForce has the contents of their items.
	inForce map[string]bool
}

func readStanding(j *job.Job) (*standing, error) {
	texts, err := audit.ReadTexts(j, nil)
	if err != nil {
		return nil, err
	}
	decisions, err := texts.InForce(j)
	s := &standing{texts: texts, inForce: map[string]bool{}}
	for _, d := range decisions {
		s.inForce[d.Content] = true
	}
	return s, err
}

// bindDecisions takes those that some runs relied on. A note that left a difference open decided
// nothing. One that has changed since its run can only be told of: that run's seal has it as it was.
func (r *Record) bindDecisions(ctx context.Context, h *history.History, runs []*history.Run) error {
	now, err := readStanding(h.Job)
	if err != nil {
		return err
	}
	seen := map[string]bool{}
	var changed []string
	for _, run := range slices.Backward(runs) {
		relied, err := ReliedOn(ctx, h, run, now.texts)
		if err != nil {
			return err
		}
		for _, d := range relied {
			bound := Decision{List: d.List, Noun: d.Noun, ID: d.ID, About: d.About, Content: d.Content, Run: run.ID}
			switch {
			case d.Idle || seen[d.Content]:
			case now.inForce[d.Content]:
				r.Decisions = append(r.Decisions, bound)
			default:
				changed = append(changed, bound.String())
			}
			seen[d.Content] = true
		}
	}
	if changed != nil {
		r.note("No longer listed", "changed or removed after a run had relied on it: "+words.List(changed))
	}
	return nil
}

// decisions tells of those that were bound, and are no longer in force as they were.
func (j *judge) decisions(s *SignOff) (void []string) {
	if s.Decisions == nil {
		return nil
	}
	now, err := j.lists()
	if err != nil {
		return []string{"its decisions cannot be checked: " + err.Error()}
	}
	gone := slices.DeleteFunc(slices.Clone(s.Decisions), func(d Decision) bool { return now.inForce[d.Content] })
	if len(gone) == 0 {
		return nil
	}
	fates := j.fates(s.LastEntry)
	for _, d := range gone {
		if fate := fates[[2]string{d.List, d.ID}]; !fate.isOrdinary() {
			void = append(void, fmt.Sprintf("%s, which run %d relied on, was %s", d, d.Run, fate))
		}
	}
	return void
}

// fate is the first change to an item. It is zero if the log has yet to see that.
type fate struct {
	entry *history.LogEntry
	deed  audit.Deed
}

// isOrdinary reports whether it was a later day's work, which says nothing against an earlier
// day's: a decision on values that have moved since, or the pruning of one that has done its job.
func (f fate) isOrdinary() bool {
	return f.entry != nil && !f.entry.Outside && (f.deed.Supersedes || f.entry.Reason == suppress.Pruned)
}

func (f fate) String() string {
	switch {
	case f.entry == nil:
		return "edited or removed by hand"
	case f.entry.Author == "":
		return f.deed.Done() + " by hand"
	}
	return f.deed.Done() + " by " + f.entry.Author
}

// fates returns, by list and id, what became of items after an entry of the log. What was undone did not happen.
func (j *judge) fates(after int) map[[2]string]fate {
	fates := map[[2]string]fate{}
	entries, _ := j.log() // a log that does not check voids the sign-off by itself
	for _, entry := range entries[min(after, len(entries)):] {
		var deeds []audit.Deed
		if entry.File == "" || j.h.LogBody(j.ctx, entry, &deeds) != nil {
			continue
		}
		for _, deed := range deeds {
			item := [2]string{entry.File, deed.ID}
			switch first, known := fates[item]; {
			case !known && deed.Before != "":
				fates[item] = fate{entry, deed}
			case known && deed.After == first.deed.Before:
				delete(fates, item)
			}
		}
	}
	return fates
}
