package compare

import (
	"math"
	"slices"
	"unsafe"

	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// recordStore copies records out of the sources. Each lies in one stretch of memory, with its
// rows, key and differences, where the garbage collector does not look. See Record.
type recordStore struct {
	// disk is nil for a store in memory.
	disk *scratch.Disk
	// spill, if set, becomes its disk once memory is short.
	spill      *scratch.Disk
	pieces     scratch.Pieces
	free       []byte
	freeOnDisk bool

	// views has all that its records point at, and latest each source's last.
	views  map[*view]bool
	latest [MaxSources]*view
	// anchored are the records in memory that a list on its disk points at.
	anchored []*Record
}

func newDiskStore() *recordStore {
	s := &recordStore{disk: new(scratch.Disk)}
	s.disk.DropPagesPeriodically()
	return s
}

// onDisk is nil unless the store is one on disk.
func (s *recordStore) onDisk() *scratch.Disk {
	if s == nil {
		return nil
	}
	return s.disk
}

// anchor keeps alive those of some records that are in memory, for a list on its disk to point at.
func (s *recordStore) anchor(records []*Record) {
	for _, record := range records {
		if !record.onDisk {
			s.anchored = append(s.anchored, record)
		}
	}
}

func (s *recordStore) close() { s.onDisk().Close() }

func (s *recordStore) seal() {
	if s != nil {
		s.disk.Seal()
	}
}

func (s *recordStore) save(rows []row, present SourceSet, key []byte, occurrence int, found []Difference) *Record {
	return s.saveWith(rows, present, key, occurrence, found, nil)
}

// saveWith is save for a row that may be a rejected one, which has a reason.
func (s *recordStore) saveWith(
	rows []row,
	present SourceSet,
	key []byte,
	occurrence int,
	found []Difference,
	reason []byte,
) *Record {
	text := len(key) + len(reason)
	for source := range present.All() {
		text += len(rows[source].bytes)
		s.holdView(source, rows[source].view)
	}
	record, room := s.newRecord(len(rows), found, text)
	record.Occurrence = occurrence
	record.In = present
	record.key = slices.Clip(append(room[:0], key...))
	room = room[len(key):]
	for source := range present.All() {
		from, to := &rows[source], &record.rows[source]
		to.view = from.view
		to.line = from.line
		to.bytes = room[:len(from.bytes)]
		copy(to.bytes, from.bytes)
		room = room[len(from.bytes):]
	}
	for i := range found {
		record.differences[i] = found[i]
		record.differences[i].Record = record
	}
	if record.Rejection != nil {
		own := &record.rows[present.First()]
		place := table.Place{Origin: own.view.origin, Line: own.line}
		*record.Rejection = Rejection{place, append(room[:0], reason...), own.view.rejected, own.bytes}
	}
	return record
}

func (s *recordStore) holdView(source int, v *view) {
	if s.latest[source] == v {
		return
	}
	if s.views == nil {
		s.views = map[*view]bool{}
		s.pieces.Anchor = s.views
	}
	s.views[v] = true
	s.latest[source] = v
}

// holdViewsOf holds those of another store on its disk, if it has one.
func (s *recordStore) holdViewsOf(other *recordStore) {
	if s == nil {
		return
	}
	for v := range other.views {
		s.holdView(v.source, v)
	}
}

// newRecord returns a record with room for its rows and differences, and for some bytes of text.
func (s *recordStore) newRecord(sources int, found []Difference, text int) (*Record, []byte) {
	// With slack after it, a row is split a window at a time to its very end.
	const word, slack = 8, 64
	size := sizeOf[Record](1) + sizeOf[row](sources) + sizeOf[Difference](len(found)) + (text+word-1)/word*word
	rejected := len(found) > 0 && found[0].Kind == KindRejected
	if rejected {
		size += sizeOf[Rejection](1)
	}
	if !s.makeRoom(size + slack) {
		record := &Record{rows: make([]row, sources), differences: make([]Difference, len(found))}
		if rejected {
			record.Rejection = new(Rejection)
		}
		return record, make([]byte, text)
	}
	room := s.free
	s.free = s.free[size:]
	record := &carve[Record](&room, 1)[0]
	record.size, record.onDisk = uint16(min(size, math.MaxUint16)), s.freeOnDisk
	record.rows = carve[row](&room, sources)
	record.differences = carve[Difference](&room, len(found))
	if rejected {
		record.Rejection = &carve[Rejection](&room, 1)[0]
	}
	return record, room
}

// makeRoom sees to it that some bytes are free, unless they are too many for that.
func (s *recordStore) makeRoom(size int) bool {
	const diskStep = 1 << 20
	if len(s.free) >= size {
		return true
	}
	if s.disk == nil && s.spill != nil && s.pieces.Issued() > scratch.LargestRequest && scratch.Short() {
		s.disk = s.spill
	}
	switch {
	case s.disk != nil && s.disk.Err() == nil:
		s.free = scratch.Array[byte](s.disk, max(size, diskStep))
		if s.disk.Err() != nil {
			s.free = nil
			return false
		}
		s.freeOnDisk = true
	case size > scratch.LargestRequest:
		return false
	default:
		s.free, s.freeOnDisk = s.pieces.Next(size), false
	}
	return true
}

func sizeOf[T any](n int) int { return n * int(unsafe.Sizeof(*new(T))) }

// carve takes n items off the front of some memory.
func carve[T any](room *[]byte, n int) []T {
	if n == 0 {
		return nil
	}
	items := unsafe.Slice((*T)(unsafe.Pointer(&(*room)[0])), n)
	*room = (*room)[sizeOf[T](n):]
	return items
}

// touchRecords brings some records into the cache together. See touch.
func touchRecords(records []*Record) (fetched byte) {
	const cacheLine, most = 64, 1024
	for _, record := range records {
		fetched += byte(record.size)
	}
	for _, record := range records {
		whole := unsafe.Slice((*byte)(unsafe.Pointer(record)), min(record.size, most))
		for at := cacheLine; at < len(whole); at += cacheLine {
			fetched += whole[at]
		}
	}
	return fetched
}
