package scratch

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Scattered allocates an array that will be read in random order. On huge pages,
// such reads do not also miss the processor's cache of addresses.
func Scattered[T any](n int) []T {
	size := int(unsafe.Sizeof(*new(T)))
	if n*size < 2*hugePage {
		return make([]T, n)
	}
	// With room to spare at both ends, no part of it is left on small pages.
	items := make([]T, n+2*hugePage/size)
	skip := int(-uintptr(unsafe.Pointer(&items[0]))%hugePage) / size
	memory := unsafe.Slice((*byte)(unsafe.Pointer(&items[skip])), (n*size+hugePage-1)/hugePage*hugePage)
	adviseHuge(memory)
	return items[skip : skip+n : skip+n]
}

func adviseHuge(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) } // only advice

// Prefault has the system provide all of some memory that is about to be written. That takes
// half the time of a fault for each page. Huge pages can be quicker still, but under a
// hypervisor that takes back free memory they are often several times slower.
func Prefault[Slice ~[]T, T any](items Slice) Slice {
	const worthACall = 64 << 10
	size := uintptr(len(items)) * unsafe.Sizeof(*new(T))
	if size < worthACall {
		return items
	}
	memory := unsafe.Slice((*byte)(unsafe.Pointer(&items[0])), size)
	skip := -uintptr(unsafe.Pointer(&memory[0])) % uintptr(os.Getpagesize())
	_ = unix.Madvise(memory[min(skip, size):], unix.MADV_POPULATE_WRITE) // only advice
	return items
}
