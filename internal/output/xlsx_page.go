package output

import (
	"errors"
	"fmt"
	"slices"

	"github.com/xuri/excelize/v2"
)

// Page is a sheet laid out by hand, on a grid of equal columns, to print on one page.
type Page struct {
	Name string
	// Columns is how many the grid has, and ColumnWidth how many characters each takes.
	Columns, ColumnWidth int
	Lines                []Line
}

// Line is a row of a page. It grows to hold wrapped text.
type Line struct {
	Spans []Span
	// Height is the least height, in points.
	Height float64
	// Chart, if set, fills the line.
	Chart *Chart
}

// Span is a cell over one or more columns of the grid.
type Span struct {
	Cell
	Look    *Look
	Columns int
	// Link is only for the first span of a line.
	Link Link
}

// Chart draws stacked bars from a table on the page. The first span of each of
// its lines is a label, and each span after that is a bar with one of the Colours.
type Chart struct {
	// Header is the position of the table's header among the lines, and Rows the number under it.
	Header, Rows int
	Colours      []string
}

// AddPage adds a page.
func (b *Workbook) AddPage(p Page) error {
	sheet, err := b.startSheet(p.Name)
	if err != nil {
		return err
	}
	for _, line := range p.Lines {
		if err := b.writeLine(sheet, line.Spans, p.height(line)); err != nil {
			return err
		}
	}
	if err := b.setUpLines(sheet.name, p); err != nil {
		return err
	}
	return b.endSheet(sheet, p.arrange)
}

func (p Page) arrange(frame *excelize.StreamWriter) error {
	for i, line := range p.Lines {
		first := 1
		for _, span := range line.Spans {
			if last := first + span.Columns - 1; last > first {
				if err := frame.MergeCell(cellName(first, i+1, false), cellName(last, i+1, false)); err != nil {
					return err
				}
			}
			first += max(1, span.Columns)
		}
	}
	return setWidths(frame, slices.Repeat([]float64{float64(p.ColumnWidth)}, p.Columns))
}

func (b *Workbook) setUpLines(sheet string, p Page) error {
	// A page much longer than the paper would print too small to read.
	const tallest = 1450
	var errs []error
	total, down := 0.0, 1
	for i, line := range p.Lines {
		total += p.height(line)
		if total > tallest {
			down = 0
		}
		if len(line.Spans) > 0 && line.Spans[0].Link.Sheet != "" {
			errs = append(errs, b.link(sheet, i+1, line.Spans[0].Link))
		}
		if line.Chart != nil {
			// A chart is anchored by the sizes that the sheet has before it is streamed.
			errs = append(
				errs,
				b.file.SetColWidth(sheet, "A", "Z", float64(p.ColumnWidth)),
				b.file.SetRowHeight(sheet, i+1, line.Height),
				b.file.AddChart(sheet, cellName(1, i+1, false), p.chart(sheet, line)),
			)
		}
	}
	errs = append(
		errs,
		b.file.SetSheetDimension(sheet, "A1:"+cellName(p.Columns, max(1, len(p.Lines)), false)),
		b.file.SetSheetView(sheet, 0, &excelize.ViewOptions{ShowGridLines: new(false)}),
		b.setUpPage(sheet, "portrait", 1, down),
	)
	return errors.Join(errs...)
}

// height is worked out here because no spreadsheet fits a row to merged cells.
func (p Page) height(line Line) float64 {
	lines := 1
	for _, span := range line.Spans {
		if span.Look.Wrap {
			lines = max(lines, (Width(span.Text)-1)/(span.Columns*p.ColumnWidth-2)+1)
		}
	}
	return min(max(line.Height, float64(lines*lineHeight+2)), excelize.MaxRowHeight)
}

func (b *Workbook) writeLine(w *sheetWriter, spans []Span, height float64) error {
	w.beginRow(height)
	first := 0
	for _, span := range spans {
		if err := b.writeCell(w, first, &span.Cell, span.Look); err != nil {
			return err
		}
		end := first + max(1, span.Columns)
		for n := first + 1; n < end; n++ {
			if err := b.writeCell(w, n, &Cell{}, span.Look); err != nil {
				return err
			}
		}
		first = end
	}
	return w.endRow()
}

func (p Page) chart(sheet string, line Line) *excelize.Chart {
	const pixelsPerCharacter, pixelsPerPoint = 8, 1.2
	font := excelize.Font{Family: "Calibri", Size: 10, Color: Ink}
	chart := &excelize.Chart{
		Type: excelize.BarStacked,
		Dimension: excelize.ChartDimension{
			Width:  uint(p.Columns*p.ColumnWidth*pixelsPerCharacter - 8),
			Height: uint(line.Height*pixelsPerPoint - 8),
		},
		Format:     excelize.GraphicOptions{OffsetY: 4, AltText: "A bar chart of the table above"},
		Legend:     excelize.ChartLegend{Position: "right", Font: &font},
		Border:     excelize.LineOptions{Type: excelize.LineNone},
		XAxis:      excelize.ChartAxis{ReverseOrder: true, Font: font},
		YAxis:      excelize.ChartAxis{None: true, Minimum: new(0.0)},
		GapWidth:   new(uint(50)),
		VaryColors: new(false),
	}
	header := line.Chart.Header + 1
	cells := func(column, from, to int) string {
		return fmt.Sprintf("'%s'!%s:%s", sheet, cellName(column, from, true), cellName(column, to, true))
	}
	column := 1
	for i, colour := range line.Chart.Colours {
		column += p.Lines[line.Chart.Header].Spans[i].Columns
		chart.Series = append(chart.Series, excelize.ChartSeries{
			Name:       fmt.Sprintf("'%s'!%s", sheet, cellName(column, header, true)),
			Categories: cells(1, header+1, header+line.Chart.Rows),
			Values:     cells(column, header+1, header+line.Chart.Rows),
			Fill:       excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{colour}},
		})
	}
	return chart
}
