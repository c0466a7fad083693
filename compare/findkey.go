package compare

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// mostCandidates is how many columns are tried together for a composite key.
const mostCandidates = 24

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
	for _, c := range shared {
		p.readSerials(c)
	}
	defer p.forgetSerials()
	s := &keySearch{plan: p, progress: progress}
	var err error
	if s.sample, err = p.profile(ctx, shared, nil, nil); err != nil {
		return err
	}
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

type keySearch struct {
	plan     *plan
	progress *table.Progress
	// sample is the first rows, on which most sets fail quickly. whole is all
	// rows, and unpaired those that the best key so far leaves alone.
	sample, whole, unpaired *profile

	best   []int
	paired int
}

func (s *keySearch) run(ctx context.Context, shared []int, mayGuess bool) error {
	// Among equals, the first wins: columns named like keys, then from the left.
	ranked := slices.Clone(shared)
	slices.SortStableFunc(ranked, func(a, b int) int {
		return cmp.Or(-compareBool(s.plan.keyLike(a), s.plan.keyLike(b)), cmp.Compare(s.plan.place(a), s.plan.place(b)))
	})
	// An amount is often unique by chance, and is just what ought to be compared.
	labels := slices.DeleteFunc(slices.Clone(ranked), func(c int) bool {
		tolerance := s.plan.columns[c].Tolerance
		return s.sample.fractions[c] && !s.plan.keyLike(c) || tolerance != s.plan.options.Tolerance
	})
	if mayGuess {
		s.guess(labels)
		if s.plan.guessedKey {
			return nil
		}
	}
	if err := s.among(ctx, labels); err != nil {
		return err
	}
	if len(labels) == len(ranked) || s.convincing() {
		return nil
	}
	return s.among(ctx, ranked)
}

// guess takes the first rows' word for the key, if the sources are large and
// their leading columns are the obvious choice. Searching costs more than comparing.
func (s *keySearch) guess(labels []int) {
	p := s.plan
	isLarge := func(source Source) bool { return source.Table.Size() > 16<<20 }
	if len(labels) == 0 || !slices.ContainsFunc(p.sources, isLarge) {
		return
	}
	s.whole = s.sample
	s.leading(p.fromTheLeft(labels[:min(len(labels), mostCandidates)]))
	p.guessedKey = s.best != nil
}

// confirmsKey reports whether a guessed key proved unique, and paired so many
// rows that no search could do much better.
func (p *plan) confirmsKey(found *tally) bool {
	rows := make([]int, len(p.sources))
	paired := found.everywhere * len(p.sources)
	for s := range rows {
		rows[s] = found.everywhere
	}
	for present, n := range found.partial {
		for s := range present.All() {
			rows[s] += n
		}
		if present.Len() > 1 {
			paired += n * present.Len()
		}
	}
	pairable := (&profile{rows: rows}).pairable()
	named := len(p.key) == 1 && p.keyLike(p.key[0])
	return found.repeatedKeys == 0 && (100*paired >= 99*pairable || named && 2*paired >= pairable)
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

// convincing reports whether the best key pairs at least half of what could be paired.
func (s *keySearch) convincing() bool { return s.best != nil && 2*s.paired >= s.whole.pairable() }

func (s *keySearch) perfect() bool { return s.best != nil && s.paired == s.whole.pairable() }

// among searches the given columns: alone first, since that needs few of them in memory.
func (s *keySearch) among(ctx context.Context, columns []int) error {
	var singles []int
	for _, c := range columns {
		if s.sample.try([]int{c}, false).unique {
			singles = append(singles, c)
		}
	}
	singles = singles[:min(len(singles), mostCandidates)]
	if err := s.load(ctx, singles); err != nil {
		return err
	}
	for _, c := range singles {
		s.consider([]int{c})
	}
	named := len(s.best) == 1 && s.plan.keyLike(s.best[0]) && s.convincing()
	columns = columns[:min(len(columns), mostCandidates)]
	if named || s.perfect() || len(columns) < 2 || !s.sample.try(columns, false).unique {
		return nil
	}
	if err := s.load(ctx, columns); err != nil {
		return err
	}
	s.composites(ctx, columns)
	return ctx.Err()
}

func (s *keySearch) load(ctx context.Context, columns []int) (err error) {
	if len(columns) == 0 {
		return nil
	}
	for _, c := range s.best {
		if !slices.Contains(columns, c) {
			columns = append(slices.Clip(columns), c)
		}
	}
	s.whole, err = s.plan.profile(ctx, columns, s.sample, s.progress)
	if err != nil {
		return err
	}
	if s.best != nil {
		s.whole.try(s.best, false)
		s.unpaired = s.whole.unpaired(s.best)
	}
	return nil
}

// composites tries ever larger sets, for as long as the size of the sources justifies.
func (s *keySearch) composites(ctx context.Context, columns []int) {
	columns = s.plan.fromTheLeft(columns)
	anyUnique := s.leading(columns)
	if !anyUnique {
		return
	}
	s.sample.work, s.whole.work = 0, 0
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
				budget -= 100
				if s.perfect() && size >= len(s.best) || s.sample.work+s.whole.work > budget || ctx.Err() != nil {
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

// leading tries the fewest leading columns that are unique, since that is where
// keys usually stand. It reports false if not even all the columns are.
func (s *keySearch) leading(columns []int) bool {
	unique := func(key []int) bool { return s.sample.try(key, false).unique && s.whole.try(key, false).unique }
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
		s.consider(key)
		return true
	}
	return false
}

// consider makes a set the best if it is. It reports whether extending the set is pointless.
func (s *keySearch) consider(key []int) bool {
	if !s.sample.try(key, false).unique {
		return false
	}
	smaller := len(key) < len(s.best)
	if s.best != nil && !smaller {
		// To do better, it must pair some rows that the best leaves alone.
		s.whole.work += s.unpaired.total()
		if s.unpaired.try(key, true).paired == 0 {
			return true
		}
	}
	trial := s.whole.try(key, false)
	if trial.unique && (s.best == nil || trial.paired > s.paired || smaller && trial.paired == s.paired) {
		s.best = key
		s.paired = trial.paired
		s.unpaired = s.whole.unpaired(key)
	}
	return trial.unique
}
