//go:build !linux

package compare

// scattered allocates an array that will be read in random order.
func scattered[T any](n int) []T { return make([]T, n) }
