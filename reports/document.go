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
	Headline Headline
	// Causes say why the sources differ, and come first.
	Causes *Breakdown
	// Contents lists many tables, each under its name. It comes before the facts.
	Contents   *Breakdown
	Facts      []Fact
	Breakdowns []Breakdown
	Notes      []note.Note
	SignOff    bool

	// Sections follow the summary, and list everything.
	Sections []Section
	// Parts follow those. Each is the summary and sections of one of many tables, whose name is its title.
	Parts []*Document
	// Appendices come last, and hold what the summary has no room for.
	Appendices []Section

	// Data and Totals are the same report for programs: one flat table, and figures about it.
	Data   output.Table
	Totals []output.Total
	// Options say how Data is written.
	Options output.Options
	// Full asks a PDF for all the sections, however many pages they take, and HTML for every whole record.
	Full bool

	// Checks, if set, divides the report into the test cases of JUnit XML.
	Checks func() []Check

	// complete, if set, adds the parts of the summary that are too dear to work out for programs.
	complete func(context.Context) error
	// forSigning, if set, turns a copy of the document into what a short PDF should have. It returns
	// what that leaves out, as phrases.
	forSigning func(*Document) (leftOut []string)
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
	// Index marks a list of many tables, whose names, in its first column, lead to their differences.
	Index bool
	// Starts is set for the differences of many tables. It gives the first row of each, by name.
	Starts func() map[string]int

	// roles, if set, are those of the first columns.
	roles []role
	// withField is set if each row is a difference. It returns the table with one more column.
	withField func(field) output.Table
	// beyond counts the rows that follow those that the table yields.
	beyond int
	// verbatim marks the lines of a text, in one column, whose spaces are meant.
	verbatim bool
}

func (s *Section) role(column int) role {
	if column >= len(s.roles) {
		return ""
	}
	return s.roles[column]
}

// linesSection returns a section that shows a text as it is written.
func linesSection(name, heading string, lines []string) Section {
	return Section{Table: linesTable(name, heading, lines), verbatim: true}
}

// Check is a test case. It passed if it has no Failure and no Error.
type Check struct {
	// Table is empty unless it is about one of many tables.
	Table                string
	Name, Failure, Error string
	Details              output.Table
}

// OfTable returns a document of one table, whose name is the title.
func OfTable(t output.Table) *Document {
	return &Document{Title: t.Name, Sections: []Section{{Table: t}}, Data: t}
}

func (d *Document) hasSummary() bool {
	return d.Headline.Word != "" || len(d.Facts)+len(d.Breakdowns)+len(d.Notes) > 0 || d.Causes != nil
}

// factsHeading stands over the facts where another table comes before them.
const factsHeading = "Summary"

// causes returns them as a list, which is empty if there are none.
func (d *Document) causes() []Breakdown {
	if d.Causes == nil {
		return nil
	}
	return []Breakdown{*d.Causes}
}

// listed returns those of some sections that every format has, and not only a workbook.
func listed(sections []Section) []Section {
	return slices.DeleteFunc(slices.Clone(sections), func(s Section) bool { return s.SheetOnly })
}

// footedTable is a table, and the lines under it.
type footedTable struct {
	output.Table
	footnotes []string
	verbatim  bool
}

// footed returns breakdowns and then sections, for a format that draws both alike.
func footed(breakdowns []Breakdown, sections []Section) []footedTable {
	var tables []footedTable
	for _, b := range breakdowns {
		tables = append(tables, footedTable{Table: b.table(), footnotes: b.Footnotes})
	}
	for _, section := range listed(sections) {
		tables = append(tables, footedTable{Table: section.Table, verbatim: section.verbatim})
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
