package patterns

import (
	"context"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/internal/words"
)

// wholePatterns returns the patterns of unpaired rows, missing columns, rejected rows and asides.
func wholePatterns(ctx context.Context, r *compare.Result) ([]Pattern, error) {
	patterns, err := nearKeyPatterns(ctx, r)
	if err != nil {
		return nil, err
	}
	patterns = append(patterns, itemPatterns(r)...)
	var placed bitset.Set
	for _, p := range patterns {
		for _, i := range p.Positions {
			placed.Put(i, true)
		}
	}
	type sameness struct {
		claim
		odd compare.SourceSet
	}
	places := map[sameness]int{}
	for i := range r.Differences {
		d := &r.Differences[i]
		if d.Kind.OfCell() || placed.Has(i) {
			continue
		}
		same := sameness{claim{cause: missingRow}, r.Missing(d)}
		switch d.Kind {
		case compare.KindRow:
			if d.Duplicate {
				same = sameness{claim{cause: duplicateRow}, d.In}
			}
		case compare.KindColumn:
			same.cause = missingColumn
		case compare.KindOutside:
			same.claim = claim{cause: outside, a: r.ColumnOf(d)}
			if datesOf(r, d) != nil {
				same.cause = outsideDate
			}
		case compare.KindLayout:
			same.claim = claim{cause: layout, a: string(compare.TopicOf(r.ColumnOf(d)))}
		case compare.KindCheck:
			same = sameness{claim{cause: failedCheck, a: r.ColumnOf(d)}, d.In}
			if !compare.IsUsualRowsName(same.a) {
				same.cause = unexpected
			}
		case compare.KindTable:
			same.claim = claim{cause: missingTable, a: r.ColumnOf(d)}
		case compare.KindRejected:
			same = sameness{claim{cause: rejected, a: template(d.Record.Rejection)}, d.In}
		}
		at, known := places[same]
		if !known {
			at = len(patterns)
			places[same] = len(patterns)
			patterns = append(patterns, Pattern{claim: same.claim, odd: same.odd})
		}
		patterns[at].Positions = append(patterns[at].Positions, i)
	}
	return patterns, nil
}

var quoted = words.Pattern(`(?:(?:column|table|formula) )?"[^"]*"`)

// anyValue stands in a message for what differs from row to row.
const anyValue = `"…"`

// template returns the message of a rejection without the row's own values.
func template(rejection *compare.Rejection) string {
	return quoted().ReplaceAllStringFunc(rejection.Message(), func(text string) string {
		if strings.HasPrefix(text, `"`) {
			return anyValue
		}
		return text
	})
}

// message returns what the rows of a pattern were rejected with, in full if it is always the same.
func (p *Pattern) message(r *compare.Result) string {
	first := r.Differences[p.Positions[0]].Record.Rejection.Message()
	isOther := func(i int) bool { return r.Differences[i].Record.Rejection.Message() != first }
	if slices.ContainsFunc(p.Positions, isOther) {
		return p.a
	}
	return first
}
