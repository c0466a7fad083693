package parquet

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// unpack decompresses a page, which must come to exactly size bytes.
func (c *column) unpack(page []byte, size int) ([]byte, error) {
	if c.codec == format.Uncompressed || size == 0 {
		return take(&page, size), nil
	}
	if c.codec < 0 || int(c.codec) >= len(codecs) || codecs[c.codec] == nil {
		return nil, fmt.Errorf("the compression %s cannot be read; export the file again with snappy or zstd", c.codec)
	}
	if err := resize(c.budget, &c.unpacked, int64(size)); err != nil {
		return nil, err
	}
	out := c.unpacked[:size:size]
	n, err := codecs[c.codec](out, page)
	if err != nil || n != size {
		return nil, damaged("a page cannot be unpacked")
	}
	return out, nil
}

// Each codec fills dst, and allocates nothing in proportion to what src claims.
var codecs = [...]func(dst, src []byte) (int, error){
	format.Snappy: unpackSnappy,
	format.Gzip:   unpackGzip,
	format.Brotli: unpackBrotli,
	format.Lz4:    unpackHadoopLZ4,
	format.Zstd:   unpackZstd,
	format.Lz4Raw: unpackLZ4,
}

func unpackSnappy(dst, src []byte) (int, error) {
	if n, err := s2.DecodedLen(src); err != nil || n != len(dst) {
		return n, err
	}
	out, err := s2.Decode(dst, src)
	return len(out), err
}

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(0))
})

func unpackZstd(dst, src []byte) (int, error) {
	decoder, err := zstdDecoder()
	if err != nil {
		return 0, err
	}
	out, err := decoder.DecodeAll(src, dst[:0])
	return copy(dst, out), err // it moves elsewhere if it wants room to spare
}

func unpackGzip(dst, src []byte) (int, error) {
	r, err := gzip.NewReader(bytes.NewReader(src))
	if err != nil {
		return 0, err
	}
	return readExactly(dst, r)
}

func unpackBrotli(dst, src []byte) (int, error) {
	return readExactly(dst, brotli.NewReader(bytes.NewReader(src)))
}

// readExactly reads on to the end of the stream, where its checksum is tested.
func readExactly(dst []byte, r io.Reader) (int, error) {
	n, err := io.ReadFull(r, dst)
	if err != nil {
		return n, err
	}
	extra, err := io.Copy(io.Discard, io.LimitReader(r, 1))
	return n + int(extra), err
}

func unpackLZ4(dst, src []byte) (int, error) { return lz4.UncompressBlock(src, dst) }

// unpackHadoopLZ4 reads blocks that each follow their two sizes. Some writers
// gave this codec's number to a single bare block.
func unpackHadoopLZ4(dst, src []byte) (int, error) {
	done := 0
	for rest := src; len(rest) >= 8; {
		size := int(binary.BigEndian.Uint32(rest))
		packed := int(binary.BigEndian.Uint32(rest[4:]))
		rest = rest[8:]
		if packed > len(rest) {
			break
		}
		n, err := unpackLZ4(dst[done:], take(&rest, packed))
		if err != nil || n != size {
			break
		}
		done += size
		if len(rest) == 0 {
			return done, nil
		}
	}
	return unpackLZ4(dst, src)
}
