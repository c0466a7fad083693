package compare_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/compare/match/matchtest"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/sources/delimited"
	"github.com/tieout-dev/tieout/sources/grid"
	"github.com/tieout-dev/tieout/sources/input"
)

// namedBook is a source as its file has it.
type namedBook struct {
	name string
	matchtest.Book
}

func named(books matchtest.Books) []namedBook {
	return []namedBook{{"left", books[0]}, {"right", books[1]}}
}

// matched is a result with the books that it is of.
type matched struct {
	*compare.Result
	books []namedBook
}

func tryMatch(options compare.Options, books []namedBook) (matched, error) {
	var sources []compare.Source
	for _, book := range books {
		dialect := delimited.Dialect{Separator: ","}
		if strings.Contains(book.Header, ";") {
			dialect.Separator = ";"
		}
		file := &input.File{Name: book.name, Bytes: []byte(book.CSV())}
		opened, err := dialect.Open(context.Background(), file, grid.Options{HeaderRow: 1})
		if err != nil {
			return matched{}, err
		}
		sources = append(sources, compare.Source{Name: book.name, Table: opened})
	}
	options.Match.Infer = true
	result, err := compare.Run(context.Background(), sources, options, nil)
	return matched{result, books}, err
}

func runMatch(t failer, options compare.Options, books []namedBook) matched {
	t.Helper()
	m, err := tryMatch(options, books)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return m
}

func (m matched) line(row match.Row) matchtest.Line { return m.books[row.Source].Lines[row.Line-2] }

func (m matched) text(row match.Row) string { return m.books[row.Source].name + " " + m.line(row).Text }

// matches describes each by its rows' contents, and with details also by all that depends on which source is first.
func (m matched) matches(details bool) (lines []string) {
	for i := range m.Matching.Matches {
		one := &m.Matching.Matches[i]
		var texts []string
		for _, row := range m.Matching.Rows(one) {
			texts = append(texts, m.text(row))
		}
		slices.Sort(texts)
		line := fmt.Sprintf("confirmed=%t %s %q", one.Confirmed, one.Pass, texts)
		if detail := m.Matching.Detail(one); details {
			line += fmt.Sprint(m.Matching.ID(one), detail.Gap, detail.Why)
			for _, rival := range detail.Rivals {
				line += m.text(rival.Row) + rival.Why
			}
		}
		lines = append(lines, line)
	}
	return slices.Sorted(slices.Values(lines))
}

func (m matched) confirmed() int {
	_, all := m.Matching.Counts()
	return all.Confirmed
}

func sameLines(t failer, change string, before, after []string) {
	t.Helper()
	lacking := func(all, others []string) []string {
		return slices.DeleteFunc(slices.Clone(all), func(line string) bool { return slices.Contains(others, line) })
	}
	if !slices.Equal(before, after) {
		t.Fatalf("%s takes away\n%s\nand adds\n%s", change,
			strings.Join(lacking(before, after), "\n"), strings.Join(lacking(after, before), "\n"))
	}
}

// checkAccountedFor checks that every row is in one confirmed match or is open, unless a key paired it.
func (m matched) checkAccountedFor(t failer) {
	t.Helper()
	type place struct{ source, line int }
	uses := map[place]int{}
	for i := range m.Matching.Matches {
		for _, row := range m.Matching.Rows(&m.Matching.Matches[i]) {
			if m.Matching.Matches[i].Confirmed {
				uses[place{int(row.Source), int(row.Line)}]++
			}
		}
	}
	only := make([]int, len(m.books))
	for _, d := range m.Differences {
		if d.Kind == compare.KindRow {
			_, line := d.Record.Where(d.In.First())
			uses[place{d.In.First(), line}]++
			only[d.In.First()]++
		}
	}
	for source, book := range m.books {
		for i, line := range book.Lines {
			if n := uses[place{source, i + 2}]; n != 1 {
				t.Fatalf("%s %s is accounted for %d times", book.name, line.Text, n)
			}
		}
		if summary := m.Sources[source]; summary.Rows != len(book.Lines) || summary.Only != only[source] {
			t.Fatalf("%s has %d rows, %d open; its summary is %+v", book.name, len(book.Lines), only[source], summary)
		}
	}
}

// checkAmountsAddUp checks that the open differences come to what the books are apart.
func (m matched) checkAmountsAddUp(t failer) {
	t.Helper()
	column := m.ItemColumn(compare.ItemAmount)
	if column < 0 {
		return
	}
	apart := 0
	for source, book := range m.books {
		for _, line := range book.Lines {
			apart += (2*source - 1) * line.Cents
		}
	}
	var open match.Amount
	in := m.Inspect()
	for _, d := range m.Differences {
		if d.Kind == compare.KindRow || d.Column == column {
			first, _ := match.AmountOf(in.Value(d.Record, 0, column))
			second, _ := match.AmountOf(in.Value(d.Record, 1, column))
			open = open.Plus(second).Minus(first)
		}
	}
	// Which side's sign is the reversed one, the files do not say.
	if got := strings.TrimPrefix(string(open.Append(nil, 2)), "-"); got != money(max(apart, -apart)) {
		t.Fatalf("the books are %s apart, and %s is open", money(apart), got)
	}
}

func money(cents int) string { return fmt.Sprintf("%.2f", float64(cents)/100) }

// checkProperties checks all that holds for any books.
func checkProperties(t failer, options compare.Options, books []namedBook, random *rand.Rand) matched {
	t.Helper()
	m := runMatch(t, options, books)
	m.checkAccountedFor(t)
	m.checkAmountsAddUp(t)
	swapped := runMatch(t, options, []namedBook{books[1], books[0]})
	sameLines(t, "swapping the sides", m.matches(false), swapped.matches(false))

	shuffled := slices.Clone(books)
	for s := range shuffled {
		lines := slices.Clone(books[s].Lines)
		random.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
		shuffled[s].Lines = lines
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1 + random.IntN(5)))
	scratch.SetBudget(int64(random.IntN(2) * 20_000))
	defer scratch.SetBudget(0)
	again := runMatch(t, options, shuffled)
	const change = "another order, budget and number of cores"
	sameLines(t, change, m.matches(true), again.matches(true))
	sameLines(t, change, outcome(m.Result, nil), outcome(again.Result, nil))
	return m
}

func TestMatchingOfTrades(t *testing.T) {
	for trade, generate := range matchtest.Trades {
		// The largest are sampled for their roles, and cut into several books.
		for seed, events := range []int{100, 300, 300, 300, 5000} {
			t.Run(fmt.Sprint(trade, seed), func(t *testing.T) {
				m := checkProperties(t, compare.Options{}, named(generate(uint64(seed), events)), seeded(seed))
				if n := m.confirmed(); 10*n < 9*events {
					t.Errorf("%d events give only %d matches", events, n)
				}
			})
		}
	}
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

var (
	payees = strings.Fields("Alder Birch Cedar Damson Elder Fir Ginkgo Hazel Ilex Juniper Larch Maple Nettle Olive")

	cashRules = &match.Rules{
		Roles: map[string]match.Roles{match.Every: {In: []string{"amount"}, Date: "date", Text: []string{"text"}}},
		Passes: slices.Insert(match.UsualPasses(true), 3,
			match.Pass{Kind: match.Group, Days: 5, Columns: map[string][]string{match.Every: {"text", "date"}}}),
	}
	byCashRules = compare.Options{Match: compare.MatchOptions{Rules: cashRules}}
)

func cashBooks() matchtest.Books {
	return matchtest.Books{{Header: "date,text,amount"}, {Header: "date,text,amount"}}
}

func cashLine(day int, text string, cents int) matchtest.Line {
	return matchtest.Line{Text: fmt.Sprintf("2026-03-%02d,%s,%s", day, text, money(cents)), Cents: cents}
}

// drawCash draws from so few amounts, days and words that ties, sums and reversals abound.
func drawCash(t *rapid.T) (matchtest.Books, *rand.Rand) {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	books := cashBooks()
	for range rapid.IntRange(1, 25).Draw(t, "events") {
		day, cents := 2+random.IntN(20), []int{10000, 10000, 20000, 30000, -10000, 9850, 1 + random.IntN(1e6)}[random.IntN(7)]
		texts := []string{"", payees[random.IntN(len(payees))], fmt.Sprint("INV ", 880010+random.IntN(12))}
		text := texts[random.IntN(3)]
		for side := range books {
			for range []int{0, 1, 1, 1, 1, 2}[random.IntN(6)] {
				books[side].Lines = append(books[side].Lines, cashLine(day+random.IntN(2), text, cents))
			}
			text = []string{text, text, texts[random.IntN(3)]}[random.IntN(3)]
			cents = []int{cents, cents, cents, cents, cents - 150, 2 * cents}[random.IntN(6)]
		}
	}
	return books, random
}

func TestMatchingOfSmallBooks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		books, random := drawCash(t)
		checkProperties(t, byCashRules, named(books), random)
	})
}

// people are records that two systems number in their own ways. Of those that both have, some have a slip.
func people(random *rand.Rand, shared, own int) matchtest.Books {
	const header = "id,name,street,town"
	word := func() string {
		letters := make([]byte, 6)
		for i := range letters {
			letters[i] = []string{"bdfgklmnprst", "aeiou"}[i%2][random.IntN(12-7*(i%2))]
		}
		return string(letters)
	}
	books := matchtest.Books{{Header: header}, {Header: header}}
	var text string
	for i := range shared + own {
		for side := range books {
			switch {
			case side == 0 && random.IntN(10) == 0 && 0 < i && i < shared: // someone entered twice
			case side == 0 || i >= shared:
				text = fmt.Sprintf("%s %s,%d %s road,%s", word(), word(), random.IntN(90), word(), payees[random.IntN(4)])
			case random.IntN(3) == 0:
				text = text[:3] + word()[:1] + text[4:]
			}
			books[side].Lines = append(books[side].Lines, matchtest.Line{Text: fmt.Sprint(1000+7000*side+i, ",", text)})
		}
	}
	return books
}

func TestMatchingOfSmallRecords(t *testing.T) {
	for seed := range 60 {
		random := seeded(seed)
		options := compare.Options{Key: [][]string{nil, {"id"}}[seed%2]}
		checkProperties(t, options, named(people(random, 1+random.IntN(20), random.IntN(5))), random)
	}
}

// withRival checks that a second copy of one of a pair's rows takes the match away, and leaves a suggestion.
func withRival(t failer, options compare.Options, books matchtest.Books, random *rand.Rand) {
	m := runMatch(t, options, named(books))
	pairs := slices.DeleteFunc(slices.Clone(m.Matching.Matches), func(one match.Match) bool {
		return !one.Confirmed || one.To-one.From != 2 || one.Pass == match.Cancel
	})
	if len(pairs) == 0 {
		return
	}
	rows := m.Matching.Rows(&pairs[random.IntN(len(pairs))])
	side := random.IntN(2)
	copied, partner := rows[side], rows[1-side]
	books[side].Lines = append(books[side].Lines, m.line(copied))
	options.Match.Rules = m.Matching.Rules
	after := runMatch(t, options, named(books))
	suggested := false
	for i := range after.Matching.Matches {
		one := &after.Matching.Matches[i]
		own := after.Matching.Rows(one)
		if one.Confirmed && slices.Contains(own, copied) && len(own) > 2 {
			return // the two copies add up to a line, or there are as many to go with them
		}
		if slices.Contains(own, partner) {
			if one.Confirmed && len(own) == 2 && after.text(own[side]) == m.text(copied) {
				t.Fatalf("%s is matched with one of two copies of %s", m.text(partner), m.text(copied))
			}
			suggested = true
		}
	}
	if !suggested {
		t.Fatalf("with two copies of %s, nothing is suggested for %s:\n%s",
			m.text(copied), m.text(partner), strings.Join(after.matches(true), "\n"))
	}
}

func TestAnEqualRivalLeavesASuggestion(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		books, random := drawCash(t)
		withRival(t, byCashRules, books, random)
	})
	for seed := range 30 {
		withRival(t, compare.Options{}, people(seeded(seed), 12, 2), seeded(seed))
		withRival(t, compare.Options{}, matchtest.Fills(uint64(seed), 60), seeded(seed))
	}
}

// The files are each half of one business's, so they have the same days, payees and prices.
func TestUnrelatedFilesHardlyMatch(t *testing.T) {
	// These repeat the amount and text of another event, and so would relate the halves.
	echoes := []string{"equal clips", "refund", "chargeback", "chargeback won", "bust"}
	for trade, generate := range matchtest.Trades {
		for seed := range uint64(4) {
			books := generate(seed, 1000)
			rules := runMatch(t, compare.Options{}, named(books)).Matching.Rules
			for side := range books {
				books[side].Lines = slices.DeleteFunc(books[side].Lines, func(line matchtest.Line) bool {
					return line.Group%2 == side || slices.Contains(echoes, line.Kind)
				})
			}
			// Left to find the roles, it may take for the amount a price, which the halves do share.
			for given, most := range map[*match.Rules]int{rules: 3, nil: 15} {
				m, err := tryMatch(compare.Options{Match: compare.MatchOptions{Rules: given}}, named(books))
				if _, asks := errors.AsType[*match.UnsureError](err); asks {
					continue
				} else if err != nil {
					t.Fatal(err)
				}
				byKind, all := m.Matching.Counts()
				if n := all.Confirmed - byKind[match.Cancel].Confirmed; n > most {
					t.Errorf("%s %d, inferred %t: %d matches, %v", trade, seed, given == nil, n, m.Notes)
				}
			}
		}
	}
	if n := runMatch(t, compare.Options{}, named(people(seeded(1), 0, 500))).confirmed(); n > 2 {
		t.Errorf("%d strangers are matched", n)
	}
}

// crowds give the two texts of the nth of many payments that have one amount and one day.
var crowds = map[string]func(n int) (left, right string){
	"identical":  func(int) (string, string) { return "SUBSCRIPTION", "Subscription" },
	"references": func(n int) (string, string) { return fmt.Sprint("DD REF 00", 400000+n), fmt.Sprint("INV-", 400000+n) },
	"names": func(n int) (string, string) {
		name := ""
		for digits := 7919 * n % 160_000; len(name) < 8; digits /= 20 {
			name += string("bcdfghjklmnpqrstvwxz"[digits%20]) + "a"
		}
		return "DD " + strings.ToUpper(name), name + " Ltd"
	},
}

func crowd(texts func(int) (string, string), lines int) []namedBook {
	books := cashBooks()
	for n := range lines {
		left, right := texts(n)
		books[0].Lines = append(books[0].Lines, cashLine(3, left, 999))
		books[1].Lines = append(books[1].Lines, cashLine(3, right, 999))
	}
	return named(books)
}

func TestCrowdsOfOneAmountOnOneDay(t *testing.T) {
	const lines = 50_000
	for name, texts := range crowds {
		m := runMatch(t, byCashRules, crowd(texts, lines))
		for i := range m.Matching.Matches {
			one := &m.Matching.Matches[i]
			rows := m.Matching.Rows(one)
			isRight := len(rows) == 2 && rows[0].Line == rows[1].Line
			if name == "identical" {
				isRight = len(rows) == 2*lines
			}
			if one.Confirmed && !isRight {
				t.Fatalf("%s: %d rows are matched, from %s", name, len(rows), m.text(rows[0]))
			}
		}
		if open := len(m.Matching.Open); open > 0 && !strings.Contains(fmt.Sprint(m.Notes), "cut short") {
			t.Errorf("%s: %d rows are open, and no note says why", name, open)
		}
	}
}

// BenchmarkCrowds shows whether the time grows faster than the lines.
func BenchmarkCrowds(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(crowds)) {
		for _, lines := range []int{25_000, 100_000} {
			b.Run(fmt.Sprint(name, lines), func(b *testing.B) {
				books := crowd(crowds[name], lines)
				for b.Loop() {
					b.ReportMetric(float64(len(runMatch(b, compare.Options{}, books).Matching.Open)), "open")
				}
			})
		}
	}
}
