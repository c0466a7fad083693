package reports

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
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
}

// writePDF draws the summary upright, and the sections on pages turned sideways.
func writePDF(ctx context.Context, w io.Writer, d *Document) error {
	p, err := newPDF()
	if err != nil {
		return err
	}
	p.SetTitle(p.drawable(d.Title), true)
	p.SetCreator("tieout", true)
	p.SetFooterFunc(func() { p.footer(d.Title, fmt.Sprintf("Page %d of %s", p.PageNo(), pageCount)) })

	if d.hasSummary() {
		p.newPage("P")
		if err := p.summaryPage(ctx, d); err != nil {
			return err
		}
	}
	if len(d.Parts)+len(listed(d.Sections))+len(listed(d.Appendices)) > 0 {
		p.newPage("L")
	}
	if err := p.sections(ctx, d.Sections, pdfRows); err != nil {
		return err
	}
	for _, part := range d.Parts {
		if err := p.part(ctx, part, pdfRows/len(d.Parts)); err != nil {
			return err
		}
	}
	if len(d.Parts) > 0 && len(listed(d.Appendices)) > 0 {
		p.freshPage()
	}
	if err := p.sections(ctx, d.Appendices, pdfRows); err != nil {
		return err
	}
	if p.substituted {
		p.y += 3
		const legend = "A character that this document's font lacks is written as its Unicode number, as in [U+4E2D]."
		p.paragraph(smallPen, margin, legend)
	}
	return p.Output(w)
}

func (p *pdf) sections(ctx context.Context, sections []Section, mostRows int) error {
	for _, section := range listed(sections) {
		if err := p.section(ctx, section, mostRows); err != nil {
			return err
		}
	}
	return nil
}

// part draws one of many tables, from the top of a page.
func (p *pdf) part(ctx context.Context, part *Document, mostRows int) error {
	p.freshPage()
	p.SetFont(family, "", bodyPen.size) // a bookmark is encoded as the current font is
	p.Bookmark(p.drawable(part.Title), 0, 0)
	if err := p.summary(ctx, part); err != nil {
		return err
	}
	sections := slices.Clone(part.Sections)
	for i := range sections {
		sections[i].Name = part.Title + ": " + sections[i].Name
	}
	return p.sections(ctx, sections, mostRows)
}

// freshPage starts a page, unless this one is still blank.
func (p *pdf) freshPage() {
	if p.y > margin {
		p.newPage(p.orientation)
	}
}

// Data never has a no-break space by the time it is drawn, so it cannot spell this.
const pageCount = "\u00a0#\u00a0"

func newPDF() (p *pdf, err error) {
	p = &pdf{Fpdf: fpdf.New("P", "mm", "A4", "")}
	p.AliasNbPages(pageCount)
	p.SetAutoPageBreak(false, 0)
	p.typeface, err = loadTypeface(p.Fpdf)
	return p, err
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
	if text == "" {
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
	p.SetFillColor(rgb(colour))
	p.Rect(x, y, width, height, "F")
}

func rgb(colour string) (r, g, b int) {
	n, _ := strconv.ParseInt(colour, 16, 32) // one of our constants
	return int(n >> 16), int(n >> 8 & 0xff), int(n & 0xff)
}
