package compare

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/internal/words"
)

// NearPair is two rows that the key left unpaired, and that seem to be one.
type NearPair struct {
	// Rows go by their first sources.
	Rows [2]UnpairedRow
	Pass match.Kind
	// Sure is set if matching would confirm it. Why says what speaks for it, and otherwise also what speaks against.
	Sure   bool
	Why    string
	Rivals []Candidate
}

// NearPairs returns the pairs that matching would find among the rows, the sure ones first. No row is in two.
// A result that was matched has none: its suggestions are in its Matching.
func (u *Unpaired) NearPairs(ctx context.Context) ([]NearPair, error) {
	if u.result.Matched() {
		return nil, nil
	}
	var sure, unsure []NearPair
	for second := range u.result.Sources {
		for first := range second {
			if u.result.Sources[first].Missing == 0 || u.result.Sources[second].Missing == 0 {
				continue
			}
			pair, err := u.newPair(ctx, [2]int{first, second})
			if err == nil {
				sure, unsure, err = pair.appendNear(ctx, sure, unsure)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	var used bitset.Set
	return slices.DeleteFunc(append(sure, unsure...), func(near NearPair) bool {
		a, z := near.Rows[0], near.Rows[1]
		if used.Has(a.Position) || used.Has(z.Position) || a.Record.In&z.Record.In != 0 {
			return true
		}
		used.Put(a.Position, true)
		used.Put(z.Position, true)
		return false
	}), nil
}

// inferNear finds the passes for rows that a key left over. Their keys all differ, so left to itself
// inference would take the key for one that each source gives out, and never look at it.
func (r *Result) inferNear(ctx context.Context, sides []*match.Side) (*match.Rules, error) {
	rules, err := match.Infer(ctx, &match.Question{Sides: sides, Key: r.KeyNames(), OnlyRecords: true})
	if err != nil || r.WholeRows {
		return rules, err
	}
	if r.Rows.Paired > 0 {
		rules.Roles = nil
	}
	var rest []string
	for _, column := range r.Columns {
		if column.Role == Compared && column.In.Len() == len(r.Sources) {
			rest = append(rest, column.Name)
		}
	}
	first := []match.Pass{
		{Kind: match.Equal, Columns: map[string][]string{match.Every: r.KeyNames()}, Loosely: true},
		{Kind: match.Equal, Columns: map[string][]string{match.Every: rest}},
	}
	repeats := func(pass match.Pass) bool { return slices.ContainsFunc(first, pass.IsWithin) }
	rules.Passes = slices.Concat(first, slices.DeleteFunc(rules.Passes, repeats))
	return rules, nil
}

// appendNear makes the passes one by one, to know which found a pair. That by likeness comes last.
func (p *openPair) appendNear(ctx context.Context, sure, unsure []NearPair) (_, _ []NearPair, err error) {
	left := [2]int{len(p.rows[0]), len(p.rows[1])}
	for _, pass := range p.Rules.Passes {
		byLikeness := pass.Kind == match.Likeness
		if left[0] == 0 || left[1] == 0 || byLikeness && left[0]+left[1] > MostAlike {
			break
		}
		p.Rules = &match.Rules{Roles: p.Rules.Roles, Passes: []match.Pass{pass}}
		why := sayPass(&pass, p.Sides[0].Name)
		found, err := match.Run(ctx, &p.Input)
		if err != nil {
			return nil, nil, err
		}
		for i := range found.Matches {
			m := &found.Matches[i]
			rows := found.Rows[m.From:m.To]
			if !m.Confirmed {
				if byLikeness {
					unsure = append(unsure, p.suggestion(m, rows, &found.Details[m.Detail-1]))
				}
				continue
			}
			// Copies of one row pair off in any order.
			half := len(rows) / 2
			for n := range half {
				pair := [2]UnpairedRow{p.rowOf(rows[n]), p.rowOf(rows[half+n])}
				sure = append(sure, NearPair{Rows: pair, Pass: m.Pass, Sure: true, Why: why})
			}
			for _, row := range rows {
				p.Sides[row.Source].Taken.Put(int(row.Index), true)
				left[row.Source]--
			}
		}
	}
	return sure, unsure, nil
}

func (p *openPair) suggestion(m *match.Match, rows []match.Row, detail *match.Detail) NearPair {
	near := NearPair{Rows: [2]UnpairedRow{p.rowOf(rows[0]), p.rowOf(rows[1])}, Pass: m.Pass, Why: detail.Why}
	for _, rival := range detail.Rivals {
		near.Rivals = append(near.Rivals, Candidate{p.rowOf(rival.Row), rival.Why})
	}
	return near
}

func sayPass(pass *match.Pass, source string) string {
	columns := words.List(pass.ColumnsOf(source))
	switch {
	case pass.Kind != match.Equal:
		return pass.Kind.Meaning()
	case pass.Loosely:
		return "equal in " + columns + ", but for case, zeros or punctuation"
	}
	return "equal in " + columns
}
