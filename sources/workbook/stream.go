package workbook

import (
	"context"
	"io"

	"github.com/tieout-dev/tieout/internal/table"
)

// Stream reads a workbook that is one text, counting progress and heeding ctx.
func Stream(ctx context.Context, r io.ReaderAt, size int64, progress *table.Progress) io.Reader {
	progress.Expect(size)
	return &stream{ctx, io.NewSectionReader(r, 0, size), progress}
}

type stream struct {
	ctx      context.Context
	text     io.Reader
	progress *table.Progress
}

func (s *stream) Read(p []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := s.text.Read(p)
	s.progress.Advance(int64(n))
	return n, err
}
