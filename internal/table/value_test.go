package table

import (
	"bytes"
	"flag"
	"math/big"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the same cases every time, unless the flag is given
	os.Exit(m.Run())
}

func read(r Reading, text string) Value {
	var p Parser
	return p.Value(&r, Cell{Bytes: []byte(text)})
}

func TestEquality(t *testing.T) {
	// Texts on one line are equal, and differ from those on every other line.
	classes := [][]string{
		{"", " ", "\t\u00a0"}, {"NA"}, {"NULL"}, {"NaN"}, {"-"}, {"."},
		{"1", "1.0", "1.00", " 1 ", "1.", "0.1e1", "10E-1"},
		{"0", "-0", "0.00", "-0.0", ".0", "0.0e5"},
		{"0.71", ".71", "7.1E-1"}, {"-0.71", "-.710"},
		{"7"}, {"007"}, {"+7"}, {"07.0"},
		{"2500", "2.5e3", "25E+2"}, {"25E2"}, {"3000"}, {"30E2"}, {"1.0e999999999"},
		{"12345678901234567890123456789"}, {"12345678901234567890123456788"}, {"0.1"}, {"0.10000000000000001"},
		{"crème", "cre\u0300me"}, {"Crème"}, {"a\r\nb", "a\nb"}, {"a b"}, {"a\u00a0b"}, {"true"}, {"TRUE"},
		{"2024-03-15", "2024-03-15T00:00:00", "2024-03-15 00:00", "2024-03-15 12:00:00.000 AM"},
		{"2024-03-15T10:00:00", "2024-03-15 10:00:00.000"}, {"2024-03-15T10:00:00.001"},
		{"2024-03-15T10:00:00Z", "2024-03-15 11:00:00+01", "2024-03-14T23:30:00-10:30", "2024-03-15T10:00:00 UTC"},
		{"2024-03-15T10:00:00.0000000001"}, {"2024-03-15T10:00:00.0000000002"},
		{"2023-02-29"}, {"2023-03-01"},
		{"09:30", "9:30:00", "09:30:00.0"}, {"21:30:00", "9:30 pm"}, {"36:00:00"}, {"136:00:00"},
	}
	for i, class := range classes {
		for j, other := range classes {
			for _, a := range class {
				for _, b := range other {
					if got := read(Reading{}, a).Equal(read(Reading{}, b)); got != (i == j) {
						t.Errorf("%q equals %q: %v", a, b, got)
					}
				}
			}
		}
	}
}

func TestSpelledValues(t *testing.T) {
	point := Reading{Spelling: Spelling{Decimal: DecimalPoint}}
	comma := Reading{Spelling: Spelling{Decimal: DecimalComma}}
	dmy := Reading{Spelling: Spelling{Dates: DayFirst}}
	for _, c := range []struct {
		reading    Reading
		text, want string
	}{
		{point, "(1,234.50)", "-1234.5"}, {point, "−5", "-5"}, {point, "1,23", "1,23"}, {point, "1234,567", "1234,567"},
		{point, "0,123", "0,123"}, {point, "1,234 567", "1,234 567"}, {point, "(-5)", "(-5)"}, {point, "007", "007"},
		{comma, "1.234.567,80-", "-1234567.8"}, {comma, "1,5E+03", "1500"}, {comma, "12.5", "12.5"}, {comma, "1,", "1,"},
		{dmy, "31/12/99", "1999-12-31"},
		{dmy, "1/2/35", "2035-02-01"},
		{dmy, "30/02/2024", "30/02/2024"},
		{dmy, "1.2.24", "1.2.24"},
		{dmy, "2024/3/5 7:05", "2024-03-05T07:05:00"}, {dmy, "Tue, 5 Mar 2024 10:00:00 +0100", "2024-03-05T09:00:00Z"},
		{dmy, "5 de março de 2024", "2024-03-05"}, {dmy, "1/2-2024", "1/2-2024"}, {dmy, "May 2024", "May 2024"},
		{Reading{Nulls: NullsOf([]string{"NULL", "-"})}, " - ", ""},
		{Reading{Nulls: NullsOf([]string{"NULL"})}, "null", "null"},
	} {
		if got := string(read(c.reading, c.text).Text); got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestNumbersAgreeWithBigRat(t *testing.T) {
	number := rapid.StringMatching(`-?(0|[1-9][0-9]{0,21})?\.[0-9]{1,22}([eE][-+]?[0-9]{1,2})?|-?[1-9][0-9]{0,2}`)
	rapid.Check(t, func(t *rapid.T) {
		a, b := number.Draw(t, "a"), number.Draw(t, "b")
		exact := func(text string) *big.Rat {
			r, ok := new(big.Rat).SetString(text)
			if !ok {
				t.Fatalf("%q is no number", text)
			}
			return r
		}
		x, y := read(Reading{}, a), read(Reading{}, b)
		if exact(string(x.Text)).Cmp(exact(a)) != 0 {
			t.Fatalf("%s read as %s", a, x.Text)
		}
		if got := bytes.Compare(x.AppendOrdered(nil), y.AppendOrdered(nil)); got != exact(a).Cmp(exact(b)) {
			t.Fatalf("%s against %s sorts as %d", a, b, got)
		}
		gap, _ := Subtract(y, x)
		if exact(gap).Cmp(new(big.Rat).Sub(exact(b), exact(a))) != 0 {
			t.Fatalf("%s - %s = %s", b, a, gap)
		}
		exactly, err := ParseTolerance(strings.TrimLeft(gap, "+-"))
		if err != nil || !exactly.Allows([]Value{x, y}) {
			t.Fatalf("a tolerance of %s does not allow %s and %s: %v", gap, a, b, err)
		}
	})
}

func TestSumAgreesWithBigRat(t *testing.T) {
	numbers := rapid.SliceOf(rapid.StringMatching(`-?(9{15,19}|[1-9][0-9]{0,6})(\.[0-9]{1,16})?`))
	rapid.Check(t, func(t *rapid.T) {
		var sum Sum
		want := new(big.Rat)
		for i, text := range numbers.Draw(t, "numbers") {
			number, _ := new(big.Rat).SetString(text)
			if i%3 == 2 {
				sum.Subtract(read(Reading{}, text))
				number.Neg(number)
			} else {
				sum.Add(read(Reading{}, text))
			}
			want.Add(want, number)
		}
		if got, _ := new(big.Rat).SetString(string(sum.Value().Text)); got.Cmp(want) != 0 {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

func FuzzValue(f *testing.F) {
	for _, seed := range []string{
		"1.234,5",
		"(1,234.50)",
		"-.5e-3",
		"2024-03-15T10:00:00+01:00",
		"Mar 5th, 2024 3:04 pm",
		"02/04/24",
		"é",
		"($1,234.50)",
		"1.234,5 € DR",
		`="１２%"`,
		"20240105T101500 GMT+1",
		"1710425100250",
	} {
		f.Add(seed, uint16(0xfff1))
	}
	f.Fuzz(func(t *testing.T, text string, spelling uint16) {
		var p Parser
		p.Shape(Cell{Bytes: []byte(text)})
		p.Clear(Cell{Bytes: []byte(text)})
		reading := Reading{Serials: spelling>>12&1 != 0}
		reading.Spelling = Spelling{
			Decimal:  DecimalMark(spelling & 3),
			Dates:    DateOrder(spelling >> 2 & 3),
			Extras:   Extras(spelling >> 4),
			Negative: Side(spelling>>13) % 3,
		}
		value := read(reading, text)
		// Suppressions store a value as its text, which must read back as itself.
		if again := read(Reading{}, string(value.Text)); value.Kind != Text && !bytes.Equal(again.Text, value.Text) {
			t.Errorf("%q is %q, which is %q", text, value.Text, again.Text)
		}
	})
}

func TestPackedRowsSplitBack(t *testing.T) {
	cell := rapid.Custom(func(t *rapid.T) Cell {
		if rapid.Bool().Draw(t, "null") {
			return Cell{}
		}
		return Cell{
			bytes.Repeat([]byte("x"), rapid.IntRange(0, 300).Draw(t, "length")),
			Type(rapid.IntRange(1, 6).Draw(t, "type")),
			Format(rapid.IntRange(0, 300).Draw(t, "format")),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		cells := rapid.SliceOf(cell).Draw(t, "cells")
		var spool Spool
		if err := spool.Add(1, cells); err != nil {
			t.Fatal(err)
		}
		var splitter Splitter
		got := splitter.Split(spool.Table(Origin{}, make([]string, len(cells))).Parts[0].ProjectAll(), spool.Last())
		if !slices.EqualFunc(got, cells, Cell.Identical) {
			t.Fatalf("got %v", got)
		}
	})
}

func TestNames(t *testing.T) {
	known := []string{"Trade Date", "v", "v", "id"}
	wanted := []string{"V", " trade_date ", "TRADE-DATE", "v", "_id"}
	if got := MatchNames(known, wanted); !slices.Equal(got, []int{2, 0, -1, 1, -1}) {
		t.Errorf("matched %v", got)
	}
	repeated := []string{"a", "a", "a (2)", "a"}
	if got := DistinctNames(repeated); !slices.Equal(got, []string{"a", "a (3)", "a (2)", "a (4)"}) {
		t.Errorf("numbered %q", got)
	}
	if got := Letters(0) + Letters(26) + Letters(16383); got != "AAAXFD" {
		t.Errorf("lettered %s", got)
	}
}
