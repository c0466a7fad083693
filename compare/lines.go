package compare

import (
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
)

// speller decides the spelling of a cell outside one source's table.
type speller func(table.Cell) table.Spelling

// linePair compares what two sources have outside their tables, each in its own spelling.
type linePair struct {
	first, second speller
	strict        bool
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
	x, xDecided := pair.first.value(a)
	y, yDecided := pair.second.value(b)
	if a == b {
		return !xDecided || !yDecided || x.Kind != y.Kind || x.Equal(y)
	}
	// Dates are always text in JSON, so only of a number does that say anything.
	asText := pair.strict || declaredText && x.Kind == table.Number
	return !asText && x.Equal(y) && !inTwoCurrencies(a, b)
}

func inTwoCurrencies(a, b string) bool {
	var parser table.Parser
	x, _ := parser.Amount(parser.Unwrap(table.Cell{Bytes: []byte(a)}))
	y, _ := parser.Amount(parser.Unwrap(table.Cell{Bytes: []byte(b)}))
	return x.Currency != "" && y.Currency != "" && x.Currency != y.Currency
}

func (spell speller) value(text string) (value table.Value, decided bool) {
	cell := table.Cell{Bytes: []byte(text)}
	reading := table.Reading{Spelling: spell(cell)}
	return new(table.Parser).Value(&reading, cell), !reading.Spelling.Undecided()
}
