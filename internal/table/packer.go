package table

import (
	"encoding/binary"
	"fmt"

	"github.com/tieout-dev/tieout/internal/scratch"
)

// maxPackedBlock keeps a block's offsets far within 32 bits.
const maxPackedBlock = 512 << 20

// Packer builds one packed block at a time, for Rows that are computed as they
// are scanned. The zero Packer is ready to use.
type Packer struct {
	data  []byte
	rows  []Span
	arena scratch.Arena
}

// Add appends a row, with a line number that counts from the block's.
func (p *Packer) Add(line uint32, cells []Cell) error {
	start := len(p.data)
	p.data = AppendPacked(p.data, cells)
	switch {
	case len(p.data)-start > MaxRowBytes:
		return ErrRowTooLarge
	case len(p.data)+12*len(p.rows) > maxPackedBlock:
		return fmt.Errorf("a few rows grow to more than the limit of %d MiB; drop large columns before multiplying rows",
			maxPackedBlock>>20)
	}
	p.rows = append(p.rows, Span{Start: uint32(start), End: uint32(len(p.data)), Line: line})
	return nil
}

// Take fills block with the rows added since the last call, in bytes of its own.
// Nothing but a Packer may have filled it before.
func (p *Packer) Take(block *Block) {
	if block.fleeting {
		block.Data, p.data = p.data, block.Data
	} else {
		block.Data = p.arena.Copy(p.data)
	}
	block.Rows = append(block.Rows[:0], p.rows...)
	p.data, p.rows = p.data[:0], p.rows[:0]
}

// AppendSized appends a text after its length.
func AppendSized[T string | []byte](dst []byte, text T) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(text))), text...)
}
