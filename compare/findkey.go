package compare

import (
	"cmp"
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// largeSource is the size from which a key is guessed before it is searched for.
const largeSource = 32 << 10

// keying says how a key that was not given is come by.
type keying struct {
	// declared takes the key that a source declares, if there is one.
	declared bool
	// guess tries a likely key before searching for the best.
	guess bool
	// without are columns that the key may not have.
	without []int
}

// findKey gives the plan a key. If there is none, whole rows are compared.
func (p *plan) findKey(ctx context.Context, how keying, progress *table.Progress) error {
	if len(p.columns) == 0 || how.declared && p.takeDeclaredKey() {
		return nil
	}
	shared := p.columnsWhere(p.mayAlign)
	if len(shared) == 0 {
		return p.noSharedColumn()
	}
	candidates := slices.DeleteFunc(slices.Clone(shared), func(c int) bool { return slices.Contains(how.without, c) })
	key, err := p.chooseKey(ctx, candidates, how.guess, progress)
	if err != nil {
		return err
	}
	p.wholeRows = key == nil
	if p.wholeRows {
		key = shared
		p.notes = append(p.notes, p.noKeyNote(shared))
	}
	for _, c := range slices.Sorted(slices.Values(key)) {
		p.addToKey(c)
	}
	return nil
}

func (p *plan) mayAlign(c int) bool { return p.columns[c].Role == Compared && p.columns[c].In == p.all }

func (p *plan) chooseKey(ctx context.Context, columns []int, mayGuess bool, progress *table.Progress) ([]int, error) {
	// Among equals, the first wins: columns named like keys, then from the left.
	columns = p.fromTheLeft(columns)
	named := slices.DeleteFunc(slices.Clone(columns), func(c int) bool { return !p.keyLike(c) })
	ranked := slices.Concat(named, slices.DeleteFunc(columns, p.keyLike))

	s := &keySearch{plan: p, progress: progress, numbered: slices.ContainsFunc(ranked, p.numbersParts)}
	defer s.store.Close()
	defer p.forgetSerials()
	if mayGuess && slices.ContainsFunc(p.sources, func(source Source) bool { return source.Table.Size() > largeSource }) {
		if key, err := s.guess(ctx, ranked); key != nil || err != nil {
			return key, err
		}
	}
	err := s.run(ctx, ranked)
	return s.best, err
}

func (p *plan) fromTheLeft(columns []int) []int {
	byPlace := func(a, b int) int { return cmp.Or(cmp.Compare(p.place(a), p.place(b)), cmp.Compare(a, b)) }
	return slices.SortedFunc(slices.Values(columns), byPlace)
}

// place is how far to the right a column stands, over all sources.
func (p *plan) place(c int) int {
	sum := 0
	for s := range p.sources {
		sum += p.at[s][c]
	}
	return sum
}

// MatchOffer ends a note on rows that no key pairs.
const MatchOffer = "if the rows share no key, use --match"

func (p *plan) noKeyNote(shared []int) note.Note {
	const cause = "no-key"
	const text = "no set of columns is unique, so whole rows are compared, exactly; " +
		"to see which cells differ, name the columns that identify a row"
	if at := slices.IndexFunc(shared, p.keyLike); at >= 0 {
		return note.Warn(cause, "%s, as in --key %s; %s", text, words.Quote(p.columns[shared[at]].Name), MatchOffer)
	}
	return note.Warn(cause, "%s with --key; %s", text, MatchOffer)
}
