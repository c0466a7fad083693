package spelling

import (
	"context"

	"github.com/tieout-dev/tieout/internal/table"
)

// Reading returns how to read a column whose values are about to be used, as a
// rule uses them. It reads on only if the first rows leave the spelling open, and
// fails if all of them do. source names the table, for that error.
func (s *Survey) Reading(
	ctx context.Context,
	column int,
	source string,
	progress *table.Progress,
) (table.Reading, error) {
	counts := &s.columns[column]
	if !s.Whole {
		switch reading := s.reading(column, Decision{}); {
		case s.local:
			// A rule has no second chance, so it does not go by the first rows alone.
		case counts.any(table.PlainPoint):
			reading.Spelling.Decimal = table.DecimalPoint // later values may be large enough for thousands marks
			return reading, nil
		case counts.any(table.PlainDate) || s.HasOnlyWords(column):
			return reading, nil
		}
		if err := s.Complete(ctx, progress); err != nil {
			return table.Reading{}, err
		}
	}
	reading := s.Known()[column]
	if !reading.Spelling.Undecided() {
		return reading, nil
	}
	var parser table.Parser
	return reading, s.table.EachRow(ctx, func(place table.Place, cells []table.Cell) error {
		parser.Reset()
		if parser.Ambiguous(reading, cells[column]) {
			return Undecided(place.String(), source, s.table.Columns[column].Name, cells[column])
		}
		return nil
	})
}

// Known returns how to read each column, by what has been surveyed so far.
func (s *Survey) Known() []table.Reading {
	readings := make([]table.Reading, len(s.columns))
	for c, decision := range s.Decide() {
		readings[c] = s.reading(c, decision)
	}
	return readings
}

func (s *Survey) reading(column int, d Decision) table.Reading {
	return table.Reading{Spelling: d.Spelling, Nulls: s.table.Columns[column].Reading.Nulls}
}
