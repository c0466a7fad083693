// Package output writes files so that they appear whole or not at all.
package output

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteFile replaces the file at path with what write produces. If anything
// fails, the old file stays. A new file gets ordinary permissions, and a
// replaced one keeps its own.
func WriteFile(path string, write func(io.Writer) error) error {
	err := replace(path, write)
	var pathError *fs.PathError
	var linkError *os.LinkError
	switch {
	case errors.As(err, &pathError):
		err = pathError.Err // its path is the temporary file's
	case errors.As(err, &linkError):
		err = linkError.Err
	default:
		return err
	}
	return fmt.Errorf("%s: cannot write it: %w; check the folder, its permissions and its free space, and that no other program has the file open", path, err)
}

func replace(path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		return writeDevice(path, write)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	draft, err := os.OpenFile(filepath.Join(folder, ".tieout-"+rand.Text()[:10]+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer func() { _, _ = draft.Close(), os.Remove(draft.Name()) }() // both fail harmlessly after success
	if old != nil {
		_ = draft.Chmod(old.Mode().Perm()) // some shared drives have no modes
	}
	if err := buffered(draft, write); err != nil {
		return err
	}
	if err := errors.Join(draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft.Name(), path); err != nil {
		return err
	}
	// The rename lasts through a power cut only once the folder is synced. Not every system can.
	if dir, err := os.Open(folder); err == nil {
		_, _ = dir.Sync(), dir.Close()
	}
	return nil
}

// writeDevice writes to a pipe or a device, which must not be replaced.
func writeDevice(path string, write func(io.Writer) error) error {
	device, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(buffered(device, write), device.Close())
}

func buffered(file *os.File, write func(io.Writer) error) error {
	w := bufio.NewWriterSize(file, 1<<16)
	if err := write(w); err != nil {
		return err
	}
	return w.Flush()
}

// Same reports whether two paths lead to one existing file.
func Same(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}
