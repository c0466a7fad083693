package output

import (
	"bytes"
	"context"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"math"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"
	"golang.org/x/sync/errgroup"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
)

const (
	// pieceSize is how much of a sheet's XML is compressed at a time.
	pieceSize = 1 << 20
	// mostHeld is how many compressed bytes stay in memory.
	mostHeld = 8 << 20
	// mostCompressors are enough to keep up with the one goroutine that writes rows.
	mostCompressors = 3
)

// piece is some XML as blocks of deflate, which others may follow.
type piece struct{ packed []byte }

// archive compresses the rows of sheets while more are written, and at last puts them into their workbook.
type archive struct {
	// sheets go by the names of their parts.
	sheets map[string]*sheetWriter

	work   *errgroup.Group
	failed context.Context
	spare  chan []byte
	packed atomic.Int64
	store  scratch.Store
}

func newArchive() *archive {
	a := &archive{sheets: map[string]*sheetWriter{}, spare: make(chan []byte, mostCompressors+1)}
	a.work, a.failed = errgroup.WithContext(context.Background())
	a.work.SetLimit(min(parallel.Workers(), mostCompressors))
	return a
}

// close removes what waits on disk.
func (a *archive) close() {
	_ = a.work.Wait() // write has told of it, if it matters
	a.store.Close()
}

// compress fills a piece in the background. It takes the text, and returns room for more.
func (a *archive) compress(into *piece, text []byte) (room []byte, err error) {
	a.work.Go(func() (err error) {
		into.packed = deflate(text, (*flate.Writer).Flush)
		a.recycle(text)
		if a.packed.Add(int64(len(into.packed))) > mostHeld {
			into.packed, err = scratch.Keep(&a.store, into.packed)
		}
		return err
	})
	select {
	case room = <-a.spare:
	default:
	}
	return room, context.Cause(a.failed)
}

func (a *archive) recycle(text []byte) {
	select {
	case a.spare <- text[:0]:
	default:
	}
}

var deflaters = sync.Pool{New: func() any {
	deflater, _ := flate.NewWriter(nil, 3) // the level is valid
	return deflater
}}

// deflate compresses a text on its own. Flush ends it so that another may follow, and Close for good.
func deflate(text []byte, end func(*flate.Writer) error) []byte {
	deflater, _ := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(deflater)
	packed := bytes.NewBuffer(make([]byte, 0, len(text)/5))
	deflater.Reset(packed)
	// Writing to memory cannot fail.
	_, _ = deflater.Write(text)
	_ = end(deflater)
	return packed.Bytes()
}

// write copies a workbook whose sheets are empty, and gives them their rows.
func (a *archive) write(ctx context.Context, w io.Writer, empty []byte) error {
	if err := a.work.Wait(); err != nil {
		return err
	}
	from, err := zip.NewReader(bytes.NewReader(empty), int64(len(empty)))
	if err != nil {
		return err
	}
	a.store.DropPagesPeriodically()
	to := zip.NewWriter(w)
	for _, part := range from.File {
		if rows := a.sheets[part.Name]; rows != nil {
			err = rows.splice(ctx, to, from, part.Name)
		} else {
			err = to.Copy(part)
		}
		if err != nil {
			return err
		}
	}
	return to.Close()
}

// splice copies the part of an empty sheet, with the rows in it.
func (w *sheetWriter) splice(ctx context.Context, to *zip.Writer, from fs.FS, name string) error {
	frame, err := fs.ReadFile(from, name)
	if err != nil {
		return err
	}
	at := bytes.Index(frame, []byte("</sheetData>"))
	if at < 0 {
		return errors.New("a sheet of the workbook was left unfinished")
	}
	head, tail := frame[:at], frame[at:]
	pieces := append([]*piece{{deflate(head, (*flate.Writer).Flush)}}, w.pieces...)
	pieces = append(pieces, &piece{deflate(tail, (*flate.Writer).Close)})

	const sizesFollow, zip20, zip64 = 0x8, 20, 45
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Flags: sizesFollow, CreatorVersion: zip20}
	header.CRC32 = crc32.Update(joinChecksums(crc32.ChecksumIEEE(head), w.checksum, w.size), crc32.IEEETable, tail)
	header.UncompressedSize64 = uint64(int64(len(frame)) + w.size)
	for _, p := range pieces {
		header.CompressedSize64 += uint64(len(p.packed))
	}
	header.ReaderVersion = zip20
	if header.UncompressedSize64 >= math.MaxUint32 {
		header.ReaderVersion = zip64
	}
	part, err := to.CreateRaw(header)
	if err != nil {
		return err
	}
	for _, p := range pieces {
		if err := ctx.Err(); err != nil {
			return err
		}
		if _, err := part.Write(p.packed); err != nil {
			return err
		}
	}
	return nil
}

// joinChecksums returns the CRC-32 of two texts together, given the size of the second. The sum is
// linear, so the first adds to it what it would add to as many zeros.
func joinChecksums(first, second uint32, size int64) uint32 {
	zeros := make([]byte, min(size, 32<<10))
	shifted := ^first
	for ; size > 0; size -= int64(len(zeros)) {
		shifted = crc32.Update(shifted, crc32.IEEETable, zeros[:min(size, int64(len(zeros)))])
	}
	return ^shifted ^ second
}
