package reports

import (
	"context"

	"github.com/tieout-dev/tieout/internal/output"
)

// summaryPage draws the summary small enough for one page, unless that would be too small to read.
func (p *pdf) summaryPage(ctx context.Context, d *Document) error {
	scale, err := p.summaryScale(ctx, d)
	if err != nil {
		return err
	}
	if scale > 0 {
		p.width = p.room() / scale
		p.TransformBegin()
		p.TransformScaleXY(100*scale, margin, margin)
		defer func() {
			p.endTransform()
			p.width = 0
		}()
	}
	return p.summary(ctx, d)
}

// summaryScale returns the largest scale at which the summary fits a page, or 0. It tries each,
// since less is wrapped at a smaller one.
func (p *pdf) summaryScale(ctx context.Context, d *Document) (float64, error) {
	_, height := p.GetPageSize()
	for _, scale := range []float64{1, 0.94, 0.88, 0.82, 0.76, 0.7, 0.65, 0.6} {
		draft := p.newDraft(p.most)
		draft.newPage("P")
		draft.width = p.room() / scale
		if err := draft.summary(ctx, d); err != nil {
			return 0, err
		}
		used := scale * (draft.y - margin) / (height - 2*margin - footerHeight)
		if used <= 1 {
			return scale, nil
		}
		if used > 4 {
			break
		}
	}
	return 0, nil
}

// endTransform also tells fpdf that the colour it set meanwhile is gone.
func (p *pdf) endTransform() {
	p.TransformEnd()
	p.SetFillColor(0, 0, 0)
}

// pair draws two breakdowns side by side.
func (p *pdf) pair(ctx context.Context, left, right Breakdown) error {
	const share, gutter = 0.38, 6
	whole, top := p.width, p.y
	p.width = whole * share
	if err := p.breakdown(ctx, left); err != nil {
		return err
	}
	bottom := p.y
	p.TransformBegin()
	p.TransformTranslateX(p.width + gutter)
	p.width = whole - p.width - gutter
	p.y = top
	err := p.breakdown(ctx, right)
	p.endTransform()
	p.width = whole
	p.y = max(bottom, p.y)
	return err
}

func (p *pdf) summary(ctx context.Context, d *Document) error {
	p.paragraph(titlePen, margin, d.Title)
	p.paragraph(labelPen, margin, d.Subtitle)
	if h := d.Headline; h.Word != "" {
		with := pen{13, true, output.Green}
		wash := output.PaleGreen
		if h.Failed {
			with.colour, wash = output.Red, output.PaleRed
		}
		text := h.Word + ": " + h.Text
		lines := len(p.wrap(with, p.drawable(text), p.room()-3))
		p.fill(wash, margin, p.y+3, p.room(), float64(lines)*with.height()+5)
		p.y += 5.5
		p.paragraph(with, margin+3, text)
		p.y += 2.5
	}
	for _, b := range []*Breakdown{d.Causes, d.Contents} {
		if b == nil {
			continue
		}
		if err := p.breakdown(ctx, *b); err != nil {
			return err
		}
	}
	p.y += 4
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
	for rest := d.Breakdowns; len(rest) > 0; rest = rest[1:] {
		var err error
		if len(rest) > 1 && rest[1].Beside && p.width > 0 {
			err = p.pair(ctx, rest[0], rest[1])
			rest = rest[1:]
		} else {
			err = p.breakdown(ctx, rest[0])
		}
		if err != nil {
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
