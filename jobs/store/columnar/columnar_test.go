package columnar

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/internal/table"
)

// kinds of column between them take every way of packing.
var kinds = []func(r *rand.Rand) string{
	func(*rand.Rand) string { return "" },
	func(*rand.Rand) string { return "the same in every row, and long" },
	func(r *rand.Rand) string { return fmt.Sprint("TRADE-2027-00000", r.IntN(1e6)) },
	func(r *rand.Rand) string { return fmt.Sprintf("%.2f", r.NormFloat64()*1e4) },
	func(r *rand.Rand) string { return []string{"", "\x00", "EUR", "EUR\x00", `"a, b"`}[r.IntN(5)] },
	func(r *rand.Rand) string { return fmt.Sprint("sixteen bytes and ", r.IntN(300), " more") },
	func(r *rand.Rand) string { return fmt.Sprintf("%x", r.Uint64()>>r.IntN(64)) },
	func(r *rand.Rand) string { return strings.Repeat("z", r.IntN(2000)) },
	func(r *rand.Rand) string { return string([]byte{byte(r.Int()), byte(r.Int()), byte(r.Int())}) },
}

func linesOf(seed uint64, rows int, columns []int) (text []byte) {
	r := rand.New(rand.NewPCG(seed, 0))
	for range rows {
		var fields []string
		for _, kind := range columns[:len(columns)-r.IntN(20)/19] {
			fields = append(fields, kinds[kind](r))
		}
		text = append(text, strings.Join(fields, ",")+"\n"...)
	}
	return text
}

func stripsOf(text []byte, fields int) ([]table.Strip, []table.Span) {
	var rows []table.Span
	at := uint32(0)
	for line := range bytes.SplitSeq(text, []byte("\n")) {
		rows = append(rows, table.Span{Start: at, End: at + uint32(len(line))})
		at += uint32(len(line)) + 1
	}
	return new(table.Cutter).Cut(",", fields, text, rows), rows
}

func roundTrip(e *Encoder, d *Decoder, text []byte, fields int) error {
	strips, rows := stripsOf(text, fields)
	if !Fits(len(rows), fields, len(text)) {
		return nil
	}
	if _, err := d.Open(e.Append(nil, strips)); err != nil {
		return err
	}
	got, lengths, err := d.Rows(0)
	if err != nil {
		return err
	}
	for i, span := range rows {
		if row := got[:lengths[i]]; !bytes.Equal(row, text[span.Start:span.End]) {
			return fmt.Errorf("%q came back as %q", text[span.Start:span.End], row)
		}
		got = got[lengths[i]:]
	}
	return nil
}

func TestEveryByteComesBack(t *testing.T) {
	var e Encoder
	var d Decoder
	rapid.Check(t, func(t *rapid.T) {
		columns := rapid.SliceOfN(rapid.IntRange(0, len(kinds)-1), 1, 5).Draw(t, "columns")
		text := linesOf(rapid.Uint64().Draw(t, "seed"), rapid.IntRange(0, 3000).Draw(t, "rows"), columns)
		e.Thorough = rapid.Bool().Draw(t, "thorough")
		if err := roundTrip(&e, &d, text, rapid.IntRange(0, 6).Draw(t, "fields")); err != nil {
			t.Fatal(err)
		}
	})
}

func FuzzRoundTrip(f *testing.F) {
	f.Add(linesOf(1, 40, []int{2, 3, 4, 6}), uint8(3), false)
	f.Fuzz(func(t *testing.T, text []byte, fields uint8, thorough bool) {
		if err := roundTrip(&Encoder{Thorough: thorough}, new(Decoder), text, int(fields)); err != nil {
			t.Fatal(err)
		}
	})
}

// FuzzDecoder holds that any bytes give an error, or rows that are as long as they are said to be.
func FuzzDecoder(f *testing.F) {
	strips, _ := stripsOf(linesOf(1, 40, []int{2, 3, 4, 6}), 4)
	for _, thorough := range []bool{false, true} {
		block := (&Encoder{Thorough: thorough}).Append(nil, strips)
		for at := 0; at < len(block); at += 29 {
			damaged := bytes.Clone(block)
			damaged[at] ^= 0x55
			f.Add(damaged)
		}
	}
	f.Fuzz(func(t *testing.T, block []byte) {
		var d Decoder
		n, err := d.Open(block)
		if err != nil {
			return
		}
		rows, lengths, err := d.Rows(0)
		size := 0
		for _, length := range lengths {
			size += int(length)
		}
		if err == nil && (size != len(rows) || len(lengths) != n) {
			t.Fatalf("%d rows of %d bytes, said to be %d of %d", len(lengths), len(rows), n, size)
		}
	})
}
