// Package reports turns results into documents, and documents into files.
//
// Each kind of report builds one Document, whose rows are streamed, and each
// format renders any Document.
package reports

import (
	"bufio"
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Document is a report, in no format yet.
type Document struct {
	Title, Subtitle string

	// The summary, for people. Any part may be empty.
	Headline   Headline
	Facts      []Fact
	Breakdowns []Breakdown
	Notes      []note.Note
	SignOff    bool

	// Sections follow the summary, and list everything.
	Sections []Section
	// Appendices come last, and hold what the summary has no room for.
	Appendices []Section

	// Data and Totals are the same report for programs: one flat table, and figures about it.
	Data   output.Table
	Totals []output.Total
	// Options say how Data is written.
	Options output.Options

	// Checks, if set, divides the report into the test cases of JUnit XML.
	Checks func() []Check

	// complete, if set, adds the parts of the summary that are too dear to work out for programs.
	complete func(context.Context) error
	// writeJSON, if set, writes a JSON form that one flat table cannot hold.
	writeJSON func(context.Context, *bufio.Writer) error
}

// Headline is a report's conclusion: a word, and a sentence about it.
type Headline struct {
	Word, Text string
	Failed     bool
}

// Fact is one line of a summary.
type Fact struct {
	Label, Text string
}

// Section is a table of any length.
type Section struct {
	output.Table
	// Lead is how many of the first columns say which row it is. They stay in view.
	Lead int
	// SheetOnly marks a section that only a workbook has room for: an empty one, or
	// another view of what the rest hold.
	SheetOnly bool
	// Sheet, if set, is the table as a workbook has it.
	Sheet *output.Table
}

// Check is a test case. It passed if it has no Failure.
type Check struct {
	Name, Failure string
	Details       output.Table
}

// OfTable returns a document of one table, whose name is the title.
func OfTable(t output.Table) *Document {
	return &Document{Title: t.Name, Sections: []Section{{Table: t}}, Data: t}
}

func (d *Document) hasSummary() bool {
	return d.Headline.Word != "" || len(d.Facts)+len(d.Breakdowns)+len(d.Notes) > 0
}

// listed returns the sections of every format but a workbook.
func (d *Document) listed() []Section {
	var sections []Section
	for _, section := range slices.Concat(d.Sections, d.Appendices) {
		if !section.SheetOnly {
			sections = append(sections, section)
		}
	}
	return sections
}

// footedTable is a table, and the lines under it.
type footedTable struct {
	output.Table
	footnotes []string
}

// tables returns the breakdowns and then the sections, for a format that draws both alike.
func (d *Document) tables() []footedTable {
	var tables []footedTable
	for _, b := range d.Breakdowns {
		tables = append(tables, footedTable{b.table(), b.Footnotes})
	}
	for _, section := range d.listed() {
		tables = append(tables, footedTable{Table: section.Table})
	}
	return tables
}

func (d *Document) factsAndNotes() []Fact {
	facts := slices.Clone(d.Facts)
	for _, n := range d.Notes {
		facts = append(facts, Fact{"Note", n.String()})
	}
	return facts
}

// none stands for a table without rows.
const none = "None."

// String returns the headline with a symbol, so that it does not depend on colour.
func (h Headline) String() string { return h.badge() + ": " + h.Text }

func (h Headline) badge() string {
	if h.Failed {
		return "✗ " + h.Word
	}
	return "✓ " + h.Word
}

// The sign-off block has a line per signer, and a blank per field.
var (
	signers    = []string{"Prepared by", "Reviewed by"}
	signFields = []string{"Name", "Signature", "Date"}
)

func numberCell(digits string) output.Cell {
	text := []byte(digits)
	return output.Cell{Text: text, Value: table.Value{Kind: table.Number, Text: text}}
}

// integerCell is a count for programs, and countCell one for people.
func integerCell(n int) output.Cell { return numberCell(strconv.Itoa(n)) }

func countCell(n int) output.Cell {
	cell := integerCell(n)
	cell.Text = []byte(words.Number(n))
	cell.Format = table.FormatOf("#,##0")
	return cell
}

func dateCell(day time.Time) output.Cell {
	if day.IsZero() {
		return output.Cell{}
	}
	text := day.AppendFormat(nil, time.DateOnly)
	return output.Cell{Text: text, Value: table.Value{Kind: table.Date, Text: text}}
}

// visible is output.Visible for a string.
func visible(text string) string { return string(output.Visible([]byte(text))) }
