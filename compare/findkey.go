package compare

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/spelling"
)

// mostCandidates is how many columns are tried together for a composite key.
const mostCandidates = 24

// mostGuessed is how many columns a guessed key may have, since every smaller set must be ruled out.
const mostGuessed = 4

// largeSource is the size from which a key is guessed before it is searched for.
const largeSource = 1 << 20

const keyWords = `id|key|code|ref|reference|number|no|nr|num|isin|cusip|sedol|symbol|ticker|sku|uuid|guid`

var keyLikeName = words.Pattern(`(?i:(^|[^a-z])(` + keyWords + `)$)|[a-z](Id|ID)$`)

var errNoSharedColumn = errors.New("the sources have no column name in common, so there is nothing to align rows on; " +
	"if their first row is data, use --no-header, and if it is a title, --header-row")

// findKey chooses the smallest set of columns that is unique and pairs the most
// rows. If there is none, whole rows are compared.
func (p *plan) findKey(ctx context.Context, mayGuess bool, progress *table.Progress) error {
	var shared []int
	for c, column := range p.columns {
		if column.Role == Compared && column.In == p.all {
			shared = append(shared, c)
		}
	}
	if len(p.columns) == 0 {
		return nil
	}
	if len(shared) == 0 {
		return ColumnError{errNoSharedColumn}
	}
	s := &keySearch{plan: p, progress: progress}
	defer s.store.Close()
	defer p.forgetSerials()
	if err := s.run(ctx, shared, mayGuess); err != nil {
		return err
	}
	p.wholeRows = s.best == nil
	if p.wholeRows {
		s.best = shared
		p.notes = append(p.notes, p.noKeyNote(shared))
	}
	for _, c := range slices.Sorted(slices.Values(s.best)) {
		p.addToKey(c)
	}
	return nil
}

func (p *plan) noKeyNote(shared []int) note.Note {
	const cause = "no-key"
	const text = "no set of columns is unique, so whole rows are compared, exactly; " +
		"to see which cells differ, name the columns that identify a row"
	if at := slices.IndexFunc(shared, p.keyLike); at >= 0 {
		return note.Warn(cause, "%s, as in --key %s", text, words.Quote(p.columns[shared[at]].Name))
	}
	return note.Warn(cause, "%s with --key", text)
}

func (p *plan) keyLike(c int) bool { return keyLikeName().MatchString(p.columns[c].Name) }

// keySearch finds a key that depends only on the rows, and not on their order or the memory.
type keySearch struct {
	plan     *plan
	progress *table.Progress
	// sample and head are the first rows, which can only rule a set out. whole is all rows.
	sample, head, whole *profile
	// unpaired are the rows that the best key so far leaves alone, if they are few.
	unpaired *profile
	// store holds whole, if memory does not.
	store scratch.Store

	best   []int
	paired int
	// work counts what trials cost at most, whatever the order of the rows made them cost.
	work int
}

func (s *keySearch) run(ctx context.Context, shared []int, mayGuess bool) error {
	p := s.plan
	// Among equals, the first wins: columns named like keys, then from the left.
	ranked := slices.Clone(shared)
	slices.SortStableFunc(ranked, func(a, b int) int {
		return cmp.Or(-compareBool(p.keyLike(a), p.keyLike(b)), cmp.Compare(p.place(a), p.place(b)))
	})
	if mayGuess && slices.ContainsFunc(p.sources, func(source Source) bool { return source.Table.Size() > largeSource }) {
		if err := s.guess(ctx, ranked); err != nil || s.best != nil {
			return err
		}
	}
	if err := p.surveyAll(ctx, s.progress); err != nil {
		return err
	}
	if err := s.takeSample(ctx, ranked); err != nil {
		return err
	}
	labels, err := p.confirmLabels(ctx, s.likelyLabels(ranked))
	if err != nil {
		return err
	}
	if err := s.among(ctx, labels); err != nil {
		return err
	}
	if len(labels) == len(ranked) || s.convincing() {
		return nil
	}
	return s.among(ctx, ranked)
}

func (s *keySearch) takeSample(ctx context.Context, columns []int) (err error) {
	s.plan.decideSpellings()
	for _, c := range columns {
		s.plan.readSerials(c)
	}
	s.sample, err = s.plan.sampleProfile(ctx, columns)
	return err
}

// likelyLabels leaves out the columns that the sample shows to be amounts. An
// amount is often unique by chance, and is just what ought to be compared.
func (s *keySearch) likelyLabels(columns []int) []int {
	p := s.plan
	return slices.DeleteFunc(slices.Clone(columns), func(c int) bool {
		return s.sample.fractions[c] && !p.keyLike(c) || p.columns[c].Tolerance != p.options.Tolerance
	})
}

// confirmLabels leaves out the columns that any row shows to be amounts.
func (p *plan) confirmLabels(ctx context.Context, likely []int) ([]int, error) {
	sure := func(c int) bool {
		return p.keyLike(c) || p.everySurvey(c, (*spelling.Survey).Whole) && !p.anySurvey(c, (*spelling.Survey).HasAnyNumbers)
	}
	whole, err := p.columnsWithout(ctx, slices.DeleteFunc(slices.Clone(likely), sure), hasFraction)
	return slices.DeleteFunc(slices.Clone(likely), func(c int) bool { return !sure(c) && !slices.Contains(whole, c) }), err
}

// guess takes the first column, or else the leading ones, if the sample rules out
// all that could beat them. Searching costs more than comparing.
func (s *keySearch) guess(ctx context.Context, ranked []int) error {
	if err := s.plan.confirmSurveys(ctx, nil, s.progress); err != nil {
		return err
	}
	if err := s.takeSample(ctx, ranked); err != nil {
		return err
	}
	labels := s.likelyLabels(ranked)
	if singles := s.likelySingles(labels); len(singles) > 0 {
		s.best = singles[:1]
		s.plan.guessedAmong = len(singles)
		return nil
	}
	if len(labels) > mostCandidates {
		return nil
	}
	key := leading(s.plan.fromTheLeft(labels), s.likelyUnique)
	if key != nil && len(key) <= mostGuessed && !s.anyLikelyUnique(nil, labels, len(key)-1) {
		s.best = key
		s.plan.guessedAmong = 1
	}
	return nil
}

func (s *keySearch) likelyUnique(key []int) bool { return s.sample.try(key, false).unique }

// anyLikelyUnique reports whether the sample lets some n more columns make a set unique.
func (s *keySearch) anyLikelyUnique(set, columns []int, n int) bool {
	if n == 0 {
		return s.likelyUnique(set)
	}
	for i, c := range columns {
		if s.anyLikelyUnique(append(slices.Clip(set), c), columns[i+1:], n-1) {
			return true
		}
	}
	return false
}

func (s *keySearch) likelySingles(columns []int) []int {
	return slices.DeleteFunc(slices.Clone(columns), func(c int) bool { return !s.likelyUnique([]int{c}) })
}

var errWrongGuess = errors.New("the guessed key is not the one that a search would find")

// confirmKey fails unless a pass has proved a guessed key to be the one that a search would find.
func (p *plan) confirmKey(ctx context.Context, found *tally) error {
	if p.guessedAmong == 0 {
		return nil
	}
	rows := slices.Repeat([]int{found.everywhere}, len(p.sources))
	paired := found.everywhere * len(p.sources)
	for present, n := range found.partial {
		for s := range present.All() {
			rows[s] += n
		}
		if present.Len() > 1 {
			paired += n * present.Len()
		}
	}
	all := &profile{rows: rows}
	unrivalled := p.guessedAmong == 1 && len(p.key) == 1 && p.keyLike(p.key[0]) && all.half(paired)
	p.guessedAmong = 0
	if found.repeatedKeys > 0 || !all.nearlyAll(paired) && !unrivalled {
		return errWrongGuess
	}
	var numbers []int
	for i, c := range p.key {
		if kindSet(p.keyKinds[i].Load()).has(table.Number) {
			numbers = append(numbers, c)
		}
	}
	labels, err := p.confirmLabels(ctx, numbers)
	if err == nil && len(labels) < len(numbers) {
		return errWrongGuess
	}
	return err
}

func (p *plan) fromTheLeft(columns []int) []int {
	byPlace := func(a, b int) int { return cmp.Compare(p.place(a), p.place(b)) }
	return slices.SortedStableFunc(slices.Values(columns), byPlace)
}

func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// place is how far to the right a column stands, over all sources.
func (p *plan) place(c int) int {
	sum := 0
	for s := range p.sources {
		sum += p.at[s][c]
	}
	return sum
}

func (s *keySearch) convincing() bool { return s.best != nil && s.whole.half(s.paired) }

func (s *keySearch) perfect() bool { return s.best != nil && s.paired == s.whole.pairable() }

// among searches the given columns: alone first, since that needs few of them in memory.
func (s *keySearch) among(ctx context.Context, columns []int) error {
	for singles := range slices.Chunk(s.likelySingles(columns), mostCandidates) {
		if err := s.load(ctx, singles); err != nil {
			return err
		}
		for _, c := range singles {
			first := s.best == nil
			s.consider([]int{c})
			if first && s.best != nil && s.whole.nearlyAll(s.paired) {
				return nil
			}
		}
	}
	named := len(s.best) == 1 && s.plan.keyLike(s.best[0]) && s.convincing()
	columns = columns[:min(len(columns), mostCandidates)]
	if named || s.perfect() || len(columns) < 2 || !s.likelyUnique(columns) {
		return nil
	}
	if err := s.load(ctx, columns); err != nil {
		return err
	}
	s.composites(ctx, columns)
	return ctx.Err()
}

func (s *keySearch) load(ctx context.Context, columns []int) (err error) {
	for _, c := range s.best {
		if !slices.Contains(columns, c) {
			columns = append(slices.Clip(columns), c)
		}
	}
	s.store.Close()
	var store *scratch.Store
	if scratch.Shares(s.sample.memoryFor(s.plan, len(columns))) > 1 {
		store = &s.store
		store.DropPagesPeriodically()
	}
	if s.whole, err = s.plan.wholeProfile(ctx, columns, store, s.progress); err != nil {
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
	if total := s.whole.total(); total-paired <= min(1000+total/10, 200_000) {
		s.unpaired = s.whole.unpaired(key)
	}
}

// composites tries ever larger sets, for as long as the size of the sources justifies.
func (s *keySearch) composites(ctx context.Context, columns []int) {
	columns = s.plan.fromTheLeft(columns)
	first := leading(columns, func(key []int) bool { return s.try(key).unique })
	if first == nil {
		return
	}
	s.consider(first)
	s.work = 0
	budget := 4_000_000 + 30*s.whole.total()
	// A set with a unique part pairs no more rows than that part, so only sets
	// that repeat are extended.
	repeating := [][]int{nil}
	for size := 1; len(repeating) > 0 && (s.best == nil || size <= len(s.best)+2); size++ {
		var next [][]int
		for _, set := range repeating {
			from := 0
			if len(set) > 0 {
				from = slices.Index(columns, set[len(set)-1]) + 1
			}
			for _, c := range columns[from:] {
				if s.whole.nearlyAll(s.paired) && size >= len(s.best) || s.work > budget || ctx.Err() != nil {
					return
				}
				wider := append(slices.Clip(set), c)
				exhausted := s.consider(wider)
				if !exhausted {
					next = append(next, wider)
				}
			}
		}
		repeating = next
	}
}

// try tests a set of columns on all rows, unless the first ones already repeat.
func (s *keySearch) try(key []int) trial {
	if !s.likelyUnique(key) || s.head != nil && !s.head.try(key, false).unique {
		return trial{}
	}
	return s.whole.try(key, false)
}

// leading returns the fewest leading columns that are unique, since that is where
// keys usually stand. It returns nil if not even all the columns are.
func leading(columns []int, unique func(key []int) bool) []int {
	for n := range columns {
		key := columns[:n+1]
		if !unique(key) {
			continue
		}
		for i := n - 1; i >= 0; i-- {
			if fewer := slices.Delete(slices.Clone(key), i, i+1); unique(fewer) {
				key = fewer
			}
		}
		return key
	}
	return nil
}

// consider makes a set the best if it is. It reports whether extending the set is pointless.
func (s *keySearch) consider(key []int) bool {
	total := s.whole.total()
	s.work += 100 + min(total, 2000) + total/200
	smaller := len(key) < len(s.best)
	if s.unpaired != nil && !smaller {
		// To do better, it must pair some rows that the best leaves alone.
		s.work += s.unpaired.total()
		if s.unpaired.try(key, true).paired == 0 {
			return true
		}
	}
	trial := s.try(key)
	if !trial.unique {
		return false
	}
	s.work += total
	if s.best == nil || trial.paired > s.paired || smaller && trial.paired == s.paired {
		s.choose(key, trial.paired)
	}
	return true
}
