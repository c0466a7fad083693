package reports

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
)

// OfReview returns the report of one comparison. only holds positions in the result's differences; nil means all.
func OfReview(r *review.Review, only []int) *Document { return newComparison(r, only).document() }

// OfSet returns the report of all the tables of a set. A layout puts the differences that it
// picks, open and explained, in one table. The summary is that of the whole, unless it is for an outside party.
func OfSet(ctx context.Context, s *tableset.Set, layout job.Layout) (*Document, error) {
	if slices.ContainsFunc(s.Tables, (*tableset.Table).Pending) {
		return nil, errors.New("some tables have yet to be compared; wait until they are")
	}
	l := &arranger{Layout: layout, set: s, reviews: slices.Collect(s.Reviews())}
	only, err := l.pick(ctx)
	if err != nil {
		return nil, err
	}
	picked := strings.Join(l.terms, ", and ")
	var d *Document
	if r := s.One(); r != nil {
		c := newComparison(r, only[0])
		c.picked = picked
		l.stack = c.alone()
		d = c.document()
	} else {
		w := newWhole(s, only)
		w.picked = picked
		l.stack = w.stack
		d = w.document(l.plain())
	}
	if l.outside() {
		d = l.outsideDocument()
	}
	d.Title = cmp.Or(l.Title, d.Title)
	if l.plain() {
		return d, nil
	}
	return d, l.arrange(ctx, d)
}
