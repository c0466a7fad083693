package atomicfile

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/windows"
)

// inUse reports whether a rename may have failed only because the file is open.
func inUse(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
}

// groupOf finds nothing: a file here has the access list of its folder.
func groupOf(fs.FileInfo) (group int, ok bool) { return 0, false }
