package compare

import (
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// outsideItem is what the sources hold under one name outside their tables.
type outsideItem struct {
	group, name string
	// lines go with the sources. A source of several files may have several.
	lines  [][]table.Outside
	in     SourceSet
	unread bool
	// doubted is the first of its lines that has a doubt, if any has.
	doubted table.Outside
	// others are its counterparts in envelopes with another root, whose lines it has too.
	others []*outsideItem
}

// gatherOutside unites what lies outside the tables by name, and says which sources have each group.
func (p *plan) gatherOutside() (items []*outsideItem, groups map[string]SourceSet) {
	groups = map[string]SourceSet{}
	byName := map[string]*outsideItem{}
	leftOut := p.leftOutPaths()
	for s, source := range p.sources {
		for _, line := range source.Table.Outside {
			if line.Skipped || leftOut.cover(line) {
				continue
			}
			groups[line.Group] |= 1 << s
			item := byName[line.Name]
			if item == nil {
				item = &outsideItem{group: line.Group, name: line.Name, lines: make([][]table.Outside, len(p.sources))}
				byName[line.Name] = item
				items = append(items, item)
			}
			item.in |= 1 << s
			item.unread = item.unread || line.Unread
			if item.doubted.Doubt == "" {
				item.doubted = line
			}
			item.lines[s] = append(item.lines[s], line)
		}
	}
	for _, item := range items {
		for s, lines := range item.lines {
			item.lines[s] = onceIfAlike(lines)
		}
	}
	return joinEnvelopes(items), groups
}

// joinEnvelopes makes one item of the values that have the same path below different
// roots, since a new system often renames the root, or writes JSON for XML.
func joinEnvelopes(items []*outsideItem) []*outsideItem {
	byPath := map[string][]*outsideItem{}
	return slices.DeleteFunc(items, func(item *outsideItem) bool {
		if !strings.HasPrefix(item.group, "/") {
			return false
		}
		below := strings.TrimPrefix(strings.TrimPrefix(item.name, item.group), "/")
		path := table.FoldName(strings.ReplaceAll(below, "@", ""))
		for _, first := range byPath[path] {
			if first.group != item.group && first.in&item.in == 0 {
				first.join(item)
				return true
			}
		}
		byPath[path] = append(byPath[path], item)
		return false
	})
}

func (item *outsideItem) join(other *outsideItem) {
	item.others = append(item.others, other)
	item.in |= other.in
	for s := range other.in.All() {
		item.lines[s] = other.lines[s]
	}
}

// onceIfAlike returns a line once if each of a source's files has the same.
func onceIfAlike(lines []table.Outside) []table.Outside {
	if slices.ContainsFunc(lines, func(line table.Outside) bool { return !slices.Equal(line.Cells, lines[0].Cells) }) {
		return lines
	}
	return lines[:min(1, len(lines))]
}

// compareOutside adds the differences in what lies outside the tables. A title
// or envelope that only one source has is none, unless its reader doubts it.
func (p *plan) compareOutside(r *Result) {
	items, groups := p.gatherOutside()
	spellers := make([]speller, len(p.sources))
	for s, survey := range p.surveys {
		spellers[s] = survey.Beside()
	}
	var ignored []string
	for _, item := range items {
		holders := groups[item.group]
		for _, other := range item.others {
			holders |= groups[other.group]
		}
		if item.doubted.Doubt != "" {
			holders = allSources(len(p.sources))
		}
		switch {
		case p.matchesAmounts() && !item.unread && item.doubted.Doubt == "":
			// A bank's titles and a ledger's have nothing to do with each other.
		case !p.differsOutside(item, holders, spellers):
		case slices.ContainsFunc(p.ignoredOutside, item.isNamed):
			ignored = append(ignored, item.name)
		default:
			aside := item.aside(r, holders)
			r.addAside(KindOutside, item.in, aside)
			r.Notes = append(r.Notes, item.whyItDiffers(aside)...)
		}
	}
	if ignored != nil {
		r.Notes = append(r.Notes, note.Inform("ignored-outside", "ignored outside the table: %s", words.QuoteAll(ignored)))
	}
}

// whyItDiffers explains the differences that would be a puzzle.
func (item *outsideItem) whyItDiffers(aside Aside) []note.Note {
	switch {
	case item.doubted.Doubt != "" && item.group != table.Trailers: // their reader has warned of those
		why := note.Inform("outside-doubted", "%s %s", words.Quote(item.name), item.doubted.Doubt)
		return []note.Note{why.At(item.doubted.Place.Origin.String())}
	case item.group == table.FirstRow:
		const text = "the first row may be data, so it is compared too; --header-row or --no-header says what it is"
		return []note.Note{note.Inform("first-row-differs", text).Offering("no-header", "true").Offering("header-row", "")}
	case !item.unread && aside.Missing == 0 && len(slices.Compact(slices.Clone(aside.Texts))) == 1:
		const format = "%s is written alike, and means something else in each source's spelling of dates or numbers"
		return []note.Note{note.Inform("outside-spelling", format, words.Quote(item.name))}
	}
	return nil
}

func (p *plan) differsOutside(item *outsideItem, holders SourceSet, spellers []speller) bool {
	switch {
	case item.unread && item.group == table.Sheets:
		// Against a plain table, a workbook stands for the one sheet that was read.
		return (p.workbooks() | item.in).Len() > 1
	case item.unread:
		return len(p.sources) > 1
	case item.in != holders:
		return true
	}
	// Every pair counts, since a source that shows no spelling agrees with two that disagree.
	for s := range item.in.All() {
		for other := range item.in.All() {
			pair := linePair{spellers[s], spellers[other], p.options.Strict}
			if s < other && !slices.EqualFunc(item.lines[s], item.lines[other], pair.same) {
				return true
			}
		}
	}
	return false
}

func (p *plan) workbooks() SourceSet {
	var workbooks SourceSet
	for s, source := range p.sources {
		if source.Table.Workbook {
			workbooks |= 1 << s
		}
	}
	return workbooks
}

func (item *outsideItem) aside(r *Result, holders SourceSet) Aside {
	aside := r.newAside(item.name)
	aside.Missing = holders &^ item.in
	for s := range item.in.All() {
		var texts []string
		for _, line := range item.lines[s] {
			text := strings.Join(line.Cells, " | ")
			if line.Unread {
				text = "not compared"
			}
			texts = append(texts, text)
		}
		aside.Texts[s] = strings.Join(texts, "\n")
		aside.Places[s] = item.lines[s][0].Place
	}
	return aside
}

// isNamed reports whether a name that the user gave means the item: its own, its
// group's, or that of a path above it.
func (item *outsideItem) isNamed(name string) bool {
	if table.SameName(name, item.name) || name == item.group {
		return true
	}
	if slices.ContainsFunc(item.others, func(other *outsideItem) bool { return other.isNamed(name) }) {
		return true
	}
	rest, below := strings.CutPrefix(item.name, name)
	return below && strings.HasPrefix(name, "/") && strings.ContainsAny(rest[:1], "/[")
}

// namesOutside reports whether a name is for something outside the tables, which may be absent today.
func (p *plan) namesOutside(name string) bool {
	items, _ := p.gatherOutside()
	return asideName().MatchString(name) || slices.ContainsFunc(items, func(item *outsideItem) bool {
		return item.isNamed(name)
	})
}
