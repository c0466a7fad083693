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

// syncEarly puts on the disk what was written to a file, if it can be opened.
func syncEarly(path string) error {
	descriptors.Lock()
	defer descriptors.Unlock()
	file := descriptors.files[path]
	if file == nil || isDeleted(file) {
		opened, err := os.Open(path)
		if err != nil {
			return nil // the commit then does all the waiting
		}
		if file != nil {
			_ = file.Close() // nothing was written through it
		}
		file = opened
		descriptors.files[path] = file
	}
	return unix.Fdatasync(int(file.Fd()))
}

func isDeleted(file *os.File) bool {
	var info unix.Stat_t
	return unix.Fstat(int(file.Fd()), &info) == nil && info.Nlink == 0
}
