package table

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestRespelledCellsHaveOneValue(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pick := func(texts ...string) string { return texts[random.IntN(len(texts))] }
	pair := func() (a, b string) {
		if random.IntN(2) == 0 {
			year, month, day := pick("2024", "2023", "0999", "9999"), pick("02", "12", "13", "00"), pick("01", "12", "29", "31")
			mark := pick(".", "/", "-", ",", " ")
			local := pick(day+mark+month, month+mark+day) + pick(mark, mark, ".") + year
			return fmt.Sprintf("%s-%s-%s", year, month, day), local
		}
		whole := pick("", "-", "+") + pick("0", "1", "007", "123", "1234", "", "1,2", "123456789012")
		a = whole + pick(".", ".", ",", "") + pick("5", "250", "", "0", "1e3", "1234567")
		return a, pick(a, strings.Replace(a, ".", ",", 1), strings.Replace(a, ".5", ",6", 1)) + pick("", "", "0", "00", "1")
	}
	spelling := func() Spelling {
		return Spelling{Decimal: DecimalMark(random.IntN(4)), Dates: DateOrder(random.IntN(4))}
	}
	cell := func(text string) Cell {
		return Cell{Bytes: []byte(text + strings.Repeat(pick("1", ";"), 40))[:len(text)]}
	}
	seen := map[Kind]int{}
	for range 200_000 {
		readings := [2]Reading{{Spelling: spelling()}, {Spelling: spelling()}}
		x, y := pair()
		if random.IntN(2) == 0 {
			x, y = y, x
		}
		a, b := cell(x), cell(y)
		respelling, _ := NewRespelling(&readings[0], &readings[1])
		kind := respelling.Equal(&a, &b)
		if kind == Empty {
			continue
		}
		seen[kind]++
		var parser Parser
		ours, theirs := parser.Value(&readings[0], a), parser.Value(&readings[1], b)
		if ours.Kind != kind || !ours.Equal(theirs) || x == y {
			t.Fatalf("%q and %q under %v are taken for one value, and are %q and %q", x, y, respelling, ours.Text, theirs.Text)
		}
	}
	if seen[Number] < 500 || seen[Date] < 500 {
		t.Errorf("too few pairs were seen to be equal: %v", seen)
	}
}
