package scratch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"
	"unsafe"

	"github.com/edsrzf/mmap-go"
)

// Create returns a new temporary file.
func Create() (*os.File, error) {
	file, err := create()
	return file, Explain(err)
}

// Explain adds the remedy to an error of a temporary file.
func Explain(err error) error {
	var pathError *fs.PathError
	if !errors.As(err, &pathError) {
		return err
	}
	return fmt.Errorf("cannot write a temporary file in %s: %w; make room there, or set TMPDIR to another folder",
		os.TempDir(), pathError.Err)
}

// Store holds arrays in a temporary file, mapped so that they are used like any
// others. The zero Store is ready, and any goroutine may use it.
//
// The garbage collector does not look into a Store, so whatever its arrays point
// to must be in a Store too, or be kept alive by other means.
type Store struct {
	mu       sync.Mutex
	file     *os.File
	segments []mmap.MMap
	// start is where the last segment starts in the file, and used how much of it is taken.
	start int64
	used  int
	trim  *time.Timer
}

const (
	segmentSize = 64 << 20
	alignment   = 8
)

// Keep copies items into the store.
func Keep[T any](s *Store, items []T) ([]T, error) {
	if len(items) == 0 {
		return nil, nil
	}
	size := len(items) * int(unsafe.Sizeof(items[0]))
	kept, offset, err := s.reserve(size)
	if err == nil {
		// Writing is faster than touching the mapping, and a full disk is an error, not a fault.
		_, err = s.file.WriteAt(unsafe.Slice((*byte)(unsafe.Pointer(&items[0])), size), offset)
	}
	if err != nil {
		return nil, Explain(err)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&kept[0])), len(items)), nil
}

// Make returns n zero items in the store, which may be written to.
func Make[T any](s *Store, n int) ([]T, error) {
	size := n * int(unsafe.Sizeof(*new(T)))
	if size == 0 {
		return nil, nil
	}
	made, offset, err := s.reserve(size)
	zeros := make([]byte, min(size, 1<<20))
	for done := 0; done < size && err == nil; done += len(zeros) {
		_, err = s.file.WriteAt(zeros[:min(len(zeros), size-done)], offset+int64(done))
	}
	if err != nil {
		return nil, Explain(err)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&made[0])), n), nil
}

func (s *Store) reserve(size int) (memory []byte, offset int64, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.segments) == 0 || s.used+size > len(s.segments[len(s.segments)-1]) {
		if err := s.grow(size); err != nil {
			return nil, 0, err
		}
	}
	memory = s.segments[len(s.segments)-1][s.used : s.used+size]
	offset = s.start + int64(s.used)
	s.used += (size + alignment - 1) / alignment * alignment
	return memory, offset, nil
}

func (s *Store) grow(size int) (err error) {
	start := s.start
	if s.file == nil {
		if s.file, err = create(); err != nil {
			return err
		}
	} else if len(s.segments) > 0 {
		start += int64(len(s.segments[len(s.segments)-1]))
	}
	size = (size + segmentSize - 1) / segmentSize * segmentSize
	if err := s.file.Truncate(start + int64(size)); err != nil {
		return err
	}
	segment, err := mmap.MapRegion(s.file, size, mmap.RDWR, 0, start)
	if err == nil {
		s.segments = append(s.segments, segment)
		s.start = start
		s.used = 0
	}
	return err
}

// DropPages gives back the memory behind everything in the store, with madvise. It stays usable.
func (s *Store) DropPages() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, segment := range s.segments {
		Drop(segment)
	}
}

// DropPagesPeriodically calls DropPages until the store is closed, for when its
// readers cannot say what they have finished with.
func (s *Store) DropPagesPeriodically() {
	const interval = 50 * time.Millisecond
	s.mu.Lock()
	defer s.mu.Unlock()
	s.trim = time.AfterFunc(interval, func() {
		s.DropPages()
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.trim != nil {
			s.trim.Reset(interval)
		}
	})
}

// Seal gives up the file's descriptor, of which a process has few. What is in the store stays usable.
func (s *Store) Seal() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file != nil && len(s.segments) > 0 {
		_ = s.file.Close() // every write has been checked
		s.file = nil
		s.used = len(s.segments[len(s.segments)-1])
	}
}

// Close removes the file. Nothing in the store may be used afterwards.
func (s *Store) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.trim != nil {
		s.trim.Stop()
	}
	for _, segment := range s.segments {
		_ = segment.Unmap()
	}
	if s.file != nil {
		_ = s.file.Close()
	}
	s.file = nil
	s.segments = nil
	s.trim = nil
	s.start = 0
	s.used = 0
}
