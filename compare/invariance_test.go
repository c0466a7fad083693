package compare_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// families are texts that equal or contradict one another in some spelling.
var families = [][]string{
	{"", "PENDING", "n/a"},
	{"1", "1.0", "1.000", "1000", "1,000", "1001"},
	{"1.10", "1.1", "1.2.3", "V45.81", "192.168.100.200", "192168100200"},
	{"2,5", "2.5", "2,50", "7", "1.234", "1234", "1,234"},
	{"1.234,5", "1,234.5", "1234.5", "(3)", "-3", "1,2,3", "1.234.567"},
	{"02/04/2024", "2024-04-02", "25/12/2024", "12/25/2024", "2/4/2024", "45384"},
	{"5", "$5", "USD 5.00", "€5", "5,00 €", "TOP 5", "CAD 5", "R5.00", "$1,005", "x"},
	{"5", "5.0", "0", "$5", "5 USD", "500%"},
	{"8.1", "PHP 8.10", "PHP 8.1", "PHP 8.100", "CAD 8.1", "Java 8.1", "CR 8.10", "CR 8.1", "DR 8.10"},
	{"5", "+5", "+5.00", "-5", "500%", "5 CR", "5.00 DR", `="5"`, "'5", "５"},
	{"true", "True", "TRUE", "false", "False", "maybe"},
	{"2024-03-14T14:05:00Z", "2024-03-14 at 14:05", "1710425100000", "20240314_140500", "20240314140500", "1.71043E+12"},
}

// drawSheets draws sources whose rows are mostly the same, as those are the ones that a pass does not look at.
func drawSheets(t *rapid.T) []sheet {
	sheets := make([]sheet, rapid.IntRange(2, 3).Draw(t, "sources"))
	packed := rapid.IntRange(0, 4).Draw(t, "format") < 4 // which is quicker to make than CSV
	for s := range sheets {
		sheets[s] = sheet{name: fmt.Sprint("s", s), packed: packed, rows: [][]string{{"n", "x", "y", "z", "pad"}}}
	}
	var cells [3]*rapid.Generator[string]
	for c := range cells {
		cells[c] = rapid.SampledFrom(append(slices.Clone(rapid.SampledFrom(families).Draw(t, "family")), ""))
	}
	for i := range rapid.IntRange(1, 6).Draw(t, "rows") {
		row := []string{fmt.Sprint("r", i), cells[0].Draw(t, "x"), cells[1].Draw(t, "y"), cells[2].Draw(t, "z"), ""}
		for s := range sheets {
			own := slices.Clone(row)
			switch c := rapid.IntRange(0, 24).Draw(t, "change") - 21; {
			case c == len(cells):
				continue
			case c >= 0:
				own[1+c] = cells[c].Draw(t, "other")
			}
			sheets[s].rows = append(sheets[s].rows, own)
		}
	}
	return sheets
}

// withPadding adds more rows than a sample has to every source, before its own or among them.
// Their width decides whether it is sampled at all.
func withPadding(sheets []sheet, width int, shuffle *rand.Rand) []sheet {
	padding := make([][]string, 510)
	text := strings.Repeat("x", width)
	for i := range padding {
		padding[i] = []string{fmt.Sprint("p", i), "", "", "", text}
	}
	sheets = slices.Clone(sheets)
	for s := range sheets {
		rows := slices.Concat(padding, sheets[s].rows[1:])
		if shuffle != nil {
			shuffle.Shuffle(len(rows), func(a, b int) { rows[a], rows[b] = rows[b], rows[a] })
		}
		sheets[s].rows = slices.Insert(rows, 0, sheets[s].rows[0])
	}
	return sheets
}

// outcome is all that a user could tell two results apart by, except lines.
func outcome(r *compare.Result, err error) []string {
	if err != nil {
		return []string{"refused"}
	}
	defer r.Close()
	lines := append(describe(r), fmt.Sprint(r.KeyNames(), r.Rows, r.Cells))
	in := r.Inspect()
	for i := range r.Differences {
		d := &r.Differences[i]
		line := in.ID(d)
		for s := range d.Record.In.All() {
			for c := range r.Columns {
				value := in.Value(d.Record, s, c)
				line += fmt.Sprintf(" %d:%s", value.Kind, value.Text)
			}
		}
		lines = append(lines, line)
	}
	for _, column := range r.Columns {
		for _, total := range column.Totals {
			lines = append(lines, column.Name+" "+string(total.Text))
		}
	}
	for _, n := range r.Notes {
		lines = append(lines, n.Text)
	}
	return lines
}

func TestSizeOrderAndMemoryChangeNothing(t *testing.T) {
	defer scratch.SetBudget(0)
	rapid.Check(t, func(t *rapid.T) {
		sheets := drawSheets(t)
		options := compare.Options{
			Key:       rapid.SampledFrom([][]string{{"n"}, nil, {"n", "x"}}).Draw(t, "key"),
			Ignore:    rapid.SampledFrom([][]string{nil, {"z"}}).Draw(t, "ignore"),
			Tolerance: rapid.SampledFrom([]*table.Tolerance{nil, tolerance(t, "1%")}).Draw(t, "tolerance"),
			Totals:    rapid.IntRange(0, 3).Draw(t, "totals") == 3,
		}
		scratch.SetBudget(0)
		small := outcome(try(t, options, withPadding(sheets, 0, nil)...))

		var shuffle *rand.Rand
		if seed := rapid.Uint64Range(0, 3).Draw(t, "order"); seed > 1 {
			shuffle = rand.New(rand.NewPCG(seed, 0))
		}
		scratch.SetBudget(rapid.SampledFrom([]int64{0, 0, 0, 6 << 20}).Draw(t, "memory"))
		mustEqual(t, outcome(try(t, options, withPadding(sheets, 2100, shuffle)...)), small)
	})
}

func TestTheFoundKeyDependsOnlyOnTheRows(t *testing.T) {
	defer scratch.SetBudget(0)
	const n = 6000
	for _, c := range []struct {
		why  string
		last []string
		want []string
	}{
		{"the first column is unique", []string{"new", "0", "0"}, []string{"p"}},
		{"a repeat in every source rules a column out", []string{"k1", "0", "1"}, []string{"q"}},
		{"one negative number makes a column doubtful", []string{"k1", "-1", "1"}, []string{"p", "r"}},
		{"so does one far from the others", []string{"k1", "900000", "1"}, []string{"p", "r"}},
		{"a copy of a row rules nothing out", []string{"k1", "1", "0"}, []string{"p"}},
		{"one fraction makes a column of amounts", []string{"k1", "0.5", "1"}, []string{"p", "r"}},
	} {
		for _, lastFirst := range []bool{false, true} {
			for _, budget := range []int64{0, 512 << 10} {
				s := sheet{name: "s", rows: [][]string{{"p", "q", "r", "pad"}}}
				for i := 1; i < n; i++ {
					s.rows = append(s.rows, []string{fmt.Sprint("k", i), fmt.Sprint(i), "0", strings.Repeat("x", 200)})
				}
				s.rows = append(s.rows, append(slices.Clone(c.last), s.rows[1][3]))
				if lastFirst {
					slices.Reverse(s.rows[1:])
				}
				scratch.SetBudget(budget)
				if got := run(t, compare.Options{}, s, s).KeyNames(); !slices.Equal(got, c.want) {
					t.Errorf("%s, reversed %v, in %d bytes: got %q, want %q", c.why, lastFirst, budget, got, c.want)
				}
			}
		}
	}
}

func TestAGuessedCompositeKeyIsTheOneSearchedFor(t *testing.T) {
	for _, c := range []struct {
		last []string
		want []string
	}{
		{[]string{"new", "1", "1"}, []string{"p", "q"}},
		{[]string{"b1", "1", "2"}, []string{"p", "q", "r"}},
		{[]string{"new", "0.5", "1"}, []string{"p", "q"}},
	} {
		for _, width := range []int{1, 400} {
			s := sheet{name: "s", rows: [][]string{{"p", "q", "r", "pad"}}}
			pad := strings.Repeat("x", width)
			for i := range 3000 {
				s.rows = append(s.rows, []string{fmt.Sprint("b", i/50), fmt.Sprint(i % 50), "1", pad})
			}
			s.rows = append(s.rows, append(slices.Clone(c.last), pad))
			mustEqual(t, run(t, compare.Options{}, s, s).KeyNames(), c.want)
		}
	}
}

// A guessed key that leaves many rows alone must still lose to a set that pairs them.
func TestAGuessedKeyLosesOnlyToOneThatPairsMore(t *testing.T) {
	const n = 600
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 2))
		values := []int{40, 400, 40_000, 4_000_000}[random.IntN(4)]
		renumbered, dropped := []int{0, 3, 60}[random.IntN(3)], []int{0, 30}[random.IntN(2)]
		keyOf := func(width int) []string {
			random := rand.New(rand.NewPCG(seed, 3))
			a := sheet{name: "a", rows: [][]string{{"p", "q", "r", "s", "pad"}}}
			b := sheet{name: "b", rows: [][]string{a.rows[0]}}
			for i := range n {
				r, s := fmt.Sprint("r", random.IntN(values)), fmt.Sprint("s", random.IntN(values))
				row := []string{fmt.Sprint("p", i/20), fmt.Sprint("q", i%20), r, s, strings.Repeat("x", width)}
				if i >= dropped {
					a.rows = append(a.rows, row)
				}
				if i >= n/2 && i < n/2+renumbered {
					row = append([]string{fmt.Sprint("new", i/20)}, row[1:]...)
				}
				if i < n-dropped {
					b.rows = append(b.rows, row)
				}
			}
			return run(t, compare.Options{}, a, b).KeyNames()
		}
		mustEqual(t, keyOf(3000), keyOf(1))
	}
}

// Sources past a megabyte have their key guessed, and must get the one that a search finds.
func TestSlipsChangeNoKeyWithSizeOrOrder(t *testing.T) {
	defer scratch.SetBudget(0)
	const n = 1500
	for seed := range uint64(24) {
		random := rand.New(rand.NewPCG(seed, 1))
		pick := func(from ...int) int { return from[random.IntN(len(from))] }
		header := []string{[]string{"p", "id"}[seed%2], "q", "r", "pad"}
		perFirst, step := pick(1, 1, 30), pick(1, 97)
		slips := []int{pick(0, 0, 1, 12, 40), pick(0, 1, 12, 40)}
		changed := pick(0, 0, 50, 900)
		keyOf := func(width int, shuffle bool) []string {
			sheets := make([]sheet, 2)
			for s := range sheets {
				pad := strings.Repeat("x", width)
				var rows [][]string
				for i := range n + slips[s] {
					j := i % n
					row := []string{fmt.Sprint("k", j/perFirst), fmt.Sprint(j % 30), fmt.Sprint(j * step), pad}
					if i >= n && seed%3 == 0 || s == 1 && j < changed {
						row[2] = fmt.Sprint((n + i) * step)
					}
					rows = append(rows, row)
				}
				if shuffle {
					random.Shuffle(len(rows), func(a, b int) { rows[a], rows[b] = rows[b], rows[a] })
				}
				sheets[s] = sheet{name: fmt.Sprint("s", s), packed: true, rows: slices.Insert(rows, 0, header)}
			}
			r := run(t, compare.Options{}, sheets...)
			defer r.Close()
			return r.KeyNames()
		}
		scratch.SetBudget(0)
		want := keyOf(0, false)
		mustEqual(t, keyOf(800, false), want)
		scratch.SetBudget(int64(pick(0, 256<<10)))
		mustEqual(t, keyOf(800, true), want)
	}
}
