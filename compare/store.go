package compare

import "github.com/tieout-dev/tieout/internal/scratch"

// recordStore copies records out of the sources, in a few large allocations.
type recordStore struct {
	// disk is nil for a store in memory.
	disk *disk

	bytes       slab[byte]
	rows        slab[row]
	records     slab[Record]
	differences slab[Difference]
}

// disk holds records that do not fit in memory. They point only at each other
// and at views, which the result keeps alive.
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
	record := &s.records.take(s.disk, 1)[0]
	*record = Record{
		Occurrence:  occurrence,
		In:          present,
		key:         s.bytes.clone(s.disk, key),
		rows:        s.rows.take(s.disk, len(rows)),
		differences: s.differences.clone(s.disk, found),
	}
	for source := range present.All() {
		record.rows[source] = rows[source]
		record.rows[source].bytes = s.bytes.clone(s.disk, rows[source].bytes)
	}
	return record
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
	return make([]T, n)
}

// slab hands out small slices from chunks that grow with demand.
type slab[T any] struct {
	free  []T
	chunk int
}

func (s *slab[T]) take(d *disk, n int) []T {
	if len(s.free) < n {
		s.chunk = min(2*s.chunk+64, 1<<16)
		s.free = allocate[T](d, max(n, s.chunk))
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

func (s *slab[T]) clone(d *disk, items []T) []T {
	taken := s.take(d, len(items))
	copy(taken, items)
	return taken
}
