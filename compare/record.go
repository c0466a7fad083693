package compare

import (
	"math"
	"unsafe"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/warm"
)

// Record is one aligned row, as each source wrote it.
//
// It is the head of one stretch of memory, and so must never be copied. After it come its key, its differences,
// a keptRow for each source that it is in, the bytes of the rows, and any Rejection with its reason.
//
// A record lives where the garbage collector does not look: in one of scratch.Pieces, or past
// the memory budget in a mapped file. A pointer from that stretch to the heap would not keep
// its target alive, and reading it later would be a use-after-free. So those in it
// point only into it, and at views, which its store holds.
// After Result.Close, no record may be read.
type Record struct {
	// Occurrence tells apart the records of a repeated key, from 1. It is 0 if the key is unique.
	Occurrence int
	// Rejection is set if the record is one source's rejected row.
	Rejection *Rejection
	// In are the sources that have the row.
	In SourceSet

	patch patch
	place uint32 // in Result.Records
	// size is that of its stretch of memory, or less.
	size   uint16
	onDisk bool
	// These are next to the key, so that sorting mostly reads one line of the cache.
	differences, keySize uint32
}

// keptRow is a row in a record. Its bytes lie between two offsets from the record's start.
type keptRow struct {
	view       *view
	line       int
	start, end uint32
}

// draft is what a record is made of. Its rows go by source.
type draft struct {
	rows        []row
	in          SourceSet
	key         []byte
	occurrence  int
	differences []Difference
	// reason is that of a rejected row.
	reason []byte
}

func (d *draft) rejected() bool {
	return len(d.differences) > 0 && d.differences[0].Kind == KindRejected
}

const wordSize = 8

func inWords(bytes int) int { return (bytes + wordSize - 1) &^ (wordSize - 1) }

func sizeOf[T any](n int) int { return n * int(unsafe.Sizeof(*new(T))) }

// keptOffset is where a record has the keptRow that follows so many others.
func keptOffset(keySize, differences, rows int) int {
	return sizeOf[Record](1) + inWords(keySize) + sizeOf[Difference](differences) + sizeOf[keptRow](rows)
}

// size is how much memory the record takes, in whole words.
func (d *draft) size() int {
	size := keptOffset(len(d.key), len(d.differences), d.in.Len())
	for source := range d.in.All() {
		size += len(d.rows[source].bytes)
	}
	size = inWords(size)
	if d.rejected() {
		size += sizeOf[Rejection](1) + inWords(len(d.reason))
	}
	return size
}

// writeTo makes the record in memory of its size, which is zero and starts at a word.
func (d *draft) writeTo(memory []byte) *Record {
	r := (*Record)(unsafe.Pointer(&memory[0]))
	r.Occurrence = d.occurrence
	r.In = d.in
	r.differences = uint32(len(d.differences))
	r.keySize = uint32(len(d.key))
	r.size = uint16(min(len(memory), math.MaxUint16))
	own := r.Differences()
	for i := range own {
		own[i] = d.differences[i]
		own[i].Record = r
	}
	copy(r.key(), d.key)
	at := keptOffset(len(d.key), len(own), d.in.Len())
	for source := range d.in.All() {
		from, to := &d.rows[source], r.kept(source)
		to.view = from.view
		to.line = from.line
		to.start = uint32(at)
		at += copy(memory[at:], from.bytes)
		to.end = uint32(at)
	}
	if d.rejected() {
		rest := memory[inWords(at):]
		first := r.row(d.in.First())
		reason := rest[sizeOf[Rejection](1):][:len(d.reason)]
		copy(reason, d.reason)
		r.Rejection = (*Rejection)(unsafe.Pointer(&rest[0]))
		*r.Rejection = Rejection{
			table.Place{Origin: first.view.origin, Line: first.line},
			reason,
			first.view.rejected,
			first.bytes,
		}
	}
	return r
}

// loneRecord returns a record of one row that no store holds. Something else must hold the row's view.
func loneRecord(source int, own row) *Record {
	var rows [MaxSources]row
	rows[source] = own
	d := draft{rows: rows[:], in: 1 << source}
	size := d.size()
	return d.writeTo(make([]byte, size, size+recordSlack))
}

// recordSlack is how many bytes may be read after a record, so that a row is split a window at a time to its very end.
const recordSlack = 64

// draft returns what the record was made of. rows is room for one of each source.
func (r *Record) draft(rows []row) draft {
	for source := range r.In.All() {
		rows[source] = r.row(source)
	}
	d := draft{rows: rows, in: r.In, key: r.key(), occurrence: r.Occurrence, differences: r.Differences()}
	if r.Rejection != nil {
		d.reason = r.Rejection.Reason
	}
	return d
}

func (r *Record) at(offset int) unsafe.Pointer { return unsafe.Add(unsafe.Pointer(r), offset) }

// Differences returns the record's differences, in the order of the result.
func (r *Record) Differences() []Difference {
	if r.differences == 0 {
		return nil
	}
	return unsafe.Slice((*Difference)(r.at(keptOffset(int(r.keySize), 0, 0))), r.differences)
}

func (r *Record) key() []byte { return unsafe.Slice((*byte)(r.at(sizeOf[Record](1))), r.keySize) }

// kept is for a source that the record is in.
func (r *Record) kept(source int) *keptRow {
	before := r.In & (1<<source - 1)
	return (*keptRow)(r.at(keptOffset(int(r.keySize), int(r.differences), before.Len())))
}

// row has no view if the source lacks it. Read its bytes with wholeRow, unless some source does.
func (r *Record) row(source int) (own row) {
	r.read(source, &own)
	return own
}

// read sets a row's fields one by one, which avoids a slow copy through the stack.
func (r *Record) read(source int, into *row) {
	if !r.In.Has(source) {
		*into = row{}
		return
	}
	kept := r.kept(source)
	memory := unsafe.Slice((*byte)(r.at(0)), kept.end+recordSlack)
	into.view = kept.view
	into.bytes = memory[kept.start:kept.end]
	into.line = kept.line
}

// Where returns the file and line of a source's row, which it must have.
func (r *Record) Where(source int) (table.Origin, int) {
	own := r.row(source)
	return own.view.origin, own.line
}

// addHead adds the end of the head, and what follows it: a short key and the first difference.
func (r *Record) addHead(lines *warm.Lines) {
	warm.Add(lines, &r.place)
	warm.Add(lines, (*byte)(r.at(sizeOf[Record](1)+sizeOf[Difference](1)+wordSize)))
}

// warmRecords brings some records into the cache together.
func warmRecords(records []*Record) {
	const most = 1024
	var lines warm.Lines
	for _, r := range records {
		warm.Add(&lines, r)
	}
	lines.Load()
	for _, r := range records {
		lines.AddAll(unsafe.Slice((*byte)(r.at(0)), min(r.size, most)))
	}
	lines.Load()
}
