package reports

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
)

// pdfCharacters keeps a row shorter than a page, even in the narrowest column.
const pdfCharacters = 300

// grid is a table ready to draw.
type grid struct {
	name    string
	size    float64
	header  []output.Cell
	rows    [][]output.Cell
	numeric []bool
	// strong are the rows that hold totals.
	strong []int
	// wanted is the width at which a column does not wrap, and least is the narrowest that is still legible
	// and breaks no number.
	wanted, least []float64
}

// band is some columns of a grid, at widths that fill the page.
type band struct {
	columns []int
	widths  []float64
}

// grid measures an excerpt, and gives the gaps in it the same decimals.
func (p *pdf) grid(ctx context.Context, s *Section, e *excerpt, size float64) (*grid, error) {
	shape, err := output.Measure(ctx, output.TableOf("", s.Columns, e.rows))
	if err != nil {
		return nil, err
	}
	for i := range s.Columns {
		if s.role(i) == gapRole {
			shareDecimals(e.rows, i)
		}
	}
	g := &grid{name: s.Name, size: size, header: e.header, rows: e.rows, numeric: shape.Numeric}
	const legible, widest = 32, 90
	for i := range g.header {
		width, word, number := 0.0, 0.0, 0.0
		for _, row := range g.rows {
			own := p.measure(g.pen(row[i].Mark), string(row[i].Text))
			width = max(width, own)
			if row[i].Value.Kind == table.Number {
				number = max(number, min(own, widest))
			}
		}
		for _, part := range headingWords(string(g.header[i].Text)) {
			word = max(word, p.measure(g.headerPen(), part))
		}
		g.least = append(g.least, max(number, min(max(width, word), legible))+2*padding)
		g.wanted = append(g.wanted, min(max(width, p.measure(g.headerPen(), string(g.header[i].Text))), widest)+2*padding)
	}
	return g, nil
}

// headingWords are the pieces of a heading that should not be broken. A long one may break after underscores.
func headingWords(heading string) []string {
	const long = 16
	if len(heading) > long {
		heading = strings.ReplaceAll(heading, "_", "_ ")
	}
	return strings.Fields(heading)
}

// mostSharedDecimals keeps one gap with a long fraction from padding all the others.
const mostSharedDecimals = 6

// sharedDecimals is how many decimals a number asks the others of its column to have.
func sharedDecimals(cell *output.Cell) int {
	_, fraction, _ := bytes.Cut(cell.Text, []byte("."))
	if cell.Value.Kind != table.Number || len(fraction) == 0 || len(fraction) > mostSharedDecimals {
		return 0
	}
	return max(len(fraction), 2) // as in amountCells
}

func shareDecimals(rows [][]output.Cell, column int) {
	places := 0
	for _, row := range rows {
		places = max(places, sharedDecimals(&row[column]))
	}
	for _, row := range rows {
		cell := &row[column]
		whole, fraction, _ := strings.Cut(string(cell.Text), ".")
		if cell.Value.Kind == table.Number && len(fraction) < places && !strings.ContainsAny(whole+fraction, "eE") {
			cell.Text = []byte(whole + "." + fraction + strings.Repeat("0", places-len(fraction)))
		}
	}
}

func (g *grid) headerPen() pen { return pen{g.size, true, output.White} }

func (g *grid) pen(mark output.Mark) pen {
	colours := [...]string{
		output.Unmarked:  output.Ink,
		output.Differs:   output.Red,
		output.Explained: output.Green,
		output.Remark:    output.Muted,
	}
	return pen{g.size, mark == output.Differs, colours[mark]}
}

// bands divides columns that are too many for a page. Each band repeats the
// first few, which say which row it is.
func (g *grid) bands(lead int, room float64) []band {
	var repeated []int
	for len(repeated) < lead && sum(g.least, append(repeated, len(repeated))) <= room/2 {
		repeated = append(repeated, len(repeated))
	}
	var bands []band
	for next := len(repeated); next < len(g.header) || bands == nil; {
		columns := slices.Clone(repeated)
		for ; next < len(g.header) && sum(g.least, columns)+g.least[next] <= room; next++ {
			columns = append(columns, next)
		}
		bands = append(bands, g.band(columns, room))
	}
	return bands
}

// band shares out the room: first to columns that would wrap, and then evenly.
func (g *grid) band(columns []int, room float64) band {
	least := sum(g.least, columns)
	wanted := sum(g.wanted, columns)
	b := band{columns: columns}
	for _, i := range columns {
		width := g.wanted[i] + (room-wanted)/float64(len(columns))
		if wanted > room && wanted > least {
			width = g.least[i] + (g.wanted[i]-g.least[i])*(room-least)/(wanted-least)
		}
		b.widths = append(b.widths, width)
	}
	return b
}

func sum(widths []float64, columns []int) float64 {
	total := 0.0
	for _, i := range columns {
		total += widths[i]
	}
	return total
}

// breakdown draws a chart's bars beside the rows that they stand for.
func (p *pdf) breakdown(ctx context.Context, b Breakdown) error {
	e, err := excerptOf(ctx, b.table(), p.most.lines, pdfCharacters, p.drawable)
	if err != nil {
		return err
	}
	g, err := p.grid(ctx, &Section{Table: b.table()}, e, 8.5)
	if err != nil {
		return err
	}
	if b.Name != "" {
		p.heading(b.Name)
	}
	p.warn(e.omitted())
	g.strong = b.Strong
	room, bars := p.room(), b.bars()
	if b.Bars > 0 {
		room *= 0.65
	}
	for _, part := range g.bands(1, room) {
		p.rows(g, part, func(row int, y, height float64) {
			x, length := margin+room+3, p.room()-room-3
			for _, bar := range bars[row] {
				p.fill(bar.colour, x+bar.start*length, y+height*0.2, bar.length*length, height*0.6)
			}
		})
	}
	for _, note := range b.Footnotes {
		p.y += 0.6
		p.paragraph(smallPen, margin, note)
	}
	return nil
}

// rows draws a band, with its header again on each page. beside draws next to a row.
func (p *pdf) rows(g *grid, b band, beside func(row int, y, height float64)) {
	header := p.layOut(g, b, g.header, true)
	for i, row := range g.rows {
		line := p.layOut(g, b, row, false)
		if slices.Contains(g.strong, i) {
			for n := range line.boxes {
				line.boxes[n].pen.bold = true
			}
		}
		if i == 0 {
			p.reserve(header.height + line.height)
			p.draw(header)
		} else if p.reserve(line.height) {
			p.write(smallPen, margin, margin-smallPen.height()-1, p.drawable(g.name)+" (continued)")
			p.draw(header)
		}
		beside(i, p.y, line.height)
		p.draw(line)
	}
}

// pdfLine is a row with its text wrapped.
type pdfLine struct {
	boxes  []box
	height float64
}

type box struct {
	lines []string
	pen   pen
	fill  string
	width float64
	// inset keeps a number, which is set to the right, away from a text that follows it.
	right bool
	inset float64
}

func (p *pdf) layOut(g *grid, b band, row []output.Cell, header bool) pdfLine {
	fills := [...]string{output.Differs: output.PaleRed, output.Explained: output.PaleGreen, output.Remark: ""}
	var line pdfLine
	for n, i := range b.columns {
		next := box{pen: g.pen(row[i].Mark), fill: fills[row[i].Mark], width: b.widths[n], right: g.numeric[i]}
		if n+1 < len(b.columns) && !g.numeric[b.columns[n+1]] {
			next.inset = max(0, min(b.widths[n]-g.wanted[i], 3))
		}
		if header {
			next.pen, next.fill = g.headerPen(), output.Navy
		}
		next.lines = p.wrap(next.pen, string(row[i].Text), next.width-2*padding)
		line.boxes = append(line.boxes, next)
		line.height = max(line.height, float64(len(next.lines))*next.pen.height()+padding)
	}
	return line
}

func (p *pdf) draw(line pdfLine) {
	x := float64(margin)
	for _, b := range line.boxes {
		if b.fill != "" {
			p.fill(b.fill, x, p.y, b.width+0.1, line.height)
		}
		for n, text := range b.lines {
			start := x + padding
			if b.right {
				start = x + b.width - padding - b.inset - p.measure(b.pen, strings.TrimRight(text, " "))
			}
			p.write(b.pen, start, p.y+padding/2+float64(n)*b.pen.height(), text)
		}
		x += b.width
	}
	p.y += line.height
	p.fill(output.Rule, margin, p.y-0.15, x-margin, 0.15)
}
