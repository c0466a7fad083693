package compare

import "github.com/tieout-dev/tieout/internal/scratch"

// recordStore copies records out of the sources. See Record for where they lie.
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

func (s *recordStore) save(d *draft) *Record {
	for source := range d.in.All() {
		s.holdView(source, d.rows[source].view)
	}
	size := d.size()
	s.makeRoom(size + recordSlack)
	record := d.writeTo(s.free[:size])
	record.onDisk = s.freeOnDisk
	s.free = s.free[size:]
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

// makeRoom sees to it that some bytes are free.
func (s *recordStore) makeRoom(size int) {
	const diskStep = 1 << 20
	if len(s.free) >= size {
		return
	}
	if s.disk == nil && s.spill != nil && s.pieces.Issued() > scratch.UsualPiece && scratch.Short() {
		s.disk = s.spill
	}
	if s.disk != nil && s.disk.Err() == nil {
		s.free = scratch.Array[byte](s.disk, max(size, diskStep))
	}
	s.freeOnDisk = s.disk != nil && s.disk.Err() == nil
	if !s.freeOnDisk {
		s.free = s.pieces.Next(size)
	}
}
