//go:build unix

package input

import (
	"os"

	"golang.org/x/sys/unix"
)

// createScratch returns a file with no name, which is gone however the process ends.
func createScratch() (*os.File, error) {
	file, err := os.CreateTemp("", "tieout-")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}

func dropPages(pages []byte) {
	_ = unix.Madvise(pages, unix.MADV_DONTNEED) // only advice
}
