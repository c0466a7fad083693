package store

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/table"
)

// A stored block is the rows as their source had them, then their places and their
// number formats, and last the size of the rows. Nothing in it depends on the
// process or on other blocks.

type blockEncoder struct {
	out, tail []byte
}

// encode returns the stored form of a block, which is valid until the next call.
func (e *blockEncoder) encode(block *table.Block, packed bool) []byte {
	var formats table.FormatList
	number, line := formats.Number, uint32(0)
	out := e.out[:0]
	tail := binary.AppendUvarint(e.tail[:0], uint64(len(block.Rows)))
	for _, span := range block.Rows {
		start := len(out)
		if packed {
			out = table.AppendReformatted(out, block.Row(span), number)
		} else {
			out = append(out, block.Row(span)...)
		}
		tail = binary.AppendUvarint(tail, uint64(len(out)-start))
	}
	// Lines go apart from lengths, because a run of ones compresses to nothing.
	for _, span := range block.Rows {
		tail = binary.AppendUvarint(tail, uint64(span.Line-line))
		line = span.Line
	}
	tail = binary.AppendUvarint(tail, uint64(len(formats.Codes)))
	for _, code := range formats.Codes {
		tail = append(binary.AppendUvarint(tail, uint64(len(code))), code...)
	}
	e.out = binary.LittleEndian.AppendUint32(append(out, tail...), uint32(len(out)))
	e.tail = tail
	return e.out
}

func decodeBlock(stored []byte, line int) table.Block {
	size := binary.LittleEndian.Uint32(stored[len(stored)-4:])
	c := cursor(stored[size:])
	block := table.Block{Data: stored[:size], Line: line, Rows: make([]table.Span, c.number())}
	var last table.Span
	for i := range block.Rows {
		last.Start, last.End = last.End, last.End+uint32(c.number())
		block.Rows[i] = last
	}
	for i := range block.Rows {
		last.Line += uint32(c.number())
		block.Rows[i].Line = last.Line
	}
	formats := make([]table.Format, c.number())
	for i := range formats {
		formats[i] = table.FormatOf(string(c.take(c.number())))
	}
	if len(formats) == 0 {
		return block
	}
	data := make([]byte, 0, len(block.Data))
	for i, span := range block.Rows {
		start := len(data)
		data = table.AppendReformatted(data, block.Row(span), func(f table.Format) table.Format { return formats[f] })
		block.Rows[i].Start = uint32(start)
		block.Rows[i].End = uint32(len(data))
	}
	block.Data = data
	return block
}

// entry is a line of a snapshot's index. A page of them is one blob.
type entry struct {
	block Hash
	line  int
	// keys holds two bytes of the hash of each row's key, so that one key's rows
	// are found without unpacking the other blocks.
	keys []byte
}

func keyMark(key []byte) uint16 { return uint16(xxh3.Hash(key)) }

func encodePage(entries []entry) (page []byte) {
	for _, e := range entries {
		page = binary.AppendUvarint(append(page, e.block[:]...), uint64(e.line))
		page = append(binary.AppendUvarint(page, uint64(len(e.keys))), e.keys...)
	}
	return page
}

func decodePage(page []byte) (entries []entry) {
	for c := cursor(page); len(c) > 0; {
		entries = append(entries, entry{block: Hash(c.take(len(Hash{}))), line: c.number(), keys: c.take(c.number())})
	}
	return entries
}

// rowsMarked returns the rows of the entry's block that may have a key.
func (e *entry) rowsMarked(mark uint16) (rows []int) {
	for at := 0; at < len(e.keys); at += 2 {
		if binary.LittleEndian.Uint16(e.keys[at:]) == mark {
			rows = append(rows, at/2)
		}
	}
	return rows
}

// cursor reads bytes whose hash has been checked.
type cursor []byte

func (c *cursor) number() int {
	n, size := binary.Uvarint(*c)
	*c = (*c)[size:]
	return int(n)
}

func (c *cursor) take(n int) []byte {
	taken := (*c)[:n]
	*c = (*c)[n:]
	return taken
}
