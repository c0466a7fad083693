package compare

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/a1"
	"github.com/tieout-dev/tieout/internal/table"
)

// This file has what only a strict comparison asks of a row: its formulas, and how its key is stored.

// NoFormula is what Inspector.Stored gives for a constant or an empty cell, where another source has a formula.
const NoFormula = "no formula"

// ComparesFormulas reports whether the cells of workbooks are to be read with their formulas.
func (o *Options) ComparesFormulas() bool { return o.Strict && !o.ValuesOnly }

// Stored returns the type, number format or formula of a source's cell, whichever a difference is about.
// A formula is as the sheet shows it.
func (in *Inspector) Stored(d *Difference, source int) string {
	stored := in.StoredAnywhere(d, source)
	if d.Kind == KindFormula {
		return a1.Shown(stored, d.Record.row(source).line)
	}
	return stored
}

// StoredAnywhere is Stored in a form that stays the same when the row moves.
func (in *Inspector) StoredAnywhere(d *Difference, source int) string {
	cell := in.stored(d.Record, source, d.Column)
	switch {
	case d.Kind == KindType:
		return cell.Type.String()
	case d.Kind == KindFormat:
		return cell.Format.String()
	case cell.Format.HasFormula():
		return cell.Format.Formula()
	}
	return NoFormula
}

// frame returns where a part stands on its sheet.
func (p *plan) frame(source int, part *table.Part) *a1.Frame {
	layout := &part.Layout
	frame := &a1.Frame{Header: max(layout.HeaderLine, layout.FirstLine-1), Columns: map[int]int{}}
	for c, at := range p.at[source] {
		if place := layout.Heading(at).Place; place > 0 {
			frame.Columns[place] = c
		}
	}
	return frame
}

func hasUnreadableFormulas(source Source) bool {
	return slices.ContainsFunc(source.Table.Parts, func(part *table.Part) bool { return part.Layout.Unreadable })
}

// formulaDifference returns that of a cell, if the workbooks disagree on its formula.
func (w *worker) formulaDifference(i, column int, in SourceSet) (d Difference, found bool) {
	among := in & w.plan.formulas
	if among.Len() < 2 {
		return d, false
	}
	var placed [MaxSources]a1.Placed
	for s := range among.All() {
		placed[s] = a1.Placed{Form: w.cells[s][i].Format.Formula(), Row: w.rows[s].line, Frame: w.rows[s].view.frame}
	}
	d = Difference{Kind: KindFormula, Column: column, In: in}
	d.Outliers, found = dissent(among, func(a, b int) bool { return a1.Same(placed[a], placed[b]) })
	return d, found
}

// judgeWithFormula is judgeCell and then any formula. However many differences the cell has, it counts once.
func (w *worker) judgeWithFormula(i int, in SourceSet, sameBytes bool) {
	if w.plan.formulas == 0 {
		w.judgeCell(i, in, sameBytes)
		return
	}
	column := w.plan.checks[i].column
	counts := &w.tally.columns[column].CellCounts
	before := *counts
	w.judgeCell(i, in, sameBytes)
	if d, found := w.formulaDifference(i, column, in); found {
		w.found = append(w.found, d)
		*counts = before
		counts.Different++
	}
}

// judgeKey finds the key cells that pair although they are stored or written differently,
// so that a lookup in the source itself would fail. Only those count as compared.
func (w *worker) judgeKey(present SourceSet) {
	p := w.plan
	start := len(w.found)
	for k, column := range p.unchecked {
		if p.columns[column].Role != KeyPart {
			continue
		}
		i, before := len(p.checks)+k, len(w.found)
		d := Difference{Column: column, In: present}
		typed := present & p.typed
		switch {
		case typed != 0 && !w.cells[typed.First()][i].Blank() && w.storedApart(i, typed, &d):
			w.found = append(w.found, d)
		case w.disagree(i, present, sameSpelling, &d):
			d.Kind = KindSpelling
			w.found = append(w.found, d)
		}
		if d, found := w.formulaDifference(i, column, present); found {
			w.found = append(w.found, d)
		}
		if len(w.found) > before {
			w.tally.columns[column].Add(CellCounts{Compared: 1, Different: 1})
		}
	}
	if len(w.found) > start {
		slices.SortStableFunc(w.found, func(a, b Difference) int { return a.Column - b.Column })
	}
}
