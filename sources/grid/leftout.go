package grid

import (
	"cmp"
	"fmt"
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
	// lines are the first few of the rows, or the last few of those that come from the end.
	lines []Row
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

// Keep takes the next row as a line for checks to see.
func (l *LeftOut) Keep(row Row) {
	if len(l.lines) < MarginRows && len(row.Cells) > 0 {
		l.lines = append(l.lines, row)
	}
}

// KeepBefore is Keep for the row before those so far.
func (l *LeftOut) KeepBefore(row Row) {
	if len(l.lines) < MarginRows && len(row.Cells) > 0 {
		l.lines = slices.Insert(l.lines, 0, row)
	}
}

// SetAside gives a table of one part the lines that were kept, after those that it has of a group.
func (l *LeftOut) SetAside(t *table.Table, group string) {
	number := 0
	for _, line := range t.Outside {
		if line.Group == group {
			number++
		}
	}
	for i, row := range l.lines {
		line := row.outside(t.Parts[0], group, fmt.Sprint(group, " ", number+i+1))
		line.Skipped = true
		t.Outside = append(t.Outside, line)
	}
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
