package reports

import (
	"context"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/output"
)

// sheetPlan is the sections of a document under the names of their sheets. Those are
// settled first, so that the list of tables can lead to sheets that come after it.
type sheetPlan struct {
	book                          *output.Workbook
	sections, ofParts, appendices []Section
	// links lead, by the name of one of many tables, to its differences.
	links map[string]output.Link
}

func planSheets(b *output.Workbook, d *Document) *sheetPlan {
	p := &sheetPlan{book: b, links: map[string]output.Link{}}
	if len(d.Parts) > 0 {
		// No table's own sheet may take these.
		for _, name := range []string{summaryName, detailsName, output.LongTextSheet} {
			b.Reserve(name)
		}
	} else if d.hasSummary() {
		b.Reserve(summaryName)
	}
	p.sections = p.reserve(d.Sections)
	p.appendices = p.reserve(d.Appendices)
	for _, part := range d.Parts {
		sections := slices.Clone(part.Sections)
		for i := range sections {
			sections[i].Name = partSheetName(part.Title, sections[i].Name)
		}
		sections = p.reserve(sections)
		p.links[part.Title] = output.Link{Sheet: sections[0].Name}
		p.ofParts = append(p.ofParts, sections...)
	}
	return p
}

// partSheetName gives a table's own name to the sheet of its open differences. For
// another sheet it cuts that name, so that what tells the sheets apart still fits.
func partSheetName(table, section string) string {
	const longest = 31
	if section == "Differences" {
		return table
	}
	name := []rune(table)
	return string(name[:min(len(name), longest-1-len(section))]) + " " + strings.ToLower(section)
}

// reserve returns sections as a workbook has them, and notes where each table starts in them.
func (p *sheetPlan) reserve(sections []Section) []Section {
	sections = slices.Clone(sections)
	for i := range sections {
		s := &sections[i]
		name := p.book.Reserve(s.Name)
		if s.Sheet != nil {
			s.Table = *s.Sheet
		}
		s.Name = name
		if s.Starts == nil {
			continue
		}
		for table, row := range s.Starts() {
			if _, known := p.links[table]; !known {
				p.links[table] = output.Link{Sheet: name, Row: row}
			}
		}
	}
	return sections
}

func (p *sheetPlan) add(ctx context.Context, sections []Section) (err error) {
	for _, section := range sections {
		if section.Index {
			if section.Links, err = p.linksOf(ctx, section.Table); err != nil {
				return err
			}
		}
		if err := p.book.AddTable(ctx, section.Table, section.Lead); err != nil {
			return err
		}
	}
	return nil
}

// linksOf returns the links of a list of tables.
func (p *sheetPlan) linksOf(ctx context.Context, list output.Table) (map[int]output.Link, error) {
	links, n := map[int]output.Link{}, 0
	return links, list.Each(ctx, func(row []output.Cell) error {
		if link, leads := p.links[string(row[0].Text)]; leads {
			links[n] = link
		}
		n++
		return nil
	})
}
