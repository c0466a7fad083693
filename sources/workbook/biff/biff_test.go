package biff_test

import (
	"testing"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook/biff"
	"github.com/tieout-dev/tieout/sources/workbook/biff/bifftest"
)

var join = bifftest.Bytes

func TestRKNumbers(t *testing.T) {
	for rk, want := range map[uint32]float64{
		0x3ff00000: 1, 0x3ff00001: 0.01, 0x004b5646: 1234321, 0x004b5647: 12343.21, 0xfffffffe: -1, 0xfffffe0f: -1.25,
	} {
		if got := biff.RK(join(rk)); got != want {
			t.Errorf("%x: got %v, want %v", rk, got, want)
		}
	}
}

func TestHalvesOfPairsStayDistinct(t *testing.T) {
	got := biff.AppendUTF16(nil, join([]uint16{'a', 0xd800, 'b', 0xdc01, 0xd83d, 0xde00, 0xd801}))
	if want := "a_xD800_b_xDC01_😀_xD801_"; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFormulasReadAsInASpreadsheet(t *testing.T) {
	type u = []uint16
	const moves = 0xc000
	b2, one := join(0x44, u{1, moves | 1}), join(0x1e, u{1})
	for _, c := range []struct {
		want    string
		version biff.Version
		tokens  []byte
	}{
		{"=-(B2+1)*2.5%", 8, join(b2, one, 0x03, 0x15, 0x13, 0x1f, 2.5, 0x14, 0x05)},
		{"=SUM($A$1:C$9)", 8, join(0x25, u{0, 8, 0, 0x4002}, 0x19, 0x10, u{0})},
		{`=IF(B2<>"a""é",,TRUE)`, 8, join(b2, 0x17, 3, 0, "a\"\xe9", 0x0e, 0x19, 2, u{0}, 0x16, 0x1d, 1, 0x42, 3, u{1})},
		{"=ROUND(rate,1)&#N/A", 8, join(0x43, uint32(1), one, 0x41, u{27}, 0x1c, 0x2a, 0x08)},
		{"='Q1'!B:B", 8, join(0x3b, u{0, 0, 0xffff, moves | 1, moves | 1})},
		{"=B2", 8, join(0x4c, u{0xffff, moves | 0xff})}, // the cell up and to the left
		{"=B$2", 5, join(0x44, u{0x4001}, 1)},
		{`=IFERROR(XFD1048576,"青")`, 12, join(0x44, uint32(1<<20-1), u{0xffff}, 0x17, u{1, '青'}, 0x41, u{480})},
		{"=(formula 3a010000000000)", 8, join(0x3a, u{1, 0, 0})}, // in another workbook
		{"=(formula 1e010003)", 8, join(one, 0x03)},
	} {
		book := &biff.Globals{}
		book.Names = biff.Names{Version: c.version, Tabs: []string{"Q1"}, Own: []bool{true, false}}
		book.Define("rate", -1, biff.Formula{})
		book.ReadLinks(join(u{2, 0, 0, 0, 1, 0, 0}), 2)
		cells := biff.Cells{Book: book, Column: 2}
		cells.Number, cells.Limit = 3, 1000
		got := ""
		cells.Deliver = func(_ int, row []table.Cell) error {
			got = string(row[2].Bytes)
			return nil
		}
		err := cells.PutFormula(biff.Formula{Tokens: c.tokens})
		if err != nil || cells.Flush() != nil || got != c.want {
			t.Errorf("got %s and %v, want %s", got, err, c.want)
		}
	}
}
