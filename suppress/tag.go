package suppress

import (
	"time"

	"github.com/tieout-dev/tieout/internal/bucket"
)

// Tag is what the entries of one decision have in common. A list does not store which entries were
// made together, so they are known by saying the same thing, on the same day and by the same hands.
type Tag struct {
	note  Note
	scope Scope
	// pattern is set for a pattern, which has terms of its own and so is a decision by itself.
	pattern *Entry
}

// Tag returns a value that is equal for the entries of one tag.
func (e *Entry) Tag() Tag {
	if e.Scope == Pattern {
		return Tag{pattern: e}
	}
	note := e.Note
	note.Author = e.By()
	note.Date, note.Expires = note.Date.In(time.UTC), note.Expires.In(time.UTC) // so that == compares the instants
	return Tag{note: note, scope: e.Scope}
}

// ByTag sorts some entries into those of each tag, in the order in which each first comes.
func ByTag(entries []*Entry) [][]*Entry { return bucket.By(entries, (*Entry).Tag) }
