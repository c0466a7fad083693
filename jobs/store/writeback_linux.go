package store

import (
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// descriptors has one for each history that was written at length, by its path. They stay open,
// because closing any descriptor of a file drops every lock that the process has on it.
var descriptors = struct {
	sync.Mutex
	files map[string]*os.File
}{files: map[string]*os.File{}}

// startWriteback has the disk begin on what was written to a file, and promises nothing.
func startWriteback(path string) {
	descriptors.Lock()
	defer descriptors.Unlock()
	file := descriptors.files[path]
	if file == nil || isDeleted(file) {
		opened, err := os.Open(path)
		if err != nil {
			return
		}
		if file != nil {
			_ = file.Close() // nothing was written through it
		}
		file = opened
		descriptors.files[path] = file
	}
	_ = unix.SyncFileRange(int(file.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE) // the commit's own sync reports faults
}

func isDeleted(file *os.File) bool {
	var info unix.Stat_t
	return unix.Fstat(int(file.Fd()), &info) == nil && info.Nlink == 0
}
