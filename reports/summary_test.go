package reports

import (
	"context"
	"encoding/csv"
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
)

func summaryOf(r *review.Review, width int, colour bool) string {
	var out strings.Builder
	return must(&out, SetSummary(context.Background(), &out, tableset.Of(r), width, colour)).String()
}

func TestSummary(t *testing.T) {
	expect(t, summaryOf(ordinary(t), 80, false), `✗ DIFFER  6 open differences, 1 explained

left            bonds-a.csv: 5 rows, 1 only here
right           bonds-b.csv: 5 rows, 1 only here
Match rate      66.67% paired, 34.78% overall
Key             id
Rows            4 paired (3 differ), 2 missing from a source
Cells           12 compared, 4 different, 1 equal but written differently
Never compared  11 cells, in 2 rows and 1 column (desk) that a source lacks
By column       (whole row) 2, amount 2, name 1, desk 1, due 1 (0 open)
By verdict      DIVERGENT 6, ROLLED 1

difference        id   column       left       right       gap
1bc4d0f50d8d6c2b       desk         present    ✗ missing
cca4c5ba016d16a5  1    amount       1.50       2          +0.5
239ad77a850ec542  2    name         Beta       (empty)
9bb75f74b21e86b5  3    amount       7          8            +1
  ↳ was FEE: the fee of 0.5
108b62dfa4c0debf  9    (whole row)  ✗ missing  present
58e65116987d22c6  007  (whole row)  present    ✗ missing
`)
}

func TestSummaryDetails(t *testing.T) {
	long := strings.Repeat("the same words ", 20)
	pair := func(options compare.Options, left, right string) func(testing.TB) *review.Review {
		return func(t testing.TB) *review.Review { return compared(t, options, left, right) }
	}
	loose := compare.Options{
		Ignore: []string{"c"}, Tolerance: must(table.ParseTolerance("0.1")),
		Columns: []compare.ColumnOptions{{Name: "b", Tolerance: must(table.ParseTolerance("5%"))}},
	}
	for _, test := range []struct {
		why    string
		review func(testing.TB) *review.Review
		want   []string
	}{
		{"an outlier has a symbol, and not only a colour", threeWay, []string{"10       10       ≠ 12    2\n"}},
		{"equal values need their storage shown", workbooks, []string{"4 (number)  4 (text)"}},
		{"nothing compared is no match", fixtures["empty"], []string{"✗ EMPTY", "n/a paired, n/a overall"}},
		{"the reader must know there was no key", fixtures["whole rows"], []string{"whole rows were compared"}},
		{"a sample says that it is one", func(t testing.TB) *review.Review { return many(t, 25) }, []string{"… and 5 more"}},
		{
			"a match says what it rests on",
			pair(loose, "id,a,b,c\n1,1,1,x\n", "id,a,b,c\n1,1.1,1,y\n"),
			[]string{
				"✓ MATCH", "id (found automatically)", "1 within tolerance",
				"5% on b, 0.1 on every other number", "Ignored     c",
			},
		},
		{
			"stray spaces would look equal",
			pair(compare.Options{Key: []string{"id"}, Strict: true}, "id,a\n1,x \n2,a\u00a0b\n", "id,a\n1,x\n2,a  b\n"),
			[]string{"x·    x\n", "a␣b   a··b\n"},
		},
		{
			"cutting long values keeps where they differ",
			pair(byID, "id,a\n1,"+long+"ONE\n", "id,a\n1,"+long+"TWO\n"),
			[]string{"ords ONE", "ords TWO"},
		},
		{
			"wide characters take two cells",
			pair(byID, "id,a\n1,東京都\n2,abc\n", "id,a\n1,x\n2,y\n"),
			[]string{"東京都  x\n", "abc     y\n"},
		},
	} {
		t.Run(test.why, func(t *testing.T) { expectIn(t, summaryOf(test.review(t), 80, false), test.want...) })
	}
}

func TestSummaryFitsAnyWidthAndHoldsNoControlCharacter(t *testing.T) {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("ab1.- 東😀é\x1b\n\u202e")), 0, 120, -1)
	rapid.Check(t, func(rt *rapid.T) {
		name := "c" + text.Draw(rt, "column")
		key := "k" + text.Draw(rt, "key")
		files := make([]string, rapid.IntRange(2, 4).Draw(rt, "sources"))
		for i := range files {
			var out strings.Builder
			rows := [][]string{{"id", name}, {key, text.Draw(rt, "value")}}
			files[i] = must(&out, csv.NewWriter(&out).WriteAll(rows)).String()
		}
		r := compared(t, byID, files...)
		width := rapid.IntRange(narrowest, 160).Draw(rt, "width")
		plain := summaryOf(r, width, false)
		if coloured := summaryOf(r, width, true); coloured == plain || ansi.Strip(coloured) != plain {
			rt.Fatalf("colour changes more than the colour:\n%s\n%s", coloured, plain)
		}
		for line := range strings.SplitSeq(plain, "\n") {
			if ansi.StringWidth(line) > width ||
				strings.ContainsFunc(line, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
				rt.Fatalf("at width %d: %q", width, line)
			}
		}
	})
}
