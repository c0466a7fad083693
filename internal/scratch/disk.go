package scratch

import (
	"runtime"
	"slices"
	"sync/atomic"
)

// Disk is a Store for arrays that would be in memory if they fitted, as they are for a nil Disk. So
// they are after a failure too, which spares their users an error at every step: they end by asking Err.
type Disk struct {
	Store
	failure atomic.Pointer[error]
}

// DiskFor returns nil if so many bytes fit the budget.
func DiskFor(bytes int64) *Disk {
	if Shares(bytes) == 1 {
		return nil
	}
	return new(Disk)
}

// DiskOf is DiskFor for arrays that last as long as their owner, which their users must keep alive.
// As nobody can say when that disk is closed, few bytes are not given one.
func DiskOf[T any](owner *T, bytes int64) *Disk {
	const fewest = 16 << 20
	d := DiskFor(bytes)
	if d == nil || bytes < fewest {
		return nil
	}
	runtime.AddCleanup(owner, (*Disk).Close, d)
	return d
}

// Err is the first failure.
func (d *Disk) Err() error {
	if d == nil || d.failure.Load() == nil {
		return nil
	}
	return *d.failure.Load()
}

// Close removes the file. No array may be used afterwards.
func (d *Disk) Close() {
	if d != nil {
		d.Store.Close()
	}
}

// Array returns n zero items, which are all about to be written.
func Array[T any](d *Disk, n int) []T {
	if items := tryDisk(d, func() ([]T, error) { return Make[T](&d.Store, n) }); items != nil {
		return items
	}
	return Prefault(make([]T, n))
}

// Copy returns a copy of some items.
func Copy[T any](d *Disk, items []T) []T {
	if kept := tryDisk(d, func() ([]T, error) { return Keep(&d.Store, items) }); kept != nil {
		return kept
	}
	return slices.Clone(items)
}

// tryDisk returns nil for items that must be in memory.
func tryDisk[T any](d *Disk, create func() ([]T, error)) []T {
	if d == nil || d.Err() != nil {
		return nil
	}
	items, err := create()
	if err != nil {
		d.failure.CompareAndSwap(nil, &err)
	}
	return items
}

// Grow returns the items with room for so many more. Those that must move get twice the room, as the old room is lost.
func Grow[T any](d *Disk, items []T, more int) []T {
	if more <= cap(items)-len(items) {
		return items
	}
	const fewest = 8
	size := max(fewest, len(items)+more, 2*len(items))
	larger := tryDisk(d, func() ([]T, error) { return Make[T](&d.Store, size) })
	if larger == nil {
		larger = make([]T, size)
		Prefault(larger[:len(items)+more])
	}
	return larger[:copy(larger, items)]
}

// Append appends an item.
func Append[T any](d *Disk, items []T, item T) []T {
	if len(items) == cap(items) {
		items = Grow(d, items, 1)
	}
	return append(items, item)
}

// Concat appends some items.
func Concat[T any](d *Disk, items, more []T) []T { return append(Grow(d, items, len(more)), more...) }

// Reuse returns n items that may hold anything, in the place of some that are done with.
func Reuse[T any](d *Disk, done []T, n int) []T { return Grow(d, done[:0], n)[:n] }
