package compare

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/spelling"
)

// Spellings are inferred without reading a source twice. The first rows are
// sampled, and a source is surveyed whole only if they leave something undecided.
// A later cell that contradicts them is misread: then either it has the same bytes
// in every source, or it ends up in a difference, where it is noticed. The
// exception is a cell such as 1.000, which can equal 1 by being misread.

func (p *plan) sampleSpellings(ctx context.Context, progress *table.Progress) error {
	for _, source := range p.sources {
		survey, err := spelling.Sample(ctx, source.Table, progress)
		if err != nil {
			return err
		}
		p.surveys = append(p.surveys, survey)
	}
	p.decideSpellings()
	return nil
}

// decideSpellings sets the readings from the surveys, and reports whether any changed.
func (p *plan) decideSpellings() (changed bool) {
	decisions := make([][]spelling.Decision, len(p.sources))
	for s, survey := range p.surveys {
		decisions[s] = survey.Decide()
	}
	p.spellingNotes = nil
	for c, column := range p.columns {
		// An ignored column needs its spelling too, for verdict rules and the golden record.
		if p.readings[column.In.First()][c].Text {
			continue
		}
		var own []*spelling.Decision
		for s := range column.In.All() {
			own = append(own, &decisions[s][p.at[s][c]])
		}
		spelling.Align(own)
		for s := range column.In.All() {
			decision := &decisions[s][p.at[s][c]]
			changed = changed || p.readings[s][c].Spelling != decision.Spelling
			p.readings[s][c].Spelling = decision.Spelling
			if decision.Note != nil && column.Role != Ignored {
				p.spellingNotes = append(p.spellingNotes, decision.Note.About(p.sources[s].Name))
			}
		}
	}
	return changed
}

// noteNewShape records a differing cell whose shape the first rows of its source did not have.
func (w *worker) noteNewShape(source, column int, cell table.Cell) {
	at := w.plan.at[source][column]
	if at >= 0 && !w.tally.newShapes.Has(source) && w.plan.surveys[source].HasNewShape(&w.parser, at, cell) {
		w.tally.newShapes |= 1 << source
	}
}

// mayBeThousands is the quick test that comes before notePoint.
func mayBeThousands(text []byte) bool {
	end := len(text)
	for end > 0 && text[end-1] == ' ' {
		end--
	}
	return end > 4 && text[end-4] == '.'
}

// notePoint records a cell that was read as a decimal, where nothing has shown yet that the point marks those.
func (w *worker) notePoint(source, column int, cell table.Cell) {
	w.plan.surveys[source].Doubt(&w.parser, w.plan.at[source][column], cell)
}

// noteRowShapes is noteNewShape for the cells of an unpaired row.
func (w *worker) noteRowShapes(present SourceSet) {
	for s := range present.All() {
		for c, cell := range w.keySplitter.Split(w.rows[s].view.all, w.rows[s].bytes) {
			w.noteNewShape(s, c, cell)
		}
	}
}

// learnSpellings surveys the sources that held a new shape, and reports whether any reading changed.
func (p *plan) learnSpellings(ctx context.Context, found *tally, progress *table.Progress) (bool, error) {
	learnt := false
	for s, survey := range p.surveys {
		overturned, err := survey.Overturned(ctx)
		if err != nil {
			return false, err
		}
		if !overturned && !found.newShapes.Has(s) {
			continue
		}
		if err := survey.Complete(ctx, progress); err != nil {
			return false, err
		}
		learnt = true
	}
	if !learnt {
		return false, nil
	}
	return p.decideSpellings(), nil
}

// readSerials has the numbers of a key column read as dates if some source has
// dates there. Cells get this pair by pair, but a key is hashed before its partner is known.
func (p *plan) readSerials(c int) {
	var dates, numbers SourceSet
	for s := range p.columns[c].In.All() {
		if p.surveys[s].HasDates(p.at[s][c]) {
			dates |= 1 << s
		}
		if p.surveys[s].HasNumbers(p.at[s][c]) {
			numbers |= 1 << s
		}
	}
	for s := range p.sources {
		p.readings[s][c].Serials = dates != 0 && numbers != 0
	}
}

func (p *plan) forgetSerials() {
	for _, readings := range p.readings {
		for c := range readings {
			readings[c].Serials = false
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
	return spelling.Undecided(d.origin.At(d.line), p.sources[d.source].Name, p.columns[d.column].Name, d.cell)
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
