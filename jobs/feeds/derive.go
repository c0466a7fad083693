package feeds

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/golden"
	"github.com/tieout-dev/tieout/compare/mapping"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// merge builds a source from others, field by field.
func (f *Feeds) merge(ctx context.Context, source *Source) error {
	merge := source.definition.Merge
	key := merge.Key
	if len(key) == 0 {
		key = f.job.Whole().Compare.Key
	}
	if len(key) == 0 {
		return fmt.Errorf("%s: source %s merges by key; give the job a key, or the merge its own",
			f.job.Path, words.Quote(source.Name))
	}
	if f.scenario != nil && f.scenario.Merges(f.job, source.Name) {
		return f.mergeGiven(ctx, source, key)
	}
	opened, err := f.needs(ctx, source.Name, merge.Policy.Prefer)
	if err != nil {
		return err
	}
	_, err = f.combine(ctx, source, forComparing(opened), key, merge.Policy)
	return err
}

// join builds a source from files that each hold some of its columns.
func (f *Feeds) join(ctx context.Context, source *Source) error {
	paths, options, err := f.job.Resolve(source.definition, f.asOf)
	if err != nil {
		return err
	}
	options.Roots = f.job.Roots(source.definition, f.asOf)
	for _, path := range paths {
		options.Roots = append(options.Roots, filepath.Dir(path))
	}
	var files []compare.Source
	for _, path := range paths {
		opened, err := f.openPaths(ctx, source.Name, []string{path}, options)
		if err != nil {
			return err
		}
		files = append(files, compare.Source{Name: path, Table: opened.Table})
	}
	result, err := f.combine(ctx, source, files, source.definition.Join, golden.Policy{FieldByField: true})
	if err != nil {
		return err
	}
	return checkJoin(source.Name, result)
}

// checkJoin refuses files that do not join in exactly one way.
func checkJoin(name string, r *compare.Result) error {
	in := r.Inspect()
	for _, record := range r.Records {
		key := words.Quote(in.KeyText(record))
		if record.Occurrence > 0 {
			origin, line := record.Where(record.In.First())
			return fmt.Errorf("%s: source %s joins its files by key, and %s is repeated; group the rows first, or use a lookup",
				origin.At(line), words.Quote(name), key)
		}
		for _, d := range record.Differences() {
			if d.Kind != compare.KindValue {
				continue
			}
			isEmpty := func(s int) bool { return in.Value(record, s, d.Column).Kind == table.Empty }
			filled := slices.DeleteFunc(slices.Collect(d.In.All()), isEmpty)
			at := slices.IndexFunc(filled, func(s int) bool { return !in.Agree(record, d.Column, filled[0], s) })
			if at >= 0 {
				origin, line := record.Where(filled[at])
				return fmt.Errorf("%s: column %s of key %s has another value in %s; "+
					"to say which wins, make the files tables and merge them",
					origin.At(line), words.Quote(r.Columns[d.Column].Name), key, r.Sources[filled[0]].Name)
			}
		}
	}
	return nil
}

// combine aligns some tables, and makes the source of their winning values. Rows
// that they rejected stay rejected.
func (f *Feeds) combine(
	ctx context.Context,
	source *Source,
	from []compare.Source,
	key []string,
	policy golden.Policy,
) (*compare.Result, error) {
	options := compare.Options{Key: key, ValuesOnly: true, EveryRow: true}
	var columns []string
	for _, s := range from {
		columns = append(columns, s.Table.Names()...)
	}
	for _, column := range f.job.Compare.Columns {
		if table.FindName(columns, column.Name) >= 0 {
			column.Tolerance = nil
			options.Columns = append(options.Columns, column)
		}
	}
	// The lists of joined files go together by position, which sorting one of them would undo.
	if !policy.FieldByField {
		options.Groups = f.job.Compare.GroupsIn(columns)
	}
	result, err := compare.Run(ctx, from, options, f.progress)
	if err != nil {
		return nil, err
	}
	f.onClose(result.Close)
	picker, err := golden.NewPicker(result, policy)
	if err != nil {
		return nil, fmt.Errorf("%s: source %s: %w", f.job.Path, words.Quote(source.Name), err)
	}
	names := make([]string, len(from))
	for i, s := range from {
		names[i] = s.Name
	}
	if source.Table, err = picker.Table(ctx, table.Origin{File: strings.Join(names, " + ")}); err != nil {
		return nil, err
	}
	source.merged = &merged{result, picker}
	merged := source.Table
	for _, s := range from {
		merged.Outside = append(merged.Outside, s.Table.Outside...)
	}
	f.onClose(func() { _ = merged.Close() })
	merged.Notes = result.Notes

	source.Rejected = func(yield func(*compare.Rejection) bool) {
		for _, record := range result.Records {
			if record.Rejection != nil && !yield(record.Rejection) {
				return
			}
		}
	}
	return result, nil
}

// Tables returns the tables of the sources that the job compares.
func (f *Feeds) Tables(ctx context.Context) ([]*table.Table, error) {
	opened, err := f.Sources(ctx)
	if err != nil {
		return nil, err
	}
	tables := make([]*table.Table, len(opened))
	for i, source := range opened {
		tables[i] = source.Table
	}
	return tables, nil
}

// RenameAlike returns, by source, the columns that seem to correspond. Those with
// strong evidence get the same names, for as long as the feeds are open.
func (f *Feeds) RenameAlike(ctx context.Context) ([][]mapping.Match, error) {
	tables, err := f.Tables(ctx)
	if err != nil {
		return nil, err
	}
	proposals, err := mapping.Propose(ctx, tables, f.progress)
	for i, matches := range proposals {
		names := tables[i].Names()
		strong, _ := mapping.ByStrength(matches)
		for _, m := range strong {
			tables[i].Columns[slices.Index(names, m.From)].Name = m.To
		}
	}
	return proposals, err
}
