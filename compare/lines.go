package compare

import (
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
)

// linePair compares what two sources have outside their tables, each in its own spelling.
type linePair struct {
	plan          *plan
	first, second int
}

func (pair linePair) same(a, b table.Outside) bool {
	if len(a.Cells) != len(b.Cells) {
		return isCutFrom(a.Cells, b.Cells) || isCutFrom(b.Cells, a.Cells)
	}
	return slices.EqualFunc(a.Cells, b.Cells, func(x, y string) bool { return pair.sameCell(x, y, a.Text && b.Text) })
}

// isCutFrom reports whether some cells are a line of one cell, as a file with commas reads it.
func isCutFrom(cells, whole []string) bool {
	samePiece := func(cell, piece string) bool { return cell == strings.TrimSpace(piece) }
	return len(whole) == 1 && slices.EqualFunc(cells, strings.Split(whole[0], ","), samePiece)
}

func (pair linePair) sameCell(a, b string, declaredText bool) bool {
	x, xDecided := pair.value(pair.first, a)
	y, yDecided := pair.value(pair.second, b)
	if a == b {
		return !xDecided || !yDecided || x.Kind != y.Kind || x.Equal(y)
	}
	// Dates are always text in JSON, so only of a number does that say anything.
	asText := pair.plan.options.Strict || declaredText && x.Kind == table.Number
	return !asText && x.Equal(y)
}

func (pair linePair) value(source int, text string) (value table.Value, decided bool) {
	cell := table.Cell{Bytes: []byte(text)}
	reading := table.Reading{Spelling: pair.plan.surveys[source].DecideBeside(cell)}
	return new(table.Parser).Value(&reading, cell), !reading.Spelling.Undecided()
}
