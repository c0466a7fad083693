package parquet

import (
	"encoding/binary"

	"github.com/parquet-go/parquet-go/format"

	"github.com/tieout-dev/tieout/internal/table"
)

// decodeValues leaves a page's values as indexes, or else in the plain encoding
// with a byte for each boolean.
func (c *column) decodeValues(count int, data []byte, encoding format.Encoding) (err error) {
	oldDictionary := encoding == format.PlainDictionary //nolint:staticcheck // writers still use it
	c.indexed = encoding == format.RLEDictionary || oldDictionary
	switch {
	case c.indexed:
		width := take(&data, 1)[0]
		c.indexes.unread, c.indexes.ready = count, nil
		c.indexes.runs, err = newRuns(data, int(width))
		return err
	case c.physical == format.Boolean:
		err = c.decodeBooleans(count, data, encoding)
	case encoding == format.Plain:
		c.plain = data
		return nil
	case encoding == format.ByteStreamSplit && c.width > 0:
		err = c.joinStreams(count, data)
	case encoding == format.DeltaBinaryPacked && (c.physical == format.Int32 || c.physical == format.Int64):
		_, err = c.decodeDeltas(&c.decoded, count, data, c.width)
	case encoding == format.DeltaLengthByteArray, encoding == format.DeltaByteArray:
		err = c.decodeStrings(count, data, encoding == format.DeltaByteArray)
	default:
		return unknownEncoding(encoding)
	}
	c.plain = c.decoded
	return err
}

func uvarint(data *[]byte) uint64 {
	n, length := binary.Uvarint(*data)
	if length <= 0 {
		panic(overrun{})
	}
	take(data, length)
	return n
}

func varint(data *[]byte) int64 {
	n := uvarint(data)
	return int64(n>>1) ^ -int64(n&1)
}

func (c *column) decodeBooleans(count int, data []byte, encoding format.Encoding) error {
	if err := resize(c.budget, &c.decoded, int64(count)); err != nil {
		return err
	}
	switch encoding {
	case format.Plain:
		data = take(&data, (count+7)/8)
		for i := range c.decoded {
			c.decoded[i] = data[i/8] >> (i % 8) & 1
		}
	case format.RLE:
		bits := indexes{runs: runs{data: takeCounted(&data), width: 1}, unread: count}
		for i := range c.decoded {
			c.decoded[i] = byte(bits.take(1)[0])
		}
	default:
		return unknownEncoding(encoding)
	}
	return nil
}

// joinStreams reads values whose first bytes are stored together, then their second, and so on.
func (c *column) joinStreams(count int, data []byte) error {
	if len(data) != count*c.width {
		return damaged("a page has the wrong size")
	}
	if err := resize(c.budget, &c.decoded, int64(len(data))); err != nil {
		return err
	}
	for stream := range c.width {
		for i, b := range take(&data, count) {
			c.decoded[i*c.width+stream] = b
		}
	}
	return nil
}

// decodeDeltas reads integers stored as their differences, writes each in width
// bytes, and returns the data that follows them.
func (c *column) decodeDeltas(into *[]byte, count int, data []byte, width int) ([]byte, error) {
	blockSize := uvarint(&data)
	miniblocks := uvarint(&data)
	total := uvarint(&data)
	value := varint(&data)
	if total != uint64(count) || blockSize > 1<<24 || miniblocks == 0 || blockSize < 8*miniblocks {
		return nil, damaged("a page's counts disagree")
	}
	if err := resize(c.budget, into, int64(count*width+8)); err != nil {
		return nil, err
	}
	// Each value is written in 8 bytes, and the next overwrites what it did not need.
	out, miniblockSize := *into, int(blockSize/miniblocks)
	binary.LittleEndian.PutUint64(out, uint64(value))
	for done := 1; done < count; {
		least := varint(&data)
		for _, bits := range take(&data, int(miniblocks)) {
			if done == count {
				break
			}
			if bits > 64 {
				return nil, damaged("a difference is too wide")
			}
			n := min(miniblockSize, count-done)
			value = addUpDeltas(out[done*width:], width, value, least, miniblock{data, n, int(bits)})
			take(&data, min(miniblockSize*int(bits)/8, len(data)))
			done += n
		}
	}
	*into = out[:count*width]
	return data, nil
}

// miniblock is some numbers of so many bits each, at the start of data.
type miniblock struct {
	data        []byte
	count, bits int
}

// addUpDeltas writes the values that follow one, in width bytes each, and returns the last.
func addUpDeltas(out []byte, width int, value, least int64, deltas miniblock) int64 {
	var room [64]uint32
	if deltas.bits > 32 || deltas.count > len(room) {
		for i := range deltas.count {
			value += least + int64(bitsAt(deltas.data, i, deltas.bits))
			binary.LittleEndian.PutUint64(out[i*width:], uint64(value))
		}
		return value
	}
	if deltas.bits > 0 {
		unpackBits(room[:deltas.count], deltas.data, deltas.bits)
	}
	for i, delta := range room[:deltas.count] {
		value += least + int64(delta)
		binary.LittleEndian.PutUint64(out[i*width:], uint64(value))
	}
	return value
}

// decodeStrings reads byte arrays that follow all their lengths. If prefixed,
// each also takes some bytes from the start of the one before.
func (c *column) decodeStrings(count int, data []byte, prefixed bool) (err error) {
	if prefixed {
		if data, err = c.decodeDeltas(&c.prefixes, count, data, 4); err != nil {
			return err
		}
	}
	if data, err = c.decodeDeltas(&c.lengths, count, data, 4); err != nil {
		return err
	}
	shared := func(i int) int {
		if !prefixed {
			return 0
		}
		return int(binary.LittleEndian.Uint32(c.prefixes[4*i:]))
	}
	size := int64(4*count + len(data))
	for i := 0; prefixed && i < count; i++ {
		size += int64(shared(i))
	}
	if err := resize(c.budget, &c.decoded, size+shortText); err != nil {
		return err
	}
	if !prefixed && c.width == 0 {
		c.decoded = c.decoded[:interleave(c.decoded, c.lengths, data)]
		return nil
	}
	out, previous := c.decoded[:0], []byte(nil)
	for i := range count {
		prefix := take(&previous, shared(i))
		suffix := take(&data, int(binary.LittleEndian.Uint32(c.lengths[4*i:])))
		length := len(prefix) + len(suffix)
		if c.width == 0 {
			out = binary.LittleEndian.AppendUint32(out, uint32(length))
		} else if length != c.width {
			return damaged("a value has the wrong length")
		}
		start := len(out)
		out = append(append(out, prefix...), suffix...)
		previous = out[start:]
	}
	c.decoded = out
	return nil
}

// interleave writes each text after its length, and returns where they end. out has shortText bytes to spare.
func interleave(out, lengths, texts []byte) (end int) {
	for ; len(lengths) >= 4; lengths = lengths[4:] {
		length := int(binary.LittleEndian.Uint32(lengths))
		to, from := out[end:], texts
		text := take(&texts, length)
		*(*[4]byte)(to) = [4]byte(lengths)
		if length <= shortText && len(from) >= shortText {
			table.MoveShort(to[4:], from)
		} else {
			copy(to[4:], text)
		}
		end += 4 + length
	}
	return end
}
