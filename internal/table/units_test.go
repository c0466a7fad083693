package table

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cockroachdb/apd/v3"
	"golang.org/x/text/unicode/norm"
)

// awkwardCell returns a cell that is, or is nearly, a number, a date, an id or a name. As
// in a row, other bytes may follow it.
func awkwardCell(r *rand.Rand) Cell {
	words := []string{
		"", "", "-", ".", ".", "-", ",", " ", "/", ":", "0", "00", "+", "$", "%", "e", "E+", "(", ")",
		"T", "R", "XS", "Rs", "CR", "dr", "kr", "USD", "Mar", "pm", "Kim Bank",
		"é", "e\u0301", "５", "\u00a0", "€", "−", "@", "'", `="`, `"`, "\r\n", "true",
		"2024-", "12-", "13-", "02-", "31",
	}
	var text []byte
	for range 1 + r.IntN(3) {
		text = append(text, words[r.IntN(len(words))]...)
		for range r.IntN(2) * r.IntN(11) {
			text = append(text, byte('0'+r.IntN(10)))
		}
	}
	if r.IntN(10) == 0 {
		text = fmt.Appendf(nil, "%04d-%02d-%02d", r.IntN(2100), r.IntN(33), r.IntN(33))
	}
	n := len(text)
	text = append(text, strings.Repeat("7.,x"[r.IntN(4):], 40*r.IntN(2))...)
	return Cell{Bytes: text[:n], Type: Type(r.IntN(2))}
}

func TestShortcutsAgreeWithTheParser(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var parser Parser
	numbers, unremarkable := 0, 0
	for range 400_000 {
		cell := awkwardCell(r)
		parser.Reset()
		if units, scale, ok := (*Reading)(nil).Units(&cell); ok {
			numbers++
			if got := (Value{Number, AppendUnits(nil, units, scale)}); !got.Equal(parser.Value(&Reading{}, cell)) {
				t.Fatalf("%q is read as %s", cell.Bytes, got.Text)
			}
		}
		if cell.Unremarkable() {
			unremarkable++
			if shape := parser.Shape(cell); shape.Local() || shape == Code || shape == PointOrMark {
				t.Fatalf("%q has shape %d", cell.Bytes, shape)
			}
		}
		if composed(cell.Bytes) && (!norm.NFC.IsNormal(cell.Bytes) || bytes.ContainsAny(cell.Bytes, "\r\x00")) {
			t.Fatalf("%q is not composed", cell.Bytes)
		}
		var a Affixes
		if betweenDigits(cell.Bytes) && a.parse(cell.Bytes) && len(a.mark) > 0 {
			t.Fatalf("%q has a currency", cell.Bytes)
		}
	}
	if numbers < 5000 || unremarkable < 20_000 {
		t.Errorf("only %d numbers and %d unremarkable cells", numbers, unremarkable)
	}
}

func TestUnitsAddUpExactly(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 20_000 {
		var sum Sum
		var want apd.Decimal
		for range 1 + r.IntN(6) {
			units, scale := (r.Int64N(2e16)-1e16)>>r.IntN(54), r.IntN(12)
			sum.AddUnits(units, scale)
			_, _ = apd.BaseContext.Add(&want, &want, apd.New(units, int32(-scale)))
		}
		if got := sum.Value(); !got.Equal(new(Parser).Value(&Reading{}, Cell{Bytes: want.Append(nil, 'f')})) {
			t.Fatalf("got %s, want %s", got.Text, want.Text('f'))
		}
	}
}
