package scratch

import (
	"runtime"
	"testing"
	"weak"
)

func TestAPieceOfAnySizeHoldsItsAnchor(t *testing.T) {
	for _, size := range []int{1, UsualPiece, UsualPiece + 1} {
		anchor := new([64]byte)
		watched := weak.Make(anchor)
		inside := &(&Pieces{Anchor: anchor}).Next(size)[size-1]
		runtime.GC()
		runtime.GC()
		if watched.Value() == nil {
			t.Errorf("a piece for %d bytes let go of its anchor", size)
		}
		runtime.KeepAlive(inside)
	}
}
