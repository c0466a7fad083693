package columnar

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/table"
)

const (
	slotBits     = 13
	mostDistinct = 1 << (slotBits - 2)
	// A strip is given up on if nearly all its first pieces are distinct, or new ones come as fast after them.
	trialPieces, mostInTrial = 128, 118
	// twoWords is the length up to which a mark is the whole piece.
	twoWords = 16
)

// dictionary numbers the distinct pieces of a strip.
type dictionary struct {
	// slots hold one more than a code, by the hash of its mark.
	slots    [1 << slotBits]uint16
	marks    [mostDistinct]mark
	distinct table.Strip
	codes    []uint32
}

// mark stands for a piece: its first word, its second or else its hash, and its length.
type mark struct {
	first, second uint64
	length        uint32
}

// wordMasks keep, for each length, that many bytes of two words.
var wordMasks = func() (masks [twoWords + 1][2]uint64) {
	for n := range masks {
		masks[n] = [2]uint64{1<<(8*n) - 1, 1<<(8*max(0, n-8)) - 1}
	}
	return masks
}()

// fill reports whether the pieces repeat enough to be worth their codes.
func (d *dictionary) fill(strip *table.Strip) bool {
	clear(d.slots[:])
	d.distinct = table.Strip{Data: strip.Data, Starts: d.distinct.Starts[:0], Ends: d.distinct.Ends[:0]}
	d.codes = slices.Grow(d.codes[:0], strip.Len())[:strip.Len()]
	most := min(mostDistinct, strip.Len()*2/3)
	first, second := min(trialPieces, strip.Len()), min(3*trialPieces, strip.Len())
	return d.enter(strip, 0, first, min(most, mostInTrial)) &&
		d.enter(strip, first, second, min(most, max(trialPieces, d.distinct.Len()*11/4))) &&
		d.enter(strip, second, strip.Len(), most)
}

// enter gives some pieces their codes, unless that makes too many distinct.
func (d *dictionary) enter(strip *table.Strip, from, to, most int) bool {
	data, starts, ends, codes := strip.Data, strip.Starts[:to], strip.Ends[:to], d.codes[:to]
	for i := from; i < to; i++ {
		start, end := starts[i], ends[i]
		words := (*[twoWords]byte)(data[start : start+twoWords])
		m := mark{length: end - start}
		masks := &wordMasks[min(m.length, twoWords)]
		m.first = binary.LittleEndian.Uint64(words[:]) & masks[0]
		m.second = binary.LittleEndian.Uint64(words[8:]) & masks[1]
		if m.length > twoWords {
			m.second = xxh3.Hash(data[start:end])
		}
		for slot := (m.first*0x9e3779b97f4a7c15 + m.second*0xc2b2ae3d27d4eb4f) >> (64 - slotBits); ; slot++ {
			entry := &d.slots[slot%(1<<slotBits)]
			if *entry == 0 {
				if !d.add(m, start, most) {
					return false
				}
				*entry = uint16(d.distinct.Len())
			}
			code := (*entry - 1) % mostDistinct
			if d.marks[code] == m && (m.length <= twoWords || bytes.Equal(data[start:end], d.distinct.Piece(int(code)))) {
				codes[i] = uint32(code)
				break
			}
		}
	}
	return true
}

func (d *dictionary) add(m mark, start uint32, most int) bool {
	if d.distinct.Len() >= most {
		return false
	}
	d.marks[d.distinct.Len()] = m
	d.distinct.Starts = append(d.distinct.Starts, start)
	d.distinct.Ends = append(d.distinct.Ends, start+m.length)
	return true
}
