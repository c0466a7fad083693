package reports

import (
	"context"
	"fmt"
	"io"
	"strconv"

	"codeberg.org/go-pdf/fpdf"

	"github.com/tieout-dev/tieout/internal/output"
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
}

// writePDF draws the summary upright, and the sections on pages turned sideways.
func writePDF(ctx context.Context, w io.Writer, d *Document) error {
	p := &pdf{Fpdf: fpdf.New("P", "mm", "A4", "")}
	// Data never has a no-break space by the time it is drawn, so it cannot spell this.
	const pageCount = "\u00a0#\u00a0"
	p.AliasNbPages(pageCount)
	var err error
	if p.typeface, err = loadTypeface(p.Fpdf); err != nil {
		return err
	}
	p.SetTitle(p.drawable(d.Title), true)
	p.SetCreator("tieout", true)
	p.SetAutoPageBreak(false, 0)
	p.SetFooterFunc(func() { p.footer(d.Title, fmt.Sprintf("Page %d of %s", p.PageNo(), pageCount)) })

	if d.hasSummary() {
		p.newPage("P")
		if err := p.summary(ctx, d); err != nil {
			return err
		}
	}
	for i, section := range d.listed() {
		if i == 0 {
			p.newPage("L")
		}
		if err := p.section(ctx, section); err != nil {
			return err
		}
	}
	if p.substituted {
		p.y += 3
		p.paragraph(smallPen, margin, "A character that this document's font lacks is written as its Unicode number, as in [U+4E2D].")
	}
	return p.Output(w)
}

func (p *pdf) newPage(orientation string) {
	p.AddPageFormat(orientation, p.GetPageSizeStr("A4"))
	p.orientation, p.y = orientation, margin
}

// room is the width between the margins.
func (p *pdf) room() float64 {
	width, _ := p.GetPageSize()
	return width - 2*margin
}

// reserve starts a new page unless this one has a height left, and reports whether it did.
func (p *pdf) reserve(height float64) bool {
	if _, page := p.GetPageSize(); p.y+height <= page-margin-footerHeight || p.y == margin {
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

func (p *pdf) summary(ctx context.Context, d *Document) error {
	p.paragraph(titlePen, margin, d.Title)
	p.paragraph(labelPen, margin, d.Subtitle)
	if h := d.Headline; h.Word != "" {
		with, wash := pen{13, true, output.Green}, output.PaleGreen
		if h.Failed {
			with.colour, wash = output.Red, output.PaleRed
		}
		text := h.Word + ": " + h.Text
		lines := len(p.wrap(with, p.drawable(text), p.room()-3))
		p.fill(wash, margin, p.y+3, p.room(), float64(lines)*with.height()+5)
		p.y += 5.5
		p.paragraph(with, margin+3, text)
		p.y += 6
	}
	indent := 0.0
	for _, fact := range d.factsAndNotes() {
		indent = min(max(indent, p.measure(labelPen, p.drawable(fact.Label))+6), p.room()/2)
	}
	for _, fact := range d.factsAndNotes() {
		p.reserve(bodyPen.height())
		p.write(labelPen, margin, p.y, p.drawable(fact.Label))
		p.paragraph(bodyPen, margin+indent, fact.Text)
		p.y += 0.6
	}
	for _, b := range d.Breakdowns {
		if err := p.breakdown(ctx, b); err != nil {
			return err
		}
	}
	if d.SignOff {
		p.signOff()
	}
	return nil
}

func (p *pdf) signOff() {
	const indent, each = 28, 14
	p.reserve(12 + each*float64(len(signers)))
	p.heading("Sign-off")
	width := (p.room() - indent) / float64(len(signFields))
	for _, signer := range signers {
		p.y += each - smallPen.height()
		p.write(bodyPen, margin, p.y-bodyPen.height(), signer)
		for i, name := range signFields {
			x := margin + indent + float64(i)*width
			p.fill(output.Muted, x, p.y, width-5, 0.2)
			p.write(smallPen, x, p.y+0.4, name)
		}
		p.y += smallPen.height()
	}
}
