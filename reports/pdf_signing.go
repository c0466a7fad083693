package reports

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tieout-dev/tieout/internal/words"
)

// A PDF for signing has at most signingPages, which cannot hold signingRows.
const signingPages, signingRows = 20, 1000

// allowance is how much of a document is drawn.
type allowance struct {
	// rows and bands limit each section, and lines each table and list of the summary.
	rows, bands, lines int
	// pages is unlimited only in the full listing.
	pages int
}

var fullListing = allowance{rows: appendixShare * fullRows, bands: math.MaxInt, lines: fullRows, pages: math.MaxInt}

// appendixShare is how many rows a section gets for each one of an appendix.
const appendixShare = 4

func (a allowance) appendixRows() int { return (a.rows + appendixShare - 1) / appendixShare }

// overflows reports whether a draft has shown that it does not fit.
func (p *pdf) overflows() bool { return p.draft && p.PageNo() > p.most.pages }

// fitForSigning reads the short form of a document, and allows as much of it as fits the pages.
func (p *pdf) fitForSigning(ctx context.Context, d *Document) (*pdfContent, error) {
	short := *d
	short.Appendices = slices.Clone(d.Appendices)
	var leftOut []string
	if d.forSigning != nil {
		leftOut = d.forSigning(&short)
	}
	c, err := p.content(ctx, &short, signingRows)
	if err != nil {
		return nil, err
	}
	c.leftOut = leftOut
	// largest sets one limit to the most that fits, or else to the least.
	largest := func(limit *int, least, most int) {
		fits := func(n int) bool {
			*limit = n
			draft := p.newDraft(p.most)
			return draft.document(ctx, c) == nil && !draft.overflows()
		}
		if !fits(most) {
			*limit = least + sort.Search(most-least, func(n int) bool { return !fits(least + n + 1) })
		}
	}
	// The summary may take the pages that some rows of each section leave, and the sections what it then leaves.
	const fewRows, fewLines, mostBands = 10, 20, 8
	p.most = allowance{rows: fewRows, bands: mostBands, pages: signingPages}
	largest(&p.most.lines, fewLines, signingRows)
	largest(&p.most.rows, 0, appendixShare*signingRows)
	return c, ctx.Err()
}

// summaryWithin returns the document with the facts that an allowance leaves, and one on what is left out.
func (c *pdfContent) summaryWithin(most allowance) *Document {
	if most == fullListing {
		return c.Document
	}
	const longestFact = 1500
	d := *c.Document
	d.Facts, d.Notes = d.factsAndNotes(), nil
	var leftOut []string
	if more := len(d.Facts) - most.lines; more > 0 {
		d.Facts = d.Facts[:most.lines]
		leftOut = []string{words.Count(more, "note")}
	}
	for i := range d.Facts {
		d.Facts[i].Text = ansi.Truncate(visible(d.Facts[i].Text), longestFact, "… (cut short)")
	}
	leftOut = slices.Concat(cutRows(c.sections, most.rows), c.leftOut, cutRows(c.appendices, most.appendixRows()), leftOut)
	if more := len(leftOut) - mostGroups; more > 1 {
		leftOut = append(leftOut[:mostGroups], "some of "+words.Count(more, "other list"))
	}
	if leftOut != nil {
		text := strings.Join(leftOut, "; ") + ". The full listing has them: write the report with --full."
		d.Facts = append(d.Facts, Fact{"Left out", text})
	}
	return &d
}

// cutRows says how many rows each section loses to a limit.
func cutRows(sections []*pdfSection, mostRows int) (phrases []string) {
	for _, s := range sections {
		e := s.excerpt.first(mostRows)
		if lost := e.total - len(e.rows); lost > 0 {
			name := strings.TrimSuffix(s.grid.name, ", largest first")
			all := words.Count(e.total, "row")
			phrases = append(phrases, fmt.Sprintf("%s of the %s of “%s”", words.Number(lost), all, name))
		}
	}
	return phrases
}
