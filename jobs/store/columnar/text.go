package columnar

import (
	"encoding/binary"
	"slices"

	"github.com/klauspost/compress/huff0"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/store/frame"
)

// The methods of packing a text.
const (
	verbatim = iota
	// nibbles is for the sixteen characters from + to :, which spell numbers, dates and times.
	nibbles
	huffman
	searched
)

const (
	ones        = 0x0101010101010101
	firstNibble = ones * '+'
	lowNibbles  = ones * 0x0f
	// shortText is not worth a table of codes.
	shortText = 64
)

var decompress = frame.Unpacker(largestBlock)

// textCoder packs and unpacks texts.
type textCoder struct {
	huffman huff0.Scratch
	buffer  []byte
}

// append appends a text, whose spare capacity it may write to.
func (c *textCoder) append(dst, text []byte, thorough bool) []byte {
	method, packed := c.pack(text, thorough)
	if len(packed) >= len(text) {
		method, packed = verbatim, text
	}
	return table.AppendSized(binary.AppendUvarint(append(dst, method), uint64(len(text))), packed)
}

func (c *textCoder) pack(text []byte, thorough bool) (method byte, packed []byte) {
	switch {
	case len(text) < shortText:
		return verbatim, text
	case !thorough && c.packNibbles(text):
		return nibbles, c.buffer
	case !thorough:
		c.huffman.Reuse = huff0.ReusePolicyNone
		if packed, _, err := huff0.Compress4X(text, &c.huffman); err == nil {
			return huffman, packed
		}
	}
	c.buffer = frame.Append(c.buffer[:0], text)
	return searched, c.buffer
}

// packNibbles lays each second word over the one before it.
func (c *textCoder) packNibbles(text []byte) bool {
	const padding = "++++++++++++++++"
	text = append(text, padding[:-len(text)&15]...)
	c.buffer = slices.Grow(c.buffer[:0], len(text)/2)[:len(text)/2]
	for to := c.buffer; len(text) >= 16 && len(to) >= 8; text, to = text[16:], to[8:] {
		low := binary.LittleEndian.Uint64(text) - firstNibble
		high := binary.LittleEndian.Uint64(text[8:]) - firstNibble
		if (low|high)&^lowNibbles != 0 {
			return false
		}
		binary.LittleEndian.PutUint64(to, low|high<<4)
	}
	return true
}

// read returns a text, which is valid until the next call.
func (c *textCoder) read(r *reader) (_ []byte, err error) {
	method, size, packed := r.number(searched), r.number(largestBlock), r.sized()
	text := slices.Grow(c.buffer[:0], size+Room)
	switch method {
	case verbatim:
		text = append(text, packed...)
	case nibbles:
		for ; len(packed) >= 8; packed = packed[8:] {
			both := binary.LittleEndian.Uint64(packed)
			text = binary.LittleEndian.AppendUint64(text, both&lowNibbles+firstNibble)
			text = binary.LittleEndian.AppendUint64(text, both>>4&lowNibbles+firstNibble)
		}
		text = text[:min(len(text), size)]
	case huffman:
		text, err = c.readHuffman(text, packed, size)
	case searched:
		text, err = decompress(text, packed)
	}
	if err != nil || r.failed || len(text) != size {
		return nil, ErrMalformed
	}
	c.buffer = text
	return text, nil
}

func (c *textCoder) readHuffman(buffer, packed []byte, size int) ([]byte, error) {
	_, packed, err := huff0.ReadTable(packed, &c.huffman)
	if err != nil {
		return nil, err
	}
	// The capacity tells it the size.
	text, err := c.huffman.Decoder().Decompress4X(buffer[:0:size], packed)
	return buffer[:len(text)], err
}
