// Package columnar packs a block of rows field by field. That is several times as fast as a search
// for repeats in the rows, mostly smaller too, and lets a reader unpack only some fields.
//
//	block   = number of rows, number of strips, each strip with its size
//	strip   = 0 and the pieces of all rows; or how many are distinct, numbers that pick among them, and those
//	pieces  = what they all start with, numbers for their lengths, and a text of the rest
//	numbers = the least, a width in bits, and what each has more than the least
//	text    = a method, its size, and its packed bytes with their size
//
// Histories hold this form, so it never changes.
package columnar

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// ErrMalformed is the error for bytes that no Encoder wrote.
var ErrMalformed = errors.New("the packed columns are malformed")

// largestBlock is the most bytes that the rows may have. It keeps a damaged size from exhausting memory.
const largestBlock = 16 << 20

// Room is how much spare capacity the data of strips needs, or else it is copied. Short
// pieces are moved by a fixed number of bytes, which is faster than moving just enough.
const Room = 32

// Fits reports whether rows of so many fields, and so many bytes in all, can be packed.
func Fits(rows, fields, size int) bool {
	return rows > 0 && rows <= table.MostPieces/(fields+1) && size <= largestBlock
}

// Encoder packs blocks. The zero Encoder is ready.
type Encoder struct {
	// Thorough has repeats within texts searched for, which takes several times as long.
	Thorough bool

	dictionary dictionary
	texts      textCoder
	lengths    []uint32
	strip      []byte
	rest       []byte
}

// Append appends the packed form of some rows, which must fit.
func (e *Encoder) Append(dst []byte, strips []table.Strip) []byte {
	dst = binary.AppendUvarint(dst, uint64(strips[0].Len()))
	dst = binary.AppendUvarint(dst, uint64(len(strips)))
	for _, strip := range strips {
		strip.Data = withRoom(strip.Data)
		e.strip = e.appendStrip(e.strip[:0], &strip)
		dst = table.AppendSized(dst, e.strip)
	}
	return dst
}

func (e *Encoder) appendStrip(dst []byte, strip *table.Strip) []byte {
	d := &e.dictionary
	if slices.Equal(strip.Starts, strip.Ends) || !d.fill(strip) {
		return e.appendPieces(append(dst, 0), strip)
	}
	dst = binary.AppendUvarint(dst, uint64(d.distinct.Len()))
	dst = appendNumbers(dst, d.codes, 0, uint32(d.distinct.Len()-1))
	return e.appendPieces(dst, &d.distinct)
}

// Field is one field of a block's rows, unpacked. Its memory is reused by the next unpacking.
type Field struct {
	// Strip has a piece for each row, unless there are Codes, which pick one for each.
	table.Strip
	Codes []uint32

	codes, offsets []uint32
}

// Decoder unpacks one block at a time. The zero Decoder is ready.
type Decoder struct {
	rows    int
	packed  [][]byte
	fields  []Field
	texts   textCoder
	lengths []uint32
}

// Open starts on a block, and returns how many rows it has.
func (d *Decoder) Open(block []byte) (rows int, err error) {
	r := reader{rest: block}
	d.rows = r.number(table.MostPieces)
	d.packed = d.packed[:0]
	for range r.number(table.MostPieces / max(1, d.rows)) {
		d.packed = append(d.packed, r.sized())
	}
	if r.failed || len(r.rest) > 0 || d.rows == 0 {
		return 0, ErrMalformed
	}
	return d.rows, nil
}

// Field unpacks one field of the rows.
func (d *Decoder) Field(field int, into *Field) error {
	if field >= len(d.packed) {
		return ErrMalformed
	}
	r := &reader{rest: d.packed[field]}
	pieces := d.rows
	into.Codes = nil
	if distinct := r.number(d.rows); distinct > 0 {
		into.codes = r.numbers(into.codes, d.rows)
		if r.failed || int(slices.Max(into.codes)) >= distinct {
			return ErrMalformed
		}
		into.Codes, pieces = into.codes, distinct
	}
	return d.readPieces(r, pieces, into)
}

// Rows returns all the rows, with some spare capacity, and their lengths, which are valid until the next call.
func (d *Decoder) Rows(spare int) (_ []byte, lengths []uint32, err error) {
	if missing := len(d.packed) - len(d.fields); missing > 0 {
		d.fields = append(d.fields, make([]Field, missing)...)
	}
	fields, size := d.fields[:len(d.packed)], 0
	for f := range fields {
		if err := d.Field(f, &fields[f]); err != nil {
			return nil, nil, err
		}
		if size += fields[f].size(); size > largestBlock {
			return nil, nil, ErrMalformed
		}
	}
	dst, at := make([]byte, size+max(spare, Room)), 0
	d.lengths = d.lengths[:0]
	for row := range d.rows {
		start := at
		for f := range fields {
			field, i := &fields[f], row
			if field.Codes != nil {
				i = int(field.Codes[row])
			}
			from, to := field.offsets[i], field.offsets[i+1]
			move(dst[at:], field.Data[from:], int(to-from))
			at += int(to - from)
		}
		d.lengths = append(d.lengths, uint32(at-start))
	}
	return dst[:at], d.lengths, nil
}

// size is the number of bytes that the field has in all rows.
func (f *Field) size() (size int) {
	if f.Codes == nil {
		return int(f.Ends[f.Len()-1])
	}
	for _, code := range f.Codes {
		size += int(f.Ends[code] - f.Starts[code])
	}
	return size
}
