package feeds

import (
	"context"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/rules"
	"github.com/tieout-dev/tieout/sources/spelling"
)

// A comparison takes every row through the rules anyway. So for its sake they start from
// spellings that are guessed from a sample, and look at the cells as they go. If the guess
// does not hold, they are applied anew after a survey, and the comparison starts again.
//
// Of a row that all sources have, they may look only at the cells that they read. The others are then
// like the identical cells of compare/survey.go: they do not matter to the comparison, as long as
// the sources show the same spellings. The guess stays open for anyone else who uses the source.

// guess is the state of a source whose rules go by spellings that are yet to be confirmed.
type guess struct {
	*spelling.Guess
	// before is the source as its rules found it.
	before compare.Source
	input  rules.Source
}

// mayGuess reports whether a source's rules are worth a guess, and can be applied twice.
func mayGuess(source *Source) bool {
	r := source.definition.Rules
	_, works := r.BeyondNames()
	return works && !r.RunProgram() && source.Table.Census == nil
}

// guessRules is applyRules from a guess. It reports false if that fails in any way, for a survey to tell why.
func (f *Feeds) guessRules(ctx context.Context, source *Source, input rules.Source) bool {
	g := &guess{before: source.Source, input: input}
	input.Watch = func(columns []int) (*rules.Watcher, error) {
		var err error
		if g.Guess, err = spelling.NewGuess(ctx, input.Table, columns, f.progress); err != nil {
			return nil, err
		}
		see := func(parser *table.Parser, column int, cell *table.Cell) { g.See(parser, column, cell) }
		return &rules.Watcher{Columns: g.Watched(), See: see}, nil
	}
	env := f.Env(ctx, source.Name)
	surveyed := env.Reading
	env.Reading = func(t *table.Table, column int) (table.Reading, error) {
		if t != input.Table {
			return surveyed(t, column)
		}
		return f.reading(ctx, g.Survey, t, column, source.Name)
	}
	pipeline, err := source.definition.Rules.Apply(ctx, input, env)
	if err != nil {
		return false
	}
	f.adopt(source, pipeline)
	source.keepSpellings(g.Readings())
	source.guess = g
	return true
}

// certainty is what a source's spellings are to be confirmed for.
type certainty int

const (
	// forAnyUse counts on no scan.
	forAnyUse certainty = iota
	// afterScan knows which rows the rules reject.
	afterScan
	// butForTwins is afterScan for the comparison alone.
	butForTwins
)

// confirm makes sure of a source's spellings, and reports whether its rules had to be applied anew.
func (f *Feeds) confirm(ctx context.Context, source *Source, need certainty) (changed bool, err error) {
	source.mu.Lock()
	defer source.mu.Unlock()
	g := source.guess
	if g == nil {
		return false, source.failure
	}
	// A rejected row shows columns that nothing else reads.
	everyColumn := need == forAnyUse || source.pipeline.Rejects()
	watched := source.pipeline.Watched()
	forNow := need == butForTwins && watched == rules.AllButTwins
	held, err := g.Held(ctx, forNow || watched == rules.EveryRow, everyColumn, f.progress)
	if err == nil && held && forNow {
		return false, nil
	}
	if err == nil && !held {
		source.Source = g.before
		err = f.applyRules(ctx, source, g.input)
	}
	source.guess, source.failure = nil, err
	return !held, err
}

// confirmAll is confirm for the sources of a comparison that has ended, with an error or not.
func (f *Feeds) confirmAll(ctx context.Context, opened []*Source, failed bool) (changed bool, err error) {
	guesses := make([]*guess, len(opened))
	for i, source := range opened {
		source.mu.Lock()
		guesses[i] = source.guess
		source.mu.Unlock()
	}
	needs := []certainty{butForTwins, afterScan}
	if failed {
		needs = []certainty{forAnyUse}
	}
	for _, need := range needs {
		for _, source := range opened {
			anew, err := f.confirm(ctx, source, need)
			if err != nil {
				return false, err
			}
			changed = changed || anew
		}
		if !changed && showAlike(guesses) {
			break
		}
	}
	return changed, nil
}

// showAlike reports whether some sources are all guesses, and have shown the same spellings in the same columns.
func showAlike(guesses []*guess) bool {
	for _, g := range guesses {
		if g == nil || len(g.input.Table.Columns) != len(guesses[0].input.Table.Columns) {
			return false
		}
		for c := range g.input.Table.Columns {
			if g.Shows(c) != guesses[0].Shows(c) {
				return false
			}
		}
	}
	return true
}

// run compares sources whose spellings may be guesses.
func (f *Feeds) run(ctx context.Context, opened []*Source, options compare.Options) (*compare.Result, error) {
	result, runErr := compare.Run(ctx, forComparing(opened), options, f.progress)
	changed, err := f.confirmAll(ctx, opened, runErr != nil)
	if err == nil && !changed {
		return result, runErr
	}
	if result != nil {
		result.Close()
	}
	if err != nil {
		return nil, err
	}
	return compare.Run(ctx, forComparing(opened), options, f.progress)
}
