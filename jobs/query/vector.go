package query

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"
	"unsafe"

	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// vector is the values of one column in one segment. Rows with the same value may share an entry.
type vector struct {
	// refs has one more than the place of each row's entry, or 0 for null. Rows beyond it are null too.
	refs []uint32
	// An entry is twice the length of a text, plus 1 if a float follows it, and then the text.
	entries []byte
	kinds   kinds
}

// enter adds an entry, and returns its ref.
func (v *vector) enter(value table.Value) uint32 {
	text := value.Text
	switch value.Kind {
	case table.Empty:
	case table.Number:
		v.kinds.numbers = true
		v.kinds.long = v.kinds.long || !fitsMachine(text)
	default:
		v.kinds.others = true
	}
	if len(text) == 0 {
		return 0
	}
	ref := uint32(len(v.entries) + 1)
	if value.Kind != table.Number || len(text) > floatDigits {
		v.entries = append(binary.AppendUvarint(v.entries, uint64(2*len(text))), text...)
		return ref
	}
	// All cores are at work now, and only one will be while SQLite reads.
	v.entries = append(append(v.entries, byte(2*len(text)+1)), text...)
	v.entries = binary.LittleEndian.AppendUint64(v.entries, math.Float64bits(nearestFloat(text)))
	return ref
}

func (v *vector) moveTo(disk *scratch.Store) (err error) {
	if v.refs, err = scratch.Keep(disk, v.refs); err == nil {
		v.entries, err = scratch.Keep(disk, v.entries)
	}
	return err
}

// entry is one value of a vector, with whatever follows it. It is nil for null.
type entry []byte

// at returns the value of a column in a row of the segment.
func (s *segment) at(column, row int) entry {
	if column >= len(s.vectors) {
		return nil
	}
	v := &s.vectors[column]
	if row >= len(v.refs) || v.refs[row] == 0 {
		return nil
	}
	return v.entries[v.refs[row]-1:]
}

func (e entry) text() []byte {
	n, size := binary.Uvarint(e)
	return e[size:][:n/2]
}

// asString spares a copy of bytes that never change.
func asString(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// nearestFloat takes a plain decimal of up to floatDigits.
func nearestFloat(decimal []byte) float64 {
	// Both numbers are exact, so their quotient is rounded only once.
	if units, scale, ok := (*table.Reading)(nil).Units(&table.Cell{Bytes: decimal}); ok {
		return float64(units) / math.Pow10(scale)
	}
	nearest, _ := strconv.ParseFloat(asString(decimal), 64) // it is a plain decimal
	return nearest
}

// machineNumber is a number as SQLite holds it.
type machineNumber struct {
	whole int64
	// float is 0 if the number is whole, and within the range of that.
	float float64
}

func fromFloat(float float64) machineNumber {
	if whole := int64(float); math.Abs(float) < 1<<63 && float64(whole) == float {
		return machineNumber{whole: whole}
	}
	return machineNumber{float: float}
}

// parseNumber reads at least all the texts that SQLite takes for numbers.
func parseNumber(text []byte) (_ machineNumber, ok bool) {
	text = bytes.TrimSpace(text)
	// A failure of either is slow.
	if len(text) == 0 || text[0] > '9' {
		return machineNumber{}, false
	}
	if bytes.IndexByte(text, '.') < 0 {
		if whole, err := strconv.ParseInt(asString(text), 10, 64); err == nil {
			return machineNumber{whole: whole}, true
		}
	}
	float, err := strconv.ParseFloat(asString(text), 64)
	return fromFloat(float), err == nil || math.IsInf(float, 0)
}

func (e entry) number() (_ machineNumber, ok bool) {
	if e[0]&1 == 0 {
		return parseNumber(e.text())
	}
	return fromFloat(math.Float64frombits(binary.LittleEndian.Uint64(e[1+e[0]/2:]))), true
}

// value returns the entry as SQLite is to have it in a column of some kinds.
func (e entry) value(k kinds) any {
	switch {
	case e == nil:
		return nil
	case !k.numeric():
		return asString(e.text())
	}
	n, _ := e.number()
	if n.float != 0 {
		return n.float
	}
	return n.whole
}
