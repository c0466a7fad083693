package reports

import (
	"context"
	"io"
	"slices"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
)

// writeXLSX writes the summary on one sheet, and each section on its own.
func writeXLSX(ctx context.Context, w io.Writer, d *Document) error {
	return output.WriteWorkbook(ctx, w, d.Title, func(b *output.Workbook) error {
		if d.hasSummary() {
			if err := b.AddPage(summaryPage(d)); err != nil {
				return err
			}
		}
		for _, section := range slices.Concat(d.Sections, d.Appendices) {
			if section.Sheet != nil {
				section.Table = *section.Sheet
			}
			if err := b.AddTable(ctx, section.Table, section.Lead); err != nil {
				return err
			}
		}
		return nil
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
)

// summarySheet lays out a document's summary.
type summarySheet struct {
	output.Page
}

func summaryPage(d *Document) output.Page {
	s := &summarySheet{output.Page{Name: "Summary", Columns: 7, ColumnWidth: 16}}
	for _, b := range d.Breakdowns {
		s.Columns = max(s.Columns, len(b.Columns)+1) // a spare one widens its names
		// A number that does not fit its cell is shown as ###.
		for _, cell := range slices.Concat(b.Rows...) {
			if cell.Kind() == table.Number {
				s.ColumnWidth = max(s.ColumnWidth, min(len(cell.Text)+1, 40))
			}
		}
	}
	s.wide(30, titleLook, d.Title)
	s.wide(24, mutedLook, d.Subtitle)
	if d.Headline.Word != "" {
		look := passedLook
		if d.Headline.Failed {
			look = failedLook
		}
		s.wide(34, look, d.Headline.String())
		s.add(8)
	}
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
	return s.Page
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
// so that the numbers of all the tables line up on the right.
func (s *summarySheet) breakdown(b Breakdown) {
	s.wide(32, headingLook, b.Name)
	header, stretched := len(s.Lines), 0
	for i := 0; i < len(b.Columns) && !b.numeric(i); i++ {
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
	for _, row := range b.Rows {
		line(row, rowLook, rowNumberLook)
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
