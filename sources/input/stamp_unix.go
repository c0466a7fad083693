//go:build unix

package input

import "golang.org/x/sys/unix"

// changeTime returns a file's ctime, or 0 if it has none.
func changeTime(path string) int64 {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return 0
	}
	return stat.Ctim.Nano()
}

// IdentityOf returns the identity of the file at path, if there is one.
func IdentityOf(path string) (Identity, bool) {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return Identity{}, false
	}
	device := uint64(stat.Dev) //nolint:unconvert // its type depends on the system
	return Identity{device, stat.Ino, stat.Size, stat.Mtim.Nano()}, true
}
