package reports

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strconv"

	"codeberg.org/go-pdf/fpdf"
)

// Measures of a page, in millimetres.
const (
	margin       = 14
	footerHeight = 6
	padding      = 1.2
)

// pdf is a document being drawn. y is how far down the page it has come.
type pdf struct {
	*fpdf.Fpdf
	*typeface
	orientation string
	y           float64
	// width, if set, is the room to draw in. The page then has no end.
	width float64
	most  allowance
	// draft is set if nothing is drawn, and only the room that it would take is wanted.
	draft bool
}

// writePDF draws the summary upright, and the sections on pages turned sideways.
func writePDF(ctx context.Context, w io.Writer, d *Document) error {
	p := newPDF(nil, fullListing)
	var err error
	if p.typeface, err = loadTypeface(p.Fpdf); err != nil {
		return err
	}
	p.SetTitle(p.drawable(d.Title), true)
	p.SetCreator("tieout", true)
	p.SetFooterFunc(func() { p.footer(d.Title, fmt.Sprintf("Page %d of %s", p.PageNo(), pageCount)) })
	var c *pdfContent
	if d.Full {
		c, err = p.content(ctx, d, fullRows)
	} else {
		c, err = p.fitForSigning(ctx, d)
	}
	if err != nil {
		return err
	}
	if err := p.document(ctx, c); err != nil {
		return err
	}
	return p.Output(w)
}

// pdfContent is a document whose sections have been read and measured.
type pdfContent struct {
	*Document
	sections, appendices []*pdfSection
	parts                []*pdfContent
	// leftOut names what a PDF for signing has none of.
	leftOut []string
}

// content reads at most so many rows of each section. The parts share those.
func (p *pdf) content(ctx context.Context, d *Document, mostRows int) (_ *pdfContent, err error) {
	c := &pdfContent{Document: d}
	if c.sections, err = p.read(ctx, d.Sections, mostRows); err != nil {
		return nil, err
	}
	for _, part := range d.Parts {
		own, err := p.content(ctx, part, mostRows/len(d.Parts))
		if err != nil {
			return nil, err
		}
		for _, s := range own.sections {
			s.grid.name = part.Title + ": " + s.grid.name
		}
		c.parts = append(c.parts, own)
	}
	c.appendices, err = p.read(ctx, d.Appendices, mostRows)
	return c, err
}

func (p *pdf) document(ctx context.Context, c *pdfContent) error {
	if c.hasSummary() {
		p.newPage("P")
		if err := p.summaryPage(ctx, c.summaryWithin(p.most)); err != nil {
			return err
		}
	}
	if len(c.parts)+len(c.sections)+len(c.appendices) > 0 {
		p.newPage("L")
	}
	p.sections(c.sections, p.most.rows)
	for _, part := range c.parts {
		if err := p.part(ctx, part); err != nil {
			return err
		}
	}
	if len(c.parts) > 0 && len(c.appendices) > 0 {
		p.freshPage()
	}
	p.sections(c.appendices, p.most.appendixRows())
	if p.substituted {
		p.y += 3
		const legend = "A character that this document's font lacks is written as its Unicode number, as in [U+4E2D]."
		p.paragraph(smallPen, margin, legend)
	}
	return ctx.Err()
}

// part draws one of many tables, from the top of a page.
func (p *pdf) part(ctx context.Context, part *pdfContent) error {
	p.freshPage()
	p.SetFont(family, "", bodyPen.size) // a bookmark is encoded as the current font is
	p.Bookmark(p.drawable(part.Title), 0, 0)
	err := p.summary(ctx, part.Document)
	p.sections(part.sections, p.most.rows)
	return err
}

// freshPage starts a page, unless this one is still blank.
func (p *pdf) freshPage() {
	if p.y > margin {
		p.newPage(p.orientation)
	}
}

// Data never has a no-break space by the time it is drawn, so it cannot spell this.
const pageCount = "\u00a0#\u00a0"

func newPDF(t *typeface, most allowance) *pdf {
	p := &pdf{Fpdf: fpdf.New("P", "mm", "A4", ""), typeface: t, most: most}
	p.AliasNbPages(pageCount)
	p.SetAutoPageBreak(false, 0)
	return p
}

// newDraft returns blank pages on which to try something out.
func (p *pdf) newDraft(most allowance) *pdf {
	draft := newPDF(p.typeface, most)
	draft.draft = true
	return draft
}

func (p *pdf) newPage(orientation string) {
	p.AddPageFormat(orientation, p.GetPageSizeStr("A4"))
	p.orientation = orientation
	p.y = margin
}

// room is the width between the margins.
func (p *pdf) room() float64 {
	width, _ := p.GetPageSize()
	return cmp.Or(p.width, width-2*margin)
}

// reserve starts a new page unless this one has a height left, and reports whether it did.
func (p *pdf) reserve(height float64) bool {
	if _, page := p.GetPageSize(); p.y+height <= page-margin-footerHeight || p.y == margin || p.width > 0 {
		return false
	}
	p.newPage(p.orientation)
	return true
}

func (p *pdf) footer(title, page string) {
	_, height := p.GetPageSize()
	p.write(smallPen, margin, height-margin, p.wrap(smallPen, p.drawable(title), p.room()-40)[0])
	p.write(smallPen, margin+p.room()-p.measure(smallPen, page), height-margin, page)
}

// write draws one line of drawable text, whose top is at y.
func (p *pdf) write(with pen, x, y float64, text string) {
	if text == "" || p.draft {
		return
	}
	style := ""
	if with.bold {
		style = "B"
	}
	p.SetFont(family, style, with.size)
	p.SetTextColor(rgb(with.colour))
	p.Text(x, y+with.height()*0.74, text)
}

// paragraph draws text from x to the right margin, and moves down past it.
func (p *pdf) paragraph(with pen, x float64, text string) {
	for _, line := range p.wrap(with, p.drawable(text), margin+p.room()-x) {
		p.reserve(with.height())
		p.write(with, x, p.y, line)
		p.y += with.height()
	}
}

func (p *pdf) heading(text string) {
	p.reserve(32)
	if p.y > margin {
		p.y += 5
	}
	p.paragraph(headingPen, margin, text)
	p.y++
}

func (p *pdf) fill(colour string, x, y, width, height float64) {
	if p.draft {
		return
	}
	p.SetFillColor(rgb(colour))
	p.Rect(x, y, width, height, "F")
}

func rgb(colour string) (r, g, b int) {
	n, _ := strconv.ParseInt(colour, 16, 32) // one of our constants
	return int(n >> 16), int(n >> 8 & 0xff), int(n & 0xff)
}
