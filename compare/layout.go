package compare

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Topic is what a difference of layout is about. Its aside's name starts with it, and as a rule goes on with a column.
type Topic string

// The topics.
const (
	HeaderRow     Topic = "header row"
	HeaderText    Topic = "header of "
	ColumnPlace   Topic = "place of "
	ColumnType    Topic = "type of "
	FormulasAbove Topic = "formulas above "
	HeaderFormula Topic = "formula heading "
	FormulasBelow Topic = "formulas below "
)

var topics = []Topic{HeaderRow, HeaderText, ColumnPlace, ColumnType, FormulasAbove, HeaderFormula, FormulasBelow}

// TopicOf returns the topic of an aside's name, or "".
func TopicOf(name string) Topic {
	for _, topic := range topics {
		if strings.HasPrefix(name, string(topic)) {
			return topic
		}
	}
	return ""
}

// Describe says what is amiss in a difference of the topic.
func (t Topic) Describe() string {
	switch t {
	case HeaderRow:
		return "The header is in another row"
	case HeaderText:
		return "A header is spelled differently"
	case ColumnPlace:
		return "A column is at another place"
	case ColumnType:
		return "A column is declared with another type"
	}
	return "A formula differs outside the rows"
}

// statement is what one part of a source says of its layout.
type statement struct {
	source int
	text   string
	place  table.Place
}

// compareLayout adds the differences in how the sources' tables are laid out.
func (p *plan) compareLayout(r *Result) {
	r.addLayout(string(HeaderRow), p.statements(func(_ int, layout *table.Layout) string { return headerRow(layout) }))
	displaced := p.displacedColumns()
	for c, column := range p.columns {
		if column.Role == Ignored || column.In.Len() < 2 {
			continue
		}
		r.addLayout(string(HeaderText)+column.folded, p.headerTexts(c))
		if displaced[c] {
			r.addLayout(string(ColumnPlace)+column.folded, p.places(c))
		}
		if p.typesDiffer(c) {
			r.addLayout(string(ColumnType)+column.folded, p.declaredTypes(c))
		}
	}
	p.compareLooseFormulas(r)
}

// statements returns the different things that each source's parts say. An empty text says nothing.
func (p *plan) statements(say func(source int, layout *table.Layout) string) []statement {
	var all []statement
	for s, source := range p.sources {
		said := map[string]bool{"": true}
		for _, part := range source.Table.Parts {
			if text := say(s, &part.Layout); !said[text] {
				said[text] = true
				all = append(all, statement{s, text, table.Place{Origin: part.Origin, Line: part.Layout.HeaderLine}})
			}
		}
	}
	return all
}

// addLayout adds a difference unless the sources that say anything all say the same.
func (r *Result) addLayout(name string, statements []statement) {
	aside, in := r.layoutAside(name, statements)
	for s := range in.All() {
		if aside.Texts[s] != aside.Texts[in.First()] {
			r.addAside(KindLayout, in, aside)
			return
		}
	}
}

// layoutAside returns what the sources say, and which of them say anything.
func (r *Result) layoutAside(name string, statements []statement) (aside Aside, in SourceSet) {
	aside = r.newAside(name)
	texts := make([][]string, len(r.Sources))
	for _, said := range statements {
		if !in.Has(said.source) {
			aside.Places[said.source] = said.place
		}
		in |= 1 << said.source
		texts[said.source] = append(texts[said.source], said.text)
	}
	for s := range in.All() {
		slices.Sort(texts[s]) // The order of a source's files does not count.
		aside.Texts[s] = strings.Join(texts[s], "; ")
	}
	return aside, in
}

func headerRow(layout *table.Layout) string {
	switch {
	case layout.HeaderLine > 0:
		return "row " + strconv.Itoa(layout.HeaderLine)
	case layout.FirstLine > 0:
		return "none, and the rows start in row " + strconv.Itoa(layout.FirstLine)
	}
	return ""
}

func (p *plan) headerTexts(c int) []statement {
	return p.statements(func(s int, layout *table.Layout) string {
		text := layout.Heading(p.at[s][c]).Text
		// A column that was given another name is meant to be called otherwise.
		if text == "" || !table.SameName(text, p.sources[s].Table.Columns[p.at[s][c]].Name) {
			return ""
		}
		return `"` + text + `"` // so that padding shows
	})
}

// places names those of a column as a sheet does, if any source is one.
func (p *plan) places(c int) []statement {
	lettered := slices.ContainsFunc(p.sources, func(s Source) bool { return s.Table.Workbook })
	return p.statements(func(s int, layout *table.Layout) string {
		switch place := layout.Heading(p.at[s][c]).Place; {
		case place == 0:
			return ""
		case lettered:
			return "column " + table.Letters(place-1)
		default:
			return "column " + words.Number(place)
		}
	})
}

func (p *plan) declaredTypes(c int) []statement {
	return p.statements(func(s int, layout *table.Layout) string { return layout.Heading(p.at[s][c]).Type.Name })
}

// typesDiffer reports whether one source declares a type for a column that is none of another's.
func (p *plan) typesDiffer(c int) bool {
	var declared [][]table.DeclaredType
	for s, source := range p.sources {
		var own []table.DeclaredType
		for _, part := range source.Table.Parts {
			if t := part.Layout.Heading(p.at[s][c]).Type; t.Name != "" && !slices.Contains(own, t) {
				own = append(own, t)
			}
		}
		if own != nil {
			declared = append(declared, own)
		}
	}
	for _, ours := range declared {
		for _, theirs := range declared {
			if slices.ContainsFunc(ours, func(t table.DeclaredType) bool { return !slices.ContainsFunc(theirs, t.Same) }) {
				return true
			}
		}
	}
	return false
}

// byName returns the sources in an order that does not depend on how they were given.
func (p *plan) byName() []int {
	return slices.SortedFunc(p.all.All(), func(a, b int) int { return cmp.Compare(p.sources[a].Name, p.sources[b].Name) })
}
