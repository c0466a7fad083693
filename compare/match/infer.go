package match

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/calendar"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/words"
)

// Question is what to find the roles and passes of.
type Question struct {
	// Sides name a column alike if it is the same one.
	Sides []*Side
	// Key is the user's, if they gave one.
	Key      []string
	Answers  Answers
	Calendar calendar.Calendar
	// OnlyRecords rules out matching by amount.
	OnlyRecords bool
}

// Answers settle what the values leave open. Each goes by source, or by Every.
type Answers struct {
	// Amount is a column, or the two for money in and out.
	Amount map[string][]string
}

// UnsureError says that a source has several columns that could be its amount.
type UnsureError struct {
	Source  string
	Choices [][]string
}

func (e *UnsureError) Error() string {
	var choices []string
	for _, columns := range e.Choices {
		choices = append(choices, words.QuoteAll(columns))
	}
	return fmt.Sprintf("source %s has no amounts that agree with the other's, so its amount could be any of: %s. "+
		"Say which with --match-amount %[3]s=COLUMN, or check that the files cover the same period",
		words.Quote(e.Source), strings.Join(choices, "; "), e.Source)
}

// Infer finds the roles of the sides' columns, and the passes that suit them.
func Infer(ctx context.Context, q *Question) (*Rules, error) {
	samples := make([]*sample, len(q.Sides))
	size := sampleSize(slices.MaxFunc(q.Sides, func(a, b *Side) int { return cmp.Compare(a.Len(), b.Len()) }).Len())
	err := parallel.Each(len(samples), func(s int) (err error) {
		samples[s], err = sampleOf(ctx, q.Sides[s], size)
		return err
	})
	if err != nil {
		return nil, err
	}
	told := len(q.Answers.Amount) > 0
	if len(samples) == 2 && !q.OnlyRecords && (told || !areRecords(samples[0], samples[1])) {
		if rules, err := inferItems(ctx, q, [2]*sample(samples)); rules != nil || err != nil {
			return rules, err
		}
	}
	return inferRecords(q, samples), nil
}
