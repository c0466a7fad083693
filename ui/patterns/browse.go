package patterns

import (
	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/browse"
	"github.com/tieout-dev/tieout/jobs/patterns"
	"github.com/tieout-dev/tieout/ui/picker"
)

// browse shows a pattern's differences, after asking in which table if it has several.
func (s *Screen) browse(at int) {
	var items []picker.Item
	for _, own := range byTable(&s.all[at]) {
		note := "✓ " + words.Number(own.Count())
		if open := own.OpenCount(s.set); open > 0 {
			note = words.Number(open) + " open"
		}
		items = append(items, picker.Item{Label: own.Parts[0].Table, Note: note, Choose: func() { s.browseIn(own) }})
	}
	if len(items) == 1 {
		items[0].Choose()
	} else {
		s.host.Open(picker.New("Show it in which table?", items))
	}
}

// byTable returns what each table has of a pattern.
func byTable(p *patterns.Spanning) []*patterns.Spanning {
	var all []*patterns.Spanning
	known := map[string]*patterns.Spanning{}
	for _, part := range p.Parts {
		own := known[part.Table]
		if own == nil {
			own = &patterns.Spanning{Name: p.Name}
			known[part.Table] = own
			all = append(all, own)
		}
		own.Parts = append(own.Parts, part)
	}
	return all
}

// browseIn shows the differences of a pattern that is in one table.
func (s *Screen) browseIn(p *patterns.Spanning) {
	var filter browse.Filter
	if p.OpenCount(s.set) > 0 {
		filter = filter.With(browse.ByState, browse.StateOpen)
	}
	first := p.Parts[0]
	filter.Within.Label = p.Name
	if len(p.Parts) == 1 {
		filter.Within.Label = first.Title()
	}
	filter.Within.Set = bitset.Of(p.Positions()[first.Table])
	if s.set.One() == nil {
		s.host.Enter(first.Table)
	}
	s.host.Browse(filter)
}
