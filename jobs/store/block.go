package store

import (
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/store/columnar"
)

// The contents of a block are the rows as their source had them, their number and their lengths,
// a trailer with their lines and number formats, and last the size of the rows. Nothing in
// them depends on the process or on other blocks.

// blockEncoder holds the block that it was last given.
type blockEncoder struct {
	contents []byte
	// rows are within the first size bytes of the contents. Their cells have numbers among the formats.
	rows    []table.Span
	size    int
	formats []table.Format
	trailer []byte
}

func (e *blockEncoder) encode(block *table.Block, packed bool) {
	var formats table.FormatList
	number := formats.Number
	out := slices.Grow(e.contents[:0], len(block.Data)+columnar.Room)
	e.rows, e.trailer = e.rows[:0], e.trailer[:0]
	line := uint32(0)
	for _, span := range block.Rows {
		start := len(out)
		if packed {
			out = table.AppendReformatted(out, block.Row(span), number)
		} else {
			out = append(out, block.Row(span)...)
		}
		e.rows = append(e.rows, table.Span{Start: uint32(start), End: uint32(len(out))})
		// Lines go apart from lengths, because a run of ones compresses to nothing.
		e.trailer = binary.AppendUvarint(e.trailer, uint64(span.Line-line))
		line = span.Line
	}
	e.trailer = binary.AppendUvarint(e.trailer, uint64(len(formats.Codes)))
	for _, code := range formats.Codes {
		e.trailer = append(binary.AppendUvarint(e.trailer, uint64(len(code))), code...)
	}
	e.size = len(out)
	e.formats = formatsIn(e.trailer, len(e.rows))
	length := func(row int) uint32 { return e.rows[row].End - e.rows[row].Start }
	e.contents = appendAfterRows(out, len(e.rows), length, e.trailer)
}

// appendAfterRows completes the contents of a block.
func appendAfterRows(rows []byte, n int, length func(row int) uint32, trailer []byte) []byte {
	contents := binary.AppendUvarint(rows, uint64(n))
	for row := range n {
		contents = binary.AppendUvarint(contents, uint64(length(row)))
	}
	return binary.LittleEndian.AppendUint32(append(contents, trailer...), uint32(len(rows)))
}

// formatsIn returns those in the trailer of so many rows.
func formatsIn(trailer []byte, rows int) []table.Format {
	c := cursor(trailer)
	for ; rows > 0; c = c[1:] {
		if c[0] < 0x80 {
			rows--
		}
	}
	formats := make([]table.Format, c.number())
	for i := range formats {
		formats[i] = table.FormatOf(string(c.take(c.number())))
	}
	return formats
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
	formats := formatsIn(c, len(block.Rows))
	for i := range block.Rows {
		last.Line += uint32(c.number())
		block.Rows[i].Line = last.Line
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
