// Package frame has the settings of the zstd frames in a history.
package frame

import (
	"sync"

	"github.com/klauspost/compress/zstd"
)

var encoder = sync.OnceValue(func() *zstd.Encoder {
	const window = 1 << 20
	// The options are valid, so it cannot fail.
	e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithAllLitEntropyCompression(true),
		zstd.WithEncoderCRC(false), zstd.WithZeroFrames(true), zstd.WithWindowSize(window))
	return e
})

// Append appends some contents as one frame. Any goroutine may call it.
func Append(dst, contents []byte) []byte { return encoder().EncodeAll(contents, dst) }

// Unpacker returns a function that appends the contents of frames, and that any goroutine may call.
// It fails past so many bytes, which keeps a damaged size from exhausting memory.
func Unpacker(most uint64) func(dst, frames []byte) ([]byte, error) {
	decoder := sync.OnceValue(func() *zstd.Decoder {
		// The options are valid, so it cannot fail.
		d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecoderMaxMemory(most))
		return d
	})
	return func(dst, frames []byte) ([]byte, error) { return decoder().DecodeAll(frames, dst) }
}
