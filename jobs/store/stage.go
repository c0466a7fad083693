package store

import (
	"context"
	"os"
	"sync"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
)

// Stage holds packed blobs in a temporary file until their run is recorded. A
// transaction that stayed open meanwhile would shut out every reader of the
// history. Any goroutine may use it, and the zero Stage is ready.
type Stage struct {
	mu     sync.Mutex
	file   *os.File
	size   int64
	pieces []piece
}

type piece struct {
	hash   Hash
	offset int64
	size   int
}

// Blob implements Sink.
func (s *Stage) Blob(ctx context.Context, contents []byte) (Hash, error) {
	hash := hashOf(contents)
	return hash, s.put(ctx, hash, compressed(contents))
}

func (s *Stage) put(_ context.Context, hash Hash, pack packer) error {
	packed, err := pack(nil)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file == nil {
		if s.file, err = scratch.Create(); err != nil {
			return err
		}
	}
	if _, err := s.file.WriteAt(packed, s.size); err != nil {
		return scratch.Explain(err)
	}
	s.pieces = append(s.pieces, piece{hash, s.size, len(packed)})
	s.size += int64(len(packed))
	return nil
}

// Close removes the file.
func (s *Stage) Close() {
	if s.file != nil {
		_ = s.file.Close() // nothing in it is kept
	}
}

// Adopt stores all the blobs of a stage.
func (w *Writer) Adopt(ctx context.Context, s *Stage) error {
	return parallel.Share(ctx, len(s.pieces), func(ctx context.Context, _, i int) error {
		p := s.pieces[i]
		return w.put(ctx, p.hash, func(buffer []byte) ([]byte, error) {
			buffer = append(buffer, make([]byte, p.size)...)
			_, err := s.file.ReadAt(buffer, p.offset)
			return buffer, scratch.Explain(err)
		})
	})
}
