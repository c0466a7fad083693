package publish

import (
	"context"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/choices"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/sources/rules"
)

// Table returns the rows and the columns that an output has.
func (p *Publisher) Table(ctx context.Context, o *job.Output) (output.Table, error) {
	t, err := p.allColumns(ctx, o.Source, o.Explain)
	if err != nil || len(o.Columns) == 0 {
		return t, err
	}
	kept, err := rules.Select(o.Columns, t.Columns)
	if err != nil && o.Line > 0 {
		err = at(p.job, o.Line, err)
	}
	return t.Only(kept), err
}

// allColumns returns the rows of a source, or of the golden record if source is empty.
func (p *Publisher) allColumns(ctx context.Context, source string, explain bool) (output.Table, error) {
	if source != "" {
		opened, err := p.feeds.Source(ctx, source)
		if err != nil {
			return output.Table{}, err
		}
		t, _, err := p.feeds.Export(ctx, opened, p.key, true)
		return t, err
	}
	if p.golden == nil {
		if err := p.makeGolden(ctx); err != nil {
			return output.Table{}, err
		}
	}
	if explain {
		return p.golden.Explained(), nil
	}
	tables, err := p.feeds.Tables(ctx)
	rows := p.golden.Rows()
	rows.EmptyLists = !slices.ContainsFunc(tables, func(t *table.Table) bool { return t.Tells&table.TellsItems == 0 })
	return rows, err
}

func (p *Publisher) makeGolden(ctx context.Context) (err error) {
	j := p.feeds.Job()
	if p.aligned, err = p.feeds.Align(ctx); err != nil {
		return err
	}
	if p.tableNotes, err = p.feeds.TableNotes(ctx); err != nil {
		return err
	}
	if p.aligned.WholeRows && len(p.aligned.Sources) > 1 {
		return fmt.Errorf("%s: no key was found, so there are no fields to choose among; give the job a key", j.Path)
	}
	if p.aligned.ItemColumn(compare.ItemAmount) >= 0 {
		return fmt.Errorf("%s: the job matches amounts, so its rows are entries and have no golden record; "+
			"tieout report %s statement reconciles them", j.Path, j.Name())
	}
	if p.golden, err = choices.NewGolden(j, p.aligned); err != nil {
		return err
	}
	p.Notes = append(p.Notes, p.golden.Notes()...)
	return nil
}

// GoldenGaps tells how the sources of the golden record were read and what they
// lack, if it was made, and reports whether it has no rows or misses rejected ones.
func (p *Publisher) GoldenGaps() (notes []note.Note, incomplete bool) {
	if p.aligned == nil {
		return nil, false
	}
	notes = note.AppendNew(slices.Clone(p.aligned.Notes), p.tableNotes...)
	for _, source := range p.aligned.Sources {
		switch {
		case source.Rejected > 0:
			incomplete = true
			rejected := note.Warn("rejected-rows", "the rules of %s rejected %s, which tieout compare lists",
				source.Name, words.Count(source.Rejected, "row"))
			notes = append(notes, rejected.About(source.Name))
		case source.Rows == 0:
			notes = append(notes, note.Warn("no-rows", "%s has no rows", source.Name).About(source.Name))
		}
	}
	return notes, incomplete || p.aligned.Empty()
}
