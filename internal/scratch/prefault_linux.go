package scratch

import (
	"os"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Prefault has the system provide all of some memory that is about to be written. That takes
// half the time of a fault for each page. Huge pages can be quicker still, but under a
// hypervisor that takes back free memory they are often several times slower.
func Prefault[Slice ~[]T, T any](items Slice) Slice {
	if pages := wholePages(items); pages != nil {
		populate(pages)
	}
	return items
}

// Discard gives the memory of some items back to the system at once, for the next array or a file to have.
// The garbage collector would keep it for a long time. They may hold no pointers, and anything afterwards.
func Discard[T any](items []T) {
	if pages := wholePages(items); pages != nil {
		Drop(pages)
	}
}

// wholePages returns those within some items, or nil if they are not worth a call to the system.
func wholePages[T any](items []T) []byte {
	const worthACall = 64 << 10
	size, page := uintptr(len(items))*unsafe.Sizeof(*new(T)), uintptr(os.Getpagesize())
	if size < max(worthACall, 2*page) {
		return nil
	}
	memory := unsafe.Slice((*byte)(unsafe.Pointer(&items[0])), size)
	memory = memory[-uintptr(unsafe.Pointer(&memory[0]))%page:]
	return memory[:uintptr(len(memory))/page*page]
}

// populate shares much memory between two cores, since whoever needs that much at once has only one at work.
func populate(pages []byte) {
	const step, worthSharing = 2 << 20, 4 << 20
	var other sync.WaitGroup
	if len(pages) >= worthSharing {
		half := len(pages) / 2 / step * step
		rest := pages[half:]
		other.Go(func() { _ = unix.Madvise(rest, unix.MADV_POPULATE_WRITE) })
		pages = pages[:half]
	}
	_ = unix.Madvise(pages, unix.MADV_POPULATE_WRITE) // only advice
	other.Wait()
}
