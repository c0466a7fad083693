package input

import (
	"fmt"
	"io/fs"
	"os"
)

// Stamp is the state of a file at one moment. Take it before the file is opened,
// and verify it after the last read.
type Stamp struct {
	// Info is what the system said of the file.
	Info fs.FileInfo

	path string
	// changed is the time of the last change. Unlike that of modification, a writer cannot put it back.
	changed int64
}

// StampOf returns the present state of the file at path.
func StampOf(path string) (*Stamp, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	stamp := &Stamp{Info: info, path: path}
	if info.Mode().IsRegular() {
		stamp.changed = changeTime(path)
	}
	return stamp, nil
}

// Verify fails if the file was written to, cut short or replaced since.
func (s *Stamp) Verify() error {
	now, err := StampOf(s.path)
	if err != nil || !s.same(now) {
		return Changed(s.path)
	}
	return nil
}

func (s *Stamp) same(now *Stamp) bool {
	return os.SameFile(now.Info, s.Info) &&
		now.Info.Size() == s.Info.Size() &&
		now.Info.ModTime().Equal(s.Info.ModTime()) &&
		now.changed == s.changed
}

// Changed returns the error for a file that did not hold still.
func Changed(path string) error {
	return fmt.Errorf("%s: the file changed while it was being read; run again once it is complete", path)
}

// Identity is the same for all the names of one file. Unlike os.SameFile, it can key a map.
type Identity struct {
	device, number uint64
	// Some network drives give all their files one number, so the size and the time count too.
	size, modified int64
}
