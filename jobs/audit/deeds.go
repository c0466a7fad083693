package audit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/approval"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/store"
)

// The actions, besides those of the store and those that add to a list.
const (
	actionFound   store.Action = "found"
	actionEdit    store.Action = "edit"
	actionRemove  store.Action = "remove"
	actionUndo    store.Action = "undo"
	actionRedo    store.Action = "redo"
	actionSubmit  store.Action = "submit"
	actionApprove store.Action = "approve"
	actionReject  store.Action = "reject"
	actionJob     store.Action = "job"
)

// Deed is what an entry of the log did to one item. The entry's body has them as JSON, by the names of their fields.
type Deed struct {
	Action store.Action
	// ID, About, Says, Reason and Author are those of the item, as it was last.
	ID, About, Says, Reason, Author string `json:",omitempty"`
	// Before and After are all that it held. Of the job, they are the lines that changed.
	Before, After string `json:",omitempty"`
	// Supersedes is set if the item after it is a decision of its own, on other values.
	Supersedes bool `json:",omitzero"`

	// after, if set, gives After. A long list that is new to the log would take too much memory with all of those.
	after func() string
}

// inFull returns some deeds with all their fields.
func inFull(deeds []Deed) []Deed {
	deeds = slices.Clone(deeds)
	for i := range deeds {
		if d := &deeds[i]; d.after != nil {
			d.After, d.after = d.after(), nil
		}
	}
	return deeds
}

// What says in a line which item it was.
func (d Deed) What() string {
	return strings.TrimSuffix(d.ID+" "+d.About+": "+d.Says, ": ")
}

// Told is What with the item's reason, unless that is given beside it.
func (d Deed) Told(reason string) string {
	switch {
	case d.ID == JobID:
		return d.About
	case d.Reason == "" || d.Reason == reason:
		return d.What()
	}
	return d.What() + " (" + d.Reason + ")"
}

// deeds says how some items became others.
func (l *List[T]) deeds(old, items []*T) (deeds []Deed) {
	f := l.Format
	deeds = slices.Grow(deeds, max(0, len(items)-len(old)))
	earlier := make(map[string]*T, len(old))
	for _, item := range old {
		earlier[*f.Parts(item).ID] = item
	}
	for _, item := range items {
		id := *f.Parts(item).ID
		before := earlier[id]
		delete(earlier, id)
		if before == item || before != nil && f.Parts(before).Written.SameLines(f.Parts(item).Written) {
			continue
		}
		if deed := l.deed(before, item); before == nil || deed.Before != deed.After {
			deeds = append(deeds, deed)
		}
	}
	for _, item := range old {
		if earlier[*f.Parts(item).ID] == item {
			deeds = append(deeds, l.deed(item, nil))
		}
	}
	return deeds
}

// deed says how one item became another. Either may be nil.
func (l *List[T]) deed(before, after *T) Deed {
	f := l.Format
	last := cmp.Or(after, before)
	told, parts := f.Tell(last), f.Parts(last)
	deed := Deed{ID: told.ID, About: told.About, Says: told.Says, Reason: told.Reason}
	deed.Author = parts.Written.By(*parts.Author)
	if before != nil {
		deed.Before = f.Line(before)
	}
	if before == nil {
		deed.after = func() string { return f.Line(after) }
	} else if after != nil {
		deed.After = f.Line(after)
	}
	switch {
	case after == nil:
		deed.Action = actionRemove
	case before != nil:
		deed.Action = changeOf(f.Parts(before).Written.Record(), parts.Written.Record())
		deed.Supersedes = f.Supersedes != nil && f.Supersedes(after, before)
	case l.Other != nil:
		deed.Action = cmp.Or(l.Other(after), l.Action)
	default:
		deed.Action = l.Action
	}
	return deed
}

func changeOf(before, after approval.Record) store.Action {
	isNew := func(was, now *approval.Stamp) bool { return now != nil && (was == nil || *was != *now) }
	switch {
	case isNew(before.Rejected, after.Rejected):
		return actionReject
	case isNew(before.Approved, after.Approved):
		return actionApprove
	}
	return actionEdit
}

// tell fills in what an entry does not say yet of its deeds.
func (l *List[T]) tell(entry *store.LogEntry, deeds []Deed) {
	if len(deeds) == 0 {
		entry.Action = cmp.Or(entry.Action, actionEdit)
		entry.What = "the " + l.name() + ", with no change to what they say"
		return
	}
	first := deeds[0]
	entry.Items = len(deeds)
	entry.Action = cmp.Or(entry.Action, first.Action)
	entry.What = first.What()
	if len(deeds) > 1 {
		entry.What = words.Number(len(deeds)) + " " + l.name() + ": " + first.What() + ", and more"
	}
	if slices.ContainsFunc(deeds, func(d Deed) bool { return d.Action != first.Action }) {
		entry.What += " (" + countActions(deeds) + ")"
	}
	reason := first.Reason
	if slices.ContainsFunc(deeds, func(d Deed) bool { return d.Reason != reason }) {
		reason += "; and other reasons"
	}
	switch {
	case reason == "":
	case !writes(entry.Action):
		entry.What += " (" + reason + ")"
	case entry.Reason != "":
		entry.Reason = reason + " (" + entry.Reason + ")"
	default:
		entry.Reason = reason
	}
}

// writes reports whether an action puts down what an item says, so that the item's reason is its own.
func writes(action store.Action) bool {
	others := []store.Action{actionRemove, actionUndo, actionRedo, actionApprove, actionReject, actionSubmit}
	return !slices.Contains(others, action)
}

func countActions(deeds []Deed) string {
	var actions []store.Action
	counts := map[store.Action]int{}
	for _, deed := range deeds {
		if counts[deed.Action] == 0 {
			actions = append(actions, deed.Action)
		}
		counts[deed.Action]++
	}
	parts := make([]string, len(actions))
	for i, action := range actions {
		parts[i] = string(action) + " " + words.Number(counts[action])
	}
	return strings.Join(parts, ", ")
}
