package sources

import (
	"sync"

	"github.com/tieout-dev/tieout/sources/database"
	"github.com/tieout-dev/tieout/sources/input"
)

// Shelf keeps workbooks, zips and databases open while many of their tables are read.
// Any goroutine may use it, and the zero value is ready.
type Shelf struct {
	databases database.Shared

	mu   sync.Mutex
	held map[containerKey]*shelved
	// stamps are of the files on disk, from before they were first opened.
	stamps map[string]*input.Stamp
	// headers are the columns of the files that were looked into, by name.
	headers map[string][]string
	// turns counts the times that anything was taken.
	turns          int
	forOne, closed bool
}

// A folder may hold thousands of workbooks. Past these bounds, the one that has
// waited longest is closed, and is opened again when its turn comes.
const (
	mostShelved      = 128
	mostShelvedBytes = 128 << 20
	// fewestShelved are kept whatever their size.
	fewestShelved = 8
)

// shelved is a container, and who needs it.
type shelved struct {
	key  containerKey
	load func() (*container, error)
	// loaded is set once load has succeeded.
	loaded *container

	users, lastTurn int
	// unread counts the sheets that were listed and have yet to be read.
	unread int
	// done is set once nothing more is wanted of it.
	done bool
}

// ForOne says that what was listed will be read as one table of each source. A workbook
// is then closed as soon as it has been read, and a database gets a connection of its own.
func (s *Shelf) ForOne() { s.forOne = true }

// Close releases everything. The tables that were read stay valid.
func (s *Shelf) Close() {
	s.databases.Close()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	for _, item := range s.held {
		if item.users == 0 {
			s.drop(item)
		}
	}
}

// take returns what is shelved under a key. If nothing is, load opens it, and
// with no load the result is nil. Put it back when done.
func (s *Shelf) take(key containerKey, load func() (*container, error)) *shelved {
	s.mu.Lock()
	defer s.mu.Unlock()
	item := s.held[key]
	if item == nil && load == nil {
		return nil
	}
	if item == nil {
		item = &shelved{key: key, load: sync.OnceValues(load)}
		if s.held == nil {
			s.held = map[containerKey]*shelved{}
		}
		s.held[key] = item
	}
	s.turns++
	item.users++
	item.lastTurn = s.turns
	return item
}

// putBack ends a use of what was taken. sheets is how many more of them are now waiting to be read, or fewer.
func (s *Shelf) putBack(item *shelved, sheets int) {
	loaded, err := item.load()
	s.mu.Lock()
	defer s.mu.Unlock()
	item.loaded = loaded
	item.users--
	item.unread += sheets
	item.done = err != nil || sheets < 0 && (item.unread == 0 || s.forOne)
	if item.users == 0 && (item.done || s.closed) {
		s.drop(item)
	}
	s.trim()
}

// trim closes what is idle, while the shelf is too full.
func (s *Shelf) trim() {
	for len(s.held) > fewestShelved {
		var oldest *shelved
		var bytes int64
		for _, item := range s.held {
			if item.users > 0 {
				continue
			}
			bytes += item.loaded.file.Size()
			if oldest == nil || item.lastTurn < oldest.lastTurn {
				oldest = item
			}
		}
		if oldest == nil || len(s.held) <= mostShelved && bytes <= mostShelvedBytes {
			return
		}
		s.drop(oldest)
	}
}

func (s *Shelf) drop(item *shelved) {
	delete(s.held, item.key)
	if item.loaded != nil {
		item.loaded.file.Close()
	}
}

// stamp notes the state of a file that is about to be opened, unless it has been opened before.
func (s *Shelf) stamp(path string) {
	stamp, err := input.StampOf(path)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stamps == nil {
		s.stamps = map[string]*input.Stamp{}
	}
	if err == nil && s.stamps[path] == nil { // opening it says what is wrong
		s.stamps[path] = stamp
	}
}

// verify fails if a file has changed since it was first opened. What was listed
// of it, and what was read of it, may then be of two versions.
func (s *Shelf) verify(path string) error {
	s.mu.Lock()
	stamp := s.stamps[path]
	s.mu.Unlock()
	if stamp == nil {
		return nil
	}
	return stamp.Verify()
}
