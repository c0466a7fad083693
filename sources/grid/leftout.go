package grid

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// How many rows that were left out are shown, and how many bytes of each.
const (
	shownRows  = 20
	shownBytes = 2000
)

// LeftOut gathers the rows that a setting leaves out. They may be data, so the result shows them.
type LeftOut struct {
	Setting string

	texts []string
	rows  int
}

// Add takes the next row.
func (l *LeftOut) Add(text string) {
	l.rows++
	if len(l.texts) < shownRows {
		l.texts = append(l.texts, quoteRow(text))
	}
}

// AddBefore takes the row before those so far, for a reader that works back from the end.
func (l *LeftOut) AddBefore(text string) {
	l.rows++
	l.texts = slices.Insert(l.texts[:min(len(l.texts), shownRows-1)], 0, quoteRow(text))
}

func quoteRow(text string) string {
	if len(text) > shownBytes {
		text = text[:shownBytes] + "…"
	}
	return `"` + words.Printable(strings.ToValidUTF8(text, "\ufffd")) + `"`
}

// Notes shows the rows, if there are any.
func (l *LeftOut) Notes(origin table.Origin) []note.Note {
	if l.rows == 0 {
		return nil
	}
	list := someOf(l.texts, l.rows)
	shown := note.Inform("left-out-rows", "%s left out %s: %s", l.Setting, words.Count(l.rows, "row"), list)
	return []note.Note{shown.At(origin.String())}
}

// Written returns the row as a line of text. A sheet's row, which has no separator, gets commas.
func (r Row) Written(separator string) string { return strings.Join(r.Cells, cmp.Or(separator, ",")) }
