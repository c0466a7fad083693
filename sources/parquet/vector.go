package parquet

import (
	"encoding/binary"
	"math"
	"slices"
	"unicode/utf8"

	fastutf8 "github.com/segmentio/asm/utf8"

	"github.com/tieout-dev/tieout/internal/slots"
	"github.com/tieout-dev/tieout/internal/table"
)

// batchSize is the most rows that are decoded together. Their records stay in a core's nearest cache.
const batchSize = slots.Batch

// counting is 0, 1, 2 and so on.
var counting = func() (numbers [batchSize]uint32) {
	for i := range numbers {
		numbers[i] = uint32(i)
	}
	return numbers
}()

type span struct{ start, end uint32 }

// values are texts at some spans of data, or else of one width.
type values struct {
	data  []byte
	spans []span
}

// vector is one column of a batch of rows, in the form that records hold it.
type vector struct {
	*column
	place *placement
	// rows are those that are not null, and picks says which of the values each has.
	rows, picks []uint32
	values
	// types are those of the filled cells so far.
	types table.TypeSet
	// grown counts the bytes that its new codes took.
	grown int

	// known is the dictionary, and knownType the type of all its values, if they have one.
	known     values
	knownType table.Type
	// own is a buffer for values that are not in the page.
	own    values
	filled [batchSize]uint32
	// lengths are those of its texts, as a head has them.
	lengths [wide * (batchSize + 1)]byte
}

func (v *vector) start(f *file, b *budget, field int, chunk *chunk, place *placement) error {
	v.place = place
	v.types = 0
	v.known = values{v.known.data[:0], v.known.spans[:0]}
	v.knownType = table.Untyped
	if place.form == asCell {
		return nil // a rowReader reads it
	}
	err := v.column.start(f, b, &f.leaves[field], chunk)
	v.takeDictionary = v.keepDictionary
	return err
}

func (v *vector) keepDictionary(plain []byte, count int) error {
	count = max(0, count)
	if v.place.form == asStored {
		v.known.data = append(v.known.data[:0], take(&plain, count*v.width)...)
		v.knownType = v.typeOfAll(v.known.data)
		return nil
	}
	texts, err := cutTexts(&plain, count, v.known.spans[:0])
	v.known.spans = texts.spans
	if v.place.form == asCode && err == nil {
		v.known.data, err = v.encode(v.known.data[:0], texts)
	} else {
		v.known.data = append(v.known.data[:0], texts.data...)
	}
	return err
}

func (v *vector) encode(dst []byte, texts values) ([]byte, error) {
	dst, grown, err := v.place.codes.appendOf(dst, texts, v.place.width)
	v.grown += grown
	return dst, err
}

// cutTexts takes so many plain texts, which must be valid, and puts their spans in the room of those given.
func cutTexts(plain *[]byte, count int, spans []span) (values, error) {
	data, at, lengths := *plain, 0, 0
	if count > len(data)/4 {
		panic(overrun{})
	}
	spans = slices.Grow(spans, count)[:count]
	for i := range spans {
		if at+4 > len(data) {
			panic(overrun{})
		}
		length := int(binary.LittleEndian.Uint32(data[at : at+4]))
		lengths |= length
		at += 4 + length
		spans[i] = span{uint32(at - length), uint32(at)}
	}
	texts := values{take(plain, at), spans}
	// Short lengths are ASCII themselves, and so cannot complete a character.
	if lengths < utf8.RuneSelf && fastutf8.Valid(texts.data) {
		return texts, nil
	}
	for _, s := range spans {
		if s.end-s.start > table.MaxCellBytes || !utf8.Valid(data[s.start:s.end]) {
			return texts, errInvalid
		}
	}
	return texts, nil
}

// read takes the next n entries, which the page has.
func (v *vector) read(n int) error {
	v.findRows(n)
	count := len(v.rows)
	v.picks = counting[:count]
	if count == 0 {
		return nil
	}
	if v.indexed {
		return v.readIndexes(count)
	}
	if v.place.form == asStored {
		v.data = take(&v.plain, count*v.width)
		return v.seeTypes(v.typeOfAll(v.data))
	}
	texts, err := cutTexts(&v.plain, count, v.own.spans[:0])
	v.own.spans = texts.spans
	v.values = texts
	if v.place.form == asCode && err == nil {
		v.own.data, err = v.encode(v.own.data[:0], texts)
		v.data = v.own.data
	}
	return err
}

func (v *vector) findRows(n int) {
	first := v.entry
	v.entry += n
	if v.dense {
		v.rows = counting[:n]
		return
	}
	count, present := uint32(0), v.present
	for row, level := range v.definitions[first : first+n] {
		v.filled[count%batchSize] = uint32(row)
		count += 1 - (level-present)>>31
	}
	v.rows = v.filled[:count]
}

func (v *vector) readIndexes(count int) error {
	v.picks = v.indexes.take(count)
	v.values = v.known
	if v.place.form == asStored {
		return v.seeTypes(v.knownType)
	}
	return nil
}

// stored returns a value of fixed width. An index that points outside the dictionary is damage.
func (v *vector) stored(pick uint32) []byte {
	width := v.place.width
	rest := v.data
	take(&rest, int(pick)*width)
	return take(&rest, width)
}

// span returns where a text is in data.
func (v *vector) span(pick uint32) span {
	if int(pick) >= len(v.spans) {
		panic(overrun{})
	}
	return v.spans[pick]
}

func (v *vector) textAt(pick uint32) []byte {
	s := v.span(pick)
	return v.data[s.start:s.end]
}

// seeTypes notes the type that all values have or, if that is Untyped, that of each.
func (v *vector) seeTypes(ofAll table.Type) error {
	if ofAll != table.Untyped {
		v.types = v.types.With(ofAll)
		return nil
	}
	for _, pick := range v.picks {
		kind := v.typeOf(v.stored(pick))
		if kind == table.Untyped {
			return errInvalid
		}
		v.types = v.types.With(kind)
	}
	return nil
}

func (v *vector) typeOf(value []byte) (kind table.Type) {
	v.text, kind = v.spell(v.text[:0], value)
	return kind
}

// typeOfAll returns the type of some stored values, or Untyped unless they surely have one.
// Infinities, NaN and dates beyond the years of four digits are text, and lie at the ends of their range.
func (v *vector) typeOfAll(data []byte) table.Type {
	if len(data) == 0 {
		return table.Untyped
	}
	var least, most int64
	switch v.declared.Family {
	case table.Integers, table.Decimals:
		return table.TypeNumber
	case table.Booleans, table.UUIDs:
		return v.typeOf(data[:v.width])
	case table.Floats:
		if anyBeyondNumbers(data, v.width) {
			return table.Untyped
		}
		return table.TypeNumber
	default:
		least, most = bounds(data, v.width)
	}
	var value [8]byte
	for _, end := range [...]int64{least, most} {
		binary.LittleEndian.PutUint64(value[:], uint64(end))
		if v.typeOf(value[:v.width]) != table.TypeDate {
			return table.Untyped
		}
	}
	return table.TypeDate
}

// anyBeyondNumbers reports whether some floats include an infinity or a NaN, whose exponents are all ones.
func anyBeyondNumbers(data []byte, width int) bool {
	var carried uint64
	if width == 4 {
		for ; len(data) >= 4; data = data[4:] {
			carried |= uint64(binary.LittleEndian.Uint32(data)&(0xff<<23)+1<<23) << 32
		}
	}
	carry := func(float []byte) uint64 { return binary.LittleEndian.Uint64(float)&(0x7ff<<52) + 1<<52 }
	for ; len(data) > 32; data = data[32:] {
		carried |= carry(data[:8]) | carry(data[8:16]) | carry(data[16:24]) | carry(data[24:32])
	}
	for ; len(data) >= 8; data = data[8:] {
		carried |= carry(data)
	}
	return carried>>63 != 0
}

// bounds returns the least and the greatest of some integers.
func bounds(data []byte, width int) (least, most int64) {
	least, most = math.MaxInt64, math.MinInt64
	for value := range slices.Chunk(data, width) {
		n := signed(value)
		least, most = min(least, n), max(most, n)
	}
	return least, most
}

// clear starts a batch of cells.
func (v *vector) clear() {
	v.rows = v.filled[:0]
	v.own = values{v.own.data[:0], v.own.spans[:0]}
}

// add appends the cell of a row.
func (v *vector) add(row int, cell *table.Cell) error {
	if len(cell.Bytes) > table.MaxCellBytes || len(v.own.data) > largestBatch {
		return table.ErrCellTooLarge
	}
	if len(cell.Bytes) > 0 {
		v.types = v.types.With(cell.Type)
	}
	if cell.Type != table.Untyped {
		start := len(v.own.data)
		v.own.data = appendCell(v.own.data, cell)
		v.own.spans = append(v.own.spans, span{uint32(start), uint32(len(v.own.data))})
		v.rows = append(v.rows, uint32(row))
	}
	v.values = v.own
	v.picks = counting[:len(v.rows)]
	return nil
}

// cells sets the cell of each row. They are valid until the next call.
func (v *vector) cells(cells []table.Cell) {
	if len(v.rows) < len(cells) {
		clear(cells)
	}
	if v.place.form == asStored {
		v.own.data = v.own.data[:0]
	}
	for i, row := range v.rows {
		cell := &cells[row]
		if v.place.form == asStored {
			*cell = v.cell(v.picks[i])
			start := len(v.own.data)
			v.own.data = append(v.own.data, cell.Bytes...)
			cell.Bytes = v.own.data[start:]
			continue
		}
		cell.Bytes, cell.Type, cell.Format = v.textAt(v.picks[i]), table.TypeText, table.General
		if v.place.form == asCell {
			*cell = cellIn(cell.Bytes)
		}
	}
}

// cell spells a stored value.
func (v *vector) cell(pick uint32) table.Cell {
	kind := v.typeOf(v.stored(pick))
	return table.Cell{Bytes: v.text, Type: kind}
}
