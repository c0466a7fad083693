package spelling

import "github.com/tieout-dev/tieout/internal/table"

// fromCensus is the whole survey of a table that lacks some of its source's rows.
func fromCensus(t *table.Table) *Survey {
	s := newSurvey(t)
	var parser table.Parser
	for c, figures := range t.Census.Columns {
		var counted tally
		s.whole[c] = true
		for _, figure := range figures {
			if figure.InList || figure.Cell.Type != table.TypeList && !isNull(&t.Columns[c], &figure.Cell) {
				counted.count(&parser, &figure.Cell, figure.Count, false)
			}
		}
		s.set(c, &counted)
	}
	return s
}
