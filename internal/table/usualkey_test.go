package table

import (
	"bytes"
	"math/bits"
	"math/rand/v2"
	"strings"
	"testing"
)

// oddRow is a few fields that are usual, or nearly so.
func oddRow(random *rand.Rand, separator string) []byte {
	pieces := []string{
		"A", "t", "true", "T1000", "7", "0", "12", "2024-02-29", "2023-02-29", "-", ".", "/", ":", "_", "{", "E5", " ",
		`"`, `"a` + separator + `b"`, "é", "\u00a0", "\t", "=", strings.Repeat("x", 45), "",
	}
	row := make([]byte, 0, 600)
	for range 1 + random.IntN(5) {
		for range 1 + random.IntN(4)/2 {
			row = append(row, pieces[random.IntN(len(pieces))]...)
		}
		row = append(row, separator...)
	}
	return row[:len(row)-1]
}

func TestUsualKeysAgreeWithValues(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	usual := 0
	for range 100_000 {
		part := Part{Separator: []string{",", ";", "\t", "|"}[random.IntN(4)], Fields: []int{0, 1, 2, 3}}
		projection := part.Project(random.Perm(2 + random.IntN(3))[:1+random.IntN(2)])
		readings := []Reading{{Text: random.IntN(3) == 0}, {FoldCase: random.IntN(9) == 0}}[:projection.width]
		row := oddRow(random, part.Separator)
		copy(row[len(row):cap(row)], []string{"\n", "7", "x,"}[random.IntN(3)]) // no part of the row
		keys := NewUsualKeys(projection, readings)
		got, kinds := keys.Append(nil, row)
		if kinds == 0 {
			continue
		}
		usual++
		var want []byte
		for i, cell := range new(Splitter).Split(projection, row) {
			value := new(Parser).Value(&readings[i], cell)
			want = value.AppendOrdered(want)
			if kind := Kind(bits.TrailingZeros8(uint8(kinds >> (8 * i)))); kind != value.Kind {
				t.Fatalf("part %d of %q has kind %d, want %d", i, row, kind, value.Kind)
			}
		}
		if !bytes.Equal(got, want) {
			t.Fatalf("the key of %q is %q, want %q", row, got, want)
		}
	}
	if usual < 5000 {
		t.Errorf("only %d keys were usual", usual)
	}
}

func TestLeadingKeysAreUsualOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	part := Part{Separator: ",", Fields: []int{0, 1}}
	taken := 0
	for range 20_000 {
		var block Block
		for range 3 {
			start := len(block.Data)
			block.Data = append(block.Data, oddRow(random, ",")...)
			block.Rows = append(block.Rows, Span{Start: uint32(start), End: uint32(len(block.Data))})
		}
		block.Data = append(block.Data, make([]byte, random.IntN(60))...)
		keys := NewUsualKeys(part.Project([]int{random.IntN(8) / 7}), []Reading{{Text: random.IntN(3) == 0}})
		allowed := KeyKinds(1<<Text|1<<Number) &^ (1 << random.IntN(8))
		var ends [3]int
		got, n := keys.AppendLeading([]byte("kept"), &block, block.Rows, allowed, ends[:])
		want := []byte("kept")
		for i, span := range block.Rows[:n] {
			var kinds KeyKinds
			if want, kinds = keys.Append(want, block.Row(span)); kinds&allowed == 0 || ends[i] != len(want) {
				t.Fatalf("%q is taken, with kinds %b and its end at %d", block.Row(span), kinds, ends[i])
			}
		}
		if !bytes.Equal(got, want) {
			t.Fatalf("the keys of %q are %q, want %q", block.Data, got, want)
		}
		taken += n
	}
	if taken < 2000 {
		t.Errorf("only %d keys were taken", taken)
	}
}

func TestShortCutsAgreeWithSplitting(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	part := Part{Separator: ",", Fields: []int{2, 0, -1, 1, 4, 3}}
	projection := part.Project([]int{4, 0, 1, 2, 5})
	picked := 0
	for range 50_000 {
		row := oddRow(random, part.Separator)
		want := new(Splitter).Split(projection, row)
		for place := range want {
			if got, ok := projection.Pick(row, place); ok && !got.Identical(want[place]) {
				t.Fatalf("cell %d of %q is %q, want %q", place, row, got.Bytes, want[place].Bytes)
			} else if ok {
				picked++
			}
		}
		from := random.IntN(len(row) + 1)
		to := min(len(row), from+random.IntN(3))
		edit := []string{"", "1", "xy", ",", `"`, " "}[random.IntN(6)]
		changed := bytes.Join([][]byte{row[:from], row[to:]}, []byte(edit))
		got, first, end := new(Splitter).SplitBeside(projection, changed, row, want)
		for place, cell := range new(Splitter).Split(projection, changed) {
			if !got[place].Identical(cell) || (place < first || place >= end) && !cell.Identical(want[place]) {
				t.Fatalf("beside %q, cell %d of %q is %q, want %q", row, place, changed, got[place].Bytes, cell.Bytes)
			}
		}
	}
	if picked < 50_000 {
		t.Errorf("only %d cells were picked", picked)
	}
}
