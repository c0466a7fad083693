package scratch

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// create returns a file that is gone however the process ends.
func create() (*os.File, error) {
	path := filepath.Join(os.TempDir(), "tieout-"+rand.Text())
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}

// Drop does nothing: Windows trims a mapping's pages by itself.
func Drop([]byte) {}
