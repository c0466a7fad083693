//go:build !linux

package scratch

// Prefault is for memory that is about to be written. It does nothing here.
func Prefault[Slice ~[]T, T any](items Slice) Slice { return items }

// Discard is for items that are done with. It does nothing here.
func Discard[T any]([]T) {}
