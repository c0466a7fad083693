package rules

import (
	"encoding/binary"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// After its key, the record of a row to be grouped has the state of a group of just that
// row. Then come the details of each figure that is a termCell or a termFault.
const (
	// hasCells is set if the key's cells are not just its values.
	hasCells = 1 << iota
	// mayFail is set if there are such details.
	mayFail
)

// These figures are only in records.
const (
	termFault figure = inFull - 2 // with the sized message of a formula that failed
	termCell  figure = inFull - 1 // with the slot whose reading it has plus one, or zero, and the sized cell
)

// term is an aggregate that is bound to columns.
type term struct {
	formula      *bound
	sums, counts bool
	// countsAll is set if it counts something that no row lacks.
	countsAll bool
	// summed is the slot that it adds up as it stands, or -1.
	summed int
}

func newTerm(kind string, f *bound) term {
	t := term{formula: f, sums: kind == "sum", counts: kind == "count", summed: -1}
	t.countsAll = t.counts && f.Filled()
	if name, copies := f.Copies(); copies && t.sums {
		t.summed = f.scope[name]
	}
	return t
}

// record hands a row to the worker's cutter. It watches the cells of the key and those that it adds up.
func (r *grouper) record(w *worker) error {
	record, asWritten := w.appendKeyOf(w.cutter.open(), r.by)
	keyEnd := len(record)
	record = slices.Grow(record, r.stateSize())[:keyEnd+r.stateSize()]
	var flags byte
	if !asWritten {
		flags = hasCells
		record = w.appendCells(record, w.gather(r.by))
	}
	for i := range r.terms {
		t := &r.terms[i]
		own, plain := figure(countOne), t.countsAll
		if t.summed >= 0 {
			own, plain = w.summand(t.summed)
		}
		if !plain {
			if record, own = w.appendEvaluated(record, t); own == termCell || own == termFault {
				flags |= mayFail
			}
		}
		state(record[keyEnd:]).set(i, own)
	}
	record[keyEnd] = flags
	return w.cutter.close(w.originAt(w.position(r.asker)), record, keyEnd)
}

// stateSize is that of the flags and the figures.
func (r *grouper) stateSize() int { return 1 + 8*len(r.terms) }

// watches returns the slots that record does.
func (r *grouper) watches() []int {
	slots := slotsOf(r.by)
	for _, t := range r.terms {
		slots = append(slots, t.summed)
	}
	return slots
}

// keyOf returns the values of some columns as one key, until it is next called.
func (w *worker) keyOf(columns []column) []byte {
	w.key, _ = w.appendKeyOf(w.key[:0], columns)
	return w.key
}

// appendKeyOf appends the values of some columns as one key, and watches their cells.
// It reports whether those are just the values, without a type.
func (w *worker) appendKeyOf(key []byte, columns []column) (_ []byte, asWritten bool) {
	asWritten = true
	for i := range columns {
		slot := columns[i].slot
		cell := &w.cells[slot]
		kind, unremarkable := cell.Glance()
		if !unremarkable {
			w.watch(slot)
		}
		if at := len(key); kind != table.Empty && w.program.slots[slot].plain && cap(key)-at >= len(glancedRoom{}) {
			putGlanced((*glancedRoom)(key[at:at+len(glancedRoom{}):at+len(glancedRoom{})]), kind, cell.Bytes)
			key = key[:at+2+len(cell.Bytes)]
			continue
		}
		v := w.value(slot)
		key = appendKey(key, v)
		same := len(v.Text) == len(cell.Bytes) && (len(v.Text) == 0 || &v.Text[0] == &cell.Bytes[0])
		asWritten = asWritten && same && cell.Type == table.Untyped && cell.Format == table.General
	}
	return key, asWritten
}

// appendKey appends a value so that the parts of a key cannot run together.
func appendKey(key []byte, v table.Value) []byte {
	key = append(key, byte(v.Kind))
	key = binary.AppendUvarint(key, uint64(len(v.Text)))
	return append(key, v.Text...)
}

// glancedRoom holds the kind, the size and the text of any cell that Glance knows.
type glancedRoom = [2 + table.ShortText]byte

// putGlanced is appendKey for such a cell, which has room to be moved without a call.
func putGlanced(to *glancedRoom, kind table.Kind, text []byte) {
	to[0], to[1] = byte(kind), byte(len(text))
	table.MoveShort(to[2:], text[:table.ShortText:table.ShortText])
}

// appendCells appends some cells, packed and sized.
func (w *worker) appendCells(record []byte, cells []table.Cell) []byte {
	w.packed = table.AppendPacked(w.packed[:0], cells)
	return table.AppendSized(record, w.packed)
}

// summand returns the figure of a slot that has a short plain number, and watches its cell.
func (w *worker) summand(slot int) (_ figure, plain bool) {
	cell := &w.cells[slot]
	var reading *table.Reading
	if !w.program.slots[slot].plain {
		reading = w.program.readings[slot]
	}
	units, scale, ok := reading.Units(cell)
	ok = ok && cell.Format == table.General
	if !ok || scale == 3 { // no other plain number can be taken for thousands
		w.watch(slot)
	}
	return sumFigure(units, scale), ok
}

// appendEvaluated returns the figure of any term, and appends its details.
func (w *worker) appendEvaluated(record []byte, t *term) ([]byte, figure) {
	f := t.formula
	cell, reading, err := w.evaluate(f)
	switch {
	case err != nil:
		return table.AppendSized(record, []byte(err.Error())), termFault
	case t.sums:
		if units, scale, ok := reading.Units(&cell); ok && cell.Format == table.General {
			return record, sumFigure(units, scale)
		}
	case t.counts && len(w.parser.Value(reading.OrPlain(), cell).Text) > 0:
		return record, countOne
	}
	if t.counts || len(cell.Bytes) == 0 {
		return record, 0
	}
	slot := -1
	for _, name := range f.Slots() {
		if w.program.readings[f.scope[name]] == reading {
			slot = f.scope[name]
		}
	}
	return w.appendCells(binary.AppendUvarint(record, uint64(slot+1)), []table.Cell{cell}), termCell
}
