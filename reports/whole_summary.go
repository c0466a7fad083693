package reports

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/patterns"
	"github.com/tieout-dev/tieout/jobs/tableset"
)

// What the terminal summary of many tables has room and time for.
const (
	mostLines       = 20
	mostCauses      = 5
	previewedTables = 5
	previewedOfEach = 3
	// mostSearched is the most differences in which it looks for causes.
	mostSearched = 50_000
)

func (w *whole) summary(ctx context.Context, t terminal) error {
	t.headline(w.headline())
	w.list(t)
	facts := w.facts()
	if n := w.figures.Open + w.figures.Explained; n > 0 {
		facts = append(facts, Fact{"By verdict", groupList(verdictGroups(w.figures.Verdicts, w.Job.Allowed), false)})
	}
	facts = append(facts, w.ownerFacts()...)
	causes, err := w.causeFacts(ctx)
	if err != nil {
		return err
	}
	t.WriteByte('\n')
	t.facts(append(facts, causes...))
	w.preview(t)
	return nil
}

// causeFacts are the causes that are open in several tables.
func (w *whole) causeFacts(ctx context.Context) ([]Fact, error) {
	if w.figures.Open == 0 || w.figures.Open+w.figures.Explained > mostSearched {
		return nil, nil
	}
	found, err := patterns.Across(ctx, w.Set)
	causes := w.causes(found, 2)
	var facts []Fact
	label := "Causes"
	for _, cause := range causes[:min(len(causes), mostCauses)] {
		if cause.open > 0 {
			facts = append(facts, Fact{label, cause.name + " (" + words.Number(cause.open) + " open)"})
			label = ""
		}
	}
	return facts, err
}

func (w *whole) needsAttention(t *tableset.Table) bool {
	return t.Err != nil || w.comparisons[t].Outcome.Open > 0
}

// list has a line for each table. Of too many, it counts those that need no attention, and the last that do.
func (w *whole) list(t terminal) {
	tables := w.WorstFirst()
	shown := len(tables)
	if shown > mostLines {
		shown = mostLines
		if at := slices.IndexFunc(tables[:shown], func(t *tableset.Table) bool { return !w.needsAttention(t) }); at >= 0 {
			shown = at
		}
	}
	if shown == 0 {
		t.hang("", faint, "No table needs attention. A report, such as -o report.xlsx, lists them all.")
		return
	}
	var header previewLine
	for _, name := range []string{"result", "table", "rows", "paired", "overall", "open", "key"} {
		header.cells = append(header.cells, snippet{text: name, code: bold})
	}
	lines := []previewLine{header}
	for _, listed := range tables[:shown] {
		lines = append(lines, w.listLine(listed))
	}
	t.list(lines)
	if rest := tables[shown:]; len(rest) > 0 {
		t.hang("", faint, "… and "+words.Number(len(rest))+" more: "+countByWord(rest))
	}
}

func (w *whole) listLine(t *tableset.Table) previewLine {
	row := w.line(t)
	result := snippet{text: "✓ " + t.Word(), code: green}
	switch row[1].Mark {
	case output.Differs:
		result = snippet{text: "✗ " + t.Word(), code: red}
	case output.Remark:
		result = snippet{text: "- " + t.Word(), code: faint}
	}
	line := previewLine{cells: []snippet{result}, note: trouble(t)}
	for i, cell := range slices.Delete(row, 1, 2) {
		isFigure := i > 0 && i < len(row)-2
		line.cells = append(line.cells, snippet{text: visible(string(cell.Text)), number: isFigure})
	}
	if c := w.comparisons[t]; c != nil && c.missingTable.open > 0 {
		line.note += " (difference " + c.Result.Inspect().ID(&c.Result.Differences[0]) + ")"
	}
	return line
}

// list writes the list of tables, without as many of its lesser columns as do not fit.
func (t terminal) list(lines []previewLine) {
	const rows, paired, overall, open, key = 2, 3, 4, 5, 6
	widths, fits := fit(lines, t.width)
	for _, column := range []int{key, paired, rows, overall, open} {
		if fits {
			break
		}
		for _, line := range lines {
			line.cells[column].text = ""
		}
		widths, fits = fit(lines, t.width)
	}
	for _, line := range lines {
		var out []string
		for i, cell := range line.cells {
			if widths[i] > 0 {
				out = append(out, t.padded(cell, widths[i], lines[1].cells[i].number))
			}
		}
		fmt.Fprintln(t, strings.TrimRight(strings.Join(out, "  "), " "))
		if line.note != "" {
			t.hang("  ↳ ", yellow, line.note)
		}
	}
}

// preview lists the first open differences of the worst tables, and says how to see the rest.
func (w *whole) preview(t terminal) {
	var open []*comparison
	for _, listed := range w.WorstFirst() {
		if c := w.comparisons[listed]; c != nil && c.Outcome.Open > 0 && !c.Result.Lone() {
			open = append(open, c)
		}
	}
	if len(open) == 0 {
		return
	}
	tables := min(len(open), previewedTables)
	each := max(previewedOfEach, previewed/2/tables)
	advice := "Add --table " + shellWord(open[0].tableName) + " to see one table, or -o report.xlsx to get them all."
	// A run of one table would be recorded, and break the gate's streak.
	if len(w.Tables) == 1 || w.Run != nil {
		advice = "Add -o report.xlsx to get them all."
	}
	if len(w.Tables) == 1 {
		each = previewed
	}
	more := 0
	for i, c := range open {
		more += c.Outcome.Open
		if i < tables {
			t.WriteByte('\n')
			t.hang("", bold, c.tableName+": "+words.Count(c.Outcome.Open, "open difference"))
			c.previewSome(t, each)
			more -= min(each, c.Outcome.Open)
		}
	}
	if more == 0 && len(w.Tables) == 1 {
		return
	}
	if more > 0 {
		advice = "… and " + words.Number(more) + " more. " + advice
	}
	t.WriteByte('\n')
	t.hang("", faint, advice)
}

// shellWord returns a table's name if every shell would pass it on as it is.
func shellWord(name string) string {
	for i := range len(name) {
		if !isAlphanumeric(name[i]) && name[i] != '_' {
			return "NAME"
		}
	}
	return name
}
