package compare_test

import (
	"flag"
	"fmt"
	"maps"
	"math/big"
	"os"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/scratch"
)

func TestMain(m *testing.M) {
	// The same cases every time, unless -rapid.seed asks for others.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "400")
	os.Exit(m.Run())
}

var cellPool = []string{
	"", " ", "1", "1.0", "1.00", "1.01", "1.02", "-0", "0", "007", "7",
	"x", " x", "X", "a,b", "say \"hi\"", "two\nlines", "2.5e1", "25",
}

// world is some sources and the options to compare them with.
type world struct {
	sheets  []sheet
	options compare.Options
}

func drawWorld(t *rapid.T, repeats bool) world {
	w := world{options: keyed("k1", "k2")}
	if text := rapid.SampledFrom([]string{"", "", "0.01", "1%"}).Draw(t, "tolerance"); text != "" {
		w.options.Tolerance = tolerance(t, text)
	}
	cell := rapid.SampledFrom(cellPool)
	row := rapid.Custom(func(t *rapid.T) []string {
		key := []string{
			rapid.SampledFrom([]string{"1", "2", "10", "a", "a|b"}).Draw(t, "k1"),
			rapid.SampledFrom([]string{"", "b", "|b"}).Draw(t, "k2"),
		}
		return append(key, rapid.SliceOfN(cell, 3, 3).Draw(t, "cells")...)
	})
	truth := rapid.SliceOfN(row, 0, 14).Draw(t, "rows")
	for s := range rapid.IntRange(2, 4).Draw(t, "sources") {
		rows := [][]string{{"k1", "k2", "a", "b", "c"}}
		seen := map[[2]string]bool{}
		for _, row := range truth {
			for range rapid.SampledFrom([]int{1, 1, 1, 1, 0, 2}).Draw(t, "copies") {
				if seen[[2]string(row)] && !repeats {
					continue
				}
				own := slices.Clone(row)
				if c := rapid.IntRange(2, 8).Draw(t, "changed"); c < len(own) {
					own[c] = cell.Draw(t, "to")
				}
				rows = append(rows, own)
				seen[[2]string(row)] = true
			}
		}
		if rapid.IntRange(0, 5).Draw(t, "narrow") == 0 {
			for i := range rows {
				rows[i] = rows[i][:4]
			}
		}
		w.sheets = append(w.sheets, sheet{name: fmt.Sprint("s", s), rows: rows, packed: rapid.Bool().Draw(t, "packed")})
	}
	return w
}

// findings is everything about a result that the order of the input must not change.
type findings struct {
	Rows        compare.RowCounts
	Cells       compare.CellCounts
	Sources     map[string][3]int
	Differences []string
}

func findingsOf(r *compare.Result, withIDs bool) findings {
	f := findings{Rows: r.Rows, Cells: r.Cells, Sources: map[string][3]int{}, Differences: describe(r)}
	for _, s := range r.Sources {
		f.Sources[s.Name] = [3]int{s.Rows, s.Only, s.Missing}
	}
	for i := range f.Differences {
		if withIDs {
			f.Differences[i] += " " + r.Inspect().ID(&r.Differences[i])
		}
	}
	slices.Sort(f.Differences)
	return f
}

func mustEqual(t failer, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("\n got %+v\nwant %+v", got, want)
	}
}

func TestShufflingChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t, true)
		before := run(t, w.options, w.sheets...)
		for s := range w.sheets {
			rows := w.sheets[s].rows
			copy(rows[1:], rapid.Permutation(rows[1:]).Draw(t, "rows"))
		}
		// With only the rows moved, even the order of the differences stays.
		mustEqual(t, describe(run(t, w.options, w.sheets...)), describe(before))

		for _, s := range w.sheets {
			order := rapid.Permutation([]int{0, 1, 2, 3, 4}[:len(s.rows[0])]).Draw(t, "columns")
			for r, row := range s.rows {
				s.rows[r] = nil
				for _, c := range order {
					s.rows[r] = append(s.rows[r], row[c])
				}
			}
		}
		mustEqual(t, findingsOf(run(t, w.options, w.sheets...), true), findingsOf(before, true))
	})
}

func TestSwappingSourcesMirrorsTheResult(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// Among three or more sources, rows of a repeated key can tie in ways that only their order breaks.
		repeats := rapid.Bool().Draw(t, "repeats")
		w := drawWorld(t, repeats)
		if repeats {
			w.sheets = w.sheets[:2]
		}
		before := findingsOf(run(t, w.options, w.sheets...), true)
		slices.Reverse(w.sheets)
		mustEqual(t, findingsOf(run(t, w.options, w.sheets...), true), before)
	})
}

func TestEveryRowIsAccountedForOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t, true)
		// A column that differs everywhere makes a record of every aligned row.
		for _, s := range w.sheets {
			s.rows[0] = append(s.rows[0], "tag")
			for r := 1; r < len(s.rows); r++ {
				s.rows[r] = append(slices.Clip(s.rows[r]), fmt.Sprint(s.name, "-", r))
			}
		}
		r := run(t, w.options, w.sheets...)
		seen := map[string]int{}
		records := map[*compare.Record]bool{}
		in := r.Inspect()
		for _, d := range r.Differences {
			if d.Record == nil || records[d.Record] {
				continue
			}
			records[d.Record] = true
			for s := range d.Record.In.All() {
				seen[string(in.Cell(d.Record, s, slices.Index(r.ColumnNames(), "tag")).Bytes)]++
			}
		}
		want, unpaired := map[string]int{}, 0
		for i, s := range w.sheets {
			for row := 1; row < len(s.rows); row++ {
				want[fmt.Sprint(s.name, "-", row)] = 1
			}
			mustEqual(t, r.Sources[i].Rows, len(s.rows)-1)
			mustEqual(t, r.Sources[i].Rows+r.Sources[i].Missing, len(records))
			unpaired += r.Sources[i].Only
		}
		mustEqual(t, seen, want)
		mustEqual(t, r.Rows.Paired+unpaired, len(records))
	})
}

func TestRepeatedKeysPairAsManyRowsAsPossible(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t, true)
		left, right := w.sheets[0], w.sheets[1]
		width := min(len(left.rows[0]), len(right.rows[0]))
		overlap := func(columns int) int {
			counts, n := map[string]int{}, 0
			for i, row := range slices.Concat(left.rows[1:], right.rows[1:]) {
				var values []string
				for _, cell := range row[:columns] {
					values = append(values, naiveValue(cell))
				}
				name := fmt.Sprintf("%q", values)
				if i < len(left.rows)-1 {
					counts[name]++
				} else if counts[name]--; counts[name] >= 0 {
					n++
				}
			}
			return n
		}
		r := run(t, keyed("k1", "k2"), left, right)
		mustEqual(t, r.Rows, compare.RowCounts{Paired: overlap(2), Different: overlap(2) - overlap(width)})
	})
}

func TestAgreesWithNaiveReference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t, false)
		got := findingsOf(run(t, w.options, w.sheets...), false)
		if w.options.Tolerance != nil {
			for i, line := range got.Differences {
				got.Differences[i], _, _ = strings.Cut(line, " outlier ")
			}
		}
		mustEqual(t, got, naive(w))
	})
}

var naiveNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+(e\d)?)?$`)

func naiveValue(cell string) string {
	cell = strings.TrimSpace(cell)
	if naiveNumber.MatchString(cell) {
		number, _ := new(big.Rat).SetString(cell)
		return "#" + number.String()
	}
	return cell
}

func naiveClose(values []string, tolerance string) bool {
	var numbers []*big.Rat
	for _, value := range values {
		number, ok := new(big.Rat).SetString(strings.TrimPrefix(value, "#"))
		if !ok || value[0] != '#' || tolerance == "" {
			return false
		}
		numbers = append(numbers, number)
	}
	low := slices.MinFunc(numbers, (*big.Rat).Cmp)
	high := slices.MaxFunc(numbers, (*big.Rat).Cmp)
	limit := big.NewRat(1, 100)
	if tolerance == "1%" {
		limit.Mul(limit, high)
	}
	return new(big.Rat).Sub(high, low).Cmp(limit) <= 0
}

// naive compares sources that have unique keys, with maps of strings.
func naive(w world) findings {
	f := findings{Sources: map[string][3]int{}, Differences: []string{}}
	byKey := map[string]map[string][]string{}
	var narrow []string
	for _, s := range w.sheets {
		f.Sources[s.name] = [3]int{len(s.rows) - 1}
		for _, row := range s.rows[1:] {
			key := row[0] + "/" + row[1]
			if byKey[key] == nil {
				byKey[key] = map[string][]string{}
			}
			byKey[key][s.name] = row
		}
		if len(s.rows[0]) < 5 {
			narrow = append(narrow, s.name)
		}
	}
	if len(narrow) > 0 && len(narrow) < len(w.sheets) {
		f.Differences = append(f.Differences, "column c not in "+strings.Join(narrow, ","))
	}
	for key, rows := range byKey {
		var missing []string
		for _, s := range w.sheets {
			counts := f.Sources[s.name]
			if rows[s.name] == nil {
				missing = append(missing, s.name)
				counts[2]++
			} else if len(rows) == 1 {
				counts[1]++
			}
			f.Sources[s.name] = counts
		}
		if missing != nil {
			f.Differences = append(f.Differences, "row "+key+" not in "+strings.Join(missing, ","))
		}
		before := f.Cells.Different
		for c := 2; c < 5; c++ {
			f.naiveCell(w, key, c, rows)
		}
		f.Rows.Paired += min(1, len(rows)-1)
		f.Rows.Different += min(1, f.Cells.Different-before)
	}
	slices.Sort(f.Differences)
	return f
}

func (f *findings) naiveCell(w world, key string, c int, rows map[string][]string) {
	var shown, values []string
	camps := map[string][]string{}
	spellings := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(rows)) {
		if row := rows[name]; c < len(row) {
			value := naiveValue(row[c])
			shown = append(shown, name+"="+row[c])
			values = append(values, value)
			camps[value] = append(camps[value], name)
			spellings[row[c]] = true
		}
	}
	if len(values) > 0 && len(values) < len(w.sheets) {
		f.Cells.Uncompared++
	}
	if len(values) < 2 {
		return
	}
	f.Cells.Compared++
	switch {
	case len(camps) == 1:
		f.Cells.Respelled += min(1, len(spellings)-1)
	case naiveClose(values, w.options.Tolerance.String()):
		f.Cells.Tolerated++
	default:
		f.Cells.Different++
		line := fmt.Sprintf("value %s %c %s", key, 'a'+c-2, strings.Join(shown, ","))
		for value, camp := range camps {
			if 2*len(camp) > len(values) && w.options.Tolerance == nil {
				delete(camps, value)
				outliers := slices.Concat(slices.Collect(maps.Values(camps))...)
				slices.Sort(outliers)
				line += " outlier " + strings.Join(outliers, ",")
				break
			}
		}
		f.Differences = append(f.Differences, line)
	}
}

func TestPartitionsGiveTheSameResult(t *testing.T) {
	defer scratch.SetBudget(0)
	checks := 0
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t, true)
		checks++
		if checks%8 != 0 {
			return // each check makes several files
		}
		scratch.SetBudget(0)
		inMemory := run(t, w.options, w.sheets...)
		scratch.SetBudget(600)
		onDisk := run(t, w.options, w.sheets...)
		defer onDisk.Close()
		runtime.GC()
		mustEqual(t, describe(onDisk), describe(inMemory))
		mustEqual(t, findingsOf(onDisk, true), findingsOf(inMemory, true))
	})
}
