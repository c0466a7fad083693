package feeds

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources"
	"github.com/tieout-dev/tieout/sources/input"
)

// hashedFile is a file whose SHA-256 is worked out while it is compared. It is
// looked at before it is first opened and again after it is last read, so the
// hash is that of the bytes that were compared.
type hashedFile struct {
	before *input.Stamp
	sum    func() (string, error)
}

// Hashes are those that the feeds of many tables share, so that a workbook is
// hashed once. Any goroutine may use them, and the zero value is ready.
type Hashes struct {
	mu    sync.Mutex
	files map[string]*hashedFile
}

// start begins to hash a file, unless that is done. It returns nil for what is no regular file.
func (h *Hashes) start(ctx context.Context, path string) *hashedFile {
	h.mu.Lock()
	defer h.mu.Unlock()
	if file := h.files[path]; file != nil {
		return file
	}
	stamp, err := input.StampOf(path)
	if err != nil || !stamp.Info.Mode().IsRegular() {
		return nil
	}
	if h.files == nil {
		h.files = map[string]*hashedFile{}
	}
	file := &hashedFile{stamp, sync.OnceValues(func() (string, error) { return HashFile(ctx, path) })}
	h.files[path] = file
	go file.sum() //nolint:errcheck // the error is kept for whoever asks again
	return file
}

// StartHashing begins to hash the job's files, unless it has. Call it before any is
// opened. shared may be nil; if not, its work outlasts the feeds and ends with ctx.
func (f *Feeds) StartHashing(ctx context.Context, shared *Hashes) {
	if f.hashes != nil {
		return
	}
	if shared == nil {
		var stop func()
		ctx, stop = context.WithCancel(ctx)
		f.onClose(stop)
		shared = new(Hashes)
	}
	f.hashes = map[string]*hashedFile{}
	for _, source := range slices.Concat(f.job.Sources, f.job.Tables) {
		paths, _, _ := f.job.Resolve(&source, f.asOf) // opening the source says what is wrong
		for _, path := range paths {
			f.hashes[path] = shared.start(ctx, path)
		}
	}
}

// HashFile returns the SHA-256 of a file, as sha256sum prints it.
func HashFile(ctx context.Context, path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close() //nolint:errcheck // nothing was written
	sum := sha256.New()
	buffer := make([]byte, 256<<10)
	for ctx.Err() == nil {
		n, err := io.CopyBuffer(sum, io.LimitReader(file, 16<<20), buffer)
		if n == 0 || err != nil {
			return hex.EncodeToString(sum.Sum(nil)), err
		}
	}
	return "", ctx.Err()
}

// Hash returns the SHA-256 of something that was read, once nothing more will be
// read of it, and its file. A database or a pipe has neither.
func (f *Feeds) Hash(origin table.Origin) (sum string, info fs.FileInfo, err error) {
	path := origin.OnDisk()
	file := f.hashes[path]
	info, _ = os.Stat(path)
	isFile := file != nil || info != nil && info.Mode().IsRegular()
	if sources.IsURL(origin.File) || !isFile {
		return "", nil, nil
	}
	if file == nil {
		return "", nil, input.Changed(path)
	}
	sum, err = file.sum()
	if err != nil || file.before.Verify() != nil {
		return "", nil, input.Changed(path)
	}
	return sum, file.before.Info, nil
}

// Hashes returns the SHA-256 of each origin of each source of a result.
func (f *Feeds) Hashes(result *compare.Result) ([][]string, error) {
	hashes := make([][]string, len(result.Sources))
	for s, source := range result.Sources {
		for _, origin := range source.Origins {
			sum, _, err := f.Hash(origin)
			if err != nil {
				return nil, err
			}
			hashes[s] = append(hashes[s], sum)
		}
	}
	return hashes, nil
}
