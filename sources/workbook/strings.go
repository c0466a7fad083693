package workbook

import (
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// Strings is the table of text that cells refer to by number. It keeps to the memory budget.
type Strings struct{ texts scratch.Texts }

// Room returns what to append the next string to, for Add.
func (s *Strings) Room() []byte { return s.texts.Open }

// Add takes the room back, with one more string at its end.
func (s *Strings) Add(room []byte) error {
	// No more is needed of a string that is too long, to refuse the cell that has it.
	s.texts.Open = room[:min(len(room), len(s.texts.Open)+table.MaxCellBytes+1)]
	return s.texts.End()
}

// At returns string n, from 0, and whether there is one.
func (s *Strings) At(n int) ([]byte, bool) {
	if uint(n) >= uint(s.texts.Len()) {
		return nil, false
	}
	return s.texts.At(n), true
}

// Lacks returns the error for a cell that refers to a string which is not there.
func (s *Strings) Lacks(reference string) error {
	return Damaged("it refers to shared string %.20s, but there are %d", reference, s.texts.Len())
}
