package parquet

import (
	"encoding/binary"
	"unsafe"

	"github.com/tieout-dev/tieout/internal/table"
)

// largestBatch bounds the bytes of a batch's records, and so keeps each row within table.MaxRowBytes.
const largestBatch = 16 << 20

// share is the fields of a file that make up records of one layout.
type share struct {
	*layout
	fields []int
}

// records are those of a batch of rows. starts has where each begins in data, and where the last one ends.
type records struct {
	data   []byte
	starts []uint32
}

func (r records) at(row int) []byte { return r.data[r.starts[row]:r.starts[row+1]] }

// batchReader decodes a row group into records, a column at a time. It reuses its buffers for the next, of any file.
type batchReader struct {
	vectors []*vector // by field
	// unspelled are the vectors that read for themselves, and rows reads for the others.
	unspelled []*vector
	rows      *rowReader
	// n is the number of rows in the batch.
	n int

	places [batchSize]uint32
}

// start goes to the first row of a group. The shares have every field.
func (r *batchReader) start(f *file, g int, b *budget, shares ...share) error {
	for len(r.vectors) < len(f.leaves) {
		r.vectors = append(r.vectors, new(vector))
	}
	r.unspelled = r.unspelled[:0]
	r.rows.makeRoom(f)
	for _, s := range shares {
		for i, field := range s.fields {
			v := r.vectors[field]
			v.column = &r.rows.columns[field]
			if err := v.start(f, b, field, &f.groups[g].Columns[field], &s.places[i]); err != nil {
				return err
			}
			if v.place.form != asCell {
				r.unspelled = append(r.unspelled, v)
			}
		}
	}
	return r.rows.start(f, g, f.fieldsWhere(func(at int) bool { return r.vectors[at].place.form == asCell }), b)
}

// next decodes up to so many rows. A batch ends where any column's page does.
func (r *batchReader) next(most int) error {
	r.n = min(most, batchSize)
	for _, v := range r.unspelled {
		if v.entry == v.entries {
			if err := v.nextPage(); err != nil {
				return err
			}
		}
		r.n = min(r.n, v.entries-v.entry)
	}
	for _, v := range r.unspelled {
		if err := v.read(r.n); err != nil {
			return err
		}
	}
	if len(r.rows.fields) == 0 {
		return nil
	}
	return r.spellCells()
}

func (r *batchReader) spellCells() error {
	for _, field := range r.rows.fields {
		r.vectors[field].clear()
	}
	for row := range r.n {
		if err := r.rows.next(); err != nil {
			return err
		}
		for _, field := range r.rows.fields {
			if err := r.vectors[field].add(row, &r.rows.cells[field]); err != nil {
				return err
			}
		}
	}
	return nil
}

// finish follows the last row of a group.
func (r *batchReader) finish() error {
	for _, v := range r.unspelled {
		if !v.finished() {
			return errSpareValues
		}
	}
	return r.rows.finish()
}

// pack writes the batch as records. starts has room for them, and room gives so many bytes that are zero.
func (r *batchReader) pack(s share, starts []uint32, room func(size int) ([]byte, error)) (records, error) {
	var tails [batchSize]int
	for i, field := range s.fields {
		if v := r.vectors[field]; s.places[i].form.inTail() {
			for k, row := range v.rows {
				text := v.span(v.picks[k])
				tails[row%batchSize] += int(text.end - text.start)
			}
		}
	}
	starts = starts[:r.n+1]
	size := 0
	for row, tail := range tails[:r.n] {
		starts[row] = uint32(size)
		size += s.head + tail
		tails[row] = size - tail
	}
	starts[r.n] = uint32(size)
	if size > largestBatch {
		return records{}, table.ErrRowTooLarge
	}
	data, err := room(size)
	if err != nil {
		return records{}, err
	}
	for _, field := range s.fields {
		v := r.vectors[field]
		if v.place.form.inTail() {
			v.putTexts(data, starts, &tails)
			continue
		}
		places := starts[:r.n]
		if len(v.rows) < r.n {
			places = r.putNulls(v, data, places)
		}
		v.putStored(data[v.place.at:], places)
	}
	return records{data, starts}, nil
}

// putNulls marks the rows that are null, and returns the starts of the others.
func (r *batchReader) putNulls(v *vector, data []byte, starts []uint32) []uint32 {
	data = data[v.place.null/8:]
	shift, present := uint(v.place.null%8), v.present
	for row, level := range v.definitions[v.entry-len(starts) : v.entry] {
		data[starts[row]] |= byte((level - present) >> 31 << shift)
	}
	places := r.places[:len(v.rows)]
	for k, row := range v.rows {
		places[k] = starts[row]
	}
	return places
}

// putStored copies the values to some places of data.
func (v *vector) putStored(data []byte, places []uint32) {
	picks := v.picks[:len(places)]
	switch v.place.width {
	case 4:
		scatter[[4]byte](data, places, v.data, picks)
	case 8:
		scatter[[8]byte](data, places, v.data, picks)
	default:
		for k, place := range places {
			copy(data[place:], v.stored(picks[k]))
		}
	}
}

// scatter copies the picked values to some places of data. Those rise, so only the last needs a check.
//
//go:noinline
func scatter[T [4]byte | [8]byte](data []byte, places []uint32, from []byte, picks []uint32) {
	if len(places) == 0 {
		return
	}
	width := int(unsafe.Sizeof(*new(T)))
	_ = data[int(places[len(places)-1])+width-1]
	start := unsafe.Pointer(&data[0])
	values := unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(from))), len(from)/width)
	for k, pick := range picks[:len(places)] {
		if int(pick) >= len(values) {
			panic(overrun{})
		}
		*(*T)(unsafe.Add(start, places[k])) = values[pick]
	}
}

// putTexts writes the lengths in the heads and the texts at the ends of the tails, which it moves on.
func (v *vector) putTexts(data []byte, starts []uint32, tails *[batchSize]int) {
	lengths := data[v.place.at:]
	for k, row := range v.rows {
		text := v.spans[v.picks[k]]
		binary.LittleEndian.PutUint32(lengths[starts[row]:], text.end-text.start+1)
		tail := &tails[row%batchSize]
		*tail += copy(data[*tail:], v.data[text.start:text.end])
	}
}
