package compare

import (
	"context"
	"math/bits"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/rules"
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
// A number that rules have made shows no spelling, unlike the one in a text file that it
// is compared with. That is no matter if another column surely shows the point in all sources.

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
	if err := p.confirmSurveysAfter(ctx, found, doubted, progress); err != nil {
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
	return p.confirmSurveysAfter(ctx, nil, doubted, progress)
}

// confirmSurveysAfter is confirmSurveys given what a pass found, which may be nil.
func (p *plan) confirmSurveysAfter(ctx context.Context, found *tally, doubted []int, progress *table.Progress) error {
	needed := p.columnsWhere(func(c int) bool {
		unlike := (p.columns[c].In != p.all || !p.casedAlike(c)) && !p.onlyMatches(c)
		return slices.Contains(doubted, c) || unlike || !p.everySurvey(c, (*spelling.Survey).Plain)
	})
	if err := p.survey(ctx, needed, progress); err != nil {
		return err
	}
	pointed := p.columnsWhere(func(c int) bool { return found != nil && p.showsOnlyPoints(c, found) })
	allShowPoint := slices.ContainsFunc(pointed, p.showAlike)
	for c := range p.columns {
		alike := p.showAlike(c) || allShowPoint && slices.Contains(pointed, c)
		if p.anySurvey(c, (*spelling.Survey).Borrows) || !alike && !p.onlyMatches(c) {
			return p.surveyAll(ctx, progress)
		}
	}
	return nil
}

// showsOnlyPoints reports whether some source shows a decimal point in a column, and no cell of it in any shows more.
func (p *plan) showsOnlyPoints(c int, found *tally) bool {
	showsPoint := func(survey *spelling.Survey, at int) bool { return survey.Shows(at).Decimal == table.DecimalPoint }
	return p.columns[c].In == p.all && p.sawEveryCell(c, found) &&
		p.everySurvey(c, (*spelling.Survey).Plain) && p.anySurvey(c, showsPoint)
}

// sourcesAlike reports whether only their cells could make the sources read a column differently.
func (p *plan) sourcesAlike() bool {
	allText := !slices.ContainsFunc(p.sources, func(source Source) bool { return !comesFromText(source.Table) })
	for s, source := range p.sources {
		if !p.surveys[s].Like(p.surveys[0]) && !allText {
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

// comesFromText reports whether a table is delimited, or is what rules make of one that is.
// Semicolons bear on its spellings, and so do not count.
func comesFromText(t *table.Table) bool {
	isOther := func(part *table.Part) bool { return part.Separator == "" || part.Separator == ";" }
	return !slices.ContainsFunc(rules.InputOf(t).Parts, isOther)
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
