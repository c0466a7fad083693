package sources

import (
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// unreadPart is a sheet or a member that was neither read nor left out by a setting.
func unreadPart(group, name string, origin table.Origin) table.Outside {
	return table.Outside{Group: group, Name: group + " " + name, Place: table.Place{Origin: origin, Line: 1}, Unread: true}
}

// leftOutNotes lists the sheets or members of a file that a setting left out, if there are any.
func leftOutNotes(file, setting, value string, names []string) []note.Note {
	if len(names) == 0 {
		return nil
	}
	listed := note.Inform("left-out-parts", "%s %s was chosen, which leaves out %s",
		setting, words.Quote(value), words.QuoteAll(names))
	return []note.Note{listed.At(file)}
}
