package scratch

import (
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
