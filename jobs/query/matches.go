package query

import (
	"context"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/history"
)

const matchColumns = "last id state pass source file line carried_from account item_date amount text gap why"

// addMatches adds a line for each row of each match.
func (s *session) addMatches(ctx context.Context, r *relation, run *history.Run) error {
	loaded, err := s.history.Load(ctx, run)
	if err != nil {
		return err
	}
	defer loaded.Close()
	m, in := loaded.Matching, loaded.Inspect()
	if m == nil {
		return nil
	}
	var items []int
	for _, name := range []string{compare.ItemAccount, compare.ItemDate, compare.ItemAmount, compare.ItemText} {
		items = append(items, loaded.ItemColumn(name))
	}
	for i := range m.Matches {
		one := &m.Matches[i]
		state, detail := "suggested", m.Detail(one)
		if one.Confirmed {
			state = "confirmed"
		}
		for _, row := range m.Rows(one) {
			source, record := int(row.Source), m.Record(row)
			values := s.about(run, s.isLast(run), m.ID(one), state, one.Pass.String(),
				loaded.Sources[source].Name, m.Origin(row).String(), int(row.Line), m.CarriedFrom(row))
			for _, column := range items {
				var value table.Value
				if column >= 0 && record != nil {
					value = in.Value(record, source, column)
				}
				values = append(values, value)
			}
			if err := r.add(append(values, detail.Gap.Value(), detail.Why)...); err != nil {
				return err
			}
		}
	}
	return nil
}
