// Package atomicfile writes files so that they appear whole or not at all, and
// lets one process at a time edit them.
package atomicfile

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tieout-dev/tieout/internal/exit"
	"github.com/tieout-dev/tieout/internal/scratch"
)

// Write replaces the file at path with what write produces. If anything fails,
// the old file stays. A new file gets ordinary permissions, and a replaced one
// keeps its own.
func Write(path string, write func(io.Writer) error) error { return WriteRestricted(path, nil, write) }

// WriteRestricted is Write for a copy of what some files hold. It starts with
// the permissions of the first, and loses those of anyone who cannot read them all before anything is written.
func WriteRestricted(path string, originals []string, write func(io.Writer) error) error {
	draft, err := prepareFrom(path, originals, write)
	if err != nil {
		return err
	}
	defer draft.Discard()
	return draft.Publish()
}

// WriteBytes is Write for a text that is ready.
func WriteBytes(path string, text []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	})
}

func explain(path string, err error) error {
	var pathError *fs.PathError
	var linkError *os.LinkError
	switch {
	case errors.As(err, &pathError) && strings.HasPrefix(filepath.Base(pathError.Path), "excelize-"):
		return fmt.Errorf("%s: %w", path, scratch.Explain(err)) // a workbook's sheets wait in TMPDIR
	case errors.As(err, &pathError):
		err = pathError.Err // its path is the temporary file's
	case errors.As(err, &linkError):
		err = linkError.Err
	default:
		return err
	}
	const remedy = "check the folder, its permissions and its free space, and that no other program has the file open"
	return fmt.Errorf("%s: cannot write it: %w; %s", path, err, remedy)
}

// Draft is a complete file beside the place that it is meant for. A device has none.
type Draft struct {
	// name is the path as it was given, and path the same without links.
	name, path string
	temporary  string
	remove     func()
}

// Prepare writes a draft of the file at path. Discard it when done.
func Prepare(path string, write func(io.Writer) error) (*Draft, error) {
	return prepareFrom(path, nil, write)
}

func prepareFrom(path string, originals []string, write func(io.Writer) error) (*Draft, error) {
	draft, err := prepare(path, originals, write)
	if err != nil {
		return nil, explain(path, err)
	}
	draft.name = path
	return draft, nil
}

func prepare(path string, originals []string, write func(io.Writer) error) (*Draft, error) {
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		return &Draft{remove: func() {}}, writeDevice(path, write)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	d := &Draft{path: path, temporary: filepath.Join(filepath.Dir(path), draftPrefix(path)+rand.Text()[:10]+".tmp")}
	mode := fs.FileMode(0o666)
	if originals != nil {
		first, err := os.Stat(originals[0])
		if err != nil {
			return nil, err
		}
		mode = first.Mode().Perm()&mode | 0o600
	}
	file, err := os.OpenFile(d.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, err
	}
	d.remove = exit.Litter(d.temporary)
	if old != nil {
		kept := old.Mode().Perm()
		if originals != nil {
			kept &= mode
		}
		_ = file.Chmod(kept) // some shared drives have no modes
	}
	for i := 0; i < len(originals) && err == nil; i++ {
		err = Restrict(d.temporary, originals[i])
	}
	if err == nil {
		err = buffered(file, write)
	}
	if err == nil {
		err = file.Sync()
	}
	closeErr := file.Close()
	err = cmp.Or(err, closeErr)
	if err != nil {
		d.Discard()
	}
	return d, err
}

// draftPrefix starts the names of a file's drafts, and no other's.
func draftPrefix(path string) string {
	return fmt.Sprintf(".tieout-%08x-", crc32.ChecksumIEEE([]byte(filepath.Base(path))))
}

// sweepDrafts removes what a killed save left behind. Nobody may be saving the file.
func sweepDrafts(path string) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	entries, _ := os.ReadDir(filepath.Dir(path)) // litter does no harm
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), draftPrefix(path)) {
			_ = os.Remove(filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
}

// Discard removes the draft, unless it has been published.
func (d *Draft) Discard() { d.remove() }

// Publish puts the draft in the place of the file.
func (d *Draft) Publish() error {
	if d.path == "" {
		return nil
	}
	if err := rename(d.temporary, d.path); err != nil {
		return explain(d.name, err)
	}
	// The rename lasts through a power cut only once the folder is synced. Not every system can.
	if dir, err := os.Open(filepath.Dir(d.path)); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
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
