package rules

import (
	"encoding/binary"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// After its key, the record of a row to be grouped has some flags, perhaps the cells of
// that key, and then a term for each aggregate.
const (
	// hasCells is set if the key's cells are not just its values.
	hasCells = 1 << iota
	// mayFail is set if some term is a termCell or a termFault.
	mayFail
)

// A term starts with its kind.
const (
	termBlank   = iota
	termCounted // a filled cell that is only counted
	termUnits   // the scale and the units of a short plain number to add up
	termCell    // the slot whose reading it has plus one, or zero, and the sized cell
	termFault   // the sized message of a formula that failed
)

// term is an aggregate that is bound to columns.
type term struct {
	formula      *bound
	sums, counts bool
	// summed is the slot that it adds up as it stands, or -1.
	summed int
}

func newTerm(kind string, f *bound) term {
	t := term{formula: f, sums: kind == "sum", counts: kind == "count", summed: -1}
	if name, copies := f.Copies(); copies && t.sums {
		t.summed = f.scope[name]
	}
	return t
}

// record hands a row to the worker's cutter. It watches the cells of the key and those that it adds up.
func (r *grouper) record(w *worker) error {
	record, asWritten := w.appendKeyOf(w.cutter.open(), r.by)
	keyEnd := len(record)
	record = append(record, 0)
	if !asWritten {
		record[keyEnd] = hasCells
		record = w.appendCells(record, w.gather(r.by))
	}
	for i := range r.terms {
		start := len(record)
		record = w.appendTerm(record, &r.terms[i])
		if record[start] >= termCell {
			record[keyEnd] |= mayFail
		}
	}
	return w.cutter.close(w.originAt(w.position(r.asker)), record, keyEnd)
}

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
		if kind != table.Empty && w.program.slots[slot].plain {
			key = appendGlanced(key, kind, cell.Bytes)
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

// appendGlanced is appendKey for a cell that Glance knew, which has room to be moved without a call.
func appendGlanced(key []byte, kind table.Kind, text []byte) []byte {
	const half, longest = 16, 32
	key = slices.Grow(key, 2+longest)
	to, from := (*[2 + longest]byte)(key[len(key):cap(key)]), (*[longest]byte)(text[:longest])
	to[0], to[1] = byte(kind), byte(len(text))
	*(*[half]byte)(to[2:]) = [half]byte(from[:])
	*(*[half]byte)(to[2+half:]) = [half]byte(from[half:])
	return key[:len(key)+2+len(text)]
}

// appendCells appends some cells, packed and sized.
func (w *worker) appendCells(record []byte, cells []table.Cell) []byte {
	w.packed = table.AppendPacked(w.packed[:0], cells)
	return table.AppendSized(record, w.packed)
}

func appendUnits(record []byte, units int64, scale int) []byte {
	return binary.LittleEndian.AppendUint64(append(record, termUnits, byte(scale)), uint64(units))
}

func (w *worker) appendTerm(record []byte, t *term) []byte {
	switch {
	case t.summed >= 0:
		cell := &w.cells[t.summed]
		var reading *table.Reading
		if !w.program.slots[t.summed].plain {
			reading = w.program.readings[t.summed]
		}
		units, scale, ok := reading.Units(cell)
		ok = ok && cell.Format == table.General
		if !ok || scale == 3 { // no other plain number can be taken for thousands
			w.watch(t.summed)
		}
		if ok {
			return appendUnits(record, units, scale)
		}
	case t.counts && t.formula.Filled():
		return append(record, termCounted)
	}
	return w.appendEvaluated(record, t)
}

func (w *worker) appendEvaluated(record []byte, t *term) []byte {
	f := t.formula
	cell, reading, err := w.evaluate(f)
	switch {
	case err != nil:
		return table.AppendSized(append(record, termFault), []byte(err.Error()))
	case t.sums:
		if units, scale, ok := reading.Units(&cell); ok && cell.Format == table.General {
			return appendUnits(record, units, scale)
		}
	case t.counts && len(w.parser.Value(reading.OrPlain(), cell).Text) > 0:
		return append(record, termCounted)
	}
	if t.counts || len(cell.Bytes) == 0 {
		return append(record, termBlank)
	}
	slot := -1
	for _, name := range f.Slots() {
		if w.program.readings[f.scope[name]] == reading {
			slot = f.scope[name]
		}
	}
	record = binary.AppendUvarint(append(record, termCell), uint64(slot+1))
	return w.appendCells(record, []table.Cell{cell})
}
