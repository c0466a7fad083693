package suppress

import (
	"cmp"
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/words"
)

// State is how an entry fared against a result.
type State uint8

// The states of an entry.
const (
	Unused  State = iota // nothing differs there any more
	Active               // it covers something
	Changed              // the difference is there, with other values
	Expired
	OverCap    // its pattern matches more than it may cover
	Faulty     // its formula names something that the sources lack, or fails
	Waiting    // it has no effect until it is approved
	Rejected   // it has none, because it was rejected
	Idle       // it is for several tables, and has nothing to do in this one
	Uncompared // its table was not compared, so nobody can tell
)

func (s State) String() string {
	return [...]string{
		"unused", "active", "changed", "expired", "over cap", "faulty", "waiting", "rejected", "idle", "not compared",
	}[s]
}

// Use is what one entry did.
type Use struct {
	State State
	// Hits counts the differences that it covers, or would cover but for its cap or its approval.
	Hits int
	// Fault says why a formula could not be used on this result.
	Fault error
	// Failure tells of the differences on which it failed, if it did on some.
	Failure *note.Note
}

// Overall returns what an entry did in all, given what it did in each table that it is for.
// It has a fault only if it matches nothing, and its formula fails somewhere or works nowhere.
func Overall(uses []Use) Use {
	all := Use{State: Uncompared}
	if len(uses) == 0 {
		return all
	}
	var states [Uncompared + 1]bool
	worked := false
	for _, use := range uses {
		states[use.State] = true
		all.Hits += use.Hits
		all.Failure = cmp.Or(all.Failure, use.Failure)
		worked = worked || use.Fault == nil && use.State != Uncompared
		// A formula that fails says more than one that names another table's columns.
		if use.Fault != nil && (all.Fault == nil || use.Failure != nil) {
			all.Fault = use.Fault
		}
	}
	if worked && all.Failure == nil {
		all.Fault = nil
	}
	telling := []State{Expired, OverCap, Waiting, Rejected, Active, Changed, Uncompared}
	switch at := slices.IndexFunc(telling, func(s State) bool { return states[s] }); {
	case at >= 0:
		all.State = telling[at]
	case all.Fault != nil:
		all.State = Faulty
	default:
		all.State = Unused
	}
	if all.Hits > 0 {
		all.Fault = nil
	}
	return all
}

// Tally counts entries by their states.
type Tally map[State]int

// Notes tell of those that no longer do anything. noun is what to call one, and rest follows that.
func (t Tally) Notes(noun, rest string) []note.Note {
	var notes []note.Note
	tell := func(state State, one, many string) {
		if n := t[state]; n > 0 {
			cause := note.Cause(state.String() + "-suppressions")
			notes = append(notes, note.Warn(cause, "%s%s %s", words.Count(n, noun), rest, words.Pick(n, one, many)))
		}
	}
	tell(Changed, "no longer applies, because the values changed", "no longer apply, because the values changed")
	tell(Expired, "has expired", "have expired")
	tell(Unused, "is unused: it matches no difference", "are unused: they match no difference")
	return notes
}

// FaultNote tells why an entry covers nothing.
func (e *Entry) FaultNote(fault error) note.Note {
	return note.Warn("faulty-suppression", "suppression %s covers nothing: %v", e.ID, fault)
}
