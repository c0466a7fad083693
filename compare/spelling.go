package compare

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/spelling"
)

// decideSpellings sets the readings from the surveys, and reports whether any changed.
func (p *plan) decideSpellings() (changed bool) {
	decisions := p.decide()
	p.spellingNotes = make([][]note.Note, len(p.columns))
	for c, column := range p.columns {
		// An ignored column needs its spelling too, for verdict rules and the golden record.
		var own []*spelling.Decision
		for s := range column.In.All() {
			own = append(own, &decisions[s][p.at[s][c]])
		}
		own[0].Labels = own[0].Labels || namesCode(column.Name)
		spelling.Align(own)
		if p.isText(c) {
			changed = p.unwrapText(c, own[0].Spelling) || changed
			continue
		}
		if own[0].Spelling.Extras&table.KeptCurrencies != 0 && column.Role != Ignored {
			p.spellingNotes[c] = append(p.spellingNotes[c], keptCurrencyNote(column.Name, own))
		}
		truths := p.holdsTruths(c)
		for s := range column.In.All() {
			decision := &decisions[s][p.at[s][c]]
			if truths {
				decision.Spelling.Extras |= table.Truths
			}
			if slices.Contains(p.currencyColumns, [2]int{s, c}) {
				decision.Spelling = decision.Spelling.KeepingCurrency()
			}
			changed = changed || p.readings[s][c].Spelling != decision.Spelling
			p.readings[s][c].Spelling = decision.Spelling
			if decision.Note != nil && column.Role != Ignored {
				p.spellingNotes[c] = append(p.spellingNotes[c], decision.Note.About(p.sources[s].Name))
			}
		}
	}
	for _, c := range p.key {
		changed = p.readSerials(c) || changed
	}
	return changed
}

// unwrapText has a column of text drop what guards its cells, and reports whether that is a change.
func (p *plan) unwrapText(c int, spelt table.Spelling) (changed bool) {
	for s := range p.columns[c].In.All() {
		own := &p.readings[s][c].Spelling
		changed = changed || own.OfText() != spelt.OfText()
		own.Extras |= spelt.OfText().Extras
	}
	return changed
}

// decide returns each source's own decisions. Commas that another source takes
// for those of lists will be read so here too, and so must not decide other columns.
func (p *plan) decide() [][]spelling.Decision {
	decisions := make([][]spelling.Decision, len(p.sources))
	for s, survey := range p.surveys {
		decisions[s] = survey.Decide(nil)
	}
	lists := make([][]int, len(p.sources))
	for c, column := range p.columns {
		var weak SourceSet
		listed := false
		for s := range column.In.All() {
			decision := &decisions[s][p.at[s][c]]
			listed = listed || decision.Lists
			if decision.Weak {
				weak |= 1 << s
			}
		}
		for s := range weak.All() {
			if listed {
				lists[s] = append(lists[s], p.at[s][c])
			}
		}
	}
	for s, survey := range p.surveys {
		if lists[s] != nil {
			decisions[s] = survey.Decide(lists[s])
		}
	}
	return decisions
}

// notesOnSpelling returns the notes of the columns in which a difference shows what they are about.
func (p *plan) notesOnSpelling(t *tally) (notes []note.Note) {
	for c, own := range p.spellingNotes {
		if t.columns[c].localInRecord {
			notes = append(notes, own...)
		}
	}
	return append(notes, p.notesOnRounding()...)
}

// readSerials has the numbers of a key column read as dates if some source has
// dates there. Cells get this pair by pair, but a key is hashed before its partner is known.
// It reports whether that is a change.
func (p *plan) readSerials(c int) (changed bool) {
	serials := p.anySurvey(c, (*spelling.Survey).HasDates) &&
		(p.anySurvey(c, (*spelling.Survey).HasNumbers) || p.anySurvey(c, (*spelling.Survey).HasStamps))
	changed = serials != p.readings[0][c].Serials
	for s := range p.sources {
		reading := &p.readings[s][c]
		reading.Serials = serials
		// A time zone is for the times that a clock showed, which an epoch time is not.
		reading.Instants = serials && (reading.Instants || reading.Clock != "")
	}
	return changed
}

func (p *plan) forgetSerials() {
	for _, readings := range p.readings {
		for c := range readings {
			readings[c].Serials, readings[c].Instants = false, false
		}
	}
}

// doubt is a cell whose outcome depends on a spelling that nothing decides.
type doubt struct {
	source, column int
	origin         table.Origin
	line           int
	cell           table.Cell
}

func earlier(a, b *doubt) *doubt {
	if a == nil || b != nil && slices.Compare([]int{b.source, b.line, b.column}, []int{a.source, a.line, a.column}) < 0 {
		return b
	}
	return a
}

func (p *plan) doubtError(d *doubt) error {
	spelt := p.readings[d.source][d.column].Spelling
	return spelling.Undecided(d.origin.At(d.line), p.sources[d.source].Name, p.columns[d.column].Name, spelt, d.cell)
}

// raiseDoubt records the first ambiguous cell among w.cells at a position.
func (w *worker) raiseDoubt(in SourceSet, i, column int) {
	for s := range in.All() {
		cell, r := w.cells[s][i], &w.rows[s]
		if w.parser.Ambiguous(w.plan.readings[s][column], cell) {
			cell.Bytes = slices.Clone(cell.Bytes)
			w.tally.doubt = earlier(w.tally.doubt, &doubt{s, column, r.view.origin, r.line, cell})
			return
		}
	}
}

// agreeEitherWay judges an undecided cell under both its spellings. If the
// outcomes differ, the comparison cannot go on.
func (w *worker) agreeEitherWay(i int, in SourceSet) bool {
	check := &w.plan.checks[i]
	var agree [2]bool
	for way := range agree {
		agree[way] = w.readValues(i, in, w.plan.settled[way]) || check.tolerance.Allows(w.values)
	}
	if agree[0] != agree[1] {
		w.raiseDoubt(in, i, check.column)
	}
	w.readValues(i, in, w.plan.readings)
	return agree[0] && agree[1]
}

// doubtKey raises a doubt about an unpaired row whose key is ambiguous, if
// another source writes that column in a way that is not.
func (w *worker) doubtKey(present SourceSet) {
	for s := range present.All() {
		w.cells[s] = w.splitters[s].Split(w.rows[s].view.key, w.rows[s].bytes)
	}
	for i, column := range w.plan.key {
		if slices.Contains(w.plan.doubtfulKey, column) {
			w.raiseDoubt(present, i, column)
		}
	}
}

// prepareDoubts derives what judging undecided spellings needs.
func (p *plan) prepareDoubts() {
	p.doubtfulKey = nil
	for way := range p.settled {
		p.settled[way] = nil
		for _, readings := range p.readings {
			settled := slices.Clone(readings)
			for c := range settled {
				settled[c].Spelling = settled[c].Spelling.Settled()[way]
			}
			p.settled[way] = append(p.settled[way], settled)
		}
	}
	for _, c := range p.key {
		var undecided, decided bool
		for s, survey := range p.surveys {
			spelt, at := p.readings[s][c].Spelling, p.at[s][c]
			if spelt.Undecided() {
				undecided = true
			} else if spelt != (table.Spelling{}) || survey.HasDates(at) || survey.HasNumbers(at) {
				decided = true
			}
		}
		if undecided && decided && !p.readings[0][c].Text {
			p.doubtfulKey = append(p.doubtfulKey, c)
		}
	}
}
