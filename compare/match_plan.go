package compare

import (
	"context"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/spelling"
)

// matchPlan is what is settled about matching before a pass.
type matchPlan struct {
	// rules are the job's or the found ones, and passes those with any key made the first.
	rules, passes *match.Rules
	// whole has every row of each source, if those have been read.
	whole []*match.Side
	// disk, if set, has the rows of the sides.
	disk *scratch.Disk
	// itemised is set if no key aligns the rows, and items is then what names them.
	itemised bool
	items    itemColumns
	// read are the columns of amounts, dates and balances.
	read []int
	// tolerance is the gap that is no difference.
	tolerance *table.Tolerance
}

func (m *matchPlan) close() {
	if m != nil {
		m.disk.Close()
	}
}

func (p *plan) matchesAmounts() bool { return p.matching != nil && p.matching.rules.ByAmount() }

// onlyMatches reports whether a column, as far as is known yet, is not compared but may serve to match rows.
// No cell of it is then taken to be equal unseen, and matching says if it cannot read one.
func (p *plan) onlyMatches(c int) bool {
	if p.matching == nil {
		return p.options.Match.On()
	}
	return p.matching.itemised && p.columns[c].Role != Compared
}

// settleSpellings surveys the amounts and dates that their first rows leave in doubt,
// and asks about those that stay so.
func (p *plan) settleSpellings(ctx context.Context, progress *table.Progress) error {
	doubted := slices.DeleteFunc(slices.Clone(p.matching.read), func(c int) bool {
		return p.everySurvey(c, (*spelling.Survey).ShowsPlain)
	})
	if err := p.confirmSurveys(ctx, doubted, progress); err != nil {
		return err
	}
	p.decideSpellings()
	for _, c := range p.matching.read {
		for s := range p.columns[c].In.All() {
			if err := p.refuseUndecided(ctx, s, c); err != nil {
				return err
			}
		}
	}
	return nil
}

// planMatching finds or checks the rules, and gives the columns their parts in them.
func (p *plan) planMatching(ctx context.Context, progress *table.Progress) (err error) {
	o := &p.options.Match
	if !o.On() && len(o.Decisions) == 0 || len(p.sources) < 2 {
		return nil
	}
	m := &matchPlan{rules: o.Rules, disk: scratch.DiskFor(workingFactor * sizeOfAll(p.tables()))}
	p.matching = m
	if !o.On() {
		m.rules = &match.Rules{}
		m.passes = m.rules
		return nil
	}
	if m.rules == nil || m.rules.ByAmount() || len(p.key) == 0 {
		if err := p.readWhole(ctx, progress); err != nil {
			return err
		}
	}
	if m.rules == nil {
		if m.rules, err = p.inferRules(ctx); err != nil {
			return err
		}
	}
	m.passes = m.rules
	m.itemised = m.rules.ByAmount() || len(p.key) == 0
	if err := p.checkRules(m.rules); err != nil {
		return err
	}
	if m.itemised && len(p.key) > 0 {
		p.makeKeyAPass()
	}
	return p.applyRoles(ctx, progress)
}

func (p *plan) readWhole(ctx context.Context, progress *table.Progress) error {
	for s, source := range p.sources {
		side := p.newSide(s)
		if err := side.AddTable(ctx, source.Table, progress); err != nil {
			return err
		}
		p.matching.whole = append(p.matching.whole, side)
	}
	return nil
}

// newSide returns a side without rows, whose columns are the plan's.
func (p *plan) newSide(s int) *match.Side {
	side := &match.Side{Name: p.sources[s].Name, Columns: make([]string, len(p.columns)), Readings: p.readings[s]}
	side.Disk = p.matching.disk
	for c, column := range p.columns {
		if column.In.Has(s) {
			side.Columns[c] = column.Name
		}
		if column.Role == Ignored {
			side.Ignored = append(side.Ignored, column.Name)
		}
	}
	for _, part := range p.sources[s].Table.Parts {
		own := &table.Part{Separator: part.Separator, Fields: slices.Repeat([]int{-1}, len(p.columns))}
		for c, at := range p.at[s] {
			if at >= 0 {
				own.Fields[c] = part.Fields[at]
			}
		}
		side.Parts = append(side.Parts, own)
	}
	return side
}

func (p *plan) inferRules(ctx context.Context) (*match.Rules, error) {
	o := &p.options.Match
	q := &match.Question{Answers: o.Answers, Calendar: o.Calendar}
	for name := range o.Answers.Amount {
		if err := p.checkSourceName(name, "--match-amount"); err != nil {
			return nil, err
		}
	}
	for _, c := range p.key {
		q.Key = append(q.Key, p.columns[c].Name)
	}
	// A column that can be read in two ways is asked about only if it turns out to have a role.
	p.prepareDoubts()
	for s, side := range p.matching.whole {
		guessed := *side
		guessed.Readings = p.settled[0][s]
		q.Sides = append(q.Sides, &guessed)
	}
	return match.Infer(ctx, q)
}

// makeKeyAPass has items that share a key matched first. Their amounts must then agree like any others'.
func (p *plan) makeKeyAPass() {
	first := match.Pass{Kind: match.Equal, Columns: map[string][]string{}}
	for _, c := range p.key {
		first.Columns[match.Every] = append(first.Columns[match.Every], p.columns[c].Name)
		p.columns[c].Role = Compared
	}
	p.key = nil
	passes := *p.matching.rules
	passes.Passes = append([]match.Pass{first}, passes.Passes...)
	p.matching.passes = &passes
}

// applyRoles leaves to be compared the shared columns that do not serve to match rows.
func (p *plan) applyRoles(ctx context.Context, progress *table.Progress) error {
	m := p.matching
	m.tolerance = p.options.Tolerance
	var amounts [][2]int
	for s, source := range p.sources {
		side := p.newSide(s)
		if m.whole != nil {
			side = m.whole[s]
		}
		if _, err := match.NewLayout(side, m.passes); err != nil {
			return fmt.Errorf("match: %w", err)
		}
		roles := m.rules.Of(source.Name)
		for _, c := range columnsNamed(side, slices.Concat(roles.In, roles.Out)...) {
			amounts = append(amounts, [2]int{s, c})
			if p.ownTolerance(c) {
				m.tolerance = p.columns[c].Tolerance
			}
		}
		m.read = append(
			m.read,
			columnsNamed(side, slices.Concat(roles.In, roles.Out, []string{roles.Date, roles.Balance})...)...)
		for _, c := range columnsNamed(side, roles.Evidence()...) {
			p.setMatched(c)
		}
		// A balance depends on the rows before it, so it is no part of what a row is.
		for _, c := range columnsNamed(side, roles.Balance) {
			p.columns[c].Role = Ignored
		}
	}
	for c, column := range p.columns {
		if column.In.Len() == 1 {
			p.setMatched(c)
		}
	}
	if err := p.settleSpellings(ctx, progress); err != nil {
		return err
	}
	p.keepCurrencies(amounts)
	return nil
}

func columnsNamed(side *match.Side, names ...string) (columns []int) {
	for _, name := range names {
		if c := table.FindName(side.Columns, name); c >= 0 && name != "" {
			columns = append(columns, c)
		}
	}
	return columns
}

func (p *plan) setMatched(c int) {
	if p.columns[c].Role == Compared {
		p.columns[c].Role, p.columns[c].Tolerance = Matched, nil
	}
}

// keepCurrencies makes the currency part of every amount if all are written with one, so that $5 is not €5.
func (p *plan) keepCurrencies(amounts [][2]int) {
	isBare := func(at [2]int) bool { return p.readings[at[0]][at[1]].Spelling.Extras&table.Currencies == 0 }
	keep := !slices.ContainsFunc(amounts, isBare)
	if carried := p.options.Match.Carried; carried != nil {
		keep = keep || carried.Currencies // a quiet day shows none
	}
	if keep {
		p.currencyColumns = amounts
		p.decideSpellings()
	}
}

// refuseUndecided fails at the first cell of a column that can be read in two ways.
func (p *plan) refuseUndecided(ctx context.Context, s, c int) error {
	reading := p.readings[s][c]
	if !reading.Spelling.Undecided() {
		return nil
	}
	var parser table.Parser
	return p.sources[s].Table.EachRow(ctx, func(place table.Place, cells []table.Cell) error {
		parser.Reset()
		if cell := cells[p.at[s][c]]; parser.Ambiguous(reading, cell) {
			return spelling.Undecided(place.String(), p.sources[s].Name, p.columns[c].Name, reading.Spelling, cell)
		}
		return nil
	})
}
