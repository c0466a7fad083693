package parallel

import (
	"bytes"
	"errors"
	"io"
	"runtime"
	"strconv"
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
