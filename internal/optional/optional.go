// Package optional keeps account of the settings that are given for many tables at once. Each
// applies to the tables that it can, and one that applies to none is a mistake.
package optional

import (
	"errors"
	"slices"
	"sync"

	"github.com/tieout-dev/tieout/internal/words"
)

// Log is what became of such settings in one table. Any goroutine may use it. The nil Log
// is that of a table on its own, whose settings are all required.
type Log struct {
	mu       sync.Mutex
	attempts []Attempt
}

// Attempt is what became of one setting.
type Attempt struct {
	// Label says which it is, and where it was given. It is the same in every table.
	Label string
	// Flag is set if it is not the job's.
	Flag bool
	// Miss says why it did not apply. It is nil if it did.
	Miss error
}

// Setting is one that need not apply to this table. The nil Setting must.
type Setting struct {
	log   *Log
	label string
	flag  bool
}

// OfJob returns a setting that the job gives.
func (l *Log) OfJob(label string) *Setting { return l.setting(label, false) }

// OfFlag returns a setting that a flag gives.
func (l *Log) OfFlag(label string) *Setting { return l.setting(label, true) }

func (l *Log) setting(label string, flag bool) *Setting {
	if l == nil {
		return nil
	}
	return &Setting{log: l, label: label, flag: flag}
}

// Attempts returns what has been tried so far.
func (l *Log) Attempts() []Attempt {
	if l == nil {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.attempts)
}

// Tried records that the setting applied, or why it did not.
func (s *Setting) Tried(miss error) {
	if s == nil {
		return
	}
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	s.log.attempts = append(s.log.attempts, Attempt{Label: s.label, Flag: s.flag, Miss: miss})
}

// Retract records that the setting did not apply after all.
func (s *Setting) Retract(miss error) {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	for i := range s.log.attempts {
		if attempt := &s.log.attempts[i]; attempt.Label == s.label {
			attempt.Miss = miss
		}
	}
}

// Outranked records that another setting took its place, which is no fault of its own.
func (s *Setting) Outranked() { s.Tried(nil) }

// lack is the error of a name that is not among those known.
type lack struct {
	error

	name  string
	known []string
}

// Lacking marks an error as that of a name which this table lacks, and another may have.
func Lacking(err error, name string, known []string) error { return lack{err, name, known} }

// IsLack reports whether an error was marked by Lacking.
func IsLack(err error) bool { return errors.As(err, new(lack)) }

// IsMisspelling reports whether an error is that of a lacking name which is nearly a known one.
func IsMisspelling(err error) bool {
	var l lack
	if !errors.As(err, &l) {
		return false
	}
	_, near := words.Misspelt(l.name, l.known)
	return near
}

// NoColumn returns the error of a column that is not among the known ones.
func NoColumn(name string, known []string) error {
	return Lacking(noColumn{name, known}, name, known)
}

// noColumn puts its words together only if it is shown, as few are.
type noColumn struct {
	name  string
	known []string
}

func (e noColumn) Error() string {
	return "there is no column " + words.Quote(e.name) + "; " + words.Suggest(e.name, e.known)
}
