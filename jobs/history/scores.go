package history

import (
	"context"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/store"
)

// Score is how one source did in one column, or in all of them if Column is empty.
// It is stored by the names of its fields.
type Score struct {
	Source, Column string
	// Table is set in the scorecard of many.
	Table string `json:"-"`
	// Rows counts the rows that any source had, and Filled those for which this one
	// had a value. Runs without snapshots add to neither.
	Rows, Filled int
	// Compared counts its cells that met another source's value. Agreed are those equal to
	// all the others or in the majority, and Outlier those outside a majority. A blank has no vote.
	Compared, Agreed, Outlier int
}

// Coverage is the share of all rows for which the source had a value.
func (s Score) Coverage() compare.Rate { return compare.Rate{Equal: s.Filled, Of: s.Rows} }

// Agreement is the share of its compared cells that agreed.
func (s Score) Agreement() compare.Rate { return compare.Rate{Equal: s.Agreed, Of: s.Compared} }

func (s *Score) add(other Score) {
	s.Rows += other.Rows
	s.Filled += other.Filled
	s.Compared += other.Compared
	s.Agreed += other.Agreed
	s.Outlier += other.Outlier
}

// scoresOf scores every source in every compared column of a result.
func scoresOf(r *compare.Result, kept []store.Kept) []Score {
	all := r.Rows.Paired
	for _, source := range r.Sources {
		all += source.Only
	}
	scores := make([][]Score, len(r.Sources))
	for s, source := range r.Sources {
		scores[s] = make([]Score, len(r.Columns))
		for c, column := range r.Columns {
			if column.Role != compare.Compared {
				continue
			}
			score := Score{Source: source.Name, Column: column.Name}
			if kept != nil {
				score.Rows, score.Filled = all, kept[s].Filled[c]
			}
			// Every value met an equal one, unless a difference says otherwise.
			if column.In.Len() > 1 {
				score.Compared = score.Filled
				if kept == nil {
					score.Compared = r.Filled[s][c]
				}
				score.Agreed = score.Compared
			}
			scores[s][c] = score
		}
	}
	in := r.Inspect()
	for i := range r.Differences {
		switch d := &r.Differences[i]; {
		case d.Kind.OfCell() && !r.SharesCell(i):
			vote := in.Vote(d)
			deduct(scores, d.Column, vote)
			countBlanks(scores, d, vote)
		case d.Kind == compare.KindRow:
			for c, column := range r.Columns {
				if column.Role == compare.Compared && column.In.Len() > 1 && (column.In&d.In).Len() == 1 {
					deduct(scores, c, compare.Vote{Filled: in.Filled(d.Record, c)})
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Concat(scores...), func(s Score) bool { return s.Source == "" })
}

// deduct takes a cell from the scores of the sources whose value did not agree, or met no other.
func deduct(scores [][]Score, column int, vote compare.Vote) {
	for s := range vote.Filled.All() {
		score := &scores[s][column]
		switch {
		case vote.Filled.Len() == 1:
			score.Compared--
			score.Agreed--
		case vote.Outliers.Has(s):
			score.Agreed--
			score.Outlier++
		case !vote.Agreed.Has(s):
			score.Agreed--
		}
	}
}

// countBlanks counts a cell against the sources that lack a value which another has.
func countBlanks(scores [][]Score, d *compare.Difference, vote compare.Vote) {
	if vote.Filled == 0 {
		return
	}
	for s := range (d.In &^ vote.Filled).All() {
		scores[s][d.Column].Compared++
		if vote.Agreed != 0 {
			scores[s][d.Column].Outlier++
		}
	}
}

// Scorecard is the scores of some days, added up.
type Scorecard struct {
	Days []*Run
	// Sources has a score for each source, and Columns one for each of its columns in each table.
	Sources, Columns []Score
	Notes            []note.Note
}

// Scorecard scores the sources and the tables that a filter picks, over the days of its period.
func (h *History) Scorecard(ctx context.Context, f Filter) (*Scorecard, error) {
	names, err := h.sourcesNamed(f.Source)
	if err != nil {
		return nil, err
	}
	card := &Scorecard{Days: h.daysIn(f.Period)}
	missing := rowless{}
	err = h.eachTable(ctx, f, func(name string, own *History) error {
		days := own.daysIn(f.Period)
		missing.add(days, f.Period)
		scores, err := h.addScores(ctx, days)
		for _, score := range scores {
			if slices.Contains(names, score.Source) {
				score.Table = name
				card.Columns = append(card.Columns, score)
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(card.Columns, func(a, b Score) int {
		return slices.Index(names, a.Source) - slices.Index(names, b.Source)
	})
	for i, score := range card.Columns {
		if i == 0 || card.Columns[i-1].Source != score.Source {
			card.Sources = append(card.Sources, Score{Source: score.Source})
		}
		card.Sources[len(card.Sources)-1].add(score)
	}
	card.Notes = missing.notes("coverage leaves")
	return card, nil
}

func (h *History) daysIn(period Period) []*Run {
	return slices.DeleteFunc(h.Days(), func(run *Run) bool { return !period.Has(run.Date) })
}

// addScores adds up some days of one table, by source and column.
func (h *History) addScores(ctx context.Context, days []*Run) (sums []Score, err error) {
	places := map[[2]string]int{}
	folded := map[string]string{}
	for _, run := range slices.Backward(days) {
		if run.Damage != nil {
			return nil, run.Damage
		}
		if !run.HasResult() {
			continue
		}
		var scores []Score
		if err := h.reader.Value(ctx, run.Scores, &scores); err != nil {
			return nil, fmt.Errorf("%s: %w", run, err)
		}
		for _, score := range scores {
			if folded[score.Column] == "" {
				folded[score.Column] = table.FoldName(score.Column)
			}
			place := [2]string{score.Source, folded[score.Column]}
			if at, known := places[place]; known {
				sums[at].add(score)
			} else {
				places[place] = len(sums)
				sums = append(sums, score)
			}
		}
	}
	return sums, nil
}
