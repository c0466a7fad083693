package reconcile_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"
)

// feed is what a file means, apart from its format. A format leaves out the parts that it cannot hold.
type feed struct {
	// above are the lines over the header: titles, a small table and an upper header row.
	above   [][]string
	header  []string
	rows    [][]string
	trailer []string
	// envelope has the names and values that stand around the records.
	envelope [][]string
	// lists, sides and formulas go with the rows. An empty item of a list is null,
	// and a side is the name of an empty element.
	lists    [][]string
	sides    []string
	formulas []string
	// otherSheet is a second, hidden sheet.
	otherSheet [][]string
}

// The columns of every feed.
const (
	idColumn = iota
	nameColumn
	amountColumn
	dayColumn
	codeColumn
)

// part is something that only some formats hold.
type part uint

const (
	hasAbove part = 1 << iota
	hasTrailer
	hasEnvelope
	hasLists
	hasSides
	hasFormulas
	hasOtherSheet
	// hasHeader is for the formats in which a column can be renamed without a setting.
	hasHeader
)

func pick[T any](random *rand.Rand, items ...T) T { return items[random.IntN(len(items))] }

func newFeed(random *rand.Rand) *feed {
	f := &feed{
		header:     []string{"id", "name", "amount", "day", "code"},
		trailer:    []string{"Total", "", "9120.75"},
		envelope:   [][]string{{"currency", "USD"}, {"asof", "2027-01-04"}, {"scale", "1000"}},
		otherSheet: [][]string{{"account", "cash"}, {"A", "1500.5"}},
	}
	f.above = pick(random,
		[][]string{{"Positions of fund 7"}, {"Amounts in USD"}, nil},
		[][]string{{"account", "cash"}, {"A", "1500.5"}, {"B", "99.25"}, nil},
		[][]string{{"As of 2027-01-04"}, nil, {"", "", "Actual", "Budget"}},
	)
	for i := range 3 + random.IntN(6) {
		code := pick(random, "1.10", "2.50", "007", "3.20")
		if i == 0 {
			code = "1.2.3" // which shows that the others are no numbers
		}
		f.rows = append(f.rows, []string{
			fmt.Sprint("K", 10+i),
			pick(random, "Ash Ltd", "Elm plc", "Oak SA", "Zürich AG"),
			fmt.Sprintf("%d.%d5", 1+random.IntN(5000), random.IntN(10)),
			fmt.Sprintf("2026-%02d-%02d", 1+random.IntN(6), 7+random.IntN(6)),
			code,
		})
		f.lists = append(f.lists, pick(random, []string{"10", "20"}, []string{"a1", "b2", "c3"}, []string{"5", "", "7"}))
		f.sides = append(f.sides, pick(random, "Credit", "Debit"))
		f.formulas = append(f.formulas, fmt.Sprint("1.05*", 2+i))
	}
	return f
}

// mutation changes one thing that carries meaning.
type mutation struct {
	name  string
	needs part
	apply func(f *feed, random *rand.Rand, row int)
}

// changeOne gives one of a text's letters or digits another value.
func changeOne(text string, random *rand.Rand) string {
	runes := []rune(text)
	for {
		switch at := random.IntN(len(runes)); {
		case runes[at] == '9':
			runes[at] = '8'
		case unicode.IsDigit(runes[at]):
			runes[at]++
		case unicode.IsLetter(runes[at]):
			runes[at] = unicode.SimpleFold(runes[at])
		default:
			continue
		}
		return string(runes)
	}
}

// changeAny changes one of the filled cells of some lines, from a column on.
func changeAny(lines [][]string, from int, random *rand.Rand) {
	for {
		line := pick(random, lines...)
		if len(line) <= from {
			continue
		}
		if at := from + random.IntN(len(line)-from); line[at] != "" {
			line[at] = changeOne(line[at], random)
			return
		}
	}
}

func inCell(name string, column int, change func(string) string) mutation {
	return mutation{name: name, apply: func(f *feed, _ *rand.Rand, row int) {
		f.rows[row][column] = change(f.rows[row][column])
	}}
}

func (f *feed) repeatRow(row int) {
	f.rows = append(f.rows, f.rows[row])
	f.lists = append(f.lists, f.lists[row])
	f.sides = append(f.sides, f.sides[row])
	f.formulas = append(f.formulas, f.formulas[row])
}

var mutations = []mutation{
	{"a character of a cell", 0, func(f *feed, random *rand.Rand, _ int) { changeAny(f.rows, 0, random) }},
	inCell("a sign", amountColumn, func(text string) string { return "-" + text }),
	inCell("a decimal point", amountColumn, func(text string) string { return strings.Replace(text, ".", "", 1) }),
	inCell("a late decimal", amountColumn, func(text string) string { return text + "000001" }),
	inCell("an emptied amount", amountColumn, func(string) string { return "" }),
	inCell("an inner space", nameColumn, func(text string) string { return strings.Replace(text, " ", "", 1) }),
	inCell("day and month", dayColumn, func(text string) string { return text[:5] + text[8:] + text[4:7] }),
	inCell("the zeros of a code", codeColumn, func(text string) string { return strings.Trim(text, "0") }),
	{"two rows' keys", 0, func(f *feed, _ *rand.Rand, row int) {
		f.rows[0][idColumn], f.rows[row][idColumn] = f.rows[row][idColumn], f.rows[0][idColumn]
	}},
	{"a lost row", 0, func(f *feed, _ *rand.Rand, _ int) { f.rows = f.rows[:len(f.rows)-1] }},
	{"a repeated row", 0, func(f *feed, _ *rand.Rand, row int) { f.repeatRow(row) }},
	{"a column's name", hasHeader, func(f *feed, random *rand.Rand, _ int) { f.header[1+random.IntN(4)] += "2" }},
	{"two columns' names", hasHeader, func(f *feed, _ *rand.Rand, _ int) {
		f.header[nameColumn], f.header[codeColumn] = f.header[codeColumn], f.header[nameColumn]
	}},
	{"a character above", hasAbove, func(f *feed, random *rand.Rand, _ int) { changeAny(f.above, 0, random) }},
	{"a lost line above", hasAbove, func(f *feed, _ *rand.Rand, _ int) { f.above = f.above[1:] }},
	{"the order above", hasAbove, func(f *feed, _ *rand.Rand, _ int) {
		f.above[0], f.above[1] = f.above[1], f.above[0]
		for _, line := range f.above {
			slices.Reverse(line[max(0, len(line)-2):])
		}
	}},
	{"a character of the trailer", hasTrailer, func(f *feed, random *rand.Rand, _ int) {
		changeAny([][]string{f.trailer}, 0, random)
	}},
	{"a value of the envelope", hasEnvelope, func(f *feed, random *rand.Rand, _ int) { changeAny(f.envelope, 1, random) }},
	{"a lost value of the envelope", hasEnvelope, func(f *feed, _ *rand.Rand, _ int) { f.envelope = f.envelope[1:] }},
	{"an item", hasLists, func(f *feed, random *rand.Rand, row int) { changeAny(f.lists[row:row+1], 0, random) }},
	{"the order of items", hasLists, func(f *feed, _ *rand.Rand, row int) { slices.Reverse(f.lists[row]) }},
	{"a lost item", hasLists, func(f *feed, _ *rand.Rand, row int) { f.lists[row] = f.lists[row][1:] }},
	{"a null at a list's end", hasLists, func(f *feed, _ *rand.Rand, row int) { f.lists[row] = append(f.lists[row], "") }},
	{"an empty element's name", hasSides, func(f *feed, _ *rand.Rand, row int) {
		f.sides[row] = strings.NewReplacer("Credit", "Debit", "Debit", "Credit").Replace(f.sides[row])
	}},
	{"a formula", hasFormulas, func(f *feed, _ *rand.Rand, row int) { f.formulas[row] += "+1" }},
	{"the other sheet", hasOtherSheet, func(f *feed, random *rand.Rand, _ int) { changeAny(f.otherSheet, 0, random) }},
}
