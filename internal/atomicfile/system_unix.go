//go:build !windows

package atomicfile

import (
	"io/fs"
	"syscall"
)

// inUse is never so, since a file that is open can be replaced.
func inUse(error) bool { return false }

func groupOf(info fs.FileInfo) (group int, ok bool) {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return 0, false
	}
	return int(stat.Gid), true
}
