package table

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

// Cells with room after them, packed where there is room, take a short cut.
func TestEqualCellsPackToEqualBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	text := bytes.Repeat([]byte("0123456789"), 30)
	for range 3000 {
		var roomy, tight []Cell
		for range random.IntN(12) {
			gap := make([]Cell, []int{0, 0, 1, 127, 128}[random.IntN(5)])
			cell := Cell{
				Bytes:  text[random.IntN(10):][:[]int{0, 1, 16, 32, 33, 200}[random.IntN(6)]],
				Type:   Type(random.IntN(3)),
				Format: []Format{General, 1, 127, 128}[random.IntN(4)],
			}
			if len(cell.Bytes) == 0 && cell.Type == Untyped {
				cell.Format = General
			}
			roomy = append(append(roomy, gap...), cell)
			cell.Bytes = slices.Clip(cell.Bytes)
			tight = append(append(tight, gap...), cell)
		}
		packed := AppendPacked(make([]byte, 0, random.IntN(1000)), roomy)
		if !bytes.Equal(packed, Pack(tight)) || !slices.EqualFunc(Unpack(packed, len(roomy)), roomy, Cell.Identical) {
			t.Fatalf("%v packs to %q, and without room to %q", roomy, packed, Pack(tight))
		}
	}
}
