package reports

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/statement"
	"github.com/tieout-dev/tieout/suppress"
)

const (
	// previewed is how many differences the terminal summary lists.
	previewed = 20
	// A column is cut no shorter than this. Past that, differences are listed down the page.
	shortest = 10
	// firstValue is where the sources' values start in a line: after the id, key and column.
	firstValue = 3
	outlier    = "≠ "
)

// snippet is a cell of the preview.
type snippet struct {
	text, code string
	// data is set if the text is a source's, and not a word of ours.
	data, number bool
}

// previewLine is one difference, and what is said under it.
type previewLine struct {
	cells []snippet
	note  string
	// above heads it and the lines that follow.
	above string
}

// preview lists the first open differences.
func (c *comparison) preview(t terminal) {
	if c.Outcome.Open == 0 {
		return
	}
	t.WriteByte('\n')
	c.previewSome(t, previewed)
	if more := c.Outcome.Open - previewed; more > 0 {
		t.WriteByte('\n')
		t.hang("", faint, "… and "+words.Number(more)+" more. Add -o report.xlsx to get them all.")
	}
}

func (c *comparison) previewSome(t terminal, most int) {
	if statement.Applies(c.Result) {
		c.previewItems(t, most)
		return
	}
	lines := []previewLine{c.previewHeader()}
	at := new(cursor)
	for i := range c.where(c.isOpen) {
		c.move(at, i)
		lines = append(lines, at.previewLine())
		if len(lines) > most {
			break
		}
	}
	t.differences(lines)
}

// differences writes lines under their header, across the page if they fit.
func (t terminal) differences(lines []previewLine) {
	if widths, fits := fit(lines, t.width); fits {
		t.across(lines, widths)
	} else {
		t.down(lines)
	}
}

func (c *comparison) previewHeader() previewLine {
	key := compare.KeyText(c.Result.KeyNames())
	if c.Result.WholeRows || c.Result.Itemised() {
		key = "row"
	}
	names := append([]string{"difference", key, "column"}, c.sourceLabels...)
	var header previewLine
	for _, name := range append(names, "gap") {
		header.cells = append(header.cells, snippet{text: visible(name), code: bold})
	}
	return header
}

func (at *cursor) previewLine() previewLine {
	var key []string
	if at.Record != nil {
		for _, part := range at.keyParts() {
			key = append(key, orEmpty(visible(part)))
		}
	}
	if at.Kind.OfAside() {
		key = []string{"(" + at.kind() + ")"}
	}
	line := previewLine{
		cells: []snippet{
			{text: at.id(), code: faint},
			{text: compare.KeyText(key)},
			{text: visible(string(at.place().Text))},
		},
	}
	for source := range at.result.Sources {
		line.cells = append(line.cells, at.snippet(source))
	}
	gap := string(at.gap().Text)
	if gap != "" && gap[0] != '-' && len(at.result.Sources) == 2 {
		gap = "+" + gap
	}
	line.cells = append(line.cells, snippet{text: gap, number: true})
	switch {
	case at.Held != nil:
		line.note = at.previous()
	case at.Entry != nil:
		line.note = at.Entry.Verdict + ": " + at.Entry.Reason
	case at.Lapsed != nil:
		line.note = "was " + at.previous()
	case at.claim() != "":
		line.note = suppress.NoProof + ": no evidence for " + at.claim()
	case at.Finding != nil:
		line.note = strings.TrimSuffix(at.Verdict()+": "+at.Reason(), ": ")
	}
	if owner := at.Owner(); owner != "" {
		line.note = strings.TrimSuffix("owner: "+owner+"; "+line.note, "; ")
	}
	if at.Kind == compare.KindRejected {
		origin, number := at.Record.Where(at.In.First())
		line.note = strings.TrimSuffix(origin.At(number)+": "+at.rejection()+"; "+line.note, "; ")
	}
	return line
}

func orEmpty(text string) string {
	if text == "" {
		return "(empty)"
	}
	return text
}

func (at *cursor) snippet(source int) snippet {
	cell := at.shown(source)
	s := snippet{
		text:   orEmpty(string(output.Visible(cell.Text))),
		data:   len(cell.Text) > 0 && cell.Mark != output.Remark,
		number: cell.Value.Kind == table.Number,
	}
	switch {
	case at.Kind == compare.KindRejected:
		s.text, s.code = string(cell.Text), red
	case at.Duplicate && at.In.Has(source):
		s.code = red
	case at.Duplicate:
		s.code = faint
	case at.lacks(source):
		s.text, s.code = "✗ "+s.text, red
	case !at.In.Has(source):
		s.text = ""
	case cell.Mark == output.Remark:
		s.code = faint
	case at.storedApart():
		s.text += " (" + visible(at.storage(source)) + ")"
		s.number = false
	case at.Kind == compare.KindValue && cell.Value.Kind == table.Text && len(cell.Text) == 0:
		s.text = `""`
	}
	if at.Outliers.Has(source) {
		s.text, s.code = outlier+s.text, red
	}
	return s
}

// fit narrows the widest columns until the table fits. The id is never cut,
// because it is typed into other commands, and nor is a number. An empty column gets no width.
func fit(lines []previewLine, width int) (widths []int, fits bool) {
	widths = make([]int, len(lines[0].cells))
	least := slices.Clone(widths)
	total := -2
	for i := range widths {
		for _, line := range lines[1:] {
			cell := line.cells[i]
			widths[i] = max(widths[i], ansi.StringWidth(cell.text))
			if cell.number || i == 0 {
				least[i] = max(least[i], ansi.StringWidth(cell.text))
			}
		}
		if widths[i] > 0 {
			widths[i] = min(max(widths[i], ansi.StringWidth(lines[0].cells[i].text)), max(width, least[i]))
			total += widths[i] + 2
		}
	}
	for ; total > width; total-- {
		widest := -1
		for i := range widths {
			if widths[i] > max(least[i], shortest) && (widest < 0 || widths[i] > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			return nil, false
		}
		widths[widest]--
	}
	return widths, true
}

func (t terminal) across(lines []previewLine, widths []int) {
	last := len(widths) - 1
	has := func(number bool) bool {
		return slices.ContainsFunc(lines, func(line previewLine) bool {
			return slices.ContainsFunc(line.cells, func(cell snippet) bool { return cell.data && cell.number == number })
		})
	}
	numeric := has(true) && !has(false)
	for _, line := range lines {
		t.above(line.above)
		focus(line.cells[firstValue:last], widths[firstValue:last])
		var out []string
		for i, cell := range line.cells {
			if widths[i] > 0 {
				out = append(out, t.padded(cell, widths[i], i == last || i >= firstValue && numeric))
			}
		}
		fmt.Fprintln(t, strings.TrimRight(strings.Join(out, "  "), " "))
		t.note(line.note)
	}
}

// padded cuts or fills out a cell to a width.
func (t terminal) padded(cell snippet, width int, alignRight bool) string {
	text := ansi.Truncate(cell.text, width, "…")
	padding := strings.Repeat(" ", max(0, width-ansi.StringWidth(text)))
	if alignRight {
		return padding + t.paint(cell.code, text)
	}
	return t.paint(cell.code, text) + padding
}

// down gives each value a line of its own, for a narrow terminal or many sources.
func (t terminal) down(lines []previewLine) {
	header, width := lines[0].cells, 0
	for _, name := range header[1:] {
		width = min(max(width, ansi.StringWidth(name.text)), t.width/3)
	}
	room := t.width - width - 4
	for n, line := range lines[1:] {
		if n > 0 {
			t.WriteByte('\n')
		}
		t.above(line.above)
		focus(line.cells[firstValue:len(header)-1], slices.Repeat([]int{room}, len(header)))
		fmt.Fprintln(t, t.paint(bold, line.cells[0].text))
		for i, cell := range line.cells {
			if i > 0 && cell.text != "" {
				label := output.AppendPadded(nil, []byte(ansi.Truncate(header[i].text, width, "…")), width, false)
				fmt.Fprintf(t, "  %s  %s\n", t.paint(faint, string(label)), t.paint(cell.code, ansi.Truncate(cell.text, room, "…")))
			}
		}
		t.note(line.note)
	}
}

func (t terminal) above(text string) {
	if text != "" {
		t.hang("", bold, text)
	}
}

func (t terminal) note(text string) {
	if text != "" {
		fmt.Fprintln(t, t.paint(yellow, ansi.Truncate("  ↳ "+visible(text), t.width, "…")))
	}
}

// focus drops the start that long values share, so that cutting them to their widths
// does not hide where they differ.
func focus(values []snippet, widths []int) {
	var texts []string
	width := 0 // of the narrowest column in which a value is cut
	for i, value := range values {
		if ansi.StringWidth(value.text) > widths[i] && (width == 0 || widths[i] < width) {
			width = widths[i]
		}
		if value.data {
			texts = append(texts, strings.TrimPrefix(value.text, outlier))
		}
	}
	if len(texts) < 2 || width == 0 {
		return
	}
	first := slices.Min(texts)
	last := slices.Max(texts)
	same := 0
	for same < len(first) && first[same] == last[same] {
		same++
	}
	// A few characters before the first that differs show where it is.
	for kept := 0; same > 0 && kept < width/4; {
		same--
		if utf8.RuneStart(first[same]) {
			kept++
		}
	}
	for i := range values {
		if same > 1 && values[i].data {
			values[i].text = strings.Replace(values[i].text, first[:same], "…", 1)
		}
	}
}
