package grid

import (
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// section is a run of pages with the same titles.
type section struct {
	line   int
	titles []string
}

// carried starts a sum that depends on where the pages break.
var carried = words.Pattern(`(?i)^\W*((balance |total )?(carried|brought) (forward|over)|[bc]/f\b|übertrag)`)

// headingsAmong returns those of a page's titles that may say what its rows belong to.
func headingsAmong(titles []Row) []string {
	var headings []string
	for _, title := range titles {
		title = title.unnumbered()
		text := title.text()
		if text == "" || title.isMarker() || carried().MatchString(text) {
			continue
		}
		if !notice().MatchString(text) && !smallPrint().MatchString(text) {
			headings = append(headings, text)
		}
	}
	return headings
}

// turn starts a section at a page, unless its titles only repeat some of those before.
func (p *Pages) turn(titles []Row) {
	line := titles[0].Line
	// What stands before a form feed is the foot of the page before.
	top := max(0, slices.IndexFunc(titles, func(title Row) bool { return title.StartsPage }))
	headings := headingsAmong(titles[top:])
	// So is what stands before the line that opens the first page.
	if first := p.sections[0].titles; first != nil {
		headings = headings[max(0, slices.Index(headings, first[0])):]
	}
	current := p.sections[len(p.sections)-1].titles
	if slices.ContainsFunc(headings, func(heading string) bool { return !slices.Contains(current, heading) }) {
		p.sections = append(p.sections, section{line, headings})
	}
}

// distinctSections names the sections by what they do not all say. It is nil unless two have titles.
func (p *Pages) distinctSections() []table.Section {
	if len(p.sections) == 1 || len(p.sections) == 2 && p.sections[0].titles == nil {
		return nil
	}
	shared := p.sections[0].titles
	for _, s := range p.sections {
		shared = slices.DeleteFunc(slices.Clone(shared), func(title string) bool { return !slices.Contains(s.titles, title) })
	}
	sections := make([]table.Section, len(p.sections))
	for i, s := range p.sections {
		own := slices.DeleteFunc(slices.Clone(s.titles), func(title string) bool { return slices.Contains(shared, title) })
		if len(own) == 0 {
			own = s.titles
		}
		sections[i] = table.Section{Line: s.line, Title: strings.Join(own, " | ")}
	}
	return sections
}

// groupNotes points out rows of one cell that head the rows below them, if the first rows show any.
func groupNotes(part *table.Part, body []Row) []note.Note {
	var headings []string
	for i := 0; i+1 < len(body) && len(headings) < 2; i++ {
		row := body[i]
		if row.filled() != 1 || !isLabel(row.text()) {
			if i == 0 {
				return nil
			}
		} else if body[i+1].filled() > 1 && !row.isTotals() {
			headings = append(headings, row.text())
		}
	}
	if len(headings) < 2 {
		return nil
	}
	groups := note.Warn("group-headings", "rows such as %s look like group headings; the order of rows is not compared, "+
		"so to compare which heading a row is under, use the rule fill_down", words.QuoteAll(headings))
	return []note.Note{groups.At(part.Origin.String())}
}
