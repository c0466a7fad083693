//go:build !linux

package store

// startWriteback has no call to make on this system, where the commit does all the waiting.
func startWriteback(string) {}
