package feeds

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/rules"
)

// mostTraces keeps a key that many rows share from flooding the screen.
const mostTraces = 20

// Trace follows the rows that have a key through a source's merge and rules. A row is
// found at whichever step has the key, under its columns' final names or their own.
func (f *Feeds) Trace(ctx context.Context, name string, key, values []string) ([]rules.Trace, error) {
	source, err := f.Source(ctx, name)
	switch {
	case err != nil:
		return nil, err
	case source.pipeline == nil && source.definition.Merge == nil:
		return nil, fmt.Errorf("source %s has no rules or merge to trace a row through", words.Quote(name))
	case len(key) == 0:
		return nil, errors.New("the job has no key to find the row by; give the row as COLUMN=VALUE")
	case len(values) > len(key):
		return nil, fmt.Errorf("the key is %s, so give no more than %s", words.List(key), words.Count(len(key), "value"))
	}
	return f.traceSource(ctx, source, key, values)
}

// notFound is the error of a source that has no such row.
type notFound struct{ error }

func (f *Feeds) traceSource(ctx context.Context, source *Source, key, values []string) ([]rules.Trace, error) {
	if source.merged != nil && source.definition.Merge != nil {
		return f.traceMerge(ctx, source, key, values)
	}
	return f.traceRules(ctx, source, key, values)
}

// traceRules shows the rows of a source without rules as they were read.
func (f *Feeds) traceRules(ctx context.Context, source *Source, key, values []string) (_ []rules.Trace, err error) {
	name, pipeline := source.Name, source.pipeline
	if pipeline == nil {
		// It is not closed, since that would close the source.
		if pipeline, err = new(rules.Rules).Apply(ctx, rules.Source{Table: source.Table}, f.Env(ctx, name)); err != nil {
			return nil, err
		}
	}
	survey, err := f.survey(ctx, pipeline.Base, name)
	if err != nil {
		return nil, err
	}
	known := survey.Readings()
	seen := false
	var names []string
	pick := func(columns []rules.Column) func([]table.Cell) bool {
		var finals, own []string
		for _, column := range columns {
			finals = append(finals, column.Final)
			own = append(own, column.Name)
		}
		places := make([]int, len(values))
		for i := range values {
			places[i] = table.FindName(finals, key[i])
			if places[i] < 0 {
				places[i] = table.FindName(own, key[i])
			}
		}
		names = own
		if slices.Contains(places, -1) {
			return nil
		}
		seen = true
		return func(cells []table.Cell) bool {
			var parser table.Parser
			for i, at := range places {
				reading := table.Reading{}
				if from := columns[at].From; from >= 0 {
					reading = known[from]
				}
				held := parser.Value(&reading, cells[at])
				wanted := parser.Value(&table.Reading{}, table.Cell{Bytes: []byte(values[i])})
				if !parser.AllEqual([]table.Value{held, wanted}) {
					return false
				}
			}
			return true
		}
	}
	var traces []rules.Trace
	err = parallel.Guard(func() error {
		return pipeline.Trace(ctx, pick, func(trace rules.Trace) error {
			trace.Source = name
			traces = append(traces, trace)
			if len(traces) == mostTraces {
				return table.ErrStop
			}
			return nil
		})
	})
	switch {
	case err != nil && !errors.Is(err, table.ErrStop):
		return nil, err
	case !seen:
		return nil, notFound{fmt.Errorf("no step of source %s has the column %s; %s",
			words.Quote(name), words.QuoteAll(key[:len(values)]), words.Suggest(key[0], names))}
	case len(traces) == 0:
		return nil, notFound{fmt.Errorf("no row of source %s has %s %s at any step",
			words.Quote(name), words.List(key[:len(values)]), words.QuoteAll(values))}
	}
	return traces, nil
}
