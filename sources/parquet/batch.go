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

// sizeIn is about what the records of all a file's rows take.
func (s share) sizeIn(f *file) int64 {
	const usualText = 16 // for one that a dictionary or spelling makes longer than it is stored
	size := int64(s.head) * int64(f.rows)
	for i, field := range s.fields {
		for g := 0; g < len(f.groups) && s.places[i].form.inTail(); g++ {
			pages := &f.groups[g].Columns[field].Pages
			stored := min(max(pages.UnpackedSize, 0), table.MaxUnpacked(f.size))
			if pages.DictionaryOffset > 0 || s.places[i].form == asCell {
				stored = max(stored, usualText*f.groups[g].NumRows)
			}
			size += stored
		}
	}
	return size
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
		if err := v.finish(); err != nil {
			return err
		}
	}
	return r.rows.finish()
}

// pack is that of a keyedBatch.
func (r *batchReader) pack(s share, starts []uint32, room func(size int) ([]byte, error)) (records, error) {
	var tails [batchSize]int
	for i, field := range s.fields {
		if s.places[i].form.inTail() && !r.vectors[field].measureTexts(&tails) {
			return records{}, errTooNarrow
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
	// Texts come first, since they may write zeros over the next head.
	for i, field := range s.fields {
		if s.places[i].form.inTail() {
			r.vectors[field].putTexts(data, &tails, s.head >= shortText)
		}
	}
	for _, field := range s.fields {
		r.putHead(r.vectors[field], data, starts[:r.n])
	}
	return records{data, starts}, nil
}

// measureTexts sets the lengths and adds them to those of the tails. It reports whether they fit their place.
func (v *vector) measureTexts(tails *[batchSize]int) bool {
	var all uint32
	spans, picks, width := v.spans, v.picks[:len(v.rows)], uint(v.place.width)
	for k, row := range v.rows {
		if int(picks[k]) >= len(spans) {
			panic(overrun{})
		}
		length := spans[picks[k]].end - spans[picks[k]].start
		tails[row%batchSize] += int(length)
		at := uint(k) * width % (wide * batchSize)
		binary.LittleEndian.PutUint32(v.lengths[at:at+wide:at+wide], length+1)
		all |= length + 1
	}
	return fits(int(all), v.place.width)
}

const shortText = table.ShortText

// putTexts writes the texts at the ends of the tails, which it moves on. If it may
// overshoot, it can leave up to shortText zeros after each.
func (v *vector) putTexts(data []byte, tails *[batchSize]int, mayOvershoot bool) {
	for k := 0; k < len(v.rows); k++ {
		if mayOvershoot {
			if k = v.putShortTexts(k, data, tails); k == len(v.rows) {
				return
			}
		}
		tail := &tails[v.rows[k]%batchSize]
		*tail += copy(data[*tail:], v.textAt(v.picks[k]))
	}
}

// putShortTexts stops at a text that is long, or near the end of its data. It
// makes no calls, so that all it uses stays in registers.
//
//go:noinline
func (v *vector) putShortTexts(from int, data []byte, tails *[batchSize]int) (stop int) {
	spans, rows, picks, texts := v.spans, v.rows, v.picks[:len(v.rows)], v.data
	for k := uint(from); k < uint(len(rows)); k++ {
		text, tail := spans[picks[k]], &tails[rows[k]%batchSize]
		start, length, at := int(text.start), int(text.end-text.start), *tail
		if length > shortText || start+shortText > len(texts) || at+2*shortText > len(data) {
			return int(k)
		}
		to := (*[2 * shortText]byte)(data[at : at+2*shortText : at+2*shortText])
		table.MoveShort(to[:], texts[start:start+shortText:start+shortText])
		*(*[shortText]byte)(to[length:]) = [shortText]byte{}
		*tail = at + length
	}
	return len(rows)
}

// putHead writes a column's part of the heads, which start at some places.
func (r *batchReader) putHead(v *vector, data []byte, places []uint32) {
	if len(v.rows) < len(places) {
		if v.place.form == asStored {
			v.putNulls(data, places)
		}
		for k, row := range v.rows {
			r.places[k%batchSize] = places[row]
		}
		places = r.places[:len(v.rows)]
	}
	data = data[v.place.at:]
	from, picks := v.data, v.picks
	if v.place.form.inTail() {
		from, picks = v.lengths[:], counting[:]
	}
	switch v.place.width {
	case 2:
		scatter[[2]byte](data, places, from, picks)
	case 4:
		scatter[[4]byte](data, places, from, picks)
	case 8:
		scatter[[8]byte](data, places, from, picks)
	default:
		for k, place := range places {
			copy(data[place:], v.stored(picks[k]))
		}
	}
}

// putNulls marks the rows that are null, in heads that start at some places.
func (v *vector) putNulls(data []byte, starts []uint32) {
	data = data[v.place.null/8:]
	bit, present := uint32(1)<<(v.place.null%8), v.present
	for row, level := range v.definitions[v.entry-len(starts) : v.entry][:len(starts)] {
		data[starts[row]] |= byte((level - present) >> 31 * bit)
	}
}

// scatter copies the picked values to some places of data. Those rise, so only the last needs a check.
//
//go:noinline
func scatter[T [2]byte | [4]byte | [8]byte](data []byte, places []uint32, from []byte, picks []uint32) {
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
