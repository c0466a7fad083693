package patterns

import (
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/jobs/job"
)

// keyRemedies returns a rule that pairs tomorrow's rows of the same kind too, if there is one.
func (p *Pattern) keyRemedies(r *compare.Result) []Remedy {
	var columns []string
	// Lost zeros can be put back if the full keys have one width.
	var short compare.SourceSet
	widths := map[int]bool{}
	in := r.Inspect()
	for _, pairing := range p.Pairings {
		rows := [2]*compare.Record{r.Differences[pairing.Base].Record, r.Differences[pairing.Odd].Record}
		base, odd := in.Key(rows[0]), in.Key(rows[1])
		for i, name := range r.KeyNames() {
			if base[i] == odd[i] {
				continue
			}
			if !slices.Contains(columns, name) {
				columns = append(columns, name)
			}
			widths[max(utf8.RuneCountInString(base[i]), utf8.RuneCountInString(odd[i]))] = true
			if len(base[i]) < len(odd[i]) {
				short |= rows[0].In
			} else {
				short |= rows[1].In
			}
		}
	}
	if p.n == nearCase {
		return []Remedy{anyCase(columns)}
	}
	if p.n != nearZeros || len(columns) > 1 || len(widths) > 1 {
		return nil
	}
	pad := fmt.Sprintf("pad_left(%s, %d)", identifier(columns[0]), slices.Collect(maps.Keys(widths))[0])
	return []Remedy{{
		Kind:   "pad",
		Effect: "Every key that is too short will get its zeros back.",
		edit: forEach(r.Names(short), func(source string) job.Edit {
			return job.AddRule(source, mapping("set", yamlfile.Inline(mapping(columns[0], formulaNode(pad)))))
		}),
	}}
}
