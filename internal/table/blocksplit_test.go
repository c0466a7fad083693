package table

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestABlockIsSplitAsItsRowsAre(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	fields := []string{
		"", "", "a", "-12.50", " padded", "Zoë", strings.Repeat("long ", 12), strings.Repeat("x", 63), "2024-01-31", "12",
		`"a,b"`, ` "a ""b"""`, `5" disk`,
	}
	var splitter BlockSplitter
	for range 3000 {
		var block Block
		plain := len(fields) - 3*random.IntN(2)
		for range 10 {
			var row []string
			for range 7 + random.IntN(3) {
				row = append(row, fields[random.IntN(plain)])
			}
			start := len(block.Data)
			block.Data = append(block.Data, strings.Join(row, ",")+"\n"...)
			block.Rows = append(block.Rows, Span{Start: uint32(start), End: uint32(len(block.Data) - 1)})
		}
		part := Part{Separator: ",", Fields: random.Perm(8)}
		projection := part.Project(append(random.Perm(8)[random.IntN(9):], -1))
		splitter.Start(projection, &block)
		for _, span := range block.Rows[random.IntN(3):] {
			got, want := splitter.Split(span), new(Splitter).Split(projection, block.Row(span))
			if !slices.EqualFunc(got, want, Cell.Identical) {
				t.Fatalf("%q is split into %q, not %q", block.Row(span), Pack(got), Pack(want))
			}
		}
	}
}
