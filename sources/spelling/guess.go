package spelling

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// Guess says how some columns are read, without a pass over those that start out plain. Its
// user must watch every row in a pass of its own, and then ask whether the guess Held.
type Guess struct {
	*Survey
	columns []int
	// watched are those that were only sampled.
	watched []int
	guessed []table.Reading
}

// NewGuess guesses at some columns of a table.
func NewGuess(ctx context.Context, t *table.Table, columns []int, progress *table.Progress) (*Guess, error) {
	survey, err := Sample(ctx, t, progress)
	if err != nil {
		return nil, err
	}
	g := &Guess{Survey: survey, columns: columns}
	if err := g.surveyDoubts(ctx, nil, progress); err != nil {
		return nil, err
	}
	g.watched = slices.DeleteFunc(slices.Clone(columns), g.Whole)
	g.guessed = g.Readings()
	return g, nil
}

// Watched returns the columns in which its user must See every cell that is not Unremarkable.
func (g *Guess) Watched() []int { return g.watched }

// Held reports whether a survey of every cell would give the readings that were guessed.
// watched says whether every row was, and everyColumn whether the other columns matter after all.
func (g *Guess) Held(ctx context.Context, watched, everyColumn bool, progress *table.Progress) (bool, error) {
	g.CountSeen()
	if everyColumn {
		g.columns = g.every()
	}
	unseen := slices.DeleteFunc(slices.Clone(g.columns), func(c int) bool {
		return watched && slices.Contains(g.watched, c)
	})
	if err := g.surveyDoubts(ctx, unseen, progress); err != nil {
		return false, err
	}
	readings := g.Readings()
	return !slices.ContainsFunc(g.columns, func(c int) bool { return readings[c] != g.guessed[c] }), nil
}

// surveyDoubts completes some columns, those that are not plain, and those that they may borrow from.
func (g *Guess) surveyDoubts(ctx context.Context, doubted []int, progress *table.Progress) error {
	for _, c := range g.columns {
		statedComma := g.table.Columns[c].Reading.Spelling.Decimal == table.DecimalComma
		mayBeThousands := statedComma && g.Survey.columns[c].any(table.PointOrMark)
		if (!g.Plain(c) || mayBeThousands) && !slices.Contains(doubted, c) {
			doubted = append(doubted, c)
		}
	}
	if err := g.Complete(ctx, doubted, progress); err != nil {
		return err
	}
	for _, c := range g.columns {
		// (12) means the same under either mark, but the one that it borrows is passed on.
		borrowsMark := g.Survey.columns[c].any(table.Marked) && g.Shows(c).Decimal == 0
		if g.Borrows(c) || borrowsMark {
			return g.CompleteAll(ctx, progress)
		}
	}
	return nil
}
