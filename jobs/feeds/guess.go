package feeds

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/rules"
	"github.com/tieout-dev/tieout/sources/spelling"
)

// A comparison takes every row through the rules anyway. So for its sake they start from
// spellings that are guessed from a sample, and look at the cells as they go. If the guess
// does not hold, they are applied anew after a survey, and the comparison starts again.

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
	input.Watch = func(columns []int) (func(*table.Parser, []table.Cell), error) {
		var err error
		if g.Guess, err = spelling.NewGuess(ctx, input.Table, columns, f.progress); err != nil {
			return nil, err
		}
		return g.Watch, nil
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

// confirm makes sure of a source's spellings, and reports whether its rules had to be applied
// anew. scanned says whether its last scan has told which rows they reject.
func (f *Feeds) confirm(ctx context.Context, source *Source, scanned bool) (changed bool, err error) {
	source.mu.Lock()
	defer source.mu.Unlock()
	g := source.guess
	if g == nil {
		return false, source.failure
	}
	// A rejected row shows columns that nothing else reads.
	everyColumn := !scanned || source.pipeline.Rejects()
	held, err := g.Held(ctx, source.pipeline.WatchedEveryRow(), everyColumn, f.progress)
	if err == nil && !held {
		source.Source = g.before
		err = f.applyRules(ctx, source, g.input)
	}
	source.guess, source.failure = nil, err
	return !held, err
}

// run compares sources whose spellings may be guesses.
func (f *Feeds) run(ctx context.Context, opened []*Source, options compare.Options) (*compare.Result, error) {
	result, runErr := compare.Run(ctx, forComparing(opened), options, f.progress)
	changed := make([]bool, len(opened))
	var err error
	for i := 0; i < len(opened) && err == nil; i++ {
		changed[i], err = f.confirm(ctx, opened[i], runErr == nil)
	}
	if err == nil && !slices.Contains(changed, true) {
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
