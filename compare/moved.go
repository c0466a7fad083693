package compare

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// A title says something about the rows of its file. So where the files of one source have
// different titles or envelopes, such as "In USD" and "In EUR", it matters which file a row is in.
// So it does which page it is on, where those have titles such as "Account 111" and "Account 222".
// That is found by comparing once more, with a column that says so.

const (
	movedRows     = "moved rows"
	headingColumn = "(heading of its file)"
	// shownMoves is how many rows the difference spells out.
	shownMoves = 20
)

// heading is what a file has outside its table, and the other files of its source do not.
type heading struct {
	// id is the same for the file's counterpart in another source.
	id    string
	texts []string
	// sections are those of its pages, and sectionIDs the same with ids for titles.
	sections, sectionIDs []table.Section
}

// headings are those of a source's files.
type headings map[table.Origin]heading

// withMovedRows returns the result, or closes it and returns one that also has the rows that moved.
func withMovedRows(
	ctx context.Context,
	result *Result,
	sources []Source,
	options Options,
	progress *table.Progress,
) (*Result, error) {
	all := headingsOf(sources, options)
	if all == nil {
		return result, nil
	}
	moves, err := findMoves(ctx, result, sources, all, options, progress)
	if err == nil && moves == nil {
		return result, nil
	}
	result.Close()
	if err != nil {
		return nil, err
	}
	sources = slices.Clone(sources)
	for s, moved := range moves {
		t := *sources[s].Table
		t.Outside = append(slices.Clip(t.Outside), moved.outside()...)
		sources[s].Table = &t
	}
	return runKeyed(ctx, sources, options, progress)
}

// headingsOf returns the headings by source, or nil unless two sources have any.
func headingsOf(sources []Source, options Options) []headings {
	all := fileHeadings(sources, options)
	if slices.Contains(options.Ignore, table.PageTitles) {
		return all
	}
	return withSections(all, sources)
}

// withSections adds the sections of paged files. It pairs those with the same title, and the others by their order.
func withSections(all []headings, sources []Source) []headings {
	var holders SourceSet
	titled := map[string]SourceSet{}
	for s, source := range sources {
		for _, line := range source.Table.Outside {
			for _, section := range line.Sections {
				holders |= 1 << s
				titled[section.Title] |= 1 << s
			}
		}
	}
	if holders.Len() < 2 {
		return all
	}
	for len(all) < len(sources) {
		all = append(all, headings{})
	}
	for s := range holders.All() {
		own := map[string]int{}
		for _, line := range sources[s].Table.Outside {
			if line.Sections == nil {
				continue
			}
			h := all[s][line.Place.Origin]
			h.sections, h.sectionIDs = line.Sections, slices.Clone(line.Sections)
			for i, section := range h.sections {
				id := fmt.Sprintf("page %x", xxh3.HashString(section.Title))
				if titled[section.Title] != holders {
					own[section.Title] = cmp.Or(own[section.Title], len(own)+1)
					id = fmt.Sprint("other page ", own[section.Title])
				}
				h.sectionIDs[i].Title = h.id + id
			}
			all[s][line.Place.Origin] = h
		}
	}
	return all
}

// over returns the texts that stand over a line.
func (h heading) over(line int) []string {
	if h.sections == nil {
		return h.texts
	}
	return append(slices.Clip(h.texts), h.sections[table.SectionAt(h.sections, line)].Title)
}

// fileHeadings returns the headings of whole files.
func fileHeadings(sources []Source, options Options) []headings {
	if !slices.ContainsFunc(sources, func(s Source) bool { return len(s.Table.Parts) > 1 && len(s.Table.Outside) > 1 }) {
		return nil
	}
	items, _ := (&plan{sources: sources}).gatherOutside()
	var all []headings
	for _, item := range items {
		var holders SourceSet
		for s, lines := range item.lines {
			if len(lines) > 1 {
				holders |= 1 << s
			}
		}
		if holders.Len() < 2 || item.unread || slices.ContainsFunc(options.Ignore, item.isNamed) {
			continue
		}
		for len(all) < len(sources) {
			all = append(all, headings{})
		}
		item.addHeadings(all, holders)
	}
	return all
}

// addHeadings pairs the files that have the same line, and the others by their order.
func (item *outsideItem) addHeadings(all []headings, holders SourceSet) {
	ids := map[string]int{}
	for s := range holders.All() {
		for at, line := range item.lines[s] {
			text := strings.Join(line.Cells, " | ")
			if _, known := ids[text]; !known {
				ids[text] = at
			}
			h := all[s][line.Place.Origin]
			h.id += item.name + " " + strconv.Itoa(ids[text]) + ";"
			h.texts = append(h.texts, text)
			all[s][line.Place.Origin] = h
		}
	}
}

// added returns a table with a column for the heading of each row's file and page.
func (h headings) added(t *table.Table) *table.Table {
	with := *t
	with.Outside, with.Parts = nil, nil
	for _, part := range t.Parts {
		own := *part
		own.Fields = slices.Clone(part.Fields)
		if ids := h[part.Origin].sectionIDs; ids != nil {
			own.AddSections(ids)
		} else {
			one := table.Table{Parts: []*table.Part{&own}}
			one.AddConstants([]string{headingColumn}, []string{h[part.Origin].id})
		}
		with.Parts = append(with.Parts, &own)
	}
	with.Columns = append(slices.Clip(t.Columns), table.Column{Name: headingColumn})
	return &with
}

// findMoves returns, by source, the rows whose keys have more differences once headings count. It may be nil.
func findMoves(
	ctx context.Context,
	plain *Result,
	sources []Source,
	all []headings,
	options Options,
	progress *table.Progress,
) ([]moves, error) {
	sources = slices.Clone(sources)
	for s, own := range all {
		if len(own) > 0 {
			sources[s].Table = own.added(sources[s].Table)
		}
	}
	options.Key, options.Totals, options.EveryRow = nil, false, false
	for _, c := range plain.Key {
		options.Key = append(options.Key, plain.Columns[c].Name)
	}
	if plain.WholeRows {
		options.Columns = withoutTolerances(options.Columns)
	}
	options.Ignore = slices.DeleteFunc(slices.Clone(options.Ignore), func(name string) bool {
		return table.FindName(plain.ColumnNames(), name) < 0
	})
	headed, err := runKeyed(ctx, sources, options, progress)
	if err != nil {
		return nil, err
	}
	defer headed.Close()
	before, after := plain.differencesByKey(), headed.differencesByKey()
	var found []moves
	in := headed.Inspect()
	for _, record := range headed.Records {
		if key := in.KeyText(record); after[key] <= before[key] {
			continue
		}
		if found == nil {
			found = make([]moves, len(sources))
		}
		for s := range record.In.All() {
			found[s].add(in, record, s, all[s])
		}
	}
	return found, nil
}

func withoutTolerances(columns []ColumnOptions) []ColumnOptions {
	columns = slices.Clone(columns)
	for i := range columns {
		columns[i].Tolerance = nil
	}
	return columns
}

func (r *Result) differencesByKey() map[string]int {
	counts := map[string]int{}
	in := r.Inspect()
	for _, record := range r.Records {
		counts[in.KeyText(record)] += len(record.Differences())
	}
	return counts
}

// moves are the rows of one source that stand under another heading elsewhere.
type moves struct {
	first table.Place
	shown []string
	// more counts the others, and hash stands for them, so that a tag lapses if they change.
	more int
	hash uint64
}

func (m *moves) add(in *Inspector, record *Record, source int, h headings) {
	origin, line := record.Where(source)
	if len(h) == 0 {
		return
	}
	text := in.KeyText(record)
	for _, d := range record.Differences() {
		if d.Kind.OfCell() && in.result.Columns[d.Column].Name != headingColumn {
			text += ", " + in.Plain(record, source, d.Column)
		}
	}
	text += " under " + words.QuoteAll(h[origin].over(line))
	if m.shown == nil {
		m.first = table.Place{Origin: origin, Line: line}
	}
	if len(m.shown) < shownMoves {
		m.shown = append(m.shown, text)
		return
	}
	m.more++
	m.hash += xxh3.HashString(text)
}

func (m *moves) outside() []table.Outside {
	if m.shown == nil {
		return nil
	}
	cells := m.shown
	if m.more > 0 {
		cells = append(cells, fmt.Sprintf("%s more, with the hash %016x", words.Number(m.more), m.hash))
	}
	return []table.Outside{{Group: movedRows, Name: movedRows, Cells: cells, Place: m.first, Text: true}}
}
