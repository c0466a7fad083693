package reports

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/jobs/tableset"
)

// whole is a set of many tables, and the part of them that a report lists.
type whole struct {
	*tableset.Set
	// stack has the tables that did not fail, in the order of their names.
	*stack
	comparisons map[*tableset.Table]*comparison
	figures     tableset.Figures
	// picked may say how the report is filtered.
	picked string
}

// newWhole lists, of each of the set's reviews, the differences at some positions. Nil means all.
func newWhole(s *tableset.Set, only [][]int) *whole {
	w := &whole{Set: s, comparisons: map[*tableset.Table]*comparison{}, figures: s.Figures()}
	var tables []*comparison
	for _, t := range s.Tables {
		if t.Review == nil {
			continue
		}
		var positions []int
		if only != nil {
			positions = only[len(tables)]
		}
		w.comparisons[t] = newComparison(t.Review, positions)
		tables = append(tables, w.comparisons[t])
	}
	w.stack = stackOf(s, tables)
	return w
}

// mostParts is how many tables may have a part of a report to themselves, and a line in its summary.
// Nobody leafs through more; they search or filter one list of differences.
const mostParts = 30

// document returns the report of many tables. Unless it is plain, its sections are left to a layout.
func (w *whole) document(plain bool) *Document {
	d := &Document{
		Title:      title(w.Job, w.share()),
		Subtitle:   subtitle(w.AsOf, w.Run),
		Headline:   w.headline(),
		Facts:      w.facts(),
		Notes:      w.AllNotes(),
		SignOff:    true,
		Data:       w.dataAndErrors(),
		Totals:     w.totals(),
		Checks:     w.checks,
		writeJSON:  w.writeJSON,
		forSigning: w.forSigning,
	}
	d.complete = func(ctx context.Context) error {
		rest := w.tables
		if plain {
			rest = w.addDifferences(d)
		}
		w.addContents(d)
		if streak := streakFact(ctx, w.Job, w.AsOf, w.Run); streak != "" {
			d.Facts = append(d.Facts, Fact{"Streak", streak})
		}
		err := w.addPatterns(ctx, d)
		if d.Causes != nil {
			d.Breakdowns = append(d.Breakdowns, byVerdict(w.figures.Verdicts, w.Job.Allowed))
		}
		w.addOwners(d)
		d.Appendices = append(d.Appendices, w.appendices(rest)...)
		return err
	}
	return d
}

// hasPart reports whether a table has more to show than a line.
func (c *comparison) hasPart() bool { return c.count() > 0 && !c.Result.Lone() }

// addDifferences gives a part to each table that has some, worst first, or else sections
// to them all together. It returns the tables that have no part.
func (w *whole) addDifferences(d *Document) (rest []*comparison) {
	rest = slices.DeleteFunc(slices.Clone(w.tables), (*comparison).hasPart)
	if len(w.tables)-len(rest) > mostParts {
		d.Sections = w.filledSections()
		return w.tables
	}
	for _, t := range w.WorstFirst() {
		if c := w.comparisons[t]; c != nil && c.hasPart() {
			d.Parts = append(d.Parts, c.part())
		}
	}
	lone := slices.DeleteFunc(slices.Clone(rest), func(c *comparison) bool { return !c.Result.Lone() })
	if len(lone) > 0 {
		d.Sections = []Section{stackOf(w.Set, lone).missingTables()}
	}
	return rest
}

func (c *comparison) part() *Document {
	totals, totalSections := c.controlTotals()
	byColumn := c.byColumn()
	byColumn.Bars, byColumn.Beside = 0, false
	return &Document{
		Title:      c.tableName,
		Headline:   c.headline(),
		Facts:      c.facts(),
		Breakdowns: slices.Concat([]Breakdown{byColumn}, totals, c.sources()),
		Notes:      c.AllNotes(),
		Sections:   slices.Concat(c.alone().filledSections(), totalSections, c.sourceSections()),
	}
}

// filledSections are the sections that have rows.
func (s *stack) filledSections() []Section {
	sections := s.sections()
	sections[0].SheetOnly = !s.has.open
	return slices.DeleteFunc(sections, func(section Section) bool { return section.SheetOnly })
}

// missingTables has the one difference of each table that could not be paired.
func (s *stack) missingTables() Section {
	fields := slices.Concat(
		s.tableFields(tableHeading),
		[]field{
			idField,
			textField("Missing from", (*cursor).missingFrom).as(filterRole),
			verdictField,
			textField("Reason", (*cursor).note),
		},
		s.followUpFields(),
		s.claimFields(),
		when(s.has.entries, s.noteFields()...),
		s.evidenceFields(),
	)
	section := s.editable(fields, s.listing("Missing tables", everyOne))
	section.Lead = 1
	section.Starts = s.starts(everyOne)
	return section
}

// appendices hold, for the tables that have no part, what a part would.
func (w *whole) appendices(rest []*comparison) []Section {
	var sections []Section
	add := func(name string, columns []string, rowsOf func(*comparison) [][]output.Cell) {
		var rows [][]output.Cell
		for _, c := range rest {
			for _, row := range rowsOf(c) {
				rows = append(rows, append([]output.Cell{output.TextCell(c.tableName)}, row...))
			}
		}
		if rows != nil {
			columns = append([]string{tableHeading}, columns...)
			sections = append(sections, Section{Table: output.TableOf(name, columns, rows), Lead: 2})
		}
	}
	add("Notes", []string{"Note"}, (*comparison).noteRows)
	add("Control totals", w.controlTotalColumns(), func(c *comparison) [][]output.Cell {
		_, rows := c.allControlTotals()
		return rows
	})
	add("Rule steps", stepColumns, (*comparison).stepRows)
	add("Files", fileColumns, (*comparison).fileRows)
	return append(sections, Section{Table: w.everyColumn(), Lead: 2, SheetOnly: true})
}

func (c *comparison) noteRows() (rows [][]output.Cell) {
	for _, n := range c.AllNotes() {
		rows = append(rows, []output.Cell{output.TextCell(n.String())})
	}
	return rows
}

// everyColumn accounts for each column of each table.
func (w *whole) everyColumn() output.Table {
	t := output.Table{Name: "Columns", Columns: append([]string{tableHeading}, columnHeadings...)}
	t.Rows = func(yield func([]output.Cell) error) error {
		for _, c := range w.tables {
			named := func(row []output.Cell) error { return yield(slices.Insert(row, 0, output.TextCell(c.tableName))) }
			if err := c.everyColumn().Rows(named); err != nil {
				return err
			}
		}
		return nil
	}
	return t
}
