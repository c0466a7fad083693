package compare

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
)

// Counts is what can be said of a source without aligning a row.
type Counts struct {
	Source string
	// Rows leaves out those that its rules filtered or Rejected.
	Rows, Rejected int
	// Columns leaves out the Ignored ones, and Lacks names those that only other sources have.
	Columns        int
	Ignored, Lacks []string
	// Unread names its sheets and members that a comparison would report as not compared.
	Unread []string
	Notes  []note.Note
}

// Count counts the rows of each source, and sets their columns side by side. Rows that
// were counted and left where they are belong in a table's census.
func Count(ctx context.Context, sources []Source, options Options) ([]Counts, error) {
	options, _ = options.fitted(sources) // its notes are about the key
	p, err := newPlan(sources, options)
	if err != nil {
		return nil, err
	}
	counts := make([]Counts, len(sources))
	for s, source := range sources {
		if counts[s], err = countRows(ctx, source); err != nil {
			return nil, err
		}
		for _, column := range p.columns {
			switch {
			case column.Role == Ignored:
				counts[s].Ignored = append(counts[s].Ignored, column.Name)
			case column.In.Has(s):
				counts[s].Columns++
			default:
				counts[s].Lacks = append(counts[s].Lacks, column.Name)
			}
		}
	}
	items, _ := p.gatherOutside()
	for _, item := range items {
		if item.unread && p.differsOutside(item, item.in, nil) && !slices.ContainsFunc(p.ignoredOutside, item.isNamed) {
			for s := range item.in.All() {
				counts[s].Unread = append(counts[s].Unread, item.name)
			}
		}
	}
	return counts, nil
}

func countRows(ctx context.Context, source Source) (Counts, error) {
	t := source.Table
	var rows atomic.Int64
	err := t.Scan(ctx, parallel.Workers(), func(_, part int, block *table.Block) error {
		rows.Add(int64(len(block.Rows)))
		t.Parts[part].Rows.Release(block)
		return nil
	})
	if err != nil {
		return Counts{}, err
	}
	counts := Counts{Source: source.Name, Rows: int(rows.Load()), Notes: note.AllAbout(source.Name, t.AllNotes())}
	if t.Census != nil {
		counts.Rows += t.Census.Rows
	}
	if source.Rejected != nil {
		for range source.Rejected {
			counts.Rejected++
		}
	}
	return counts, t.Verify()
}
