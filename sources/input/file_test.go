package input

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestManyLargeFilesKeepFewHandles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "part.csv")
	text := bytes.Repeat([]byte("1,2,3\n"), smallFile/2)
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	var files []*File
	open := 0
	for range 2 * mostHandles {
		f, err := Open(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, f)
		if f.handle != nil {
			open++
		}
	}
	if open != mostHandles {
		t.Errorf("%d files are open, want %d", open, mostHandles)
	}
	last := files[len(files)-1]
	if read, err := io.ReadAll(last.Reader()); err != nil || !bytes.Equal(read, text) || !bytes.Equal(last.Bytes, text) {
		t.Errorf("a file without its handle reads otherwise: %v", err)
	}
	for _, f := range files {
		f.Close()
	}
	if left := handles.Load(); left != 0 {
		t.Errorf("%d handles are counted once all are closed", left)
	}
}
