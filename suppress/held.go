package suppress

import (
	"cmp"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/internal/approval"
	"github.com/tieout-dev/tieout/internal/yamllist"
)

// Standing says whether the entry has the approval that its job asks for.
func (e *Entry) Standing() approval.Standing { return e.written.Standing() }

// Held reports whether the entry has no effect for want of that.
func (e *Entry) Held() bool { return !e.Standing().State.InForce() }

// Editors changed the entry after its author.
func (e *Entry) Editors() []string { return e.written.Record().Editors }

// By names its author, and any editors.
func (e *Entry) By() string { return e.written.By(e.Author) }

// ApprovedBy names who approved the entry, if anyone had to and has.
func (e *Entry) ApprovedBy() string {
	if standing := e.Standing(); standing.State == approval.Approved {
		return standing.Stamp.By
	}
	return ""
}

// Hands names all who had a hand in the entry.
func (e *Entry) Hands() string {
	if approver := e.ApprovedBy(); approver != "" {
		return e.By() + ", approved by " + approver
	}
	return e.By()
}

// DescribeTerms says for how long the entry applies, and to how much.
func (e *Entry) DescribeTerms() string {
	terms := e.DescribePin()
	if e.Cap > 0 {
		terms += ", up to " + e.DescribeCap()
	}
	if !e.Expires.IsZero() {
		terms += ", until " + e.Expires.Format(time.DateOnly)
	}
	return terms
}

func (e *Entry) tell() yamllist.Told {
	told := yamllist.Told{ID: e.ID, About: e.Describe(), Says: e.Verdict, Terms: e.DescribeTerms(), Reason: e.Reason}
	if e.FollowsUp() {
		what, text := e.Says()
		told.Says = what + ": " + text
	}
	return told
}

// supersedes reports whether the entry is about other values than one whose place it takes, or is no tag.
func (e *Entry) supersedes(before *Entry) bool {
	if e.FollowsUp() || before.FollowsUp() {
		return true
	}
	bothPinned := e.Scope == Pinned && before.Scope == Pinned
	return bothPinned && !slices.Equal(e.pins(), before.pins())
}

func (t *Target) pins() (texts []string) {
	for _, pin := range slices.Concat(t.Values, t.Stored, t.Contents) {
		texts = append(texts, pin.Name+"="+pin.Text)
	}
	slices.Sort(texts)
	return texts
}

// Waits reports whether the difference has a tag that waits for approval.
func (r Ruling) Waits() bool { return r.Held != nil && r.Held.heldState() == Waiting }

// hold shows an entry that is not approved on the differences that it would cover.
func (o *Outcome) hold(entry *Entry, m *matcher) Use {
	if err := o.allowed.Check(entry.Verdict); err != nil {
		return Use{State: Faulty, Fault: err}
	}
	found, err := m.find(&entry.Target, func(i int) bool {
		ruling := o.Rulings.At(i)
		outranked := ruling.Entry != nil && ruling.Entry.width() < entry.width()
		occupied := entry.Scope != Pattern && ruling.Held != nil && ruling.Held.Scope == entry.Scope
		return ruling.Open() && !outranked && !occupied && m.speaksOf(entry, i)
	})
	if entry.Scope != Pattern && len(found.Positions) > 1 {
		found.Positions = m.meant(entry, found.Positions)
	}
	use := o.useOf(entry, found, err)
	switch use.State {
	case Active:
		o.Rulings.Amend(found.Positions, func(r *Ruling) { r.Held = cmp.Or(r.Held, entry) })
	case Unused:
		o.lapse(entry, m, false)
	default:
		return use
	}
	use.State = entry.heldState()
	return use
}

func (e *Entry) heldState() State {
	if e.Standing().State == approval.Rejected {
		return Rejected
	}
	return Waiting
}
