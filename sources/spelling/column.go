package spelling

import (
	"context"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
)

// Reading returns how to read a column whose values are about to be used, as a
// rule uses them. It fails if they have two meanings. source names the table, for that error.
func (s *Survey) Reading(ctx context.Context, column int, source string) (table.Reading, error) {
	reading := s.Readings()[column]
	if !reading.Spelling.Undecided() {
		return reading, nil
	}
	var parser table.Parser
	return reading, s.table.EachRow(ctx, func(place table.Place, cells []table.Cell) error {
		parser.Reset()
		if parser.Ambiguous(reading, cells[column]) {
			return Undecided(place.String(), source, s.table.Columns[column].Name, reading.Spelling, cells[column])
		}
		return nil
	})
}

// AsText returns how to read a column that the user has said is text.
func (s *Survey) AsText(column int) table.Reading {
	reading := s.Readings()[column]
	reading.Text = true
	reading.Spelling = reading.Spelling.OfText()
	return reading
}

// Readings returns how to read each column of a table that was surveyed whole.
func (s *Survey) Readings() []table.Reading {
	readings := make([]table.Reading, len(s.columns))
	for c, decision := range s.Decide(nil) {
		readings[c].Nulls = s.table.Columns[c].Reading.Nulls
		readings[c].Text = s.OfCodes(c) && !s.HasDates(c)
		readings[c].Spelling = decision.Spelling
		if readings[c].Text {
			readings[c].Spelling = decision.Spelling.OfText()
		}
	}
	return readings
}

// Notes tell why some cells that look like numbers or dates stay text.
func (s *Survey) Notes() (notes []note.Note) {
	for _, decision := range s.Decide(nil) {
		if decision.Note != nil {
			notes = append(notes, *decision.Note)
		}
	}
	return notes
}
