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
