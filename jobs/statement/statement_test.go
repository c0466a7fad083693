package statement_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/statement"
	"github.com/tieout-dev/tieout/suppress"
)

// entry is a line of one source. Its balance is its account's after it.
type entry struct {
	account, text       string
	day, cents, balance int
}

// feed is all that a source will deliver, and how.
type feed struct {
	entries []entry
	// back is how many earlier days a file has again.
	back              int
	running, endOfDay bool
	newestFirst       bool
}

const days, openingCents = 5, 100_000

func dateOf(day int) time.Time { return time.Date(2026, 3, 2+day, 0, 0, 0, 0, time.UTC) }

func money(cents int) string { return fmt.Sprintf("%.2f", float64(cents)/100) }

func drawFeeds(t *rapid.T) (feeds [2]feed) {
	// A first day that ends where it began can be read from either end.
	for s := range feeds {
		feeds[s].entries = []entry{
			{account: "A", text: "FLOAT", cents: 9_000_001},
			{account: "B", text: "FLOAT", cents: 9_000_001},
		}
	}
	for n := range rapid.IntRange(1, 25).Draw(t, "events") {
		e := entry{
			account: rapid.SampledFrom([]string{"A", "B"}).Draw(t, "account"),
			text:    fmt.Sprintf("INV%d", 884213+n*1009),
			cents:   rapid.SampledFrom([]int{50000, -50000, 70001 + 137*n, -30007 - 211*n}).Draw(t, "cents"),
		}
		copies := rapid.SampledFrom([]int{1, 1, 1, 2}).Draw(t, "copies")
		for s := range feeds {
			e.day = rapid.IntRange(0, days).Draw(t, "day") // the last never comes
			feeds[s].entries = append(feeds[s].entries, slices.Repeat([]entry{e}, copies)...)
			e.cents += rapid.SampledFrom([]int{0, 0, 0, 1, 700}).Draw(t, "fee")
		}
	}
	for s := range feeds {
		f := &feeds[s]
		f.back = rapid.SampledFrom([]int{0, 1, days}).Draw(t, "back")
		f.running, f.endOfDay = rapid.Bool().Draw(t, "running"), rapid.Bool().Draw(t, "endOfDay")
		f.newestFirst = rapid.Bool().Draw(t, "newestFirst")
		slices.SortStableFunc(f.entries, func(a, b entry) int { return a.day - b.day })
		moved := map[string]int{}
		for i := range f.entries {
			e := &f.entries[i]
			moved[e.account] += e.cents
			e.balance = openingCents + moved[e.account]
		}
	}
	return feeds
}

func (f *feed) source(t *rapid.T, name string, day int) compare.Source {
	var rows [][]string
	for i, e := range f.entries {
		if e.day > day || e.day < day-f.back {
			continue
		}
		sameDay := func(later entry) bool { return later.day == e.day && later.account == e.account }
		var balance string
		if f.running && (!f.endOfDay || !slices.ContainsFunc(f.entries[i+1:], sameDay)) {
			balance = money(e.balance)
		}
		rows = append(rows, []string{e.account, dateOf(e.day).Format(time.DateOnly), e.text, money(e.cents), balance})
	}
	if f.newestFirst {
		slices.Reverse(rows)
	}
	var spool table.Spool
	for i, row := range rows {
		var cells []table.Cell
		for _, text := range row {
			cells = append(cells, table.Cell{Bytes: []byte(text)})
		}
		must(t, spool.Add(i+2, cells))
	}
	return compare.Source{
		Name:  name,
		Table: spool.Table(table.Origin{File: name}, []string{"account", "date", "text", "amount", "balance"}),
	}
}

func (f *feed) moved(account string, day int) (cents int) {
	for _, e := range f.entries {
		if e.account == account && e.day <= day {
			cents += e.cents
		}
	}
	return cents
}

func must(t *rapid.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func optionsAfter(t *rapid.T, handed []byte) compare.Options {
	roles := match.Roles{
		In:      []string{"amount"},
		Date:    "date",
		Text:    []string{"text"},
		Within:  []string{"account"},
		Balance: "balance",
	}
	tolerance, err := table.ParseTolerance("0.01")
	must(t, err)
	o := compare.Options{Tolerance: tolerance}
	o.Match = compare.MatchOptions{KeepRows: true, HandsOn: true}
	o.Match.Rules = &match.Rules{Roles: map[string]match.Roles{match.Every: roles}, Passes: match.UsualPasses(true)}
	if handed != nil {
		must(t, json.Unmarshal(handed, &o.Match.Carried))
	}
	return o
}

// recorded returns a result as a history gives it back, which must then be stored as the same bytes.
func recorded(t *rapid.T, r *compare.Result) *compare.Result {
	var first, second bytes.Buffer
	must(t, r.Encode(&first, compare.Annex{}))
	decoded, annex, err := compare.Decode(bytes.NewReader(first.Bytes()))
	must(t, err)
	must(t, decoded.Encode(&second, annex))
	if first.String() != second.String() || !slices.Equal(matchesOf(r), matchesOf(decoded)) {
		t.Fatalf("stored %q, and read %q", matchesOf(r), matchesOf(decoded))
	}
	return decoded
}

func matchesOf(r *compare.Result) (lines []string) {
	m, in := r.Matching, r.Inspect()
	for i := range m.Matches {
		one := &m.Matches[i]
		for _, row := range m.Rows(one) {
			record := m.Record(row)
			lines = append(lines, fmt.Sprint(m.ID(one), one.Pass, one.Confirmed, *m.Detail(one), row, m.IsOpen(row),
				m.Origin(row), m.CarriedFrom(row), in.KeyText(record), in.Contents(record, int(row.Source))))
		}
	}
	return lines
}

func statementOf(r *compare.Result, day int) *statement.Statement {
	return statement.New(r, suppress.NewRulings(len(r.Differences)), dateOf(day), func(int) int { return 0 })
}

// However the files overlap and whatever is tagged, each row counts once, and the statement adds up.
func TestTheStatementAddsUpDayAfterDay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		feeds := drawFeeds(t)
		var handed []byte
		for day := range days {
			sources := []compare.Source{feeds[0].source(t, "bank", day), feeds[1].source(t, "books", day)}
			r, err := compare.Run(context.Background(), sources, optionsAfter(t, handed), nil)
			must(t, err)
			for i := range r.Keyless() {
				// A file that overlaps a quiet day can be the same as the last.
				if aside := r.Aside(
					&r.Differences[i],
				); aside.Name != compare.TwiceName("bank") &&
					aside.Name != compare.TwiceName("books") {
					t.Fatalf("day %d fails a check: %v", day, aside)
				}
			}
			s := statementOf(r, day)
			for _, a := range s.Accounts {
				if !a.Remainder.IsZero() {
					t.Fatalf("day %d has a remainder: %+v", day, a)
				}
				for source, balance := range a.Balances {
					want := feeds[source].moved(a.Name, day)
					if balance.Basis != statement.Movements {
						want += openingCents
					}
					if got := string(balance.Amount.Append(nil, 2)); got != money(want) {
						t.Fatalf("day %d: source %d stands at %s in %s, and not at %s", day, source, got, a.Name, money(want))
					}
				}
			}
			if !reflect.DeepEqual(s, statementOf(recorded(t, r), day)) {
				t.Fatalf("day %d has another statement once it is recorded", day)
			}
			tagged := rapid.SliceOfN(rapid.Bool(), len(r.Differences), len(r.Differences)).Draw(t, "tagged")
			handed, err = json.Marshal(r.Forward(dateOf(day).Format(time.DateOnly), func(i int) bool { return !tagged[i] }))
			must(t, err)
		}
	})
}

// In any order of its rows a running balance is whole, and a row that is missing from its middle shows.
func TestAMissingRowBreaksTheBalance(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole := feed{back: days, running: true}
		balance := openingCents
		count := rapid.IntRange(3, 12).Draw(t, "rows")
		for n := range count {
			cents := (1<<(n+8) + 1) * rapid.SampledFrom([]int{1, -1}).Draw(t, "sign")
			balance += cents
			whole.entries = append(whole.entries, entry{"A", fmt.Sprint("INV", 884213+n), n / 4, cents, balance})
		}
		short := whole
		missing := rapid.IntRange(1, count-2).Draw(t, "missing")
		short.entries = slices.Delete(slices.Clone(whole.entries), missing, missing+1)
		for _, f := range []feed{whole, short} {
			shuffled := rapid.Bool().Draw(t, "shuffled")
			if shuffled {
				f.entries = rapid.Permutation(f.entries).Draw(t, "order")
			}
			books := feed{back: days, entries: f.entries}
			sources := []compare.Source{f.source(t, "bank", days), books.source(t, "books", days)}
			r, err := compare.Run(context.Background(), sources, optionsAfter(t, nil), nil)
			must(t, err)
			broken, remainder := len(f.entries) < count, statementOf(r, days).Accounts[0].Remainder
			if (r.Keyless() > 0) != broken || remainder.IsZero() == broken && (!shuffled || !broken) {
				t.Fatalf("%d of %d rows fail %d checks, and leave %s", len(f.entries), count, r.Keyless(), remainder)
			}
		}
	})
}
