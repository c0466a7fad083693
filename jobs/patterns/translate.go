package patterns

import (
	"math"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/jobs/job"
)

// isHabit reports whether the cause is in most rows of its columns, as another unit or other codes are.
// A row without it is then the fault. Its cells are equal, so a verdict rule would leave it unseen,
// and only a rule that translates every row brings it out.
func (p *Pattern) isHabit(r *compare.Result) bool {
	return 2*len(p.Positions) > r.Rows.Paired*len(p.columns)
}

// others returns the sources that are not odd.
func (p *Pattern) others(r *compare.Result) compare.SourceSet {
	return (1<<len(r.Sources) - 1) &^ p.odd
}

// converting brings the sources to one unit or sign, if they differ in that by habit.
func (p *Pattern) converting(r *compare.Result) []Remedy {
	if !p.isHabit(r) {
		return nil
	}
	sources := p.odd
	before, after := "-", ""
	if p.cause == scale {
		before, after = "", " / 1"+strings.Repeat("0", max(p.n, -p.n))
	}
	switch {
	case p.cause != scale || p.n > 0:
	case len(r.Sources) == 2:
		sources = p.others(r) // cents become whole units, and not the other way round
	default:
		after = strings.Replace(after, "/", "*", 1)
	}
	return []Remedy{{
		Kind:   "convert",
		Effect: "Every row will be converted before it is compared, so one that is the same today will differ.",
		edit: p.stepsFor(r, sources, func(column string) *yamlfile.Node {
			return mapping("set", mapping(column, formulaNode(before+identifier(column)+after)))
		}),
	}}
}

// withRecoding adds the decoding of a set of codes to some remedies. If the second of two sources has
// other codes by habit, the first is given those. Decoding the second would pass a row that kept its old code.
func (p *Pattern) withRecoding(r *compare.Result, remedies []Remedy) []Remedy {
	if !p.isHabit(r) {
		return append(remedies, p.decoding(r, p.odd)...)
	}
	if len(r.Sources) == 2 {
		if forward := p.decoding(r, p.others(r)); forward != nil {
			return append(forward, remedies...)
		}
	}
	return append(p.decoding(r, p.odd), remedies...)
}

// decoding gives the odd sources the others' values, or the others theirs, if each value stands for just one.
func (p *Pattern) decoding(r *compare.Result, sources compare.SourceSet) []Remedy {
	pairs := p.valuePairs(r, math.MaxInt)
	meanings := map[string]bool{}
	for i := range pairs {
		if sources == p.odd {
			slices.Reverse(pairs[i][:])
		}
		if meanings[pairs[i][0]] {
			return nil
		}
		meanings[pairs[i][0]] = true
	}
	return []Remedy{{
		Kind:   "decode",
		Effect: "The values will be translated before they are compared, in every row.",
		edit:   p.stepsFor(r, sources, func(column string) *yamlfile.Node { return decodeStep(column, pairs) }),
	}}
}

// stepsFor adds a step for each of the pattern's columns to the rules of some sources.
func (p *Pattern) stepsFor(r *compare.Result, sources compare.SourceSet, step func(string) *yamlfile.Node) job.Edit {
	return forEach(r.Names(sources), func(source string) job.Edit {
		return forEach(p.ColumnNames(r), func(column string) job.Edit { return job.AddRule(source, step(column)) })
	})
}

// decodeStep has the first value of each pair stand for the second.
func decodeStep(column string, pairs [][2]string) *yamlfile.Node {
	codes := yamlfile.Map()
	for _, values := range pairs {
		codes.Content = append(codes.Content, yamlfile.Scalar(values[0]), yamlfile.Scalar(values[1]))
	}
	body := mapping("column", yamlfile.Scalar(column))
	yamlfile.Set(body, "if_missing", yamlfile.Scalar("keep"))
	yamlfile.Set(body, "map", codes)
	return mapping("decode", body)
}
