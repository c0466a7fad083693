package match

import (
	"context"
	"maps"
	"slices"

	"github.com/tieout-dev/tieout/internal/parallel"
)

// findPasses tries every way of grouping lines on some rows, and keeps those that match any.
func (s *study) findPasses(ctx context.Context) (*Rules, float64, error) {
	const fewAnchors = 50
	in := &Input{Calendar: s.Calendar, isTrial: true}
	if err := s.pickTrial(ctx, in); err != nil {
		return nil, 0, err
	}
	if len(s.anchors) < fewAnchors && s.roles[0].Date != "" {
		if err := s.tryWindows(ctx, in); err != nil {
			return nil, 0, err
		}
	}
	in.Rules = s.rules(itemPasses(s.days, s.quotedDays, s.groupings())...)
	found, err := Run(ctx, in)
	if err != nil {
		return nil, 0, err
	}
	rows := in.Sides[0].Len() + in.Sides[1].Len()
	var kept []Pass
	for i, pass := range in.Rules.Passes {
		if rows > 0 && pass.Kind == Group && found.won[i] > rows/2500 {
			kept = append(kept, pass)
		}
	}
	cleared := 0
	for _, m := range found.Matches {
		if m.Detail == 0 && m.Pass != Cancel && m.Pass != Balance {
			cleared += int(m.To - m.From)
		}
	}
	return s.rules(itemPasses(s.days, s.quotedDays, kept)...), float64(cleared) / float64(max(1, rows)), nil
}

// tryWindows finds the windows of books whose amounts recur, from the pairs that the text gives within half a month.
func (s *study) tryWindows(ctx context.Context, in *Input) error {
	const halfMonth = 10
	in.Rules = s.rules(Pass{Kind: Reference, Days: s.quotedDays}, Pass{Kind: Name, Days: max(halfMonth, s.days)})
	found, err := Run(ctx, in)
	if err != nil || len(found.Matches) <= 4*len(s.anchors) {
		return err
	}
	var readers [2]*Reader
	for side := range readers {
		layout, _ := NewLayout(in.Sides[side], in.Rules) // as Run has just made it
		readers[side] = layout.NewReader()
	}
	lags := map[Kind][]int{}
	for _, m := range found.Matches {
		var days [2]int32
		for _, row := range found.Rows[m.From:m.To] {
			readers[row.Source].Seek(int(row.Index))
			days[row.Source] = readers[row.Source].day()
		}
		if days[0] > 0 && days[1] > 0 {
			lags[m.Pass] = append(lags[m.Pass], s.Calendar.Through(int(days[1]))-s.Calendar.Through(int(days[0])))
		}
	}
	s.setWindows(slices.Concat(lags[Name], lags[Reference]), lags[Name], lags[Reference])
	return nil
}

// groupings returns the ways in which lines may have been paid or booked together, the narrowest first.
func (s *study) groupings() (passes []Pass) {
	const mostColumns = 8
	add := func(columns map[string][]string) {
		passes = append(passes, Pass{Kind: Group, Days: s.days, Columns: columns})
	}
	dated := s.roles[0].Date != "" && s.roles[1].Date != ""
	// The side with more lines comes first, whichever was named first.
	sides := []int{0, 1}
	if s.Sides[1].Len() > s.Sides[0].Len() {
		sides = []int{1, 0}
	}
	for _, withDate := range []bool{true, false} {
		for _, side := range sides {
			name, roles := s.Sides[side].Name, &s.roles[side]
			for _, column := range roles.Text[:min(len(roles.Text), mostColumns)] {
				// A column that only some lines have names their batch, which may span days.
				p := s.samples[side].column(column)
				isBatch := !most(p.filled, p.rows(), 0.6) || !dated
				switch {
				case p.filled < 2:
				case withDate && !isBatch:
					add(map[string][]string{name: {column, roles.Date}})
				case withDate || !isBatch:
					add(map[string][]string{name: {column}})
				}
			}
		}
	}
	if dated {
		both := map[string][]string{}
		for _, side := range sides {
			own := map[string][]string{s.Sides[side].Name: {s.roles[side].Date}}
			maps.Copy(both, own)
			add(own)
		}
		add(both)
	}
	return passes
}

// trialRows is about how many rows of the larger side a trial takes.
const trialRows = 12_000

// pickTrial gives an input the rows of some whole accounts, or of some days of one, since a group must be whole.
func (s *study) pickTrial(ctx context.Context, in *Input) error {
	in.Sides = [2]*Side(s.Sides)
	larger := count(s.Sides[1].Len() > s.Sides[0].Len())
	if s.Sides[larger].Len() <= 3*trialRows {
		return nil
	}
	var layouts [2]*Layout
	for side := range layouts {
		var err error
		if layouts[side], err = NewLayout(s.Sides[side], s.rules()); err != nil {
			return err
		}
	}
	accounts, first, last := trialScope(layouts[larger].NewReader(), s.samples[larger])
	return parallel.Each(len(layouts), func(side int) error {
		layout := layouts[side]
		if first == noDay && layout.HasAccounts() {
			layout = layout.forAccounts()
		}
		indexes, err := s.Sides[side].Where(ctx, func() func(int, []byte) bool {
			sorter := accountSorter{Reader: layout.NewReader(), numbers: map[string]int32{}}
			for name := range accounts {
				sorter.numbers[name] = int32(len(sorter.counts))
				sorter.counts = append(sorter.counts, 0)
			}
			r := sorter.Reader
			return func(part int, row []byte) bool {
				return int(sorter.next(part, row)) < len(accounts) && (first == noDay || first <= r.day() && r.day() <= last)
			}
		})
		in.Sides[side] = s.Sides[side].Subset(indexes[:min(len(indexes), 20*trialRows)])
		return err
	})
}

// trialScope returns the first accounts, and if those have too many rows, the days around their middle.
func trialScope(r *Reader, s *sample) (accounts map[string]bool, first, last int32) {
	days := map[string][]int32{}
	for _, index := range s.indexes {
		r.Seek(int(index))
		days[string(r.Account())] = append(days[string(r.Account())], r.day())
	}
	wanted := 1 + trialRows*len(s.indexes)/s.side.Len()
	accounts = map[string]bool{}
	var taken []int32
	for _, name := range slices.Sorted(maps.Keys(days)) {
		if 2*len(taken) < wanted {
			accounts[name] = true
			taken = append(taken, days[name]...)
		}
	}
	if len(taken) <= 3*wanted || !r.HasDates() {
		return accounts, noDay, noDay
	}
	slices.Sort(taken)
	middle := len(taken) / 2
	return accounts, min(
			taken[middle-wanted/2],
			taken[middle]-DefaultDays,
		), max(
			taken[middle+wanted/2],
			taken[middle]+DefaultDays,
		)
}
