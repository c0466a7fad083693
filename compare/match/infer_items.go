package match

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/parallel"
)

// This file finds the roles and passes for items: rows that each move an amount.

// study is what is known of two sides while their roles are found, under one way to read their amounts.
type study struct {
	*Question
	// samples are picked by the rows' bytes, and firsts are the first rows.
	samples, firsts [2]*sample
	roles           [2]Roles
	// picked have all the rows of some amounts, and anchors are those of the amounts that each has once.
	picked  [2]*sample
	anchors [][2]int32
	// quoted are the anchors that share a reference, and sure those that share any rare word.
	quoted map[[2]int32]bool
	sure   [][2]int32
	// days is the window, and quotedDays that for lines which share a reference.
	days, quotedDays int
}

// inferItems returns nil if the rows have no amounts.
func inferItems(ctx context.Context, q *Question, samples [2]*sample) (*Rules, error) {
	const firstRows = 1500
	base := study{Question: q, samples: samples}
	var moneys [2][]*money
	err := parallel.Each(len(samples), func(s int) (err error) {
		indexes := make([]int32, min(firstRows, q.Sides[s].Len()))
		for i := range indexes {
			indexes[i] = int32(i)
		}
		base.firsts[s] = readSample(q.Sides[s], indexes)
		base.roles[s].Balance = balanceOf(base.firsts[s])
		if told := either(q.Answers.Amount[q.Sides[s].Name], q.Answers.Amount[Every]); told != nil {
			moneys[s], err = toldMoney(samples[s], told)
			return err
		}
		moneys[s] = moneysOf(samples[s], base.roles[s].Balance)
		return nil
	})
	if err != nil {
		return nil, err
	}
	pairs := bestMoneys(moneys)
	if len(q.Answers.Amount) > 0 && len(pairs) == 0 && len(moneys[0]) > 0 && len(moneys[1]) > 0 {
		pairs = []moneyPair{pairOf(moneys[0][0], moneys[1][0])}
	}
	if len(pairs) == 0 || len(q.Answers.Amount) == 0 && !base.areItems(pairs[0]) {
		return nil, nil
	}
	var best *Rules
	mostCleared := -1.0
	for _, pair := range pairs {
		s := base
		rules, cleared, err := s.try(ctx, pair)
		if err != nil {
			return nil, err
		}
		// A later one must do clearly better.
		if cleared > 1.05*mostCleared {
			best, mostCleared = rules, cleared
		}
	}
	if mostCleared == 0 {
		return best, unsure(q, moneys)
	}
	return best, nil
}

// areItems tells amounts that move from the prices and rates that records have too.
func (s *study) areItems(best moneyPair) bool {
	a, z := best.moneys[0], best.moneys[1]
	hasDates := func(s *sample) bool { return len(s.indexes) == 0 || slices.ContainsFunc(s.columns, (*profile).isDate) }
	if !hasDates(s.samples[0]) || !hasDates(s.samples[1]) {
		return (a.signed || a.named) && (z.signed || z.named)
	}
	// Dates of birth or of maturity lie years apart, and the items of one reconciliation seldom do.
	lasting := !slices.ContainsFunc(
		s.samples[0].where((*profile).isDate),
		func(p *profile) bool { return !p.spansYears() },
	)
	if a.signed || z.signed || (a.named || z.named) && !lasting {
		return true
	}
	identified := 0.5
	if lasting {
		identified = 0.1
	}
	ids := identifiersOf(s.samples[0], s.samples[1])
	return len(ids) == 0 || !most(len(ids[0].pairs), min(len(s.samples[0].indexes), len(s.samples[1].indexes)), identified)
}

// unsure returns the error for a side whose amount nothing shows, if there is one.
func unsure(q *Question, moneys [2][]*money) error {
	for s, all := range moneys {
		named := slices.DeleteFunc(slices.Clone(all), func(m *money) bool { return !m.named })
		if len(all) == 1 || len(named) == 1 {
			continue
		}
		err := &UnsureError{Source: q.Sides[s].Name}
		for _, m := range all {
			err.Choices = append(err.Choices, m.columns())
		}
		return err
	}
	return nil
}

// try finds the other roles and the passes, and the share of some rows that they then clear.
func (s *study) try(ctx context.Context, pair moneyPair) (*Rules, float64, error) {
	for side, m := range pair.moneys {
		s.roles[side].In, s.roles[side].Out = m.in, m.out
	}
	if err := s.findAnchors(ctx); err != nil {
		return nil, 0, err
	}
	s.findSure()
	s.findWithin()
	s.findSigns()
	s.findDates()
	s.findText()
	return s.findPasses(ctx)
}

func (s *study) rules(passes ...Pass) *Rules {
	return &Rules{Roles: map[string]Roles{s.Sides[0].Name: s.roles[0], s.Sides[1].Name: s.roles[1]}, Passes: passes}
}

// findAnchors picks the rows of large sides by their amounts, so that a row and its partner are picked together.
func (s *study) findAnchors(ctx context.Context) error {
	const wanted = 6000
	every := uint64(1 + max(s.Sides[0].Len(), s.Sides[1].Len())/wanted)
	var alone [2]map[Amount]int32
	err := parallel.Each(len(s.picked), func(side int) (err error) {
		s.picked[side] = s.samples[side]
		if every > 1 {
			if s.picked[side], err = s.pickByAmount(ctx, side, every, 4*wanted); err != nil {
				return err
			}
		}
		alone[side] = map[Amount]int32{}
		for row, amount := range amountsIn(s.picked[side], &s.roles[side]) {
			if _, again := alone[side][amount.Size()]; again || amount.IsZero() {
				row = -1
			}
			alone[side][amount.Size()] = int32(row)
		}
		return nil
	})
	s.anchors = nil
	for size, row := range alone[0] {
		if other, known := alone[1][size]; known && row >= 0 && other >= 0 {
			s.anchors = append(s.anchors, [2]int32{row, other})
		}
	}
	return err
}

func (s *study) pickByAmount(ctx context.Context, side int, every uint64, most int) (*sample, error) {
	roles := Roles{In: s.roles[side].In, Out: s.roles[side].Out}
	layout, err := NewLayout(s.Sides[side], &Rules{Roles: map[string]Roles{Every: roles}})
	if err != nil {
		return nil, err
	}
	// An amount that the first sample has twice is no anchor, and may be that of very many rows.
	seen := map[Amount]int{}
	for _, amount := range amountsIn(s.samples[side], &roles) {
		seen[amount.Size()]++
	}
	common := len(s.samples[side].indexes) / 200
	limit := ^uint64(0) / every
	indexes, err := s.Sides[side].Where(ctx, func() func(int, []byte) bool {
		r := layout.NewReader()
		return func(part int, row []byte) bool {
			r.split(part, row)
			amount, _ := r.amount()
			return amount.Size().hash() <= limit && seen[amount.Size()] <= max(2, common)
		}
	})
	return readSample(s.Sides[side], indexes[:min(len(indexes), most)]), err
}

// mayBeText reports whether a column could hold names or references.
func (s *study) mayBeText(side int, p *profile) bool {
	roles := &s.roles[side]
	isRole := slices.Contains(
		slices.Concat(roles.In, roles.Out, roles.Within, []string{roles.Sign, roles.Date, roles.Balance}),
		p.name,
	)
	return !isRole && !p.isDate() && !p.isMeasure()
}

// keysOf returns the words of a row of a picked sample, in some columns.
func keysOf(t *tokenizer, columns []*profile, row int32) (keys []key) {
	for _, p := range columns {
		keys = t.appendKeys(keys, p.values[row].Text)
	}
	return keys
}

// findSure looks for the anchors whose texts agree. Common words, and so accounts, do not count.
func (s *study) findSure() {
	var t tokenizer
	var texts [2][][]key
	holders := map[key]int{}
	for side, picked := range s.picked {
		columns := picked.where(func(p *profile) bool { return s.mayBeText(side, p) && p.isVaried() })
		for _, pair := range s.anchors {
			keys := keysOf(&t, columns, pair[side])
			texts[side] = append(texts[side], keys)
			for _, k := range keys {
				holders[k]++
			}
		}
	}
	s.quoted, s.sure = map[[2]int32]bool{}, nil
	for n, pair := range s.anchors {
		shared := slices.DeleteFunc(texts[0][n], func(k key) bool {
			return !slices.Contains(texts[1][n], k) || holders[k] > 4+len(s.anchors)/100
		})
		if len(shared) > 0 {
			s.sure = append(s.sure, pair)
		}
		s.quoted[pair] = slices.ContainsFunc(shared, key.isReference)
	}
}

// trusted returns the anchors that are surest, as long as they are enough to go by.
func (s *study) trusted() [][2]int32 {
	if len(s.sure) >= 20 {
		return s.sure
	}
	return s.anchors
}

// findText takes every column that may be evidence, but for a source's own ids.
func (s *study) findText() {
	for side, picked := range s.picked {
		roles, other := &s.roles[side], s.picked[1-side]
		for _, p := range picked.where(func(p *profile) bool { return s.mayBeText(side, p) }) {
			whole, twin := s.samples[side].column(p.name), other.column(p.name)
			switch {
			case twin != nil && whole.distinct() == 1 && s.samples[1-side].column(p.name).distinct() == 1:
			case s.isOwnID(side, p):
				roles.Own = append(roles.Own, p.name)
			default:
				roles.Text = append(roles.Text, p.name)
			}
		}
	}
	for _, t := range twinsOf(s.picked[0], s.picked[1]) {
		for side := range s.roles {
			if roles := &s.roles[side]; slices.Contains(roles.Text, t[0].name) && t.agrees(s.anchors, 0.8) {
				roles.Compare = append(roles.Compare, t[0].name)
			}
		}
	}
}

// isOwnID reports whether a column has a new code in every row, which the other side never quotes.
func (s *study) isOwnID(side int, p *profile) bool {
	const enough = 20
	if len(s.anchors) < enough || p.filled < p.rows() || p.spaced > 0 || !p.isUnique() {
		return false
	}
	others := s.picked[1-side].where(func(p *profile) bool { return s.mayBeText(1-side, p) })
	var t tokenizer
	quoted := 0
	for _, pair := range s.anchors {
		own := slices.DeleteFunc(
			keysOf(&t, []*profile{p}, pair[side]),
			func(k key) bool { return k.isWord() && k.letters() < 4 },
		)
		quoted += count(
			slices.ContainsFunc(keysOf(&t, others, pair[1-side]), func(k key) bool { return slices.Contains(own, k) }),
		)
	}
	return quoted <= len(s.anchors)/200
}
