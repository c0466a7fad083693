package compare

import (
	"cmp"
	"context"
	"slices"

	"github.com/tieout-dev/tieout/compare/match"
)

// Three or more sources are matched two at a time, in the order of their names.

// unit is the rows that are one thing so far, with at most one from each source.
type unit struct {
	rows []match.Row
	in   SourceSet
	// by is the last match that added to it, if one did.
	by     *match.Match
	detail match.Detail
}

// units has each row's, by source and row.
type units [][]*unit

func (s *stage) newUnits() units {
	all := make(units, len(s.sides))
	byRecord := map[*Record]*unit{}
	for source := range s.sides {
		for index := range s.loose(source) {
			u := &unit{}
			if s.held != nil {
				record := s.held[source][index]
				byRecord[record] = cmp.Or(byRecord[record], u)
				u = byRecord[record]
			}
			u.rows = append(u.rows, s.rowAt(source, index))
			u.in |= 1 << source
			all[source] = append(all[source], u)
		}
	}
	return all
}

// join makes one unit of those of some rows, unless two have a row of one source, and reports whether it did.
func (all units) join(rows []match.Row, by match.Match, detail match.Detail) bool {
	joined := &unit{by: &by, detail: detail}
	var parts []*unit
	for _, row := range rows {
		if u := all[row.Source][row.Index]; !slices.Contains(parts, u) {
			parts = append(parts, u)
		}
	}
	for _, u := range parts {
		if joined.in&u.in != 0 {
			return false
		}
		joined.in |= u.in
		joined.rows = append(joined.rows, u.rows...)
		if u.by != nil {
			joined.by.ID += u.by.ID
		}
	}
	slices.SortFunc(joined.rows, byRow)
	for _, row := range joined.rows {
		all[row.Source][row.Index] = joined
	}
	return true
}

func (s *stage) matchMany(ctx context.Context, decided []decided) error {
	all := s.newUnits()
	for _, d := range decided {
		if !d.Apart && !all.join(d.rows, match.Match{Pass: match.Hand, Confirmed: true}, match.Detail{Decision: d.ID}) {
			s.lapsed[d.ID] = d.rows
		}
	}
	order := make([]int, len(s.sides))
	for source := range order {
		order[source] = source
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(s.sides[a].Name, s.sides[b].Name) })
	suggestions := &match.Found{}
	for i, first := range order {
		for _, second := range order[i+1:] {
			if err := s.matchPair(ctx, [2]int{first, second}, all, decided, suggestions); err != nil {
				return err
			}
		}
	}
	s.gather(all, suggestions)
	return nil
}

// matchPair matches the units that have the one source and lack the other against those that are the other way round.
func (s *stage) matchPair(
	ctx context.Context,
	pair [2]int,
	all units,
	decided []decided,
	suggestions *match.Found,
) error {
	var sides [2]*match.Side
	for i, source := range pair {
		side := *s.sides[source]
		side.Taken = slices.Clone(side.Taken)
		for index, u := range all[source] {
			side.Taken.Put(index, u.in.Has(pair[1-i]))
		}
		sides[i] = &side
	}
	in := s.input(sides[0], sides[1])
	for _, d := range decided {
		if d.Apart {
			in.Apart = append(in.Apart, inPair(d.rows, pair))
		}
	}
	found, err := match.Run(ctx, in)
	if err != nil {
		return err
	}
	for i := range found.Rows {
		found.Rows[i].Source = uint8(pair[found.Rows[i].Source])
	}
	for _, m := range found.Matches {
		rows := found.Rows[m.From:m.To]
		// Copies of one row pair off in any order.
		for i := 0; m.Confirmed && i < len(rows)/2; i++ {
			all.join([]match.Row{rows[i], rows[len(rows)/2+i]}, m, match.Detail{})
			m.ID++
		}
		if m.Confirmed {
			continue
		}
		detail := found.Details[m.Detail-1]
		for i := range detail.Rivals {
			detail.Rivals[i].Row.Source = uint8(pair[detail.Rivals[i].Row.Source])
		}
		slices.SortFunc(rows, byRow)
		suggestions.Add(m, rows, detail)
	}
	return nil
}

// inPair returns the rows of two sources, numbered as the sides of an input.
func inPair(rows []match.Row, pair [2]int) (own []match.Row) {
	for _, row := range rows {
		if side := slices.Index(pair[:], int(row.Source)); side >= 0 {
			row.Source = uint8(side)
			own = append(own, row)
		}
	}
	return own
}

// gather makes a match of each unit that matching added to. A suggestion stands if its units could still be joined.
func (s *stage) gather(all units, suggestions *match.Found) {
	s.found = &match.Found{}
	for source, own := range all {
		for _, u := range own {
			switch {
			case u.in.First() != source:
			case u.by != nil:
				s.found.Add(*u.by, u.rows, u.detail)
			default:
				s.unpaired = append(s.unpaired, u.rows)
			}
		}
	}
	offered := map[[2]*unit]bool{}
	for _, m := range suggestions.Matches {
		rows := suggestions.Rows[m.From:m.To]
		first, last := rows[0], rows[len(rows)-1]
		a, z := all[first.Source][first.Index], all[last.Source][last.Index]
		if a.in&z.in == 0 && !offered[[2]*unit{a, z}] {
			offered[[2]*unit{a, z}], offered[[2]*unit{z, a}] = true, true
			s.found.Add(m, rows, suggestions.Details[m.Detail-1])
		}
	}
}
