package atomicfile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// lockWait is far longer than any edit holds a lock.
const lockWait = time.Minute

// StateName is the name of the folder of tieout's own files.
const StateName = ".tieout"

// StatePath returns the path of one of tieout's own files beside the file at path.
func StatePath(path, name string) string { return filepath.Join(filepath.Dir(path), StateName, name) }

// StateFolder returns the folder for tieout's own files beside the file at
// path, creating it so that git ignores it.
func StateFolder(path string) (string, error) {
	folder := StatePath(path, "")
	switch err := os.Mkdir(folder, 0o777); {
	case errors.Is(err, fs.ErrExist):
		return folder, nil
	case err != nil:
		return "", fmt.Errorf("%w; check that you may write to the job's folder", err)
	}
	return folder, os.WriteFile(filepath.Join(folder, ".gitignore"), []byte("*\n"), 0o666)
}

// NewLock returns a lock on the file at path, which it creates. NFS locks only a
// file that is open for writing, so whoever may write in the folder may write to it.
func NewLock(path string) *flock.Flock {
	access := os.O_RDWR
	if file, err := os.OpenFile(path, os.O_CREATE|access, 0o666); err == nil {
		shareWithFolder(file)
		_ = file.Close()
	} else if errors.Is(err, fs.ErrPermission) {
		access = os.O_RDONLY // it is someone else's, and this will do on a local disk
	}
	return flock.New(path, flock.SetFlag(os.O_CREATE|access), flock.SetPermissions(0o666))
}

func shareWithFolder(file *os.File) {
	if folder, err := os.Stat(filepath.Dir(file.Name())); err == nil {
		_ = file.Chmod(folder.Mode() & 0o666) // only its owner can
	}
}

// Locked runs edit while no other tieout edits the file at path. The lock is on
// a file of its own, because the edited one is replaced.
func Locked(path string, edit func() error) error {
	folder, err := StateFolder(path)
	if err != nil {
		return err
	}
	lock := NewLock(filepath.Join(folder, filepath.Base(path)+".lock"))
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	switch _, err := lock.TryLockContext(ctx, 10*time.Millisecond); {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("%s: another tieout is still saving it; try again when that has finished", path)
	case err != nil:
		return fmt.Errorf("%s: cannot lock it: %w; check that you may write to the job's folder", path, err)
	}
	sweepDrafts(path)
	err = edit()
	return errors.Join(err, lock.Unlock())
}
