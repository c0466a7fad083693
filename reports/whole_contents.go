package reports

import (
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
)

// addContents lists the tables, worst first: in the summary, and in a section if that cannot hold them all.
func (w *whole) addContents(d *Document) {
	b := &Breakdown{
		Name:    "Tables",
		Columns: []string{tableHeading, "Result", "Rows", "Paired", "Overall", "Open", "Key", "Remarks"},
	}
	for _, t := range w.WorstFirst() {
		b.Rows = append(b.Rows, append(w.line(t), output.TextCell(w.remarks(t))))
	}
	if len(b.Rows) > mostParts {
		d.Sections = slices.Insert(d.Sections, 0, Section{Table: b.table(), Lead: 1, Index: true})
		b.Footnotes = []string{"These come first of " + words.Number(len(b.Rows)) + "; the section Tables has them all."}
		b.Rows = b.Rows[:mostParts/2]
	}
	d.Contents = b
}

// line has a table's name, result, rows, both rates, open count and key.
func (w *whole) line(t *tableset.Table) []output.Cell {
	row := make([]output.Cell, 7)
	row[0] = output.TextCell(t.Name)
	row[1] = output.TextCell(t.Word())
	c := w.comparisons[t]
	switch {
	case c == nil || c.Outcome.Open > 0:
		row[1].Mark = output.Differs
	case c.Status() == suppress.Empty:
		row[1].Mark = output.Remark
	default:
		row[1].Mark = output.Explained
	}
	if c != nil {
		row[5] = countCell(c.Outcome.Open)
	}
	rows, known := t.Rows()
	if !known {
		return row
	}
	row[2] = countCell(rows)
	row[3] = rateCell(c.Result.Cells.Paired())
	row[4] = rateCell(c.Result.Cells.Overall())
	row[6] = output.TextCell(strings.Join(c.Result.AlignedOn(), ", "))
	if c.Result.WholeRows && rows > 0 {
		row[6] = output.Cell{Text: []byte("(whole rows)"), Mark: output.Remark}
	}
	return row
}

// trouble says why a table was not compared, or not in all the sources.
func trouble(t *tableset.Table) string {
	switch {
	case t.Err != nil:
		return t.Err.Error()
	case t.MissingFrom != nil:
		return "missing from " + words.List(t.MissingFrom)
	}
	return ""
}

// remarks say what a table's figures do not, so that one that matches needs no more than its line.
func (w *whole) remarks(t *tableset.Table) string {
	var parts []string
	if text := trouble(t); text != "" {
		parts = append(parts, text)
	}
	c := w.comparisons[t]
	if c == nil {
		return parts[0]
	}
	count := func(n int, noun, what string) {
		if n > 0 {
			parts = append(parts, words.Count(n, noun)+" "+what)
		}
	}
	count(c.Outcome.Explained, "difference", "explained")
	count(c.filteredOut(), "row", "filtered out by rules")
	count(c.Result.Cells.Tolerated, "cell", "within tolerance")
	if !c.Result.Lone() {
		for _, fact := range filled(c.settingFacts()) {
			parts = append(parts, strings.ToLower(fact.Label)+": "+fact.Text)
		}
	}
	return strings.Join(parts, "; ")
}
