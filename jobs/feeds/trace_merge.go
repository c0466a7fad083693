package feeds

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/golden"
	"github.com/tieout-dev/tieout/sources/rules"
)

// merged is how a source was made of others. Line n of its table is the record n-1 of the result.
type merged struct {
	result *compare.Result
	picker *golden.Picker
}

// traceMerge follows rows through each part of a merge, the merge itself, and the rules after it.
func (f *Feeds) traceMerge(ctx context.Context, source *Source, key, values []string) ([]rules.Trace, error) {
	own, err := f.traceRules(ctx, source, key, values)
	if errors.As(err, new(notFound)) {
		// The rules of a part may be why the merge has no such row.
		if ofParts, partErr := f.traceParts(ctx, source, key, values); partErr != nil || ofParts != nil {
			return ofParts, partErr
		}
	}
	if err != nil {
		return nil, err
	}
	var all []rules.Trace
	m := source.merged
	for _, trace := range own {
		// A stylesheet makes new rows, which are none of the merge's.
		if !trace.Remade {
			record := m.result.Records[trace.Place.Line-1]
			ofParts, err := f.traceParts(ctx, source, m.result.KeyNames(), m.keyOf(record))
			if err != nil {
				return nil, err
			}
			all = append(all, ofParts...)
			trace.Moments[0].Step = rules.Step{Name: "merge", File: f.job.Path, Line: source.definition.Merge.Line}
			m.explain(&trace.Moments[0], record)
		}
		all = append(all, trace)
	}
	return all, nil
}

// traceParts passes over the parts that have no such row.
func (f *Feeds) traceParts(ctx context.Context, source *Source, key, values []string) (all []rules.Trace, err error) {
	for _, name := range source.definition.Merge.Policy.Prefer {
		part, err := f.Source(ctx, name)
		if err != nil {
			return nil, err
		}
		traces, err := f.traceSource(ctx, part, key, values)
		if err != nil && !errors.As(err, new(notFound)) {
			return nil, err
		}
		all = append(all, traces...)
	}
	return all, nil
}

func (m *merged) keyOf(record *compare.Record) (values []string) {
	in := m.result.Inspect()
	for _, column := range m.result.Key {
		values = append(values, in.Plain(record, record.In.First(), column))
	}
	return values
}

// explain says which part gave each field of a merged row, and by what rule.
func (m *merged) explain(moment *rules.Moment, record *compare.Record) {
	in := m.result.Inspect()
	moment.Reasons = make([]string, len(moment.Columns))
	for c, column := range m.result.Columns {
		choice := m.picker.Pick(in, record, c)
		if choice.Source < 0 || slices.Contains(m.result.Key, c) {
			continue
		}
		at := slices.IndexFunc(moment.Columns, func(c rules.Column) bool { return c.Name == column.Name })
		reason := fmt.Sprintf("from %s, by %s", m.result.Sources[choice.Source].Name, choice.Rule)
		if choice.Flagged {
			reason += ", as its own rule could not decide"
		}
		if at >= 0 {
			moment.Reasons[at] = reason
		}
	}
	for s, part := range m.result.Sources {
		if !record.In.Has(s) {
			moment.Remarks = append(moment.Remarks, part.Name+" gives no such row")
		}
	}
}
