package archive

import (
	"bufio"
	"cmp"
	"context"
	"io"

	"github.com/klauspost/compress/zip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
)

// unpacker inflates a part on a goroutine of its own, ahead of the scanner.
// Inflating is half of the work of reading a sheet.
type unpacker struct {
	filled, spent chan []byte
	chunk         []byte
	taken         int
	err           error // why filled was closed
	cancel        context.CancelFunc
}

func unpack(ctx context.Context, file *zip.File, progress *table.Progress) *unpacker {
	const chunks, chunkSize = 4, 256 << 10
	u := &unpacker{filled: make(chan []byte, chunks), spent: make(chan []byte, chunks)}
	for range chunks {
		u.spent <- make([]byte, min(chunkSize, file.UncompressedSize64+1))
	}
	ctx, u.cancel = context.WithCancel(ctx)
	go func() {
		defer close(u.filled)
		u.err = parallel.Guard(func() error { return u.inflate(ctx, file, progress) })
	}()
	return u
}

func (u *unpacker) inflate(ctx context.Context, file *zip.File, progress *table.Progress) error {
	source, err := file.Open()
	var unpacked, reported int64
	for err == nil {
		var chunk []byte
		select {
		case chunk = <-u.spent:
		case <-ctx.Done():
			return ctx.Err()
		}
		n := 0
		for more := 0; n < len(chunk) && err == nil; n += more {
			more, err = source.Read(chunk[n:])
		}
		u.filled <- chunk[:n]

		unpacked += int64(n)
		packed := int64(float64(unpacked) / float64(max(1, file.UncompressedSize64)) * float64(file.CompressedSize64))
		progress.Advance(packed - reported)
		reported = packed
		err = cmp.Or(err, ctx.Err())
	}
	return err
}

func (u *unpacker) Read(p []byte) (int, error) {
	for u.taken == len(u.chunk) {
		if u.chunk != nil {
			u.spent <- u.chunk
		}
		var open bool
		u.chunk, open = <-u.filled
		u.taken = 0
		if !open {
			return 0, u.err
		}
	}
	n := copy(p, u.chunk[u.taken:])
	u.taken += n
	return n, nil
}

// stop returns once the goroutine has let go of the file.
func (u *unpacker) stop() {
	u.cancel()
	for open := true; open; {
		_, open = <-u.filled
	}
}

// asUTF8 decodes a part that is UTF-16, the one other encoding that the format allows.
func asUTF8(r io.Reader) io.Reader {
	// Reads larger than this buffer pass it by.
	buffered := bufio.NewReaderSize(r, 16)
	order := unicode.LittleEndian
	head, _ := buffered.Peek(2)
	switch string(head) { // A failed read fails again.
	case "\xff\xfe", "<\x00":
	case "\xfe\xff", "\x00<":
		order = unicode.BigEndian
	default:
		return buffered
	}
	return transform.NewReader(buffered, unicode.UTF16(order, unicode.UseBOM).NewDecoder())
}
