package compare

import (
	"slices"
	"unsafe"

	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// recordStore copies records out of the sources. Each lies in one stretch of memory, with its
// rows, key and differences, where the garbage collector does not look. See Record.
type recordStore struct {
	// disk is nil for a store in memory.
	disk   *disk
	pieces scratch.Pieces
	free   []byte

	// views has all that its records point at, and latest each source's last.
	views  map[*view]bool
	latest [MaxSources]*view
}

// disk holds records that do not fit in memory.
type disk struct {
	scratch.Store
	err error
}

func newDiskStore() *recordStore {
	s := &recordStore{disk: &disk{}}
	s.disk.DropPagesPeriodically()
	return s
}

func (s *recordStore) close() {
	if s != nil {
		s.disk.Close()
	}
}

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
	record.size = uint32(min(size, scratch.LargestRequest))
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
	switch {
	case len(s.free) >= size:
	case s.disk != nil && s.disk.err == nil:
		s.free, s.disk.err = scratch.Make[byte](&s.disk.Store, max(size, diskStep))
		return s.disk.err == nil
	case size > scratch.LargestRequest:
		return false
	default:
		s.free = s.pieces.Next(size)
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

// allocate returns n items on disk, or else in memory. A failure is left in d.err.
func allocate[T any](d *disk, n int) []T {
	if d != nil && d.err == nil {
		var items []T
		items, d.err = scratch.Make[T](&d.Store, n)
		if d.err == nil {
			return items
		}
	}
	return scratch.Scattered[T](n)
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
