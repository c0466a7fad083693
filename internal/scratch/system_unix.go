//go:build unix

package scratch

import (
	"os"

	"golang.org/x/sys/unix"
)

// create returns a file with no name, which is gone however the process ends.
func create() (*os.File, error) {
	file, err := os.CreateTemp("", "tieout-")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}

// Drop gives back the memory behind whole pages of a mapped file. They stay readable.
func Drop(pages []byte) {
	_ = unix.Madvise(pages, unix.MADV_DONTNEED) // only advice
}
