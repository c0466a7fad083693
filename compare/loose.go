package compare

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/a1"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// looseFormula is one that is in no cell of its table.
type looseFormula struct {
	a1.Placed
	origin table.Origin
	place  int
}

// shownFormulas is how many a difference spells out.
const shownFormulas = 5

// compareLooseFormulas compares the formulas of titles, headers, trailers and blank
// rows. Those above, in and below the header of one column are one difference each.
func (p *plan) compareLooseFormulas(r *Result) {
	byName := map[string][][]looseFormula{}
	for s := range p.formulas.All() {
		for i, part := range p.sources[s].Table.Parts {
			frame := p.views[s][i].frame
			for _, f := range part.Layout.Loose {
				name, compared := p.looseName(f, frame)
				if !compared {
					continue
				}
				if byName[name] == nil {
					byName[name] = make([][]looseFormula, len(p.sources))
				}
				placed := a1.Placed{Form: f.Formula, Row: f.Line, Frame: frame}
				byName[name][s] = append(byName[name][s], looseFormula{placed, part.Origin, f.Place})
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		if statements := p.differingFormulas(byName[name]); statements != nil {
			aside, in := r.layoutAside(name, statements)
			r.addAside(KindLayout, in, aside)
		}
	}
}

// looseName names the aside that a formula belongs to, unless its column is ignored.
func (p *plan) looseName(f table.LooseFormula, frame *a1.Frame) (name string, compared bool) {
	topic := FormulasBelow
	switch {
	case f.Line < frame.Header:
		topic = FormulasAbove
	case f.Line == frame.Header:
		topic = HeaderFormula
	}
	c, isColumn := frame.Columns[f.Place]
	if !isColumn {
		return string(topic) + "column " + table.Letters(f.Place-1), true
	}
	return string(topic) + p.columns[c].folded, p.columns[c].Role != Ignored
}

// differingFormulas pairs the workbooks' formulas from the top, and returns what each has
// where they disagree. It is nil if they never do.
func (p *plan) differingFormulas(bySource [][]looseFormula) []statement {
	differing := make([][]looseFormula, len(bySource))
	differs := false
	for n := range len(slices.MaxFunc(bySource, func(a, b []looseFormula) int { return len(a) - len(b) })) {
		_, found := dissent(p.formulas, func(a, b int) bool {
			return n < len(bySource[a]) && n < len(bySource[b]) && a1.Same(bySource[a][n].Placed, bySource[b][n].Placed)
		})
		differs = differs || found
		for s, own := range bySource {
			if found && n < len(own) {
				differing[s] = append(differing[s], own[n])
			}
		}
	}
	if !differs {
		return nil
	}
	var statements []statement
	for s := range p.formulas.All() {
		said := statement{source: s, text: NoFormula}
		if own := differing[s]; own != nil {
			said.text = listFormulas(own)
			said.place = table.Place{Origin: own[0].origin, Line: own[0].Row}
		}
		statements = append(statements, said)
	}
	return statements
}

// listFormulas shows the first few. A hash stands for the others, so that a tag lapses if they change.
func listFormulas(all []looseFormula) string {
	var shown []string
	var hash uint64
	for n, f := range all {
		if n < shownFormulas {
			shown = append(shown, fmt.Sprintf("%s%d %s", table.Letters(f.place-1), f.Row, a1.Shown(f.Form, f.Row)))
		} else {
			hash = xxh3.HashStringSeed(f.Form, hash)
		}
	}
	if more := len(all) - len(shown); more > 0 {
		shown = append(shown, fmt.Sprintf("%s more, with the hash %016x", words.Number(more), hash))
	}
	return strings.Join(shown, " | ")
}
