package reports

import (
	"context"
	"fmt"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
)

// Even in the full listing a section stops at fullRows, since a PDF is built in memory.
// One with more than usualColumns stops as much sooner.
const fullRows, usualColumns = 50_000, 20

// pdfSection is the start of a section, ready to draw.
type pdfSection struct {
	lead    int
	excerpt *excerpt
	grid    *grid
}

func (p *pdf) read(ctx context.Context, sections []Section, mostRows int) (read []*pdfSection, _ error) {
	for _, s := range listed(sections) {
		show := p.drawable
		if s.verbatim {
			show = p.verbatim
		}
		rows := max(1, min(mostRows, mostRows*usualColumns/max(1, len(s.Columns))))
		e, err := excerptOf(ctx, s.Table, rows, pdfCharacters, show)
		if err != nil {
			return nil, err
		}
		e.total += s.beyond
		g, err := p.grid(ctx, &s, e, 7)
		if err != nil {
			return nil, err
		}
		read = append(read, &pdfSection{s.Lead, e, g})
	}
	return read, nil
}

func (p *pdf) sections(sections []*pdfSection, mostRows int) {
	for _, s := range sections {
		if mostRows > 0 && !p.overflows() {
			p.section(s, mostRows)
		}
	}
}

func (p *pdf) section(s *pdfSection, mostRows int) {
	e, g := s.excerpt.first(mostRows), *s.grid
	g.rows = e.rows
	if len(g.rows) == 0 {
		p.heading(g.name)
		p.paragraph(labelPen, margin, none)
		return
	}
	bands := g.bands(s.lead, p.room())
	for n, b := range bands[:min(len(bands), p.most.bands)] {
		name := g.name
		if len(bands) > 1 {
			name += fmt.Sprintf(" (columns, part %d of %d)", n+1, len(bands))
		}
		p.heading(name)
		p.warn(e.omitted())
		if len(bands) > p.most.bands {
			p.warn("Only the first " + words.Count(p.most.bands, "part") + " of the columns are listed.")
		}
		p.rows(&g, b, func(int, float64, float64) {})
	}
}

// warn says, above a table, what is left out of it.
func (p *pdf) warn(text string) {
	if text != "" {
		p.paragraph(pen{9, true, output.Red}, margin, text)
		p.y++
	}
}
