package compare

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/spelling"
)

// This file tells the analyst what became of a column's currency.

func keptCurrencyNote(column string, decisions []*spelling.Decision) note.Note {
	codes := words.List(spelling.CurrenciesOf(decisions))
	var has string
	switch spelling.WhyKept(decisions) {
	case spelling.BesidePercents:
		has = "percentages beside amounts in " + codes
	case spelling.PartlyMarked:
		has = codes + " on only some of its numbers"
	default:
		has = "amounts in several currencies (" + codes + ")"
	}
	return note.Warn("currencies", "column %s has %s, so an amount equals only one in its own currency, "+
		"and never a bare number", words.Quote(column), has)
}

// noteDroppedCurrency records whether only some of the agreeing cells at position i of w.cells have a currency.
func (w *worker) noteDroppedCurrency(i, column int, in SourceSet) {
	counts := &w.tally.columns[column]
	reading := &w.plan.readings[in.First()][column]
	extras := reading.Spelling.Extras & (table.Currencies | table.KeptCurrencies)
	if extras != table.Currencies || counts.droppedCurrency {
		return
	}
	var marked SourceSet
	for s := range in.All() {
		if w.hasCurrency(w.cells[s][i]) {
			marked |= 1 << s
		}
	}
	counts.droppedCurrency = marked != 0 && marked != in
}

func (w *worker) hasCurrency(cell table.Cell) bool {
	if cell.Type == table.TypeList {
		return slices.ContainsFunc(table.Elements(cell), w.hasCurrency)
	}
	return table.Carrier(w.parser.Unwrap(cell)) != table.General
}

func (p *plan) notesOnDroppedCurrencies(t *tally) (notes []note.Note) {
	for c, column := range p.columns {
		if t.columns[c].droppedCurrency {
			notes = append(notes, note.Inform("dropped-currency", "in column %s, amounts with a currency were taken to "+
				"equal bare numbers; --text compares a column as written", words.Quote(column.Name)))
		}
	}
	return notes
}
