package rules

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// The record of a row to be grouped has its sized key, some flags, perhaps the cells of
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

// record sends a row to its partition.
func (r *grouper) record(w *worker) error {
	from := w.originAt(w.position(r.asker))
	key, asWritten := w.keyOf(r.by)
	record := appendSized(w.record[:0], key)
	flags := len(record)
	record = append(record, 0)
	if !asWritten {
		record[flags] |= hasCells
		record = w.appendCells(record, w.gather(r.by))
	}
	for i := range r.aggregates {
		term := len(record)
		record = w.appendTerm(record, r.aggregates[i].kind, r.formulas[i])
		if record[term] >= termCell {
			record[flags] |= mayFail
		}
	}
	w.record = record
	return w.cutter.add(from, key, record)
}

// appendCells appends some cells, packed and sized.
func (w *worker) appendCells(record []byte, cells []table.Cell) []byte {
	w.packed = table.AppendPacked(w.packed[:0], cells)
	return appendSized(record, w.packed)
}

func (w *worker) appendTerm(record []byte, kind string, f *bound) []byte {
	cell, reading, err := w.evaluate(f)
	if err != nil {
		return appendSized(append(record, termFault), []byte(err.Error()))
	}
	switch kind {
	case "sum":
		if units, scale, ok := reading.Units(&cell); ok && cell.Format == table.General {
			return binary.LittleEndian.AppendUint64(append(record, termUnits, byte(scale)), uint64(units))
		}
	case "count":
		if f.Constant() && !cell.Blank() || len(w.parser.Value(orPlain(reading), cell).Text) > 0 {
			return append(record, termCounted)
		}
		return append(record, termBlank)
	}
	if len(cell.Bytes) == 0 {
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

// folder works out the groups of one partition after another.
type folder struct {
	*grouper
	out *writer

	// These have an entry for each group, and accumulators one for each of its aggregates.
	keys         keySet
	firsts       []origin
	cells        byteList
	accumulators []accumulator

	trial    []accumulator
	parser   table.Parser
	splitter table.Splitter
	row      []table.Cell
	texts    []byte
	packed   []byte
}

func (f *folder) reset() {
	f.keys.reset()
	f.cells.reset()
	f.firsts = f.firsts[:0]
	f.accumulators = f.accumulators[:0]
}

// add adds a row to its group: to all its aggregates or, if one fails, to none.
func (f *folder) add(from origin, record []byte) error {
	key, record := cutSized(record)
	flags, terms := record[0], record[1:]
	var cells []byte
	if flags&hasCells != 0 {
		cells, terms = cutSized(terms)
	}
	n := len(f.aggregates)
	number, place := f.keys.find(key)
	isNew := number < 0
	if isNew {
		number = len(f.firsts)
		f.accumulators = slices.Grow(f.accumulators, n)
		clear(f.accumulators[number*n : (number+1)*n])
	}
	own := f.accumulators[number*n : (number+1)*n]
	if flags&mayFail != 0 {
		f.trial = append(f.trial[:0], own...)
	}
	if err := f.addTerms(own, terms); err != nil {
		copy(own, f.trial)
		return err
	}
	if isNew {
		f.keys.add(key, place)
		f.firsts = append(f.firsts, from)
		f.cells.add(cells)
		f.accumulators = f.accumulators[:(number+1)*n]
	}
	return nil
}

func (f *folder) addTerms(into []accumulator, terms []byte) error {
	for i := range into {
		kind := terms[0]
		terms = terms[1:]
		var err error
		switch kind {
		case termCounted:
			into[i].count++
		case termUnits:
			into[i].count++
			into[i].sum.AddUnits(int64(binary.LittleEndian.Uint64(terms[1:])), int(terms[0]))
			terms = terms[9:]
		case termCell:
			terms, err = f.addCell(&into[i], f.aggregates[i].kind, terms)
		case termFault:
			message, _ := cutSized(terms)
			err = errors.New(string(message))
		}
		if err != nil {
			return fmt.Errorf("%s of %s: %w", f.aggregates[i].kind, words.Quote(f.aggregates[i].name), err)
		}
	}
	return nil
}

func (f *folder) addCell(into *accumulator, kind string, term []byte) (rest []byte, err error) {
	slot, term := cutNumber(term)
	packed, rest := cutSized(term)
	reading := &plain
	if slot > 0 {
		reading = orPlain(f.program.readings[slot-1])
	}
	f.parser.Reset()
	return rest, into.add(kind, &f.parser, f.splitter.Split(f.oneCell, packed)[0], reading, f.separator)
}

// write adds each group to a stream, as the packed row that it becomes.
func (f *folder) write(to *stream) {
	n := len(f.aggregates)
	for number, from := range f.firsts {
		f.row = f.appendKeyCells(f.row[:0], number)
		f.texts = f.texts[:0]
		for i := range n {
			var cell table.Cell
			cell, f.texts = f.accumulators[number*n+i].result(f.aggregates[i].kind, f.texts)
			f.row = append(f.row, cell)
		}
		f.packed = table.AppendPacked(f.packed[:0], f.row)
		f.out.add(to, from, f.packed)
	}
	f.out.finish(to)
}

// appendKeyCells appends the cells that a group's first row has in the columns grouped by.
func (f *folder) appendKeyCells(row []table.Cell, number int) []table.Cell {
	if packed := f.cells.at(number); len(packed) > 0 {
		return append(row, f.splitter.Split(f.fields, packed)[:len(f.by)]...)
	}
	for key := f.keys.keys.at(number); len(key) > 0; {
		var text []byte
		text, key = cutSized(key[1:])
		row = append(row, table.Cell{Bytes: text})
	}
	return row
}
