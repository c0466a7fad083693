package compare_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/scratch/scratchtest"
)

// checkCells fails unless every record has the cells that its sources wrote. Keys are the numbers of the rows.
func checkCells(t failer, r *compare.Result, sheets []sheet) {
	in := r.Inspect()
	for _, record := range r.Records {
		for s := range record.In.All() {
			_, line := record.Where(s)
			for c, want := range sheets[s].rows[line-1] {
				if got := string(in.Cell(record, s, c).Bytes); got != want {
					t.Fatalf("line %d of %s has %q in column %d, not %q", line, sheets[s].name, got, c, want)
				}
			}
		}
	}
}

func TestRecordsThatDifferInOneCellKeepAllTheirCells(t *testing.T) {
	cell := rapid.SampledFrom([]string{"", "a", "ab", "b", "a,b", `say "a"`, `"`, " a", "1.5", "1.50", "Zoë"})
	results := 0
	rapid.Check(t, func(check *rapid.T) {
		base := rapid.SliceOfN(rapid.SliceOfN(cell, 3, 3), 1, 8).Draw(check, "rows")
		sheets := make([]sheet, rapid.IntRange(2, 3).Draw(check, "sources"))
		packed := rapid.Bool().Draw(check, "packed")
		for s := range sheets {
			sheets[s] = sheet{name: fmt.Sprint("s", s), rows: [][]string{{"id", "x", "y", "z"}}, packed: packed}
			for i, row := range base {
				own := slices.Concat([]string{fmt.Sprint(i + 1)}, row)
				for range rapid.IntRange(0, min(s, 2)).Draw(check, "changes") {
					own[1+rapid.IntRange(0, 2).Draw(check, "column")] = cell.Draw(check, "cell")
				}
				sheets[s].rows = append(sheets[s].rows, own)
			}
		}
		liveAndRecorded(t, run(check, keyed("id"), sheets...), func(r *compare.Result) {
			results += len(r.Records)
			checkCells(check, r, sheets)
		})
	})
	if results == 0 {
		t.Error("no row differed")
	}
}

func TestShortRowsThatAllDifferGoToDiskInMidPass(t *testing.T) {
	const rows = 20_000
	sheets := []sheet{{name: "a", rows: [][]string{{"id", "v"}}}, {name: "b", rows: [][]string{{"id", "v"}}}}
	for i := range rows {
		sheets[0].rows = append(sheets[0].rows, []string{fmt.Sprint(i), "a"})
		sheets[1].rows = append(sheets[1].rows, []string{fmt.Sprint(i), "b"})
	}
	held := scratchtest.Confine(t)
	r := run(t, keyed("id"), sheets...)
	mustEqual(t, len(r.Records), rows)
	checkCells(t, r, sheets)
	const ofAResult = 1
	scratchtest.Expect(t, held, ofAResult)
	r.Close()
	scratchtest.Expect(t, held, 0)
}
