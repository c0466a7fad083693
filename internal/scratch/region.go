package scratch

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/edsrzf/mmap-go"
)

// Region holds large arrays that are freed together. They are outside
// the heap, so they neither set off the garbage collector nor wait for it, and may hold no
// pointers. The zero Region is ready, and any goroutine may use it.
type Region struct {
	mu       sync.Mutex
	mappings []mmap.MMap
	charged  int64
}

// inRegions is what all regions have been charged with.
var inRegions atomic.Int64

// Allocate returns n items that are zero. Memory is taken only as they are written, so the caller must Charge it.
func Allocate[T any](r *Region, n int) ([]T, error) {
	const worthMapping = 256 << 10
	size := n * int(unsafe.Sizeof(*new(T)))
	if size < worthMapping {
		return make([]T, n), nil
	}
	mapping, err := mmap.MapRegion(nil, size, mmap.COPY, mmap.ANON, 0)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.mappings = append(r.mappings, mapping)
	return unsafe.Slice((*T)(unsafe.Pointer(&mapping[0])), n), nil
}

// Charge counts some more bytes as used, and reports whether all regions are still within half of the budget.
func (r *Region) Charge(bytes int64) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.charged += bytes
	return Shares(2*inRegions.Add(bytes)) == 1
}

// Close frees the arrays. None may be used afterwards.
func (r *Region) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, mapping := range r.mappings {
		_ = mapping.Unmap()
	}
	inRegions.Add(-r.charged)
	r.mappings = nil
	r.charged = 0
}
