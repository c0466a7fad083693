package suppress

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/internal/yamllist"
)

// Change is an edit of a list of suppressions.
type Change = yamllist.Change[Entry]

// List is the format of a job's list of suppressions.
var List = &yamllist.Format[Entry]{
	Field:     "suppressions",
	Noun:      "suppression",
	Comment:   "Differences that have been explained.",
	Version:   "1",
	NewReader: func() func(*yamlfile.Node) (*Entry, error) { return newEntryReader().read },
	Render:    (*Entry).render,
	Check:     (*Entry).Check,
	Order:     order,
	Parts: func(e *Entry) yamllist.Parts {
		return yamllist.Parts{ID: &e.ID, Author: &e.Author, Date: &e.Date, Written: &e.written}
	},
	Describe:   (*Entry).tell,
	Supersedes: (*Entry).supersedes,
}

// order puts what follows a difference up after its tag, and leaves comments as they were written.
func order(a, b *Entry) int {
	byPlace := cmp.Or(a.Compare(&b.Target), a.rank()-b.rank())
	if byPlace != 0 || a.Comment != "" {
		return byPlace
	}
	return strings.Compare(a.ID, b.ID)
}

func (n Note) rank() int {
	switch {
	case n.Comment != "":
		return 2
	case n.Owner != "":
		return 1
	}
	return 0
}

// Compare orders targets by their tables, their keys and their columns.
func (t *Target) Compare(other *Target) int {
	byText := func(a, b Field) int { return strings.Compare(a.Text, b.Text) }
	return cmp.Or(
		slices.Compare(t.Tables, other.Tables),
		slices.CompareFunc(t.Key, other.Key, byText),
		strings.Compare(t.Column, other.Column),
	)
}

// Pruned is why entries go that are no longer needed.
const Pruned = "unused or expired"

// Removal returns the change that removes some entries.
func Removal(entries []*Entry) Change {
	var change Change
	for _, entry := range entries {
		change.Remove = append(change.Remove, entry.ID)
	}
	return change
}

// Removed returns those entries of a list that a change removes.
func Removed(entries []*Entry, change Change) []*Entry {
	goes := map[string]bool{}
	for _, id := range change.Remove {
		goes[id] = true
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e *Entry) bool { return !goes[e.ID] })
}
