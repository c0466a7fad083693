package columnar

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/parquet-go/bitpack"
)

// appendNumbers appends numbers from least to most, and may change them.
func appendNumbers(dst []byte, numbers []uint32, least, most uint32) []byte {
	width := uint(bits.Len32(most - least))
	dst = append(binary.AppendUvarint(dst, uint64(least)), byte(width))
	if width == 0 {
		return dst
	}
	if least > 0 {
		for i := range numbers {
			numbers[i] -= least
		}
	}
	end := len(dst) + bitpack.ByteCount(width*uint(len(numbers)))
	room := withRoom(slices.Grow(dst, end-len(dst)+Room)[:end])
	clear(room[len(dst):])
	bitpack.Pack(room[len(dst):], numbers, width)
	return room[:end]
}

// reader reads bytes that may be damaged. Once it has failed, it gives nothing but zeros.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) fail() { r.rest, r.failed = nil, true }

func (r *reader) number(most int) int {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 || n > uint64(most) {
		r.fail()
		return 0
	}
	r.rest = r.rest[size:]
	return int(n)
}

func (r *reader) take(n int) []byte {
	if n > len(r.rest) {
		r.fail()
		return nil
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) sized() []byte { return r.take(r.number(len(r.rest))) }

// numbers reads n numbers into a buffer.
func (r *reader) numbers(buffer []uint32, n int) []uint32 {
	numbers := slices.Grow(buffer[:0], n)[:n]
	least := uint32(r.number(largestBlock + 1))
	width := uint(r.number(bits.Len(largestBlock)))
	packed := r.take(bitpack.ByteCount(width * uint(n)))
	if width == 0 || r.failed {
		clear(numbers)
	} else {
		bitpack.Unpack(numbers, withRoom(packed), width)
	}
	if least > 0 {
		for i := range numbers {
			numbers[i] += least
		}
	}
	return numbers
}
