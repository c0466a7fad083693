package compare

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/spelling"
)

// mostCandidates is how many columns are tried together for a composite key.
const mostCandidates = 24

// keySearch finds a key that depends only on the rows, and not on their order or the memory.
// It tries the likeliest sets first, and a later one wins only by pairing more rows.
type keySearch struct {
	plan     *plan
	progress *table.Progress
	// numbered is set if a column seems to number the parts of what another identifies.
	numbered bool

	// samples and head are the first rows, which can only rule a set out.
	samples []*profile
	head    *profile
	// whole is all rows of the loaded columns, and store holds it if memory does not.
	whole  *profile
	loaded []int
	store  scratch.Store
	// duplicates, while it is set, is the leeway of every key.
	duplicates *leeway

	best   []int
	paired int
	// unpaired are the rows that the best key so far leaves alone, if they are few.
	unpaired *profile
	// work counts what trials cost at most, whatever the order of the rows made them cost.
	work int
}

func (s *keySearch) run(ctx context.Context, ranked []int) error {
	if err := s.plan.surveyAll(ctx, s.progress); err != nil {
		return err
	}
	purposes, err := s.purposes(ctx, ranked)
	if err != nil {
		return err
	}
	searched := 0
	for _, last := range []purpose{identifier, sparse, quantity} {
		columns := slices.DeleteFunc(slices.Clone(ranked), func(c int) bool { return purposes[c] > last })
		if len(columns) == searched || s.nearlyAll() || last == quantity && s.convincing() {
			continue
		}
		searched = len(columns)
		if last == quantity {
			s.work = 0
		}
		if err := s.among(ctx, columns); err != nil {
			return err
		}
		if err := s.despiteDuplicates(ctx, columns); err != nil {
			return err
		}
	}
	return nil
}

// takeSample reads the first rows, and returns the columns that they do not show to be quantities.
func (s *keySearch) takeSample(ctx context.Context, columns []int) ([]int, error) {
	p := s.plan
	p.decideSpellings()
	for _, c := range columns {
		p.readSerials(c)
	}
	sample, err := p.sampleProfile(ctx, columns, func(*table.Table) int { return 1 })
	if err != nil {
		return nil, err
	}
	s.samples = []*profile{sample}
	isQuantity := func(c int) bool { return p.purposeOf(c, sample.numerals[c]) == quantity }
	return slices.DeleteFunc(slices.Clone(columns), isQuantity), nil
}

// purposes judges some columns by all their rows. It goes by the plan's columns.
func (s *keySearch) purposes(ctx context.Context, columns []int) ([]purpose, error) {
	p := s.plan
	open, err := s.takeSample(ctx, columns)
	if err != nil {
		return nil, err
	}
	plain := func(c int) bool { return p.keyLike(c) || !p.anySurvey(c, (*spelling.Survey).HasAnyNumbers) }
	counted, err := p.allNumerals(ctx, slices.DeleteFunc(slices.Clone(open), plain))
	if err != nil {
		return nil, err
	}
	purposes := slices.Repeat([]purpose{quantity}, len(p.columns))
	for _, c := range open {
		purposes[c] = p.purposeOf(c, counted[c])
	}
	return purposes, nil
}

func (s *keySearch) convincing() bool { return s.best != nil && s.whole.half(s.paired) }
func (s *keySearch) nearlyAll() bool  { return s.best != nil && s.whole.nearlyAll(s.paired) }

// named reports whether the best key is one column that is named like a key, and pairs most rows.
func (s *keySearch) named() bool {
	return len(s.best) == 1 && s.plan.keyLike(s.best[0]) && s.convincing()
}

// among searches the given columns: alone first, since that needs few of them in memory.
func (s *keySearch) among(ctx context.Context, columns []int) error {
	for singles := range slices.Chunk(s.possibleSingles(columns), mostCandidates) {
		if err := s.load(ctx, singles); err != nil {
			return err
		}
		for _, c := range singles {
			s.consider([]int{c})
			if s.nearlyAll() {
				return nil
			}
		}
	}
	columns = columns[:min(len(columns), mostCandidates)]
	if s.named() || len(columns) < 2 || !s.possible(columns) {
		return nil
	}
	if err := s.load(ctx, columns); err != nil {
		return err
	}
	s.composites(ctx, s.plan.fromTheLeft(columns))
	return ctx.Err()
}

// despiteDuplicates searches again with leeway for the rows that no key could tell apart.
func (s *keySearch) despiteDuplicates(ctx context.Context, columns []int) error {
	if s.nearlyAll() || s.convincing() && len(s.best) == 1 {
		return nil
	}
	first := columns[:min(len(columns), mostCandidates)]
	if err := s.load(ctx, first); err != nil {
		return err
	}
	duplicates, few := s.whole.duplicatesOf(first)
	if !few {
		return nil
	}
	s.duplicates = &duplicates
	defer func() { s.duplicates = nil }()
	if !s.convincing() {
		return s.among(ctx, columns)
	}
	// A column may be in the key only to part a few duplicates, and cost pairs wherever it differs.
	key := s.best
	for i := range key {
		s.consider(slices.Delete(slices.Clone(key), i, i+1))
	}
	return nil
}

// load makes sure that all rows of some columns are at hand, with those of the best key.
func (s *keySearch) load(ctx context.Context, columns []int) (err error) {
	if !slices.ContainsFunc(columns, func(c int) bool { return !slices.Contains(s.loaded, c) }) {
		return nil
	}
	s.loaded = slices.Compact(slices.Sorted(slices.Values(slices.Concat(columns, s.best))))
	s.store.Close()
	var store *scratch.Store
	if scratch.Shares(s.samples[0].memoryFor(s.plan, len(s.loaded))) > 1 {
		store = &s.store
		store.DropPagesPeriodically()
	}
	if s.whole, err = s.plan.wholeProfile(ctx, s.loaded, store, s.progress); err != nil {
		return err
	}
	s.head = s.whole.head()
	if s.best != nil {
		s.choose(s.best, s.paired)
	}
	return nil
}

func (s *keySearch) choose(key []int, paired int) {
	s.best = key
	s.paired = paired
	s.unpaired = nil
	if total := s.whole.total(); !s.nearlyAll() && total-paired <= min(1000+total/10, 200_000) {
		s.unpaired = s.whole.unpaired(key)
	}
}

// composites tries ever larger sets, for as long as the size of the sources justifies.
func (s *keySearch) composites(ctx context.Context, columns []int) {
	if !s.try(columns).fits {
		return
	}
	budget := 6_000_000 + 30*s.whole.total()
	eachSet(columns, func(set []int) onward {
		if s.nearlyAll() || s.best != nil && len(set) > len(s.best)+2 || s.work > budget || ctx.Err() != nil {
			return stopSets
		}
		return s.consider(set)
	})
	if s.work > budget && !s.nearlyAll() {
		s.consider(leading(columns, func(key []int) bool { return ctx.Err() != nil || s.try(key).fits }))
	}
}

// consider makes a set the best if it is.
func (s *keySearch) consider(key []int) onward {
	total := s.whole.total()
	s.work += 100 + min(total, 2000) + total/200
	if s.unpaired != nil {
		// To do better, it must pair some rows that the best leaves alone.
		s.work += s.unpaired.total()
		if s.unpaired.try(key, nil).paired == 0 {
			return dropSet
		}
	}
	trial := s.try(key)
	if !trial.fits {
		return extendSet
	}
	s.work += total
	lead := 0
	if s.named() && !s.plan.keyLike(key[0]) {
		lead = s.whole.pairable() / 20 // a few ids do change, and the names beside them stay
	}
	if s.best == nil || trial.paired > s.paired+lead {
		s.choose(key, trial.paired)
	}
	return dropSet // more columns would pair no more rows
}

// try tests a set of columns on all rows, unless the first ones rule it out.
func (s *keySearch) try(key []int) trial {
	allowed := s.leewayOf(key, s.whole.rows)
	if !s.possible(key) || s.head != nil && !s.head.try(key, allowed).fits {
		return trial{}
	}
	return s.whole.try(key, allowed)
}

func (s *keySearch) leewayOf(key, rows []int) *leeway {
	if s.duplicates != nil {
		return s.duplicates
	}
	return new(s.slipsOf(key, rows))
}

// possible reports whether the samples leave it open that a set is a key.
func (s *keySearch) possible(key []int) bool {
	allowed := s.leewayOf(key, nil)
	return !slices.ContainsFunc(s.samples, func(sample *profile) bool { return !sample.try(key, allowed).fits })
}

func (s *keySearch) possibleSingles(columns []int) []int {
	return slices.DeleteFunc(slices.Clone(columns), func(c int) bool { return !s.possible([]int{c}) })
}
