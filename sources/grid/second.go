package grid

import (
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
)

// HeadsTable reports whether the first of some rows is plainly the header of those that follow it.
func HeadsTable(rows []Row) bool {
	header := rows[0]
	if !header.couldBeHeader() || slices.ContainsFunc(header.Cells, isPlaceholder) {
		return false
	}
	// A few rows tell, and a further table may stand below them.
	end := min(2, len(rows))
	for end < min(len(rows), summaryRows) && rows[end].Line == rows[end-1].Line+1 && !rows[end].couldBeHeader() {
		end++
	}
	body := rows[1:end]
	if header.familiar() > 0 {
		return header.headsFigures(body)
	}
	// One word above figures may only stand in for a value.
	named := 0
	for i, name := range header.Cells {
		if name != "" && len(body) > 0 && !slices.ContainsFunc(body, func(r Row) bool { return !isFigure(r.cell(i)) }) {
			named++
		}
	}
	return named > 1
}

// secondTable returns the place in Body of another table's header, or the length of Body.
func (top Top) secondTable() int {
	if !top.Header.couldBeHeader() {
		return len(top.Body)
	}
	known := slices.Concat(top.Titles, top.stacked, []Row{top.Header})
	for at := 1; at < len(top.Body); at++ {
		row, above := top.Body[at], top.Body[at-1]
		apart := row.Line > above.Line+1 || above.filled() == 1
		if (apart || row.familiar() > 1) && HeadsTable(top.Body[at:]) && len(withoutRepeats([]Row{row}, known)) > 0 {
			return at
		}
	}
	return len(top.Body)
}

// secondTableNotes points out another table among the first rows.
func (top Top) secondTableNotes(part *table.Part, o Options) []note.Note {
	at := top.secondTable()
	if at == len(top.Body) || o.SkipFooter > 0 {
		return nil
	}
	header := top.Body[at]
	line := fmt.Sprint(header.Line)
	second := note.Warn("second-table", "a second table starts here, and is read as rows of the first; "+
		"to read from here on, use %s", o.Advice("header-row", line)).Offering("header-row", line)
	if seenAll := len(top.Titles)+tallestFound+len(top.Body) < SampleRows; seenAll {
		if top.Body[at-1].filled() == 1 {
			at-- // its title
		}
		rows := fmt.Sprint(len(top.Body) - at)
		second.Text += "; for the first table alone, " + o.Advice("skip-footer", rows)
		second = second.Offering("skip-footer", rows)
	}
	return []note.Note{second.At(part.Origin.At(header.Line))}
}
