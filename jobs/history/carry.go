package history

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// followRejected finds the rows that a step has on one side only because they
// were rejected. Those that it would lose join the later snapshot as they last
// were, for the next step to compare.
func (w *walk) followRejected(ctx context.Context, p *past, s *step, to *table.Table) error {
	var gone, come []*compare.Record
	for _, record := range s.result.Records {
		switch {
		case !record.In.Has(after):
			gone = append(gone, record)
		case !record.In.Has(before):
			come = append(come, record)
		}
	}
	back, err := p.alwaysRejected(ctx, s.from, s.result, come)
	if err != nil {
		return err
	}
	var held []*compare.Record
	if len(gone) > 0 {
		rejected, err := p.rejected(ctx, s.to)
		if err != nil {
			return err
		}
		held = rejected.among(s.result, gone)
		if n := rejected.keyless; n > 0 && w.Has(s.to.Date) {
			const format = "%s: on %s the rules rejected %s before making the key, which then counts as absent"
			keyless := note.Warn("keyless-rejections", format, p.name, s.to.Day(), words.Count(n, "row"))
			w.notes = append(w.notes, keyless.About(p.name))
		}
	}
	s.rejected = map[*compare.Record]bool{}
	for _, record := range slices.Concat(back, held) {
		s.rejected[record] = true
	}
	return carry(s.result, held, to)
}

// carry adds the earlier rows of some records to a table. Numbers and dates
// become typed, which keeps the table's own spelling from applying to them.
func carry(r *compare.Result, records []*compare.Record, to *table.Table) error {
	if len(records) == 0 {
		return nil
	}
	var spool table.Spool
	in := r.Inspect()
	columns := table.MatchNames(r.ColumnNames(), table.DistinctNames(to.Names()))
	cells := make([]table.Cell, len(columns))
	for _, record := range records {
		for own, c := range columns {
			if c < 0 {
				continue
			}
			cells[own] = in.PlainCell(record, before, c)
			switch in.Value(record, before, c).Kind {
			case table.Number:
				cells[own].Type = table.TypeNumber
			case table.Date:
				cells[own].Type = table.TypeDate
			}
		}
		_, line := record.Where(before)
		if err := spool.Add(line, cells); err != nil {
			return err
		}
	}
	origin, _ := records[0].Where(before)
	carried := spool.Table(origin, to.Names())
	for c, column := range carried.Columns {
		to.Columns[c].Types |= column.Types
	}
	to.Parts = append(to.Parts, carried.Parts...)
	return nil
}
