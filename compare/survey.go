package compare

import (
	"bytes"
	"context"
	"math/bits"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/spelling"
)

// The result is the one that a survey of every cell would give, but few need one.
//
// A pass looks at every cell that is not the same in all sources, and at every
// cell of a row with a difference. If those of a column are plain, no other cell
// can change their meaning; otherwise the column is surveyed whole. The cells that
// nobody looked at are the same in all sources. They are equal, whatever they are,
// as long as all sources would read them alike: which holds if the sources have
// shown the same spellings in the same columns. If not, everything is surveyed.

// sampleSpellings makes the first guess, and surveys at once what is sure to need it.
func (p *plan) sampleSpellings(ctx context.Context, progress *table.Progress) (err error) {
	p.surveys = make([]*spelling.Survey, len(p.sources))
	for s, source := range p.sources {
		if p.surveys[s], err = spelling.Sample(ctx, source.Table, progress); err != nil {
			return err
		}
	}
	if p.options.Totals || p.options.EveryRow || p.options.EveryReading {
		// The cells that a pass leaves out count too, and one source shows them all.
		if err := p.surveys[0].CompleteAll(ctx, progress); err != nil {
			return err
		}
	}
	local := p.columnsWhere(func(c int) bool { return p.anySurvey(c, (*spelling.Survey).HasLocal) })
	switch {
	case !p.sourcesAlike():
		err = p.surveyAll(ctx, progress)
	case len(local) > 0:
		err = p.confirmSurveys(ctx, nil, progress)
	}
	p.decideSpellings()
	return err
}

// learnSpellings reports whether what a pass found changed any reading.
func (p *plan) learnSpellings(ctx context.Context, found *tally, progress *table.Progress) (bool, error) {
	if changed, err := p.confirmSample(ctx, found, progress); changed || err != nil {
		return changed, err
	}
	return p.learnSightings(ctx, progress)
}

// confirmSample surveys what a pass has called into doubt, and reports whether any reading changed.
func (p *plan) confirmSample(ctx context.Context, found *tally, progress *table.Progress) (bool, error) {
	if !slices.Contains(p.sampled, true) {
		return false, nil
	}
	for _, survey := range p.surveys {
		survey.CountSeen()
	}
	doubted := p.columnsWhere(func(c int) bool {
		counts := &found.columns[c]
		// Numbers that were made equal may stand among codes.
		return counts.mergesKeys || counts.merged.has(table.Number) && !p.sawEveryCell(c, found)
	})
	if found.misread {
		doubted = append(doubted, p.matching.read...)
	}
	for i, c := range p.key {
		if bits.OnesCount32(p.keyKinds[i].Load()&^(1<<table.Empty)) > 1 {
			doubted = append(doubted, c) // its numbers may stand for dates
		}
	}
	if err := p.confirmSurveys(ctx, doubted, progress); err != nil {
		return false, err
	}
	return p.decideSpellings(), nil
}

func (p *plan) sawEveryCell(c int, found *tally) bool {
	watched := slices.ContainsFunc(p.checks, func(check check) bool { return check.column == c && check.watched })
	return watched && found.split == found.everywhere
}

// confirmSurveys completes the doubted columns, and whatever else the cells counted so far call for.
func (p *plan) confirmSurveys(ctx context.Context, doubted []int, progress *table.Progress) error {
	needed := p.columnsWhere(func(c int) bool {
		unlike := (p.columns[c].In != p.all || !p.casedAlike(c)) && !p.onlyMatches(c)
		return slices.Contains(doubted, c) || unlike || !p.everySurvey(c, (*spelling.Survey).Plain)
	})
	if err := p.survey(ctx, needed, progress); err != nil {
		return err
	}
	for c := range p.columns {
		if p.anySurvey(c, (*spelling.Survey).Borrows) || !p.showAlike(c) && !p.onlyMatches(c) {
			return p.surveyAll(ctx, progress)
		}
	}
	return nil
}

// sourcesAlike reports whether only their cells could make the sources read a column differently.
func (p *plan) sourcesAlike() bool {
	for s, source := range p.sources {
		if !p.surveys[s].Like(p.surveys[0]) {
			return false
		}
		for c, column := range p.columns {
			if !column.In.Has(s) {
				continue
			}
			first := column.In.First()
			stated := source.Table.Columns[p.at[s][c]].Reading
			// A stated mark applies or not by counts, which a sample cannot give.
			if stated != p.sources[first].Table.Columns[p.at[first][c]].Reading || stated.Spelling.Decimal != 0 {
				return false
			}
		}
	}
	return true
}

// showAlike reports whether a column shows the same spelling in every source. One that lacks it shows none.
func (p *plan) showAlike(c int) bool {
	var shown [MaxSources]table.Spelling
	for s := range p.columns[c].In.All() {
		shown[s] = p.surveys[s].Shows(p.at[s][c])
	}
	return len(slices.Compact(shown[:len(p.sources)])) == 1
}

func (p *plan) surveyAll(ctx context.Context, progress *table.Progress) error {
	if err := loadAll(ctx, p.sources); err != nil {
		return err
	}
	for _, survey := range p.surveys {
		if err := survey.CompleteAll(ctx, progress); err != nil {
			return err
		}
	}
	return nil
}

// survey counts every cell of some columns, in every source.
func (p *plan) survey(ctx context.Context, columns []int, progress *table.Progress) error {
	for s, survey := range p.surveys {
		var own []int
		for _, c := range columns {
			if p.columns[c].In.Has(s) {
				own = append(own, p.at[s][c])
			}
		}
		if err := survey.Complete(ctx, own, progress); err != nil {
			return err
		}
	}
	return nil
}

func (p *plan) columnsWhere(keep func(c int) bool) (columns []int) {
	for c := range p.columns {
		if keep(c) {
			columns = append(columns, c)
		}
	}
	return columns
}

// anySurvey reports whether a column passes a test in some source.
func (p *plan) anySurvey(c int, test func(*spelling.Survey, int) bool) bool {
	for s := range p.columns[c].In.All() {
		if test(p.surveys[s], p.at[s][c]) {
			return true
		}
	}
	return false
}

// everySurvey reports whether a column passes a test in every source that has it.
func (p *plan) everySurvey(c int, test func(*spelling.Survey, int) bool) bool {
	return !p.anySurvey(c, func(survey *spelling.Survey, at int) bool { return !test(survey, at) })
}

// kindSet is a set of kinds of value.
type kindSet uint8

func (k kindSet) has(kind table.Kind) bool { return k>>kind&1 != 0 }

// see shows the surveys a column's cells, which are at position i of w.cells.
func (w *worker) see(i, column int, in SourceSet) {
	for s := range in.All() {
		w.plan.surveys[s].See(&w.parser, w.plan.at[s][column], &w.cells[s][i])
	}
}

// seeValues is see for cells that have been read into w.values, which spares most numbers a second look.
func (w *worker) seeValues(i, column int, in SourceSet) {
	for j := range w.values {
		s := in.First()
		in &= in - 1
		survey, at := w.plan.surveys[s], w.plan.at[s][column]
		cell := &w.cells[s][i]
		if w.values[j].Kind != table.Number || cell.Format != table.General || !survey.SawPoint(at) {
			survey.See(&w.parser, at, cell)
		}
	}
}

// seeUnchecked looks at the key and ignored cells that are not the same in all the sources present.
func (w *worker) seeUnchecked(present SourceSet) {
	p := w.plan
	for k, c := range p.unchecked {
		i := len(p.checks) + k
		first := &w.cells[present.First()][i]
		sameBytes, sameStorage := true, true
		for others := present & (present - 1); others != 0; others &= others - 1 {
			cell := &w.cells[others.First()][i]
			sameBytes = sameBytes && bytes.Equal(first.Bytes, cell.Bytes)
			sameStorage = sameStorage && first.Type == cell.Type && first.Format == cell.Format
		}
		if p.sampled[c] && (!sameBytes || !sameStorage) {
			w.see(i, c, present)
		}
		if (!sameBytes || !sameStorage) && p.columns[c].Role == KeyPart {
			w.noteDroppedCurrency(i, c, present)
		}
		if !sameBytes && p.columns[c].Role == KeyPart {
			counts := &w.tally.columns[c]
			kind := w.parser.Value(&p.readings[present.First()][c], *first).Kind
			counts.merged |= 1 << kind
			counts.mergedText = counts.mergedText || kind == table.Number && w.allText(i, present)
		}
	}
}

// seeRecord looks at every cell of a row with a difference, since reports and rules may read any.
func (w *worker) seeRecord(present SourceSet) {
	p, first := w.plan, present.First()
	lead := w.leadSplitter.Split(w.rows[first].view.all, w.rows[first].bytes)
	for rest := present; rest != 0; rest &= rest - 1 {
		s, cells := rest.First(), lead
		if s != first {
			cells = w.keySplitter.Split(w.rows[s].view.all, w.rows[s].bytes)
		}
		survey, at := p.surveys[s], p.at[s]
		for c := range cells {
			switch {
			case len(cells[c].Bytes) == 0 || !p.sampled[c] && p.spellingNotes[c] == nil:
			case s != first && p.sampled[c] && cells[c].Identical(lead[c]):
				survey.SeeAgain(at[c], w.leadShapes[c]) // only sources that are read alike are sampled
			default:
				seen := survey.See(&w.parser, at[c], &cells[c])
				if s == first {
					w.leadShapes[c] = seen
				}
				if seen.Local() {
					w.tally.columns[c].localInRecord = true
				}
			}
		}
	}
}

// seeKey notes the kind of value in a part of the key.
func (w *worker) seeKey(part int, kind table.Kind) {
	if kinds := &w.plan.keyKinds[part]; kinds.Load()>>kind&1 == 0 {
		kinds.Or(1 << kind)
	}
}
