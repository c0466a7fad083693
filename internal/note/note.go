// Package note holds what tieout has to tell beside a result. Code goes by a
// note's fields; only people read its text.
package note

import (
	"fmt"
	"slices"
)

// Severity is how much a note matters.
type Severity string

// The severities.
const (
	// Warning tells of something that may make the result other than was meant.
	Warning Severity = "warning"
	// Info tells how the request was understood, or what was done.
	Info Severity = "info"
)

// Cause names a kind of note, as in "title-rows". Histories store it.
type Cause string

// Note is one thing to tell.
type Note struct {
	Severity Severity
	// Source is the source or table that it is about, if it is about one.
	Source string
	// Place is the file, sheet or line that it is about, if any.
	Place string
	Cause Cause
	Text  string
	// Remedy is the reading setting that the text names, and Otherwise a second one. They are not stored.
	Remedy, Otherwise Setting
}

// Setting is a reading setting of the note's source or, if it has none, of every source.
type Setting struct {
	Name string
	// Value is empty if only the analyst can tell.
	Value string
}

// Warn returns a warning, with its text formatted as by fmt.Sprintf.
func Warn(cause Cause, format string, args ...any) Note {
	return Note{Severity: Warning, Cause: cause, Text: fmt.Sprintf(format, args...)}
}

// Inform is Warn for a note that calls for nothing.
func Inform(cause Cause, format string, args ...any) Note {
	return Note{Severity: Info, Cause: cause, Text: fmt.Sprintf(format, args...)}
}

// At returns the note with a place.
func (n Note) At(place string) Note {
	n.Place = place
	return n
}

// About returns the note with a source.
func (n Note) About(source string) Note {
	n.Source = source
	return n
}

// Offering returns the note with a setting that deals with it, after any that it has.
func (n Note) Offering(setting, value string) Note {
	if n.Remedy.Name == "" {
		n.Remedy = Setting{setting, value}
	} else {
		n.Otherwise = Setting{setting, value}
	}
	return n
}

func (n Note) String() string {
	if n.Place == "" {
		return n.Text
	}
	return n.Place + ": " + n.Text
}

// AllAbout returns some notes with a source, unless they have one.
func AllAbout(source string, notes []Note) []Note {
	var all []Note
	for _, n := range notes {
		if n.Source == "" {
			n.Source = source
		}
		all = append(all, n)
	}
	return all
}

// Texts returns notes as people read them.
func Texts(notes []Note) []string {
	var texts []string
	for _, n := range notes {
		texts = append(texts, n.String())
	}
	return texts
}

// AppendNew appends those of some more notes that have not been told yet.
func AppendNew(notes []Note, more ...Note) []Note {
	for _, n := range more {
		if !slices.ContainsFunc(notes, func(told Note) bool { return told.Place == n.Place && told.Text == n.Text }) {
			notes = append(notes, n)
		}
	}
	return notes
}
