package compare

// recordStore copies records out of the sources, in a few large allocations.
type recordStore struct {
	bytes       slab[byte]
	rows        slab[row]
	records     slab[Record]
	differences slab[Difference]
}

func (s *recordStore) save(rows []row, present SourceSet, key []byte, occurrence int, found []Difference) *Record {
	record := &s.records.take(1)[0]
	*record = Record{Occurrence: occurrence, In: present, key: s.bytes.clone(key), rows: s.rows.take(len(rows)), differences: s.differences.clone(found)}
	for source := range present.All() {
		record.rows[source] = rows[source]
		record.rows[source].bytes = s.bytes.clone(rows[source].bytes)
	}
	return record
}

// slab hands out small slices from chunks that grow with demand.
type slab[T any] struct {
	free  []T
	chunk int
}

func (s *slab[T]) take(n int) []T {
	if len(s.free) < n {
		s.chunk = min(2*s.chunk+64, 1<<16)
		s.free = make([]T, max(n, s.chunk))
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

func (s *slab[T]) clone(items []T) []T {
	taken := s.take(len(items))
	copy(taken, items)
	return taken
}
