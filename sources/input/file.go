// Package input makes a file, a pipe or standard input available as bytes.
package input

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"sync/atomic"

	"github.com/edsrzf/mmap-go"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// smallFile is the size up to which reading beats mapping.
const smallFile = 1 << 20

// mostHandles is how many mapped files stay open. A table may have more parts than a
// process may have open files, and a mapping outlasts its handle.
const mostHandles = 64

// handles counts the mapped files that are open.
var handles atomic.Int32

// File is the whole content of an input. A large one is mapped, so touch Bytes
// only under parallel.Guard.
type File struct {
	Name  string
	Bytes []byte

	mapping mmap.MMap
	handle  *os.File // nil once the bytes are all in memory, or past mostHandles
	opened  *Stamp   // of the user's file; nil for a copy of ours
}

// Open opens the file at path, or standard input.
func Open(ctx context.Context, path string) (*File, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if path == Stdin {
		return copyPipe(ctx, "standard input", os.Stdin)
	}
	stamp, err := StampOf(path)
	if err != nil {
		return nil, Describe(path, err)
	}
	handle, err := openHandle(ctx, path)
	if err != nil {
		return nil, Describe(path, err)
	}
	f := &File{Name: path, handle: handle}
	info, err := handle.Stat()
	switch {
	case err != nil:
	case info.IsDir():
		err = errors.New("this is a folder; give a file in it")
	case !info.Mode().IsRegular():
		defer f.Close()
		return copyPipe(ctx, path, handle)
	case info.Size() <= smallFile:
		f.opened, f.Bytes = stamp, make([]byte, info.Size())
		_, err = io.ReadFull(handle, f.Bytes)
		_ = handle.Close()
		f.handle = nil
		if changed := f.Verify(); changed != nil {
			f.Close()
			return nil, changed
		}
	default:
		f.opened = stamp
		err = f.mapHandle()
	}
	if err != nil {
		f.Close()
		return nil, Describe(path, err)
	}
	return f, nil
}

// openHandle is os.Open, which for a named pipe waits until something writes to it, and cannot be asked to stop.
func openHandle(ctx context.Context, path string) (*os.File, error) {
	var handle *os.File
	opened := make(chan error, 1)
	go func() {
		var err error
		handle, err = os.Open(path)
		opened <- err
	}()
	select {
	case err := <-opened:
		return handle, err
	case <-ctx.Done():
		return nil, ctx.Err() // the garbage collector closes a handle that comes late
	}
}

// Copy reads r to its end. A long stream goes to a private temporary file, so
// that memory stays flat and the rows can be read more than once.
func Copy(ctx context.Context, name string, r io.Reader) (*File, error) {
	r = Cancellable(ctx, r)
	var head bytes.Buffer
	_, err := io.CopyN(&head, r, smallFile)
	switch {
	case err == io.EOF: //nolint:errorlint // only CopyN's own EOF means a complete stream
		return &File{Name: name, Bytes: head.Bytes()}, nil
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	handle, err := scratch.Create()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	f := &File{Name: name, handle: handle}
	_, err = io.Copy(handle, io.MultiReader(&head, r))
	if err == nil {
		err = f.mapHandle()
	}
	if err != nil {
		f.Close()
		var failed *fs.PathError
		if errors.As(err, &failed) && failed.Op == "write" {
			err = scratch.Explain(err)
		}
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return f, nil
}

// copyPipe is Copy for a reader that may wait for ever, and so cannot be asked to stop.
func copyPipe(ctx context.Context, name string, pipe io.Reader) (*File, error) {
	r, w := io.Pipe()
	defer context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })()
	defer r.CloseWithError(nil)
	go func() {
		_, err := io.Copy(w, pipe)
		w.CloseWithError(err)
	}()
	return Copy(ctx, name, r)
}

// Cancellable returns a reader that fails once ctx is done.
func Cancellable(ctx context.Context, r io.Reader) io.Reader { return cancellable{ctx, r} }

type cancellable struct {
	ctx context.Context
	io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.Reader.Read(p)
}

func (f *File) mapHandle() (err error) {
	f.mapping, err = mmap.Map(f.handle, mmap.RDONLY, 0)
	if err != nil {
		return err
	}
	f.Bytes = f.mapping
	if handles.Add(1) > mostHandles {
		f.closeHandle()
	}
	return nil
}

func (f *File) closeHandle() {
	if f.handle == nil {
		return
	}
	if f.mapping != nil {
		handles.Add(-1)
	}
	_ = f.handle.Close()
	f.handle = nil
}

// Describe returns the error for a file that could not be opened.
func Describe(path string, err error) error {
	var pathError *fs.PathError
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s: there is no such file; check the name and the folder", path)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%s: you may not read this file; check its permissions", path)
	case errors.As(err, &pathError):
		err = pathError.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// ReadAt implements io.ReaderAt. It neither faults nor keeps what it read in memory.
func (f *File) ReadAt(p []byte, offset int64) (n int, err error) {
	if f.handle != nil {
		return f.handle.ReadAt(p, offset)
	}
	err = parallel.Guard(func() (err error) {
		n, err = bytes.NewReader(f.Bytes).ReadAt(p, offset)
		return err
	})
	if n > 0 {
		f.Release(f.Bytes[offset:][:n])
	}
	return n, err
}

// Size is the length of the content.
func (f *File) Size() int64 { return int64(len(f.Bytes)) }

// Reader reads the content from its start.
func (f *File) Reader() io.Reader { return io.NewSectionReader(f, 0, f.Size()) }

// Head returns a copy of up to n bytes from the start.
func (f *File) Head(n int) []byte {
	head := make([]byte, n)
	n, _ = f.ReadAt(head, 0) // a failure shows again when the content is read
	return head[:n]
}

// Release gives back to the system the memory behind a piece of Bytes, which a
// reader going from start to end has finished with. The piece stays readable.
func (f *File) Release(piece []byte) {
	if f.mapping == nil {
		return
	}
	// The system maps up to a huge page at a touch, so memory goes back in such
	// steps, and twice over for the sake of a neighbour that was still at work.
	const step = 2 << 20
	start := cap(f.mapping) - cap(piece)
	from, to := start/step*step, (start+len(piece))/step*step
	if from < to {
		scratch.Drop(f.mapping[max(0, from-step):to])
	}
}

// Verify fails if the file was written to, cut short or replaced since it was opened.
func (f *File) Verify() error {
	if f.opened == nil {
		return nil
	}
	return f.opened.Verify()
}

// Close releases the file. Nothing was written to it, so nothing can fail that matters.
func (f *File) Close() {
	switch mapping := f.mapping; {
	case mapping == nil:
	case runtime.GOOS == "windows": // where a mapped file cannot be replaced
		_ = mapping.Unmap()
	default: // it takes about as long as writing the result
		go func() { _ = mapping.Unmap() }()
	}
	f.closeHandle()
	f.Bytes, f.mapping = nil, nil
}
