package patterns

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/jobs/job"
)

// pairedKey is the column that holds a composite key while it is being replaced.
const pairedKey = "paired_key"

// Confirm returns the remedy that remembers some pairings: a decode of the odd
// sources' keys, which takes one line for each, and one look-up for each row.
func Confirm(r *compare.Result, pairings []Pairing) Remedy {
	bySource := make([][][2]string, len(r.Sources))
	in := r.Inspect()
	for _, pairing := range pairings {
		wanted := strings.Join(in.Key(r.Differences[pairing.Base].Record), partSeparator)
		odd := r.Differences[pairing.Odd].Record
		for source := range odd.In.All() {
			bySource[source] = append(bySource[source], [2]string{wanted, keyAsCode(r, in, odd, source)})
		}
	}
	return Remedy{
		Kind:   "pair",
		Effect: "These rows will be paired in every run, and their cells compared.",
		edit: func(top *yamlfile.Node) {
			for source, pairs := range bySource {
				if len(pairs) > 0 {
					addCodes(pairingsOf(top, r.Sources[source].Name, r.KeyNames()), pairs)
				}
			}
		},
	}
}

// keyAsCode returns a row's key as the decode sees it. Joined parts are as they were written.
func keyAsCode(r *compare.Result, in *compare.Inspector, record *compare.Record, source int) string {
	parts := make([]string, len(r.Key))
	for i, column := range r.Key {
		parts[i] = in.Plain(record, source, column)
		if len(parts) > 1 && in.Value(record, source, column).Kind != table.Empty {
			parts[i] = strings.TrimSpace(string(in.Cell(record, source, column).Bytes))
		}
	}
	return strings.Join(parts, partSeparator)
}

// pairingsOf returns the map of a source's confirmed pairings. Only steps that end
// its rules are added to, as any after them may change the key.
func pairingsOf(top *yamlfile.Node, source string, key []string) *yamlfile.Node {
	steps, codes := pairingSteps(key)
	old := child(top, "sources", source, "rules")
	if old != nil && yamlfile.IsList(old) && len(old.Content) >= len(steps) {
		if last := old.Content[len(old.Content)-len(steps):]; slices.EqualFunc(last, steps, sameButForCodes) {
			if decode := last[min(1, len(last)-1)]; child(decode, "decode", "map") != nil {
				return yamlfile.MapAt(yamlfile.Get(decode, "decode"), "map")
			}
		}
	}
	steps[0].HeadComment = "Confirmed pairings: the key here, then elsewhere."
	for _, step := range steps {
		job.AddRule(source, step)(top)
	}
	return codes
}

func child(node *yamlfile.Node, path ...string) *yamlfile.Node {
	for _, name := range path {
		if node == nil || yamlfile.IsList(node) {
			return nil
		}
		node = yamlfile.Get(node, name)
	}
	return node
}

func sameButForCodes(a, b *yamlfile.Node) bool {
	if a.Kind != b.Kind || a.Value != b.Value || len(a.Content) != len(b.Content) {
		return false
	}
	for i := range a.Content {
		if isCodes := i%2 == 1 && a.Content[i-1].Value == "map"; !isCodes && !sameButForCodes(a.Content[i], b.Content[i]) {
			return false
		}
	}
	return true
}

func pairingSteps(key []string) (steps []*yamlfile.Node, codes *yamlfile.Node) {
	if len(key) == 1 {
		step, codes := decodeStep(key[0], "if_missing", "keep")
		return []*yamlfile.Node{step}, codes
	}
	names := make([]string, len(key))
	parts := yamlfile.Map()
	for i, name := range key {
		names[i] = identifier(name)
		yamlfile.Set(parts, name, formulaNode(fmt.Sprintf("split(%s, %s)[%d]", pairedKey, literal(partSeparator), i)))
	}
	joined := formulaNode("concat(" + strings.Join(names, ", "+literal(partSeparator)+", ") + ")")
	join := mapping("set", mapping(pairedKey, joined))
	decode, codes := decodeStep(pairedKey, "default", "")
	split := mapping("when", formulaNode("not blank("+pairedKey+")"))
	yamlfile.Set(split, "set", parts)
	return []*yamlfile.Node{join, decode, split, mapping("drop", yamlfile.InlineList([]string{pairedKey}))}, codes
}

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
