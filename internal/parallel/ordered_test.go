package parallel

import (
	"bytes"
	"errors"
	"io"
	"runtime"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
)

func appendPiece(dst []byte, _, piece int) []byte {
	for range piece % 7 {
		runtime.Gosched()
	}
	return append(strconv.AppendInt(dst, int64(piece), 10), ' ')
}

func TestPiecesAreWrittenInOrder(t *testing.T) {
	const pieces = 5000
	var want []byte
	for piece := range pieces {
		want = appendPiece(want, 0, piece)
	}
	var got bytes.Buffer
	if err := WriteInOrder(t.Context(), &got, pieces, appendPiece); err != nil || !bytes.Equal(got.Bytes(), want) {
		t.Errorf("got %.80q, %v", got.Bytes(), err)
	}
}

func TestAFailedWriteEndsTheWriting(t *testing.T) {
	r, w := io.Pipe()
	go func() {
		_, _ = io.CopyN(io.Discard, r, 100)
		r.CloseWithError(io.ErrShortWrite)
	}()
	if err := WriteInOrder(t.Context(), w, 5000, appendPiece); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got %v", err)
	}
}

func TestLargePiecesDoNotPileUpBehindASlowWriter(t *testing.T) {
	const pieces, size = 40, 4 << 20
	var made, mostAhead atomic.Int64
	r, w := io.Pipe()
	go func() {
		for read := range int64(pieces) {
			mostAhead.Store(max(mostAhead.Load(), made.Load()-read))
			_, _ = io.CopyN(io.Discard, r, size)
		}
	}()
	err := WriteInOrder(t.Context(), w, pieces, func(dst []byte, _, _ int) []byte {
		made.Add(1)
		return slices.Grow(dst, size)[:size]
	})
	if limit := int64(2*Workers() + 3); err != nil || mostAhead.Load() > limit {
		t.Errorf("%d pieces were ahead, and %d may be; error %v", mostAhead.Load(), limit, err)
	}
}
