package ui

import (
	"slices"
	"strconv"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/reading"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// notes returns what the analyst should know about the result, the most pressing first.
func (m *model) notes() []note.Note {
	if m.review == nil {
		return m.whole.notes
	}
	notes := m.review.AllNotes()
	if names := m.review.Result.KeyNames(); m.review.Result.KeyFound && len(names) > 0 {
		message := "the key %s was found; K on the Columns screen chooses another"
		if m.review.Result.KeyDeclared {
			message = "the key %s is the declared primary key; K on the Columns screen chooses another"
		}
		notes = append(notes, note.Inform("key-found", message, words.QuoteAll(names)))
	}
	return byUrgency(notes)
}

// byUrgency puts warnings before the other notes, and first those that a setting deals with.
func byUrgency(notes []note.Note) []note.Note {
	rank := func(n note.Note) int {
		switch {
		case n.Severity != note.Warning:
			return 2
		case n.Remedy.Name == "":
			return 1
		}
		return 0
	}
	slices.SortStableFunc(notes, func(a, b note.Note) int { return rank(a) - rank(b) })
	return notes
}

// firstNote returns the note that stands above the keys. That few rows pair is for the alarm to say.
func firstNote(notes []note.Note) (first note.Note, found bool) {
	at := slices.IndexFunc(notes, func(n note.Note) bool { return n.Cause != review.FewPairedCause })
	if at < 0 {
		return first, false
	}
	return notes[at], true
}

// notesOfWhole returns the notes of many tables. A rename takes a key here, and no edit by hand.
func notesOfWhole(s *tableset.Set) []note.Note {
	var notes []note.Note
	for _, rename := range s.Renames {
		notes = append(notes, note.Warn(tableset.RenameCause, "%s in %s may be %s; m on either pairs them",
			words.Quote(rename.Other), rename.Source, words.Quote(rename.Table)))
	}
	for _, n := range s.AllNotes() {
		if n.Cause != tableset.RenameCause || len(s.Renames) == 0 { // a recorded run has only the note
			notes = append(notes, n)
		}
	}
	return byUrgency(notes)
}

// remedies returns the settings that a note names. They are applied inside a table.
func (m *model) remedies(n note.Note) []review.Remedy {
	if m.review == nil {
		return nil
	}
	return m.review.Remedies(n)
}

func (m *model) applyNote() {
	if m.review == nil {
		m.Say("A applies a note of one table; enter goes into it.")
		return
	}
	if first, found := firstNote(m.notes()); found {
		if remedies := m.remedies(first); len(remedies) > 0 {
			reading.Apply(m, m.review, remedies[0])
			return
		}
	}
	m.Say("No note above the keys names a setting; n lists them all, and R changes how a source is read.")
}

func (m *model) openNotes() {
	notes := m.notes()
	log := slices.Clone(m.status.log)
	if len(notes)+len(log) == 0 {
		m.Say("There are no notes on this comparison.")
		return
	}
	reader := &dialog.Reader{Title: "Notes"}
	offers := make([][]draw.Line, len(notes))
	for i, n := range notes {
		offers[i] = m.offerRemedies(reader, n)
	}
	reader.Text = func(width int) []draw.Line {
		var lines []draw.Line
		for i, n := range notes {
			lines = append(lines, draw.Hang(screen.NoteSign(n), draw.Whole(theme.Plain, n.String()), width)...)
			lines = append(lines, offers[i]...)
		}
		for _, event := range log {
			lines = append(lines, draw.Hang(draw.Text(theme.Muted, "· "), draw.Whole(theme.Plain, event), width)...)
		}
		return lines
	}
	m.Open(reader)
}

// offerRemedies gives each new remedy of a note the next digit, while there is one, and returns a line for each.
func (m *model) offerRemedies(reader *dialog.Reader, n note.Note) []draw.Line {
	const digits = 9
	if len(reader.Actions) == digits {
		return nil
	}
	var lines []draw.Line
	for _, remedy := range m.remedies(n) {
		offer := reading.Describe(remedy) + " for " + words.List(remedy.Sources)
		offered := slices.ContainsFunc(reader.Actions, func(b keys.Binding) bool { return b.Help == offer })
		if offered || len(reader.Actions) == digits {
			continue
		}
		key := strconv.Itoa(len(reader.Actions) + 1)
		reader.Actions = append(reader.Actions, keys.Binding{Keys: key, Help: offer, Do: func() {
			reader.Close()
			reading.Apply(m, m.review, remedy)
		}})
		lines = append(lines, draw.Text(theme.Accent, "  "+key).Add(theme.Muted, " "+offer))
	}
	return lines
}
