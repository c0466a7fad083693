package patterns

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/review"
)

// trait is a value that the rows of a pattern have in another column.
type trait struct {
	source, column int
	value          string
}

func (t *trait) holds(in *compare.Inspector, record *compare.Record) bool {
	return record.In.Has(t.source) && string(in.Value(record, t.source, t.column).Text) == t.value
}

var stateLikeName = words.Pattern(`(?i)status|state|stage|type|kind|flag|active|delet|cancel|void`)

// splitByTrait says what missing rows or empty cells have in common, since they
// say nothing themselves. Those without it are another matter, and are set apart.
func splitByTrait(r *compare.Result, p Pattern) []Pattern {
	if p.cause != missingRow && p.cause != empty {
		return []Pattern{p}
	}
	const mostTraits = 3
	var patterns []Pattern
	in := r.Inspect()
	for len(patterns) < mostTraits {
		t := findTrait(r, in, &p)
		if t == nil {
			break
		}
		var rest []int
		with := p
		with.trait, with.Positions = t, nil
		for _, i := range p.Positions {
			if t.holds(in, r.Differences[i].Record) {
				with.Positions = append(with.Positions, i)
			} else {
				rest = append(rest, i)
			}
		}
		patterns = append(patterns, with)
		p.Positions = rest
		if len(rest) == 0 {
			return patterns
		}
	}
	return append(patterns, p)
}

func findTrait(r *compare.Result, in *compare.Inspector, p *Pattern) *trait {
	const sampleSize, fewest = 200, 3
	first := &r.Differences[p.Positions[0]]
	source := first.In.First()
	filled := first.In &^ p.odd
	if p.cause == empty && !p.flipped {
		source = filled.First()
	} else if p.cause == empty {
		source = p.odd.First()
	}
	var own []*compare.Record
	for _, i := range Spread(p.Positions, sampleSize) {
		own = append(own, r.Differences[i].Record)
	}
	own = slices.Compact(own)
	if len(own) < fewest {
		return nil
	}
	others := p.otherRecords(r, source, sampleSize)
	ownCounts := countValues(r, in, own, source)
	otherCounts := countValues(r, in, others, source)

	var best *trait
	bestScore := 0.0
	for c, column := range r.Columns {
		if column.Role == compare.Ignored || column.Item || c == first.Column {
			continue
		}
		for value, n := range ownCounts[c] {
			if n < fewest {
				continue
			}
			score := traitScore(n, len(own), otherCounts[c][value], len(others), stateLikeName().MatchString(column.Name))
			if score > bestScore || score > 0 && score == bestScore && c == best.column && value < best.value {
				best = &trait{source, c, value}
				bestScore = score
			}
		}
	}
	return best
}

// traitScore rates a value that n of a pattern's rows have, and m of other rows.
// It is 0 if that could be chance. A result keeps only rows that differ, so
// there may be too few others to tell, and then only a status will do.
func traitScore(n, own, m, others int, stateLike bool) float64 {
	const enoughOthers = 10
	share := float64(n) / float64(own)
	usual := (float64(m) + 0.5) / (float64(others) + 1)
	score := share * (1 - usual)
	if stateLike {
		score *= 1.2
	}
	switch {
	case others < enoughOthers && stateLike && share >= 0.8 && m == 0,
		others >= enoughOthers && n == own && usual < 0.9 && math.Pow(usual, float64(n-1)) < 0.002,
		others >= enoughOthers && n >= 5 && usual < 0.05 && (share >= 0.8 || stateLike && share >= 0.3):
		return score
	}
	return 0
}

// checkTraitIsRare fails if many of the rows that are not missing have the trait of
// the missing ones too. It is then not why they are missing.
func (p *Pattern) checkTraitIsRare(ctx context.Context, r *review.Review, progress *table.Progress) error {
	t, result := p.trait, r.Result
	named := result.Columns[t.column].Name + "=" + t.value
	having, err := r.CountRows(ctx, t.source, t.column, t.value, progress)
	if err != nil {
		return fmt.Errorf("there is no telling whether paired rows have %s too, as %w", named, err)
	}
	paired := result.Sources[t.source].Rows
	in := result.Inspect()
	for i := range result.Differences {
		if d := &result.Differences[i]; d.Kind == compare.KindRow && d.In.Has(t.source) && d.In&p.odd == 0 {
			paired--
			if t.holds(in, d.Record) {
				having--
			}
		}
	}
	switch {
	case paired == 0:
		return fmt.Errorf("no row is paired, so a rule on %s would explain the loss of any", named)
	case 10*having > len(p.Positions) || 20*having > paired:
		return fmt.Errorf("a rule on %s would also explain the loss of %s", named, words.Count(having, "paired row"))
	}
	return nil
}

// otherRecords returns a sample of a source's rows that are not in the pattern.
func (p *Pattern) otherRecords(r *compare.Result, source, most int) []*compare.Record {
	var others []*compare.Record
	step := max(1, len(r.Differences)/(10*most))
	for i := 0; i < len(r.Differences); i += step {
		record := r.Differences[i].Record
		if record == nil || record.Rejection != nil || !record.In.Has(source) {
			continue
		}
		at, _ := slices.BinarySearch(p.Positions, i)
		neighbours := p.Positions[max(0, at-1):min(len(p.Positions), at+1)]
		if !slices.ContainsFunc(neighbours, func(j int) bool { return r.Differences[j].Record == record }) {
			others = append(others, record)
		}
	}
	return Spread(slices.Compact(others), most)
}

// countValues counts, by column, the short filled values that a source has in some records.
func countValues(r *compare.Result, in *compare.Inspector, records []*compare.Record, source int) []map[string]int {
	const longest = 60
	counts := make([]map[string]int, len(r.Columns))
	for c := range counts {
		counts[c] = map[string]int{}
	}
	for _, record := range records {
		for c := range counts {
			if text := in.Value(record, source, c).Text; len(text) > 0 && len(text) <= longest {
				counts[c][string(text)]++
			}
		}
	}
	return counts
}
