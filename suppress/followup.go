package suppress

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"
)

// An entry that has an owner or a comment in the place of a verdict follows differences
// up. It covers none, so it cannot close one, and no tag takes its place. Each comment is
// an entry of its own, so that people who write at once, or on two branches, only ever add.

// Nobody stands for no owner, wherever people name one.
const Nobody = "nobody"

// FollowUp is who is to settle a difference, and what has been said of it.
type FollowUp struct {
	// Assignment is nil if it has no owner.
	Assignment *Entry
	// Comments are oldest first.
	Comments []*Entry
}

// Owner names who is to settle the difference, if anyone is.
func (r Ruling) Owner() string {
	if r.FollowUp == nil || r.FollowUp.Assignment == nil {
		return ""
	}
	return r.FollowUp.Assignment.Owner
}

// OwnedBy reports whether the difference has an owner, who may be Nobody.
func (r Ruling) OwnedBy(name string) bool {
	if IsNobody(name) {
		return r.Owner() == ""
	}
	return strings.EqualFold(r.Owner(), name)
}

// Comments returns what has been said of the difference, oldest first.
func (r Ruling) Comments() []*Entry {
	if r.FollowUp == nil {
		return nil
	}
	return r.FollowUp.Comments
}

// IsNobody reports whether a name stands for no owner.
func IsNobody(name string) bool { return name == "" || strings.EqualFold(name, Nobody) }

// FollowsUp reports whether the note is an owner or a comment, and not a verdict.
func (n Note) FollowsUp() bool { return n.Owner != "" || n.Comment != "" }

// Says returns what the note says: a verdict or the word owner or comment, and the text that goes with that.
func (n Note) Says() (what, text string) {
	switch {
	case n.Owner != "":
		return "owner", n.Owner
	case n.Comment != "":
		return "comment", n.Comment
	}
	return n.Verdict, n.Reason
}

func (n Note) checkFollowUp() error {
	switch {
	case n.Verdict != "" || n.Reason != "" || n.Owner != "" && n.Comment != "":
		return errors.New("an entry has a verdict and a reason, or an owner, or a comment; give each an entry of its own")
	case strings.TrimSpace(n.Owner+n.Comment) == "":
		return errors.New("this owner or comment is blank; fill it in, or remove the entry")
	case strings.ContainsFunc(n.Owner, unicode.IsControl):
		return errors.New("an owner is a name on one line; put the rest in a comment")
	case n.Owner != "" && IsNobody(n.Owner):
		return errors.New("nobody cannot be an owner; remove the entry")
	}
	return nil
}

// Assignment returns the entry that gives a target an owner. A target has one, so its id is the same for any owner.
func Assignment(t Target, owner string) Entry {
	return Entry{ID: followUpID(&t, "owner"), Target: t, Note: Note{Owner: owner}}
}

// Comment returns the entry for a comment that was written in sight of so many earlier ones.
// That number tells one that is said again from one that is imported again.
func Comment(t Target, text string, earlier int) Entry {
	return Entry{ID: followUpID(&t, fmt.Sprint("comment ", earlier, " ", text)), Target: t, Note: Note{Comment: text}}
}

func followUpID(t *Target, what string) string {
	return fmt.Sprintf("%016x", xxh3.HashString(t.Same()+what))
}

// usualID is the id of an entry that was given none.
func (e *Entry) usualID() string {
	switch {
	case e.Owner != "":
		return Assignment(e.Target, e.Owner).ID
	case e.Comment != "":
		return Comment(e.Target, e.Comment, 0).ID
	}
	return e.Target.ID()
}

// Same returns a text that is the same for entries that are versions of one another.
func (e *Entry) Same() string {
	switch {
	case e.Owner != "":
		return e.Target.Same() + " owner"
	case e.Comment != "":
		return e.Target.Same() + " comment " + e.ID
	}
	return e.Target.Same()
}

// Assignments returns those entries of a list that give an owner to just one of some targets.
func Assignments(entries []*Entry, targets []Target) []*Entry {
	wanted := map[string]bool{}
	for i := range targets {
		wanted[targets[i].Same()] = true
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e *Entry) bool {
		return e.Owner == "" || !wanted[e.Target.Same()]
	})
}

// Owners returns the owners in a list, in order, each in its first spelling.
func Owners(entries []*Entry) []string {
	var owners []string
	seen := map[string]bool{"": true}
	for _, entry := range entries {
		if folded := strings.ToLower(entry.Owner); !seen[folded] {
			seen[folded] = true
			owners = append(owners, entry.Owner)
		}
	}
	slices.Sort(owners)
	return owners
}

// follow gives an owner or a comment to every difference that its entry matches. Narrow
// entries come first, so a difference keeps the first owner that it gets.
func (o *Outcome) follow(entry *Entry, m *matcher) Use {
	found, err := m.find(&entry.Target, func(i int) bool { return m.speaksOf(entry, i) })
	use := o.useOf(entry, found, err)
	if use.State != Active {
		return use
	}
	o.Rulings.Amend(found.Positions, func(r *Ruling) { r.FollowUp = r.FollowUp.with(entry) })
	return use
}

func (f *FollowUp) with(entry *Entry) *FollowUp {
	next := &FollowUp{}
	if f != nil {
		*next = *f
	}
	switch {
	case entry.Comment != "":
		next.Comments = append(slices.Clip(next.Comments), entry)
		slices.SortStableFunc(next.Comments, func(a, b *Entry) int { return a.Date.Compare(b.Date) })
	case next.Assignment == nil:
		next.Assignment = entry
	}
	return next
}
