package grid

import (
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// pageMark is a page's number, or the word that a page goes on.
var pageMark = words.Pattern(
	`(?i)\(?\b(page|seite|pagina|página|blatt)\b[ .:]*\d+( ?(of|von|de|sur|di|van|/) ?\d+)?\)?|` +
		`\(?\b(continued( on next page)?|cont'd|fortsetzung)\b\)?|^- \d+ -$`,
)

// datedTitle is that of an ERP's list, which ends with the page's bare number, as "Account   222" does not.
var datedTitle = words.Pattern(`^(\d{1,4}[-./]\d\d[-./]\d{2,4} .*) {3}\d{1,4}$`)

// Pages gathers the titles of a report that repeats its header on each page.
type Pages struct {
	columns int
	// first has the titles of the first page, and seen those of the others.
	first, seen map[string]bool
	titles      []Row
	// leads are the words that the first page's titles start with.
	leads []string
	// texts are the columns that hold free text.
	texts map[int]bool
	// sections are the runs of pages with the same titles, and claims the titles that speak of the rows.
	sections []section
	claims   []Row
}

// Pages returns nil unless a row that is like the header is sure to be no data.
func (s Stack) Pages(o Options) *Pages {
	top := s.Settled(o)
	if top.Header.filled() < 2 || o.HeaderRow == 0 && o.RuledHeader == 0 && top.headerLooksLikeData(o.Expect) {
		return nil
	}
	p := &Pages{columns: top.Header.filled(), first: map[string]bool{}, seen: map[string]bool{}}
	for _, title := range s.sample[:s.Last] {
		p.first[title.unnumbered().text()] = true
		p.leads = append(p.leads, title.firstWord())
	}
	p.texts = textColumns(top.Body, nil, p.columns)
	p.sections = []section{{titles: headingsAmong(s.sample[:s.Last])}}
	return p
}

// unnumbered returns the row without what depends on where the pages break.
func (r Row) unnumbered() Row {
	r.Cells = slices.Clone(r.Cells)
	for i, cell := range r.Cells {
		rest := pageMark().ReplaceAllString(datedTitle().ReplaceAllString(cell, "$1"), "")
		if rest != cell {
			r.Cells[i] = strings.Trim(rest, " -–,|")
		}
	}
	for len(r.Cells) > 0 && r.Cells[len(r.Cells)-1] == "" {
		r.Cells = r.Cells[:len(r.Cells)-1]
	}
	return r
}

func (r Row) firstWord() string {
	word, _, _ := strings.Cut(r.text(), " ")
	return word
}

// MayHold reports whether a row could be among a page's titles.
func (p *Pages) MayHold(r Row) bool { return r.MayBeMargin(p.columns) || p.repeats(r) }

// repeats reports whether a row is a title of the first page, or only numbers a page.
func (p *Pages) repeats(r Row) bool {
	text := r.unnumbered().text()
	return text == "" || p.first[text]
}

// Break takes the rows that lead up to a repeated header, of which MayHold must be true of all but the first.
// It returns how many of the last of them are titles, and so no data.
func (p *Pages) Break(above []Row) int {
	for i, row := range above {
		if i == 0 && !p.MayHold(row) {
			continue
		}
		numbered := !slices.Equal(row.unnumbered().Cells, row.Cells)
		likeTitle := (row.Apart || row.Short) && (numbered || slices.Contains(p.leads, row.firstWord()))
		if row.StartsPage || likeTitle || p.repeats(row) || opensTrailer(above[:i+1], p.columns, p.texts) {
			p.keep(above[i:])
			return len(above) - i
		}
	}
	return 0
}

func (p *Pages) keep(titles []Row) {
	p.turn(titles)
	for _, title := range titles {
		title = title.unnumbered()
		// What the first page says too stands above the rows, and is no trailer of those before it.
		if text := title.text(); !p.first[text] && (statedCounts(text) != nil || cutShort().MatchString(text)) {
			p.claims = append(p.claims, title)
		}
		if text := title.text(); text != "" && !p.seen[text] {
			p.seen[text] = true
			p.titles = append(p.titles, title)
		}
	}
}

// account gives a table of one part each different title of its later pages.
func (p *Pages) account(t *table.Table) {
	if p == nil || len(p.titles) == 0 {
		return
	}
	titles := note.Inform("page-titles", "%s above the repeated header: %s",
		words.Count(len(p.titles), "page title"), words.QuoteAll(setAside(t, table.PageTitles, p.titles)))
	t.Outside[len(t.Outside)-len(p.titles)].Sections = p.distinctSections()
	t.Notes = append(t.Notes, titles.At(t.Parts[0].Origin.String()))
}

// RepeatNotes says how often the header came again.
func RepeatNotes(origin table.Origin, repeats int) []note.Note {
	if repeats == 0 {
		return nil
	}
	again := note.Inform("repeated-header", "skipped %s of the header", words.Count(repeats, "repeat"))
	return []note.Note{again.At(origin.String())}
}
