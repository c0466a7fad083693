package statement

import (
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/words"
)

// doubt is the first warning of its cause, and how many more there were.
type doubt struct {
	first note.Note
	more  int
}

// doubt warns of something on a line that does not keep the file from being read.
func (w *writer) doubt(line int, cause note.Cause, format string, args ...any) {
	if at := slices.IndexFunc(w.doubts, func(d doubt) bool { return d.first.Cause == cause }); at >= 0 {
		w.doubts[at].more++
		return
	}
	w.doubts = append(w.doubts, doubt{first: note.Warn(cause, format, args...).At(w.origin.At(line))})
}

func (w *writer) warnings() []note.Note {
	var notes []note.Note
	for _, d := range w.doubts {
		if d.more > 0 {
			d.first.Text += fmt.Sprintf(" (and %s more like it)", words.Number(d.more))
		}
		notes = append(notes, d.first)
	}
	return notes
}

// summary says how the file was read.
func (w *writer) summary(title string) note.Note {
	const format = "read as %s, with a row for each entry; its headers and totals are compared only within that format"
	return note.Inform("statement-read", format, title).At(w.origin.File)
}
