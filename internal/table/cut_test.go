package table

import (
	"bytes"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var (
	fieldTexts = rapid.OneOf(
		rapid.StringMatching(`-?[0-9]{0,9}[.,]?[0-9]{0,8}`),
		rapid.StringMatching(`-?[0-2][0-9]{2,3}-[01][0-9]-[0-3][0-9]`),
		rapid.StringMatching(`[A-Za-z]{1,3} ?[0-9.]{0,16}`),
		rapid.StringMatching(`(?i:true|false|nil|Ltd\.|Łuk|é|５|−|\$|=|'| |\x{a0}|\x{2003}|-|1){0,9}`),
		rapid.StringMatching(`[ \t]?"[a1,; |"]{0,6}"?[ x\n]?`),
		rapid.Just(strings.Repeat("long ", 30)),
	)
	separators = rapid.SampledFrom([]string{"", ",", ";", "\t", " ", "||"})
)

func drawBlock(t *rapid.T, separator string) (block Block) {
	for _, texts := range rapid.SliceOfN(rapid.SliceOfN(fieldTexts, 0, 6), 1, 8).Draw(t, "rows") {
		start := len(block.Data)
		if separator != "" {
			block.Data = append(block.Data, strings.Join(texts, separator)...)
		} else {
			cells := make([]Cell, len(texts))
			for i, text := range texts {
				cells[i] = Cell{Bytes: []byte(text), Type: Type(rapid.IntRange(0, 2).Draw(t, "type"))}
				cells[i].Format = FormatOf(rapid.SampledFrom([]string{"General", "General", "0.00"}).Draw(t, "format"))
			}
			block.Data = AppendPacked(block.Data, cells)
		}
		block.Rows = append(block.Rows, Span{Start: uint32(start), End: uint32(len(block.Data))})
	}
	block.Data = append(block.Data, strings.Repeat("1.,", rapid.IntRange(0, 20).Draw(t, "more"))...)
	return block
}

func TestStripsAddUpToTheRowsAndHoldTheirCells(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		part := Part{Separator: separators.Draw(t, "separator")}
		part.Fields = []int{0, 1, 2, 3, 4}[:rapid.IntRange(0, 5).Draw(t, "fields")]
		block := drawBlock(t, part.Separator)
		var cutter Cutter
		var splitter Splitter
		strips := cutter.Cut(part.Separator, len(part.Fields), block.Data, block.Rows)
		filled := make([]int, len(part.Fields))
		for i, span := range block.Rows {
			var joined []byte
			for f := range strips {
				joined = append(joined, strips[f].Piece(i)...)
			}
			if !bytes.Equal(joined, block.Row(span)) {
				t.Fatalf("the pieces of %q add up to %q", block.Row(span), joined)
			}
			for f, want := range splitter.Split(part.ProjectAll(), block.Row(span)) {
				if got := cutter.Cell(&strips[f], i); !got.Identical(want) {
					t.Fatalf("field %d of %q is %q, want %q", f, block.Row(span), got.Bytes, want.Bytes)
				}
				filled[f] += oneIf(!want.Blank())
			}
		}
		for f, want := range filled {
			if got := cutter.CountFilled(&strips[f]); got != want {
				t.Fatalf("field %d has %d filled cells, want %d", f, got, want)
			}
		}
	})
}

func TestUsualCellsHaveTheShapesThatTheyAreCountedAs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		separator := separators.Draw(t, "separator")
		block := drawBlock(t, separator)
		var cutter Cutter
		for _, strip := range cutter.Cut(separator, 6, block.Data, block.Rows)[:6] {
			for i := range strip.Len() {
				one := strip
				one.Starts, one.Ends = strip.Starts[i:i+1], strip.Ends[i:i+1]
				var got, want Usual
				if one.CountUsual(0, &got) == 0 {
					continue
				}
				cell := cutter.Cell(&one, 0)
				shape := new(Parser).Shape(cell)
				number := Whole <= shape && shape < PlainDate
				if shape > PlainDate || IsLabel(cell.Bytes) || number && IsZero(cell.Bytes) || cell.Format != General {
					t.Fatalf("%q was taken for usual", cell.Bytes)
				}
				want.Shapes[shape]++
				want.Negative = number && cell.Bytes[0] == '-'
				if got != want {
					t.Fatalf("%q gave %v, want %v", cell.Bytes, got, want)
				}
			}
		}
	})
}
