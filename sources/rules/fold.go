package rules

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"

	"github.com/tieout-dev/tieout/internal/slots"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// folder works out groups, from their rows in order.
type folder struct {
	*grouper
	keys keySet
	// accumulators are those of the aggregates that do not fit a figure.
	accumulators []accumulator

	batch    keyBatch
	trial    []accumulator
	parser   table.Parser
	splitter table.Splitter
	// longestKey and longestCell are the most bytes that a group has had for its key's cells, and for an aggregate.
	longestKey, longestCell int
}

// state follows the key in a group's entry. It has a byte of flags, a figure for
// each aggregate and then, with hasCells, the sized cells of the key.
type state []byte

// isTwin is the flag of a group that every source has.
const isTwin = mayFail << 1

func (s state) figure(i int) figure { return figure(binary.LittleEndian.Uint64(s.word(i))) }
func (s state) set(i int, f figure) { binary.LittleEndian.PutUint64(s.word(i), uint64(f)) }

// word has a capacity that the compiler knows, which spares it most of the work of slicing.
func (s state) word(i int) []byte {
	at := 1 + 8*i
	return s[at : at+8 : at+8]
}

// cells returns those of the key, packed, given how many figures there are. It has none if they are just its values.
func (s state) cells(figures int) (packed []byte) {
	if s[0]&hasCells != 0 {
		packed, _ = cutSized(s[1+8*figures:])
	}
	return packed
}

// figure is an aggregate in one word: a number, and then a byte that says what it is. That is
// zero for a count, one more than the scale for the units of a sum, or inFull for a place
// among the accumulators. The zero figure is that of any aggregate without a value.
type figure int64

const (
	inFull   = 0xff
	countOne = 1 << 8
	// mostUnits is what a figure can hold with ease, and more than any term has.
	mostUnits = 1e16
)

func sumFigure(units int64, scale int) figure { return figure(units<<8 | int64(scale+1)) }

func (f figure) number() int64 { return int64(f >> 8) }
func (f figure) tag() int      { return int(byte(f)) }

// plus adds to a sum, and reports whether the result fits.
func (f figure) plus(units int64, scale int) (figure, bool) {
	sum := f.number()
	if own := f.tag() - 1; own != scale && f != 0 {
		if f.tag() == inFull {
			return f, false
		}
		for ; own < scale && max(sum, -sum) < mostUnits; own++ {
			sum *= 10
		}
		for ; scale < own && max(units, -units) < mostUnits; scale++ {
			units *= 10
		}
		if own != scale {
			return f, false
		}
	}
	sum += units
	return sumFigure(sum, scale), max(sum, -sum) < mostUnits
}

// load returns a copy of the aggregate that a figure stands for.
func (f *folder) load(of figure) (a accumulator) {
	switch of.tag() {
	case inFull:
		return f.accumulators[of.number()]
	case 0:
		a.count = int(of.number())
	default:
		a.count = 1 // of a sum, only that there is one matters
		a.sum.AddUnits(of.number(), of.tag()-1)
	}
	return a
}

// store returns the figure for an aggregate, given the one that it had.
func (f *folder) store(old figure, a *accumulator) figure {
	f.longestCell = max(f.longestCell, len(a.cell.Bytes))
	if old.tag() == inFull {
		f.accumulators[old.number()] = *a
		return old
	}
	f.accumulators = append(f.accumulators, *a)
	return figure(len(f.accumulators)-1)<<8 | inFull
}

func (f *folder) reset() {
	f.keys.reset()
	f.accumulators = f.accumulators[:0]
}

// fold adds some rows of a block to their groups. The message for one that cannot be added goes to faults.
func (f *folder) fold(block blockID, records run, out *writer, faults *stream) {
	b := &f.batch
	for len(records) > 0 {
		records = b.take(records)
		f.keys.reserve(len(b.records))
		b.seek(&f.keys, f.stateSize())
		// Counts and plain sums are the same in any order.
		var added [slots.Batch / 64]uint64
		for _, i := range b.known {
			if own := state(b.records[i][b.keyEnds[i]:]); own[0] == 0 {
				f.addFigures(b.states[i], own)
				added[i/64] |= 1 << (i % 64)
			}
		}
		for first := 0; first < len(b.records); first += 64 {
			all := uint64(1)<<min(64, len(b.records)-first) - 1
			for others := all &^ added[first/64]; others != 0; others &= others - 1 {
				i := first + bits.TrailingZeros64(others)
				if fault := f.add(block, b.records[i], int(b.found.Places[i])); fault != nil {
					out.add(faults, b.records[i].origin(block), []byte(fault.Error()))
				}
			}
		}
	}
}

// add adds a row to its group: to all its aggregates or, if one fails, to none. It has been sought up to some slot.
func (f *folder) add(block blockID, record keyed, sought int) error {
	keyEnd := record.keyEnd()
	own := state(record[keyEnd:])
	found, vacancy := f.keys.findFrom(sought, record)
	group, details := state(found), own[f.stateSize():]
	if own[0]&hasCells != 0 {
		_, details = cutSized(details)
	}
	if own[0]&mayFail != 0 {
		if err := f.try(group, own, details); err != nil {
			return err
		}
	}
	if group == nil {
		group = state(f.keys.keep(block, record[:len(record)-len(details)], vacancy)[keyEnd:])
		f.longestKey = max(f.longestKey, keyEnd, len(own)-len(details))
		if own[0]&mayFail == 0 {
			return nil
		}
		group[0] &^= mayFail
		clear(group[1:f.stateSize()])
	}
	if own[0]&mayFail != 0 {
		f.keepTrial(group)
	} else {
		f.addFigures(group, own)
	}
	return nil
}

// addFigures adds those of a row that cannot fail.
func (f *folder) addFigures(group, own state) {
	for i := range f.terms {
		old, more := group.figure(i), own.figure(i)
		sum := old + more&^0xff
		if old.tag() != more.tag() || max(sum.number(), -sum.number()) >= mostUnits {
			sum = f.addUnlike(old, more)
		}
		group.set(i, sum)
	}
}

// addUnlike adds to a sum what is blank, or has another scale, or makes it too large for a figure.
func (f *folder) addUnlike(old, more figure) figure {
	if more == 0 {
		return old
	}
	sum, fits := old.plus(more.number(), more.tag()-1)
	if fits {
		return sum
	}
	a := f.load(old)
	a.addUnits(more.number(), more.tag()-1)
	return f.store(old, &a)
}

// try adds a row's figures to copies of the aggregates of a group, which may be nil.
func (f *folder) try(group, own state, details []byte) error {
	f.trial = f.trial[:0]
	for i := range f.terms {
		var old figure
		if group != nil {
			old = group.figure(i)
		}
		f.trial = append(f.trial, f.load(old))
		into := &f.trial[i]
		var err error
		switch more := own.figure(i); {
		case more == termCell:
			details, err = f.addCell(into, f.aggregates[i].kind, details)
		case more == termFault:
			message, _ := cutSized(details)
			err = errors.New(string(message))
		case more.tag() == 0:
			into.count += int(more.number())
		default:
			into.addUnits(more.number(), more.tag()-1)
		}
		if err != nil {
			return fmt.Errorf("%s of %s: %w", f.aggregates[i].kind, words.Quote(f.aggregates[i].name), err)
		}
	}
	return nil
}

func (f *folder) keepTrial(group state) {
	for i := range f.trial {
		if a := &f.trial[i]; f.terms[i].counts {
			group.set(i, figure(a.count)*countOne)
		} else if a.count > 0 {
			group.set(i, f.store(group.figure(i), a))
		}
	}
}

func (f *folder) addCell(into *accumulator, kind string, term []byte) (rest []byte, err error) {
	slot, term := cutNumber(term)
	packed, rest := cutSized(term)
	reading := &plain
	if slot > 0 {
		reading = f.program.readings[slot-1].OrPlain()
	}
	f.parser.Reset()
	return rest, into.add(kind, &f.parser, f.splitter.Split(f.oneCell, packed)[0], reading, f.separator)
}
