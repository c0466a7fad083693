package reports

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
)

// writeXLSX writes the summary on one sheet, and each section on its own. The summaries of the parts share one.
func writeXLSX(ctx context.Context, w io.Writer, d *Document) error {
	return output.WriteWorkbook(ctx, w, d.Title, func(b *output.Workbook) error {
		plan := planSheets(b, d)
		if d.hasSummary() {
			if err := b.AddPage(summaryPage(d, plan.links)); err != nil {
				return err
			}
		}
		if err := plan.add(ctx, plan.sections); err != nil {
			return err
		}
		if len(d.Parts) > 0 {
			if err := b.AddPage(detailsPage(d.Parts, plan.links)); err != nil {
				return err
			}
		}
		return plan.add(ctx, slices.Concat(plan.ofParts, plan.appendices))
	})
}

// The looks of the summary sheet.
var (
	titleLook   = &output.Look{Size: 18, Bold: true, Colour: output.Navy, Vertical: "center"}
	mutedLook   = &output.Look{Colour: output.Muted, Vertical: "top", Wrap: true}
	textLook    = &output.Look{Colour: output.Ink, Vertical: "top", Wrap: true}
	headingLook = &output.Look{Size: 12, Bold: true, Colour: output.Navy, Vertical: "bottom"}
	passedLook  = &output.Look{Size: 14, Bold: true, Colour: output.Green, Fill: output.PaleGreen, Vertical: "center"}
	failedLook  = &output.Look{Size: 14, Bold: true, Colour: output.Red, Fill: output.PaleRed, Vertical: "center"}
	blankLook   = &output.Look{Colour: output.Ink, Underline: output.Muted, Vertical: "bottom"}
	signerLook  = &output.Look{Colour: output.Ink, Vertical: "bottom"}
	captionLook = &output.Look{Size: 9, Colour: output.Muted, Vertical: "top"}

	headLook       = &output.Look{Bold: true, Colour: output.White, Fill: output.Navy, Vertical: "center"}
	headNumberLook = &output.Look{Bold: true, Colour: output.White, Fill: output.Navy, Vertical: "center", Right: true}
	rowLook        = &output.Look{Colour: output.Ink, Underline: output.Rule, Vertical: "center", Wrap: true}
	rowNumberLook  = &output.Look{Colour: output.Ink, Underline: output.Rule, Vertical: "center", Right: true}

	strongLook = &output.Look{
		Bold:      true,
		Colour:    output.Ink,
		Underline: output.Muted,
		Vertical:  "center",
		Wrap:      true,
	}
	strongNumberLook = &output.Look{
		Bold:      true,
		Colour:    output.Ink,
		Underline: output.Muted,
		Vertical:  "center",
		Right:     true,
	}

	partLook    = &output.Look{Size: 16, Bold: true, Colour: output.Navy, Vertical: "center", Link: true}
	rowLinkLook = &output.Look{Colour: output.Blue, Underline: output.Rule, Vertical: "center", Wrap: true, Link: true}
	resultLooks = map[output.Mark]*output.Look{
		output.Differs:   {Bold: true, Colour: output.Red, Fill: output.PaleRed, Underline: output.Rule, Vertical: "center"},
		output.Explained: {Colour: output.Green, Fill: output.PaleGreen, Underline: output.Rule, Vertical: "center"},
	}
)

// summarySheet lays out a document's summary.
type summarySheet struct {
	output.Page
}

const summaryName, detailsName = "Summary", "Details"

// newSummarySheet returns a page with room for some breakdowns.
func newSummarySheet(name string, breakdowns []Breakdown) *summarySheet {
	s := &summarySheet{output.Page{Name: name, Columns: 7, ColumnWidth: 16}}
	for _, b := range breakdowns {
		s.Columns = max(s.Columns, len(b.Columns)+1) // a spare one widens its names
		// A number that does not fit its cell is shown as ###.
		for _, cell := range slices.Concat(b.Rows...) {
			if cell.Kind() == table.Number {
				s.ColumnWidth = max(s.ColumnWidth, min(len(cell.Text)+1, 40))
			}
		}
	}
	return s
}

func summaryPage(d *Document, links map[string]output.Link) output.Page {
	s := newSummarySheet(summaryName, append(d.causes(), d.Breakdowns...))
	if d.Contents != nil {
		s.Columns, s.ColumnWidth = contentsColumns, 14
	}
	s.wide(30, titleLook, d.Title)
	s.wide(24, mutedLook, d.Subtitle)
	s.headline(d.Headline)
	s.causes(d)
	if d.Contents != nil {
		s.contents(*d.Contents, links)
		if len(d.Parts) > 0 {
			s.wide(14, captionLook, "A name leads to the table's differences. The sheet Details has its facts and totals.")
		}
		s.add(12)
	}
	s.body(d)
	return s.Page
}

// detailsPage has the summaries of the parts, one under another.
func detailsPage(parts []*Document, links map[string]output.Link) output.Page {
	var breakdowns []Breakdown
	for _, part := range parts {
		breakdowns = slices.Concat(breakdowns, part.causes(), part.Breakdowns)
	}
	s := newSummarySheet(detailsName, breakdowns)
	for _, part := range parts {
		name := span(part.Title, partLook, s.Columns)
		name.Link = links[part.Title]
		s.add(30, name)
		s.headline(part.Headline)
		s.causes(part)
		s.body(part)
		s.add(30)
	}
	return s.Page
}

func (s *summarySheet) headline(h Headline) {
	if h.Word == "" {
		return
	}
	look := passedLook
	if h.Failed {
		look = failedLook
	}
	s.wide(34, look, h.String())
	s.add(8)
}

func (s *summarySheet) causes(d *Document) {
	if d.Causes != nil {
		s.breakdown(*d.Causes)
		s.add(12)
	}
}

// contentsSpans are the columns of the grid that each column of the list of tables takes.
var contentsSpans = [...]int{2, 1, 1, 1, 1, 1, 1, 3}

const contentsColumns = 11

func (s *summarySheet) contents(b Breakdown, links map[string]output.Link) {
	line := func(row []output.Cell, text, number *output.Look) []output.Span {
		spans := make([]output.Span, len(row))
		for i, cell := range row {
			spans[i] = output.Span{Cell: cell, Look: cmp.Or(resultLooks[cell.Mark], text), Columns: contentsSpans[i]}
			if b.numeric(i) {
				spans[i].Look = number
			}
		}
		return spans
	}
	s.add(18, line(b.table().Header(), headLook, headNumberLook)...)
	for _, row := range b.Rows {
		spans := line(row, rowLook, rowNumberLook)
		if link, leads := links[string(row[0].Text)]; leads {
			spans[0].Link, spans[0].Look = link, rowLinkLook
		}
		s.add(18, spans...)
	}
	for _, note := range b.Footnotes {
		s.wide(14, captionLook, note)
	}
}

func (s *summarySheet) body(d *Document) {
	for _, fact := range d.Facts {
		s.add(0, span(fact.Label, mutedLook, 1), span(fact.Text, textLook, s.Columns-1))
	}
	for _, b := range d.Breakdowns {
		s.breakdown(b)
	}
	if len(d.Notes) > 0 {
		s.wide(32, headingLook, "Notes")
	}
	for _, n := range d.Notes {
		s.wide(0, textLook, n.String())
	}
	if d.SignOff {
		s.signOff()
	}
}

func span(text string, look *output.Look, columns int) output.Span {
	return output.Span{Cell: output.TextCell(text), Look: look, Columns: columns}
}

func (s *summarySheet) add(height float64, spans ...output.Span) {
	s.Lines = append(s.Lines, output.Line{Spans: spans, Height: height})
}

func (s *summarySheet) wide(height float64, look *output.Look, text string) {
	s.add(height, span(text, look, s.Columns))
}

// breakdown gives the grid's spare columns to the table's last column of text,
// or to the first of a wide one, so that the numbers of all the tables line up on the right.
func (s *summarySheet) breakdown(b Breakdown) {
	s.wide(32, headingLook, b.Name)
	header, stretched := len(s.Lines), 0
	for i := 0; i < len(b.Columns) && !b.numeric(i) && !b.Wide; i++ {
		stretched = i
	}
	line := func(row []output.Cell, text, number *output.Look) {
		var spans []output.Span
		for i, cell := range row {
			next := output.Span{Cell: cell, Look: text, Columns: 1}
			if b.numeric(i) {
				next.Look = number
			}
			if i == stretched {
				next.Columns += s.Columns - len(row)
			}
			spans = append(spans, next)
		}
		s.add(18, spans...)
	}
	line(b.table().Header(), headLook, headNumberLook)
	for i, row := range b.Rows {
		if slices.Contains(b.Strong, i) {
			line(row, strongLook, strongNumberLook)
		} else {
			line(row, rowLook, rowNumberLook)
		}
	}
	for _, note := range b.Footnotes {
		s.wide(14, captionLook, note)
	}
	if b.Bars > 0 && len(b.Rows) > 1 {
		chart := &output.Chart{Header: header, Rows: len(b.Rows), Colours: barColours[:b.Bars]}
		s.Lines = append(s.Lines, output.Line{Chart: chart, Height: float64(min(40+18*len(b.Rows), 400))})
	}
}

func (s *summarySheet) signOff() {
	s.wide(32, headingLook, "Sign-off")
	each := (s.Columns - 1) / len(signFields)
	for _, signer := range signers {
		blanks := []output.Span{span(signer, signerLook, 1)}
		labels := []output.Span{span("", mutedLook, 1)}
		for _, name := range signFields {
			blanks = append(blanks, span("", blankLook, each))
			labels = append(labels, span(name, captionLook, each))
		}
		s.add(30, blanks...)
		s.add(0, labels...)
	}
}
