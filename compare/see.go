package compare

import (
	"bytes"

	"github.com/tieout-dev/tieout/internal/table"
)

// kindSet is a set of kinds of value.
type kindSet uint8

func (k kindSet) has(kind table.Kind) bool { return k>>kind&1 != 0 }

// see shows the surveys a column's cells, which are at position i of w.cells.
func (w *worker) see(i, column int, in SourceSet) {
	for s := range in.All() {
		w.plan.surveys[s].See(&w.parser, w.plan.at[s][column], &w.cells[s][i])
	}
}

// seeValues is see for cells that have been read into w.values, which spares most numbers a second look.
func (w *worker) seeValues(i, column int, in SourceSet) {
	for j := range w.values {
		s := in.First()
		in &= in - 1
		survey, at := w.plan.surveys[s], w.plan.at[s][column]
		cell := &w.cells[s][i]
		if w.values[j].Kind != table.Number || cell.Format != table.General || !survey.SawPoint(at) {
			survey.See(&w.parser, at, cell)
		}
	}
}

// seeUnchecked looks at the key and ignored cells that are not the same in all the sources present.
func (w *worker) seeUnchecked(present SourceSet) {
	p := w.plan
	for k, c := range p.unchecked {
		i := len(p.checks) + k
		if w.split.identical>>uint(i)&1 != 0 {
			continue
		}
		first := &w.cells[present.First()][i]
		sameBytes, sameStorage := true, true
		for others := present & (present - 1); others != 0; others &= others - 1 {
			cell := &w.cells[others.First()][i]
			sameBytes = sameBytes && bytes.Equal(first.Bytes, cell.Bytes)
			sameStorage = sameStorage && first.Type == cell.Type && first.Format == cell.Format
		}
		if sameBytes && sameStorage {
			continue
		}
		w.unlike = append(w.unlike, i)
		if p.sampled[c] {
			w.see(i, c, present)
		}
		if p.columns[c].Role == KeyPart {
			w.noteDroppedCurrency(i, c, present)
		}
		if !sameBytes && p.columns[c].Role == KeyPart {
			counts := &w.tally.columns[c]
			kind := w.parser.Value(&p.readings[present.First()][c], *first).Kind
			counts.merged |= 1 << kind
			counts.mergedText = counts.mergedText || kind == table.Number && w.allText(i, present)
		}
	}
}

// glanceAtWatched looks at the watched cells of a row that all sources have, and that will be no record.
// Only a remarkable one could change a reading.
func (w *worker) glanceAtWatched() {
	for _, i := range w.plan.watched {
		if check := &w.plan.checks[i]; !w.cells[check.in.First()][i].Unremarkable() {
			w.see(i, check.column, check.in)
		}
	}
}

// seeRecord looks at every cell of a row with a difference, since reports and rules may read any.
func (w *worker) seeRecord(present SourceSet) {
	for s := range present.All() {
		cells := w.keySplitter.Split(w.rows[s].view.all, w.rows[s].bytes)
		for c := range cells {
			w.seeInRecord(s, c, &cells[c])
		}
	}
}

// seeJudged is seeRecord for a row whose every cell is in w.cells. Judging has shown
// the surveys those that are not the same in all sources, so only the remarkable ones are left.
func (w *worker) seeJudged() {
	look := func(i int) {
		for s := range w.cells {
			w.seeInRecord(s, w.plan.judged[i], &w.cells[s][i])
		}
	}
	lead := w.cells[0]
	for i := range lead {
		if !lead[i].Unremarkable() {
			look(i)
		}
	}
	for _, i := range w.unlike {
		for _, cells := range w.cells[1:] {
			if !cells[i].Unremarkable() {
				look(i)
			}
		}
	}
}

func (w *worker) seeInRecord(source, column int, cell *table.Cell) {
	p := w.plan
	if len(cell.Bytes) == 0 || !p.sampled[column] && p.spellingNotes[column] == nil {
		return
	}
	if p.surveys[source].See(&w.parser, p.at[source][column], cell).Local() {
		w.tally.columns[column].localInRecord = true
	}
}

// seeKey notes the kind of value in a part of the key.
func (w *worker) seeKey(part int, kind table.Kind) {
	if kinds := &w.plan.keyKinds[part]; kinds.Load()>>kind&1 == 0 {
		kinds.Or(1 << kind)
	}
}
