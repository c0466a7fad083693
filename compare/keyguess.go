package compare

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// Searching for a key costs more than comparing. So a large source gets the first
// set of columns that its first rows cannot rule out, and the pass then shows
// whether a search would have stopped there too.

// mostGuessed is how many sets a guess may rule out. The budget of a search always covers as many.
const mostGuessed = 2500

var errWrongGuess = errors.New("the guessed key is not the one that a search would find")

// keyGuess is a guessed key that no pass has confirmed.
type keyGuess struct {
	search *keySearch
	// columns are those that the sample did not show to be quantities.
	columns []int
	// alone is set if the key is the only column that could be one.
	alone bool
}

// guess returns the likely key, or nil.
func (s *keySearch) guess(ctx context.Context, ranked []int) ([]int, error) {
	p := s.plan
	if err := p.confirmSurveys(ctx, nil, s.progress); err != nil {
		return nil, err
	}
	columns, err := s.takeSample(ctx, ranked)
	if err != nil {
		return nil, err
	}
	key := s.firstPossible(columns)
	if key != nil && !s.evident(key, columns) {
		deeper, err := p.sampleProfile(ctx, columns, deepSample)
		if err != nil {
			return nil, err
		}
		s.samples = append(s.samples, deeper)
		key = s.firstPossible(columns)
	}
	if key != nil {
		p.guessed = &keyGuess{search: s, columns: columns, alone: len(s.possibleSingles(columns)) == 1}
	}
	return key, nil
}

// deepSample is how many of a source's blocks are read when the first leaves doubt.
func deepSample(t *table.Table) int { return int(min(32, 2+t.Size()/table.BlockSize/24)) }

func (s *keySearch) firstPossible(columns []int) (key []int) {
	if singles := s.possibleSingles(columns); len(singles) > 0 {
		return singles[:1]
	}
	if len(columns) < 2 || len(columns) > mostCandidates || !s.possible(columns) {
		return nil
	}
	tried := 0
	eachSet(s.plan.fromTheLeft(columns), func(set []int) onward {
		tried++
		switch {
		case tried > mostGuessed:
			return stopSets
		case s.possible(set):
			key = set
			return stopSets
		}
		return extendSet
	})
	return key
}

// evident reports whether a key is worth a pass as it is: it never repeats in the
// sample, and is one column or the leading ones. Others are often unique by chance.
func (s *keySearch) evident(key, columns []int) bool {
	leads := len(key) == 1 || slices.Equal(key, s.plan.fromTheLeft(columns)[:len(key)])
	return leads && s.samples[0].try(key, &leeway{}).fits
}

// confirmKey fails unless a pass has proved a guessed key to be the one that a search would find.
func (p *plan) confirmKey(ctx context.Context, found *tally) error {
	guessed := p.guessed
	if guessed == nil {
		return nil
	}
	p.guessed = nil
	rows, paired := p.rowsOf(found)
	surplus := found.surplus[:len(p.sources)]
	for _, n := range surplus {
		paired -= n // a search counts each key once
	}
	all := &profile{rows: rows}
	unrivalled := guessed.alone && p.keyLike(p.key[0]) && all.half(paired)
	slips := guessed.search.slipsOf(p.key, rows)
	if !slips.admits(surplus) {
		return errWrongGuess
	}
	if !all.nearlyAll(paired) && !unrivalled {
		if !all.half(paired) || found.repeatedKeys > 0 {
			return errWrongGuess
		}
		if rival, err := guessed.hasRival(ctx, found); rival || err != nil {
			return cmp.Or(err, errWrongGuess)
		}
	}
	var numeric []int
	for i, c := range p.key {
		mayHaveNumbers := kindSet(p.keyKinds[i].Load()).has(table.Number) || p.types(c).Has(table.TypeList)
		if mayHaveNumbers && !p.keyLike(c) {
			numeric = append(numeric, c)
		}
	}
	counted, err := p.allNumerals(ctx, numeric)
	if err == nil && slices.ContainsFunc(numeric, func(c int) bool { return p.purposeOf(c, counted[c]) != identifier }) {
		return errWrongGuess
	}
	return err
}

// rowsOf counts the rows that a pass saw in each source, and those of all that have a partner.
func (p *plan) rowsOf(found *tally) (rows []int, paired int) {
	rows = slices.Repeat([]int{found.everywhere}, len(p.sources))
	paired = found.everywhere * len(p.sources)
	for present, n := range found.partial {
		for s := range present.All() {
			rows[s] += n
		}
		if present.Len() > 1 {
			paired += n * present.Len()
		}
	}
	return rows, paired
}
