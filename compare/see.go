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
		first := &w.cells[present.First()][i]
		sameBytes, sameStorage := true, true
		for others := present & (present - 1); others != 0; others &= others - 1 {
			cell := &w.cells[others.First()][i]
			sameBytes = sameBytes && bytes.Equal(first.Bytes, cell.Bytes)
			sameStorage = sameStorage && first.Type == cell.Type && first.Format == cell.Format
		}
		if p.sampled[c] && (!sameBytes || !sameStorage) {
			w.see(i, c, present)
		}
		if (!sameBytes || !sameStorage) && p.columns[c].Role == KeyPart {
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

// seeRecord looks at every cell of a row with a difference, since reports and rules may read any.
func (w *worker) seeRecord(present SourceSet) {
	p, first := w.plan, present.First()
	lead := w.leadSplitter.Split(w.rows[first].view.all, w.rows[first].bytes)
	for rest := present; rest != 0; rest &= rest - 1 {
		s, cells := rest.First(), lead
		if s != first {
			cells = w.keySplitter.Split(w.rows[s].view.all, w.rows[s].bytes)
		}
		survey, at := p.surveys[s], p.at[s]
		for c := range cells {
			switch {
			case len(cells[c].Bytes) == 0 || !p.sampled[c] && p.spellingNotes[c] == nil:
			case s != first && p.sampled[c] && cells[c].Identical(lead[c]):
				survey.SeeAgain(at[c], w.leadShapes[c]) // only sources that are read alike are sampled
			default:
				seen := survey.See(&w.parser, at[c], &cells[c])
				if s == first {
					w.leadShapes[c] = seen
				}
				if seen.Local() {
					w.tally.columns[c].localInRecord = true
				}
			}
		}
	}
}

// seeKey notes the kind of value in a part of the key.
func (w *worker) seeKey(part int, kind table.Kind) {
	if kinds := &w.plan.keyKinds[part]; kinds.Load()>>kind&1 == 0 {
		kinds.Or(1 << kind)
	}
}
