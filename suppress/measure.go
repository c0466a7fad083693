package suppress

import (
	"cmp"

	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/table"
)

// Measure is a formula that gives a value for each difference of one result, such
// as a column of a report. Only one goroutine may use it.
type Measure struct {
	formula *formula.Formula
	cursor  *cursor
	parser  table.Parser
}

// CompileMeasure reads a formula, and checks its names against a subject.
func CompileMeasure(text string, s Subject) (*Measure, error) {
	syntax, err := formula.Parse(text)
	if err != nil {
		return nil, err
	}
	v := newVocabulary(s, syntax.Names())
	compiled, err := syntax.Compile(v.scope())
	return &Measure{formula: compiled, cursor: v.cursor()}, cmp.Or(err, v.lost)
}

// Of returns the formula's result for the difference at a position, as written and
// as meant. Both are valid until the next call.
func (m *Measure) Of(i int) (table.Cell, table.Value, error) {
	m.cursor.move(i)
	cell, reading, err := m.cursor.evaluator.Cell(m.formula, m.cursor)
	if reading == nil {
		reading = &table.Reading{}
	}
	m.parser.Reset()
	return cell, m.parser.Value(reading, cell), err
}
