package parquet

import (
	"encoding/binary"

	"github.com/parquet-go/bitpack"
)

// bitsAt returns the ith of the numbers packed in data, each of so many bits.
func bitsAt(data []byte, i, width int) uint64 {
	at, shift := i*width/8, i*width%8
	if at+8 <= len(data) && width <= 56 {
		return binary.LittleEndian.Uint64(data[at:]) >> shift & (1<<width - 1)
	}
	var window [9]byte
	take(&data, at)
	copy(window[:], take(&data, (shift+width+7)/8))
	return (binary.LittleEndian.Uint64(window[:])>>shift | uint64(window[8])<<(64-shift)) & (1<<width - 1)
}

// unpackBits fills out with the numbers that are packed at the start of data.
func unpackBits(out []uint32, data []byte, width int) {
	// The library reads some way beyond them.
	if width > 0 && len(data) >= (len(out)*width+7)/8+bitpack.PaddingInt32 {
		bitpack.Unpack(out, data, uint(width))
		return
	}
	for i := range out {
		out[i] = uint32(bitsAt(data, i, width))
	}
}

// isOneRun reports whether runs start with count repeats of a level, which takes one byte.
func isOneRun(runs []byte, count int, level uint32) bool {
	header, at := binary.Uvarint(runs)
	return at > 0 && at < len(runs) && header&1 == 0 && header>>1 >= uint64(count) && uint32(runs[at]) == level
}

// runs reads numbers of so many bits, in runs that are either repeated or bit-packed.
type runs struct {
	data  []byte
	width int
	// left is how many numbers the run at hand still has. Unless they are packed, they all have the value.
	left   uint64
	packed bool
	value  uint32
}

func newRuns(data []byte, width int) (runs, error) {
	if width > 32 {
		return runs{}, damaged("an index is too wide")
	}
	return runs{data: data, width: width}, nil
}

// read fills out, which may be the last of the numbers. If they go on inside a group of eight, which
// cannot be cut, it leaves that and returns fewer.
func (r *runs) read(out []uint32, last bool) []uint32 {
	const group = 8
	for rest := out; len(rest) > 0; {
		if r.left == 0 {
			r.startRun()
		}
		n := int(min(r.left, uint64(len(rest))))
		switch {
		case !r.packed:
			for i := range rest[:n] {
				rest[i] = r.value
			}
		case n < group && n > 0 && !last:
			return out[:len(out)-len(rest)]
		default:
			if !last {
				n -= n % group
			}
			unpackBits(rest[:n], r.data, r.width)
			take(&r.data, n*r.width/8)
		}
		r.left -= uint64(n)
		rest = rest[n:]
	}
	return out
}

func (r *runs) startRun() {
	header := uvarint(&r.data)
	r.left, r.packed = header>>1, header&1 != 0
	if r.packed {
		r.left = 8 * min(r.left, 1<<32)
	} else {
		r.value = uint32(bitsAt(take(&r.data, (r.width+7)/8), 0, r.width))
	}
}

// decodeRuns reads all of count numbers.
func (c *column) decodeRuns(into *[]uint32, count int, data []byte, width int) error {
	all, err := newRuns(data, width)
	if err != nil {
		return err
	}
	if err := resize(c.budget, into, int64(count)); err != nil {
		return err
	}
	all.read(*into, true)
	return nil
}

// indexes are those of a page. They are unpacked a few at a time, and so never leave the cache.
type indexes struct {
	runs
	// unread counts those that are still packed, and ready are the next ones, in room.
	unread int
	ready  []uint32
	room   [2 * batchSize]uint32
}

// take returns the next n, up to batchSize, until the next call.
func (x *indexes) take(n int) []uint32 {
	if n > len(x.ready) {
		x.unpack()
	}
	taken := x.ready[:n]
	x.ready = x.ready[n:]
	return taken
}

func (x *indexes) unpack() {
	kept := copy(x.room[:], x.ready)
	wanted := min(len(x.room)-kept, x.unread)
	got := len(x.read(x.room[kept:kept+wanted], wanted == x.unread))
	x.unread -= got
	x.ready = x.room[:kept+got]
}
