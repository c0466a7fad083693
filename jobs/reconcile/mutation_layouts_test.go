package reconcile_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/suppress"
)

func init() {
	formats["a header of two rows"] = format{extension: "csv", holds: grid, write: func(f *feed, path string) {
		inFile(delimited(','))(f.stacked(), path)
	}}
	formats["a sheet for people"] = format{extension: "xlsx", holds: grid, write: forPeople}
	formats["a range"] = format{
		extension: "xlsx",
		holds:     grid,
		write:     forPeople,
		settings:  []job.Setting{{Name: "range", Value: "A:E"}},
	}
}

// stacked returns the feed with its key's name, and names for groups of columns, in a row of their own.
func (f *feed) stacked() *feed {
	stacked := *f
	stacked.above = slices.Concat(f.above, [][]string{nil, {f.header[idColumn], "Holding", "", "Trade"}})
	stacked.header = slices.Concat([]string{""}, f.header[1:])
	return &stacked
}

// forPeople merges the header's cells and each name that is repeated, and hides every other row.
func forPeople(f *feed, path string) {
	lines := f.stacked().lines()
	header := len(f.above) + 2
	merged := []string{fmt.Sprintf("A%d:A%d", header, header+1), fmt.Sprintf("B%d:C%[1]d", header)}
	for row := header + 1; row+1 < len(lines); row += 2 {
		if lines[row][nameColumn] == lines[row+1][nameColumn] {
			lines[row+1] = slices.Clone(lines[row+1])
			lines[row+1][nameColumn] = ""
			merged = append(merged, fmt.Sprintf("B%d:B%d", row+1, row+2))
		}
	}
	writeSheet(path, lines, merged)
}

func writeSheet(path string, lines [][]string, merged []string) {
	book := excelize.NewFile()
	rows := must(book.NewStreamWriter("Sheet1"))
	for y, line := range lines {
		var cells []any
		for _, text := range line {
			cells = append(cells, text)
		}
		check(rows.SetRow(fmt.Sprint("A", y+1), cells, excelize.RowOpts{Hidden: y%2 == 1}))
	}
	for _, area := range merged {
		from, to, _ := strings.Cut(area, ":")
		check(rows.MergeCell(from, to))
	}
	check(rows.Flush())
	check(book.SaveAs(path))
}

// TestNoChangeOfLayoutMatches changes what only a sheet's layout tells.
func TestNoChangeOfLayoutMatches(t *testing.T) {
	const sheet = "id,fund,Plan,,Fact,\n,,in,out,in,out\nK1,A,1,2,3,4\nK2,,5,6,7,8\nK3,,9,1,2,3\nK4,under,4,5,6,7"
	laidOut := func(text, merged string) *feed {
		f := &feed{trailer: strings.Fields(merged)}
		for line := range strings.SplitSeq(text, "\n") {
			f.rows = append(f.rows, strings.Split(line, ","))
		}
		return f
	}
	book := format{extension: "xlsx", write: func(f *feed, path string) { writeSheet(path, f.rows, f.trailer) }}
	const merged = "A1:A2 B1:B2 B3:B6"
	changes := map[string]*feed{
		"":                         laidOut(sheet, merged),
		"how far a merge reaches":  laidOut(sheet, "A1:A2 B1:B2 B3:B4"),
		"a lost merge":             laidOut(sheet, "A1:A2 B1:B2"),
		"a value under a merge":    laidOut(strings.Replace(sheet, "under", "other", 1), merged),
		"a group's name":           laidOut(strings.Replace(sheet, "Plan", "Past", 1), merged),
		"the order of groups":      laidOut(strings.Replace(sheet, "Plan,,Fact", "Fact,,Plan", 1), merged),
		"where a group starts":     laidOut(strings.Replace(sheet, "Plan,,Fact,", "Plan,,,Fact", 1), merged),
		"the order within a group": laidOut(strings.Replace(sheet, "in,out", "out,in", 1), merged),
	}
	for name, changed := range changes {
		status, err := book.compare(t, laidOut(sheet, merged), changed, uint64(len(name)))
		if err != nil || (status == suppress.Match) != (name == "") {
			t.Errorf("after a change of %q: %s, %v", name, status, err)
		}
	}
}
