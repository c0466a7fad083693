package review

import (
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/suppress"
)

// FollowUp is what an analyst does about differences without explaining them.
type FollowUp struct {
	// Owner is empty to leave them with theirs, and suppress.Nobody to take those away.
	Owner   string
	Comment string
}

// FollowingUp returns the change that follows up the differences at some positions.
// It holds for their keys and columns, whatever their values become.
func (r *Review) FollowingUp(differences []int, f FollowUp) suppress.Change {
	inspector := r.Result.Inspect()
	var targets []suppress.Target
	var change suppress.Change
	seen := map[string]bool{}
	for _, i := range differences {
		target := suppress.TargetOf(r.Result, inspector, &r.Result.Differences[i], suppress.AnyValue).In(r.Job.TableName())
		if same := target.Same(); !seen[same] {
			seen[same] = true
			targets = append(targets, target)
			change.Include(f.Commenting(target, len(r.Outcome.Rulings.At(i).Comments())))
		}
	}
	change.Include(f.Assigning(r.Listed.All(), targets))
	return change
}

// Commenting returns the change that adds the comment, if there is one, after so many others.
func (f FollowUp) Commenting(target suppress.Target, earlier int) (change suppress.Change) {
	if f.Comment != "" {
		change.Add = append(change.Add, suppress.Comment(target, f.Comment, earlier))
	}
	return change
}

// Assigning returns the change of a list that gives some targets the owner, if there is one.
func (f FollowUp) Assigning(list []*suppress.Entry, targets []suppress.Target) (change suppress.Change) {
	if f.Owner == "" {
		return change
	}
	change = suppress.Removal(suppress.Assignments(list, targets))
	owner := f.Owner
	known := suppress.Owners(list)
	if at := slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(name, owner) }); at >= 0 {
		owner = known[at]
	}
	for _, target := range targets {
		entry := suppress.Assignment(target, owner)
		// Someone else may have assigned it since the list was read.
		change.Remove = append(change.Remove, entry.ID)
		if !suppress.IsNobody(owner) {
			change.Add = append(change.Add, entry)
		}
	}
	slices.Sort(change.Remove)
	change.Remove = slices.Compact(change.Remove)
	return change
}
