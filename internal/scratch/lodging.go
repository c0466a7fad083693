package scratch

import (
	"reflect"
	"runtime"
	"sync"
	"unsafe"
)

// Lodging keeps values on disk, with all that they point at, for as long as the process lives. So pointers to them
// may go anywhere, but the values must never be changed. Each is kept once under its hash, which bounds
// what a process that reads the same values day after day comes to hold. The zero Lodging is ready.
type Lodging[T any] struct {
	mu     sync.Mutex
	byHash map[uint64]*T
	disk   Disk
	free   []byte
	// pointing has, for each struct, the fields that are no plain numbers. Reflection is slow to list them.
	pointing map[reflect.Type][]reflect.StructField
}

// Find returns the value that was kept under a hash, or nil.
func (l *Lodging[T]) Find(hash uint64) *T {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.byHash[hash]
}

// Keep returns a copy of a value, or nil if the disk fails or the value has a map, an interface or the like.
func (l *Lodging[T]) Keep(hash uint64, value *T) *T {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byHash == nil {
		l.byHash = map[uint64]*T{}
		l.pointing = map[reflect.Type][]reflect.StructField{}
	}
	kept := (*T)(l.copyOf(unsafe.Pointer(value), reflect.TypeFor[T](), 1))
	// Until its parts are copied, only the disk may point at them, where the garbage collector does not look.
	runtime.KeepAlive(value)
	l.byHash[hash] = kept
	return kept
}

// copyOf copies n values of a type, or returns nil.
func (l *Lodging[T]) copyOf(from unsafe.Pointer, of reflect.Type, n int) unsafe.Pointer {
	const step = 1 << 20
	size := n * int(of.Size())
	if size >= len(l.free) {
		l.free = Array[byte](&l.disk, max(step, size+alignment))
	}
	if l.disk.Err() != nil {
		return nil
	}
	to := unsafe.Pointer(&l.free[0])
	copy(l.free, unsafe.Slice((*byte)(from), size))
	l.free = l.free[min(len(l.free), (size+alignment-1)/alignment*alignment):]
	for i := 0; i < n && !isNumber(of); i++ {
		if !l.detach(unsafe.Add(to, i*int(of.Size())), of) {
			return nil
		}
	}
	return to
}

// detach makes a value point at copies, and reports whether it could.
func (l *Lodging[T]) detach(at unsafe.Pointer, of reflect.Type) bool {
	// A pointer is the first word of each of these kinds, and a length the second of some.
	first := (*unsafe.Pointer)(at)
	follow := func(to reflect.Type, n int) bool {
		if *first == nil {
			return true
		}
		*first = l.copyOf(*first, to, n)
		return *first != nil
	}
	switch of.Kind() {
	case reflect.Struct:
		fields := l.pointingFields(of)
		for i := range fields {
			if !l.detach(unsafe.Add(at, fields[i].Offset), fields[i].Type) {
				return false
			}
		}
		return true
	case reflect.Pointer:
		return follow(of.Elem(), 1)
	case reflect.String:
		return follow(reflect.TypeFor[byte](), len(*(*string)(at)))
	case reflect.Slice:
		slice := reflect.NewAt(of, at).Elem()
		slice.SetCap(slice.Len())
		return follow(of.Elem(), slice.Len())
	case reflect.Array:
		return isNumber(of.Elem())
	default:
		return *first == nil
	}
}

func (l *Lodging[T]) pointingFields(of reflect.Type) []reflect.StructField {
	fields, known := l.pointing[of]
	if known {
		return fields
	}
	for field := range of.Fields() {
		if !isNumber(field.Type) {
			fields = append(fields, field)
		}
	}
	l.pointing[of] = fields
	return fields
}

// isNumber goes by the order of the kinds, which starts with booleans and numbers.
func isNumber(t reflect.Type) bool { return t.Kind() <= reflect.Complex128 }
