package rules

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/internal/table"
)

func TestFillDownCrossesBlocksAndNotFiles(t *testing.T) {
	padding := strings.Repeat("x", 10_000)
	rapid.Check(t, func(t *rapid.T) {
		var source *table.Table
		var want []string
		packed := rapid.Bool().Draw(t, "packed")
		for file := range 2 {
			given := rapid.SliceOfN(rapid.IntRange(0, 79), 0, 6).Draw(t, "rows with a value")
			text := []string{"n,fund,pad"}
			last := ""
			for n := range 80 {
				fund := ""
				if slices.Contains(given, n) {
					fund = fmt.Sprint("F", n)
					last = fund
				}
				text = append(text, fmt.Sprintf("%d-%d,%s,%s", file, n, fund, padding))
				row := fmt.Sprintf("%d-%d,%s", file, n, last)
				want = append(want, row, row)
			}
			part := csvTable(fmt.Sprint(file, ".csv"), strings.Join(text, "\n"))
			if packed {
				part = oneLine(part)
			}
			if source == nil {
				source = part
			} else {
				source.Parts = append(source.Parts, part.Parts...)
			}
		}
		got := must(lines(apply("[drop: pad, emit: [{}, {}], fill_down: fund]", source, Env{}).Table))[1:]
		for i, line := range got {
			_, got[i], _ = strings.Cut(line, ":")
		}
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestATraceFillsDownAsAScanDoes(t *testing.T) {
	p := apply("[emit: [{fund: nil}, {}], fill_down: fund]", csvTable("in.csv", "n,fund\n1,A\n2,B\n3,"), Env{})
	var got []string
	every := func([]Column) func([]table.Cell) bool { return func([]table.Cell) bool { return true } }
	err := p.Trace(t.Context(), every, func(trace Trace) error {
		for _, row := range trace.Moments[2].Rows {
			got = append(got, joined(row))
		}
		return nil
	})
	if want := []string{"1,", "1,A", "2,A", "2,B", "3,B", "3,B"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}
