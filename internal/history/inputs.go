package history

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/tieout-dev/tieout/internal/job"
	"github.com/tieout-dev/tieout/internal/reconcile"
	"github.com/tieout-dev/tieout/internal/store"
	"github.com/tieout-dev/tieout/sources"
)

// hashes are the SHA-256 of a job's files, worked out while they are compared.
// Each file is looked at before it is first opened and again after it is last
// read, so its hash is that of the bytes that were compared.
type hashes map[string]*hashedFile

type hashedFile struct {
	before fs.FileInfo
	sum    func() (string, error)
}

func startHashing(ctx context.Context, j *job.Job, asOf time.Time) hashes {
	all := hashes{}
	for _, source := range slices.Concat(j.Sources, j.Tables) {
		paths, _, _ := j.Resolve(&source, asOf) // opening the source says what is wrong
		for _, path := range paths {
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && all[path] == nil {
				all[path] = &hashedFile{info, sync.OnceValues(func() (string, error) { return HashFile(ctx, path) })}
				go all[path].sum() //nolint:errcheck // the error is kept for whoever asks again
			}
		}
	}
	return all
}

// HashFile returns the SHA-256 of a file, as sha256sum prints it.
func HashFile(ctx context.Context, path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close() //nolint:errcheck // nothing was written
	sum, buffer := sha256.New(), make([]byte, 256<<10)
	for ctx.Err() == nil {
		if n, err := io.CopyBuffer(sum, io.LimitReader(file, 16<<20), buffer); n == 0 || err != nil {
			return hex.EncodeToString(sum.Sum(nil)), err
		}
	}
	return "", ctx.Err()
}

// input describes something that was read, once nothing more will be read of it.
func (all hashes) input(j *job.Job, read reconcile.Input) (store.Input, error) {
	path := read.Origin.OnDisk()
	input := store.Input{Source: read.Source, Path: read.Origin.String()}
	file := all[path]
	now, err := os.Stat(path)
	if sources.IsURL(read.Origin.File) || file == nil && (err != nil || !now.Mode().IsRegular()) {
		return input, nil // a database, or a pipe
	}
	if file != nil {
		if input.SHA256, err = file.sum(); err == nil {
			now, err = os.Stat(path)
		}
	}
	if err != nil || file == nil || !os.SameFile(now, file.before) || now.Size() != file.before.Size() || !now.ModTime().Equal(file.before.ModTime()) {
		return input, fmt.Errorf("%s: the file changed while it was being read; run again once it is complete", path)
	}
	input.Path, input.Size, input.Modified = FromJob(j, path), now.Size(), now.ModTime().UTC()
	return input, nil
}

// FromJob returns a path as a run records it: relative to the job, so that it
// holds wherever the folder is moved or mounted.
func FromJob(j *job.Job, path string) string {
	folder, _ := filepath.Abs(filepath.Dir(j.Path))
	path, _ = filepath.Abs(path)
	if relative, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(relative) {
		path = relative
	}
	return filepath.ToSlash(path)
}
