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
	// Rows counts the rows that any source had, and Filled those for which this one
	// had a value. Runs without snapshots add to neither.
	Rows, Filled int
	// Compared counts its cells that met another source's. Agreed are those equal to
	// all the others or in the majority, and Outlier those outside a majority.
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
	groups := rowsBySources(r)
	all := r.Rows.Paired
	for _, source := range r.Sources {
		all += source.Only
	}
	scores := make([]Score, len(r.Sources)*len(r.Columns))
	width := len(r.Columns)
	for i := range scores {
		s, c := i/width, i%width
		score := &scores[i]
		column := &r.Columns[c]
		if column.Role != compare.Compared {
			continue
		}
		score.Source, score.Column = r.Sources[s].Name, column.Name
		if kept != nil {
			score.Rows, score.Filled = all, kept[s].Filled[c]
		}
		for present, n := range groups {
			if holders := present & column.In; holders.Has(s) && holders.Len() > 1 {
				score.Compared += n
				score.Agreed += n
			}
		}
	}
	for _, d := range r.Differences {
		if !d.Kind.OfCell() {
			continue
		}
		for s := range d.In.All() {
			score := &scores[s*width+d.Column]
			if d.Outliers.Has(s) {
				score.Agreed--
				score.Outlier++
			} else if d.Outliers == 0 {
				score.Agreed--
			}
		}
	}
	return slices.DeleteFunc(scores, func(s Score) bool { return s.Source == "" })
}

// rowsBySources counts the aligned rows by the sources that have them.
func rowsBySources(r *compare.Result) map[compare.SourceSet]int {
	groups := map[compare.SourceSet]int{}
	everywhere := r.Sources[0].Rows
	for _, d := range r.Differences {
		if d.Kind == compare.KindRow {
			groups[d.In]++
			if d.In.Has(0) {
				everywhere--
			}
		}
	}
	groups[compare.SourceSet(uint64(1)<<len(r.Sources)-1)] = everywhere
	return groups
}

// Scorecard is the scores of some days, added up.
type Scorecard struct {
	Days []*Run
	// Sources has a score for each source, and Columns one for each of its columns.
	Sources, Columns []Score
	Notes            []note.Note
}

// Scorecard scores one source, or all if it is empty, over the days of a period.
func (h *History) Scorecard(ctx context.Context, source string, period Period) (*Scorecard, error) {
	names, err := h.sourcesNamed(source)
	if err != nil {
		return nil, err
	}
	card := &Scorecard{Days: slices.DeleteFunc(h.Days(), func(run *Run) bool { return !period.Has(run.Date) })}
	places := map[[2]string]int{}
	folded := map[string]string{}
	for _, run := range slices.Backward(card.Days) {
		if run.Damage != nil {
			return nil, run.Damage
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
				card.Columns[at].add(score)
			} else if slices.Contains(names, score.Source) {
				places[place] = len(card.Columns)
				card.Columns = append(card.Columns, score)
			}
		}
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
	card.Notes = noteMissingRows(card.Days, "coverage leaves")
	return card, nil
}
