package store

import (
	"encoding/binary"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/store/columnar"
	"github.com/tieout-dev/tieout/jobs/store/frame"
)

// A blob is stored as a zstd frame, or, if it is a block of rows, perhaps by columns. That form is
// the byte byColumns, the blob's hash, the block's trailer as a zstd frame with its size, the
// columns, and a checksum of all that, so that one column can be trusted without unpacking the others.
// The hash is that of the contents either way, so sharing and seals do not depend on the form.
const (
	byColumns    = 1
	checksumSize = 8
)

// largestBlob is above any block of rows, and keeps a damaged size from exhausting memory.
const largestBlob = 1 << 30

var (
	decompress = frame.Unpacker(largestBlob)
	decoders   = sync.Pool{New: func() any { return new(columnar.Decoder) }}
)

// packer returns the stored form of a blob, for which it may use an empty buffer.
type packer func(buffer []byte) ([]byte, error)

func compressed(contents []byte) packer {
	return func(buffer []byte) ([]byte, error) { return frame.Append(buffer, contents), nil }
}

func isByColumns(data []byte) bool { return len(data) > 0 && data[0] == byColumns }

// unpack returns the contents of a stored blob, if they have the hash.
func unpack(data []byte, hash Hash) ([]byte, bool) {
	if !isByColumns(data) {
		contents, err := decompress(nil, data)
		return contents, err == nil && hashOf(contents) == hash
	}
	decoder := decoders.Get().(*columnar.Decoder)
	defer decoders.Put(decoder)
	n, trailer, sound := openColumns(decoder, data, hash)
	if !sound {
		return nil, false
	}
	rows, lengths, err := decoder.Rows(2*n + len(trailer) + binary.MaxVarintLen64)
	if err != nil {
		return nil, false
	}
	contents := appendAfterRows(rows, n, func(row int) uint32 { return lengths[row] }, trailer)
	return contents, hashOf(contents) == hash
}

// intact reports whether a stored blob is as it was written under a hash.
func intact(data []byte, hash Hash) bool {
	if !isByColumns(data) {
		_, sound := unpack(data, hash)
		return sound
	}
	end := len(data) - checksumSize
	return end > len(hash) && Hash(data[1:]) == hash && xxh3.Hash(data[:end]) == binary.LittleEndian.Uint64(data[end:])
}

// openColumns has a decoder start on a block that is stored by columns, if that is intact.
func openColumns(decoder *columnar.Decoder, data []byte, hash Hash) (rows int, trailer []byte, sound bool) {
	if !intact(data, hash) {
		return 0, nil, false
	}
	data = data[1+len(hash) : len(data)-checksumSize]
	size, at := binary.Uvarint(data)
	if at <= 0 || size > uint64(len(data)-at) {
		return 0, nil, false
	}
	trailer, err := decompress(nil, data[at:][:size])
	if err == nil {
		rows, err = decoder.Open(data[at:][size:])
	}
	return rows, trailer, err == nil
}

// packing is a way to store a block. Each takes longer than the one before it.
type packing int32

const (
	quickColumns packing = iota
	thoroughColumns
	wholeRows
)

// blockPacker holds a block that is to be stored.
type blockPacker struct {
	blockEncoder
	hash Hash
	// strips are nil if it is not to be stored by columns.
	strips  []table.Strip
	columns columnar.Encoder
}

func (b *blockPacker) pack(how packing, buffer []byte) []byte {
	if how == wholeRows {
		return frame.Append(buffer, b.contents)
	}
	trailer := frame.Append(nil, b.trailer)
	data := append(append(buffer, byColumns), b.hash[:]...)
	data = append(binary.AppendUvarint(data, uint64(len(trailer))), trailer...)
	b.columns.Thorough = how == thoroughColumns
	data = b.columns.Append(data, b.strips)
	return binary.LittleEndian.AppendUint64(data, xxh3.Hash(data))
}

// packingChoice finds the quickest packing that suits a table, by trying them on a block now and then.
// Any goroutine may use it.
type packingChoice struct {
	packed atomic.Int64
	chosen atomic.Int32
}

// pack returns the stored form of a block.
func (c *packingChoice) pack(b *blockPacker, buffer []byte) []byte {
	const blocksPerTrial = 128
	if b.strips == nil {
		return b.pack(wholeRows, buffer)
	}
	if c.packed.Add(1)%blocksPerTrial != 1 {
		return b.pack(packing(c.chosen.Load()), buffer)
	}
	how, data := wholeRows, b.pack(wholeRows, nil)
	// Speed is worth a tenth more room, and a fiftieth of the rows' own size.
	allowed := len(data) + len(data)/10 + b.size/50
	for quicker := range wholeRows {
		if tried := b.pack(quicker, buffer); len(tried) <= allowed {
			how, data = quicker, tried
			break
		}
	}
	c.chosen.Store(int32(how))
	return data
}
