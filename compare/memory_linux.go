package compare

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// scattered allocates an array that will be read in random order. On huge pages,
// such reads do not also miss the processor's cache of addresses.
func scattered[T any](n int) []T {
	const hugePage = 2 << 20
	items := make([]T, n)
	memory := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), n*int(unsafe.Sizeof(*new(T))))
	if len(memory) >= 2*hugePage {
		skip := -uintptr(unsafe.Pointer(&memory[0])) % hugePage
		_ = unix.Madvise(memory[skip:], unix.MADV_HUGEPAGE) // only advice
	}
	return items
}
