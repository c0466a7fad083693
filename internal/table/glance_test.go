package table

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestAGlanceAgreesWithACloseLook(t *testing.T) {
	var places [][]string
	for _, choices := range []string{
		"|||-|V|Mar |€ |Zoë|USD |true", "|0|1|02|12|25|31|123|2024|0999", "|.|,|/|-|−", "|5|02|12|13|234", "||.|,|/|-",
		"||2024|29|31|0024|x",
	} {
		places = append(places, strings.Split(choices, "|"))
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 200_000 {
		var text []byte
		for _, choices := range places {
			text = append(text, choices[random.IntN(len(choices))]...)
		}
		if len(text) == 0 {
			continue
		}
		var parser Parser
		padded := append(append(make([]byte, 0, 64), text...), "00"...)
		value := func(text []byte) Value { return parser.Value(&Reading{}, Cell{Bytes: text}) }
		if zeroPadded(padded[:len(text)], padded) && !value(text).Equal(value(padded)) {
			t.Fatalf("%q is taken for %q", text, padded)
		}
		if quick, ok := usualShape(text); ok && quick != parser.shapeOf(text) {
			t.Fatalf("%q has shape %d at a glance, and %d otherwise", text, quick, parser.shapeOf(text))
		}
	}
}

func TestAGlanceKnowsOnlyCellsThatAreTheirOwnValues(t *testing.T) {
	pieces := []string{
		"", "", "", " ", "a", "Ltd.", "Zoë", "e\u0301", "Ł", "\u00a0", "\u0085", "à", "\r\n", "€", "−", "５", "'", `="`, `"`,
		"USD", "R", "CR", "true", "Mar", "/", ":", ".", ",", "-", "%", "0", "7", "2024", "2023-02", "2024-12", "-28", "-29",
		"-31", "-00", "12345678",
	}
	random := rand.New(rand.NewPCG(2, 2))
	known := map[Kind]bool{}
	for range 300_000 {
		text := make([]byte, 0, 64)
		for range 1 + random.IntN(5) {
			text = append(text, pieces[random.IntN(len(pieces))]...)
		}
		copy(text[len(text):cap(text)], "9\x00,e\u0301") // what follows a cell is no part of it
		var parser Parser
		cell := Cell{Bytes: text}
		kind, unremarkable := cell.Glance()
		known[kind] = true
		if value := parser.Value(&Reading{}, cell); kind != Empty && !value.Equal(Value{kind, text}) {
			t.Fatalf("%q is of kind %d at a glance, and its value is %q of kind %d", text, kind, value.Text, value.Kind)
		}
		shape := parser.Shape(cell)
		if (unremarkable || cell.Unremarkable()) && (shape.Local() || shape == Code || shape == PointOrMark) {
			t.Fatalf("%q is taken for unremarkable, and has shape %d", text, shape)
		}
	}
	if !known[Text] || !known[Number] || !known[Date] {
		t.Errorf("only these kinds were known: %v", known)
	}
}

func TestSameBytesMissesNoByte(t *testing.T) {
	for n := range 200 {
		a := []byte(strings.Repeat("x", n))
		if !SameBytes(a, slices.Clone(a)) || SameBytes(a, append(slices.Clone(a), 'x')) {
			t.Fatalf("%d bytes are misjudged", n)
		}
		for at := range n {
			b := slices.Clone(a)
			b[at] = 'y'
			if SameBytes(a, b) {
				t.Fatalf("a difference at %d of %d bytes is missed", at, n)
			}
		}
	}
}

func TestOnlyIdenticalCellsAreSurelySo(t *testing.T) {
	cell := func(text string, after byte) Cell {
		return Cell{Bytes: append([]byte(text), bytes.Repeat([]byte{after}, 40)...)[:len(text)]}
	}
	for n := range 40 {
		text := strings.Repeat("x", n)
		typed, formatted, tight := cell(text, 0), cell(text, 0), Cell{Bytes: slices.Clip([]byte(strings.ToUpper(text)))}
		typed.Type, formatted.Format = TypeText, 1
		others := []Cell{cell(text, 'b'), cell(text+"a", 'a'), typed, formatted}
		if n > 0 {
			others = append(others, tight)
		}
		for at := range n {
			others = append(others, cell(text[:at]+"y"+text[at+1:], 'a'))
		}
		got := SurelyIdentical(slices.Repeat([]Cell{cell(text, 'a')}, len(others)), others)
		if want := uint64(oneIf(n <= longestUsual)); got != want {
			t.Errorf("cells of %d bytes: got %b, want %b", n, got, want)
		}
	}
}
