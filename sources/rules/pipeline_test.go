package rules

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

func apply(rules string, source *table.Table, env Env) *Pipeline {
	return must(must(parse("job.yaml", rules)).Apply(context.Background(), Source{Table: source}, env))
}

// numbered returns a table of several blocks.
func numbered(rows, padding int) *table.Table {
	var text strings.Builder
	text.WriteString("n,pad\n")
	for n := range rows {
		fmt.Fprintf(&text, "%d,%s\n", n, strings.Repeat("x", padding))
	}
	return csvTable("in.csv", text.String())
}

// oneLine returns the same rows packed, all from one line, as in unindented XML.
func oneLine(t *table.Table) *table.Table {
	var spool table.Spool
	_ = t.EachRow(context.Background(), func(_ table.Place, cells []table.Cell) error { return spool.Add(1, cells) })
	return spool.Table(table.Origin{File: "in.xml"}, t.Names())
}

func TestEveryRowIsAccountedFor(t *testing.T) {
	text := numbered(400, 2000)
	inputs := []*table.Table{text, oneLine(text)}
	// Each step comes with what it does to a number: the rows it gives, or nil to reject it.
	models := map[string]func(n int, seen map[int]bool) []int{
		"where: n % 3 != 0": func(n int, _ map[int]bool) []int {
			if n%3 == 0 {
				return []int{} // filtered
			}
			return []int{n}
		},
		"set: {n: n + 1}":         func(n int, _ map[int]bool) []int { return []int{n + 1} },
		"emit: [{}, {n: n % 50}]": func(n int, _ map[int]bool) []int { return []int{n, n % 50} },
		"{when: n % 7 == 0, reject: unlucky}": func(n int, _ map[int]bool) []int {
			if n%7 == 0 {
				return nil // rejected
			}
			return []int{n}
		},
		"distinct: n":                 firstOnly,
		"group: {by: n, count: rows}": firstOnly,
	}
	rapid.Check(t, func(t *rapid.T) {
		steps := rapid.SliceOfN(rapid.SampledFrom(slices.Sorted(maps.Keys(models))), 1, 4).Draw(t, "steps")
		p := apply("- select: n\n- "+strings.Join(steps, "\n- "), inputs[rapid.IntRange(0, 1).Draw(t, "packed")], Env{})
		want := make([]Count, len(steps))
		seen := make([]map[int]bool, len(steps))
		var output, rejected []string
		var walk func(step, n int)
		walk = func(step, n int) {
			if step == len(steps) {
				output = append(output, fmt.Sprint(n))
				return
			}
			if seen[step] == nil {
				seen[step] = map[int]bool{}
			}
			next := models[steps[step]](n, seen[step])
			want[step].In, want[step].Out = want[step].In+1, want[step].Out+len(next)
			if next == nil {
				want[step].Rejected++
				rejected = append(rejected, fmt.Sprint(n))
			} else if len(next) == 0 {
				want[step].Filtered++
			}
			for _, n := range next {
				walk(step+1, n)
			}
		}
		for n := range 400 {
			walk(0, n)
		}
		var got []string
		_ = p.Table.EachRow(t.Context(), func(_ table.Place, cells []table.Cell) error {
			got = append(got, joined(cells[:1]))
			return nil
		})
		if parallel := must(lines(p.Table)); !slices.Equal(got, output) || len(parallel) != len(output)+1 {
			t.Fatalf("rows %v, want %v", got, output)
		}
		_ = p.Table.Scan(t.Context(), 1, func(int, int, *table.Block) error { return table.ErrStop }) // changes no account
		got = nil
		for r := range p.Rejected() {
			got = append(got, joined(r.Cells[:1]))
		}
		for i, count := range p.Counts()[1:] {
			count.Step = (Step{})
			if count != want[i] || !slices.Equal(got, rejected) {
				t.Fatalf("step %d: %+v, want %+v; rejected %v, want %v", i, count, want[i], got, rejected)
			}
		}
	})
}

func firstOnly(n int, seen map[int]bool) []int {
	if seen[n] {
		return []int{}
	}
	seen[n] = true
	return []int{n}
}

func TestAbortNamesTheFirstRow(t *testing.T) {
	// The first block fails at its end, and the others at their start.
	p := apply("- {when: n >= 9000, abort: too many}", numbered(30_000, 20), Env{})
	for range 20 {
		if _, err := lines(p.Table); err == nil || err.Error() != "in.csv:9002: too many (abort at job.yaml:1)" {
			t.Fatal(err)
		}
	}
}

func TestNamingColumnsSharesTheInput(t *testing.T) {
	input := numbered(10, 1)
	p := apply("- rename: {n: id}\n- select: [pad, id]", input, Env{})
	var in, out table.Block
	must(input.Parts[0].Rows.Blocks().Next(&in))
	must(p.Table.Parts[0].Rows.Blocks().Next(&out))
	if got := must(lines(p.Table)); &in.Data[0] != &out.Data[0] || got[1] != "2:x,0" || p.Counts()[1].Out != 10 {
		t.Errorf("%v %v", got, p.Counts())
	}
}

func TestSpellingsStayWithTheirColumns(t *testing.T) {
	var asked []string
	comma := table.Reading{Spelling: table.Spelling{Decimal: table.DecimalComma}}
	env := Env{Reading: func(t *table.Table, column int) (table.Reading, error) {
		asked = append(asked, t.Columns[column].Name)
		if t.Columns[column].Name == "local" {
			return comma, nil
		}
		return table.Reading{}, nil
	}}
	p := apply(`
- set: {copy: unread, twice: local * 2, either: local ?? 0}
- {when: plain > 2, set: {local: plain}}
- {when: plain == 1, set: {plain: local}}
- rename: {local: amount}`, csvTable("in.csv", "local,plain,unread\n\"1.000,5\",1,x\n\"2,5\",2.500,y"), env)
	if !slices.Equal(asked, []string{"local", "plain"}) {
		t.Errorf("asked about %v", asked)
	}
	want := []Column{
		{"amount", "amount", 0},
		{"plain", "plain", 1},
		{"unread", "unread", 2},
		{"copy", "copy", 2},
		{"twice", "twice", -1},
		{"either", "either", -1},
	}
	if !slices.Equal(p.Columns, want) {
		t.Errorf("columns %v", p.Columns)
	}
	var got []string
	_ = p.Table.EachRow(t.Context(), func(_ table.Place, cells []table.Cell) error {
		got = append(got, joined(cells), string(new(table.Parser).Value(&comma, cells[0]).Text))
		return nil
	})
	wantCells := []string{"1.000,5,1000.5,x,x,2001,1000.5", "1000.5", "2.500,2.500,y,y,5,2.5", "2.5"}
	if !slices.Equal(got, wantCells) {
		t.Errorf("got %q", got)
	}
}

func TestNamesAreCheckedBeforeAnythingIsRead(t *testing.T) {
	env := Env{Reading: func(*table.Table, int) (table.Reading, error) { return table.Reading{}, errors.New("read") }}
	got := outcome("job.yaml", "- where: a > 1\n- drop: b", Source{Table: csvTable("in.csv", "a\n1")}, env)
	if !strings.Contains(got, `no column "b"`) {
		t.Error(got)
	}
}

func TestCellsKeepTypeAndFormat(t *testing.T) {
	var spool table.Spool
	money := table.Cell{Bytes: []byte("1.5"), Type: table.TypeNumber, Format: table.FormatOf("0.00")}
	_ = spool.Add(2, []table.Cell{money, money})
	p := apply("- set: {b: b * 1, c: a > 1}", spool.Table(table.Origin{}, []string{"a", "b"}), Env{})
	_ = p.Table.EachRow(t.Context(), func(_ table.Place, cells []table.Cell) error {
		if !cells[0].Identical(money) || !cells[1].Identical(money) || cells[2].Type != table.TypeBool ||
			!p.Table.Columns[2].Types.Has(table.TypeBool) {
			t.Errorf("got %v", cells)
		}
		return nil
	})
}

func TestPartialInputHasEmptyColumns(t *testing.T) {
	rules := "- rename: {X: x}\n- explode: call\n- when: blank(maturity)\n  set: {a: a + 1}\n" +
		"- drop: [call, x, maturity, more]"
	got := outcome("job.yaml", rules, Source{Table: csvTable("in.csv", "a\n1"), Partial: true}, Env{})
	if got != "a 2:2" {
		t.Error(got)
	}
}

// server has a row for every whole number, and answers with more than it is asked for.
type server struct{ queries, keys atomic.Int64 }

func (*server) Columns() []string { return []string{"id", "half"} }

func (s *server) Matching(_ context.Context, _ []string, keys [][]table.Value) (*table.Table, error) {
	s.queries.Add(1)
	s.keys.Add(int64(len(keys)))
	var spool table.Spool
	add := func(n int) { _ = spool.Add(n, []table.Cell{numberCell(n), numberCell(n / 2)}) }
	add(0)
	for _, key := range keys {
		if n := must(strconv.Atoi(string(key[0].Text))); n != 0 {
			add(n)
		}
	}
	return spool.Table(table.Origin{File: "server"}, s.Columns()), nil
}

func (s *server) env() Env {
	return Env{Table: func(context.Context, string) (Reference, error) { return Reference{Batched: s}, nil }}
}

func TestQueriesDependOnKeysAndNotOnRows(t *testing.T) {
	var s server
	p := apply(`
- lookup:
  - {table: t, match: {id: n}, take: {a: half}}
  - {table: t, match: {id: n % 10}, take: {b: half}}
- lookup: {table: t, match: {id: a}, take: {c: half}}`, numbered(70_000, 1), s.env())
	for range 2 {
		if got := must(lines(p.Table)); len(got) != 70_001 || got[70_000] != "70001:69999,x,34999,4,17499" {
			t.Fatalf("%d rows, ending %s", len(got), got[len(got)-1])
		}
	}
	if s.queries.Load() != 14+1+7 || s.keys.Load() != 70_000+10+35_000 {
		t.Errorf("%d queries for %d keys", s.queries.Load(), s.keys.Load())
	}
}

type oneCell string

func (c oneCell) Cell(int) (table.Cell, *table.Reading) { return table.Cell{Bytes: []byte(c)}, nil }

func TestFinderGivesEvidence(t *testing.T) {
	var s server
	var probe Probe
	match := must(ParseMatch("job.yaml", must(yamlfile.Parse([]byte("{table: t, match: {id: alpha.n}}"))).Content[0]))
	finder := must(match.Bind(t.Context(), formula.Scope{Names: []string{"alpha.n"}}, Naming{Slot: -1}, s.env()))
	for range 2 {
		if err := errors.Join(finder.Want(&probe, oneCell("8.0")), finder.Fetch(t.Context())); err != nil {
			t.Fatal(err)
		}
	}
	found := must(finder.Find(&probe, oneCell("8")))
	if len(found) != 1 || joined(found[0].Cells) != "8,4" || s.queries.Load() != 1 {
		t.Errorf("found %v in %d queries", found, s.queries.Load())
	}
}

func TestTrace(t *testing.T) {
	p := apply(`
- {when: n == 1, abort: no}
- rename: {n: id}
- emit: [{}, {id: id * 100}, {id: -id}]
- where: id > 0
- {when: id < 100, reject: small}`, numbered(5, 1), Env{})
	var got []string
	err := p.Trace(t.Context(), func(columns []Column) func([]table.Cell) bool {
		at := slices.IndexFunc(columns, func(c Column) bool { return c.Final == "id" })
		return func(cells []table.Cell) bool {
			return string(cells[at].Bytes) == "300" || string(cells[at].Bytes) == "1"
		}
	}, func(trace Trace) error {
		for _, m := range trace.Moments {
			moment := fmt.Sprint(trace.Place.Line, m.Step.Name, " ", m.Columns[0].Name, " ", len(m.Rows), m.Filtered, m.Faults)
			got = append(got, moment)
		}
		return nil
	})
	want := []string{"3 n 1 0 []", "3abort n 0 0 [in.csv:3: no (abort at job.yaml:2)]",
		"5 n 1 0 []", "5abort n 1 0 []", "5rename id 1 0 []", "5emit id 3 0 []", "5where id 2 1 []", "5reject id 1 0 [small]"}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

const tradeRules = `
- when: status == "CANCELLED"
  emit: [{status: '"NEW"'}, {net_amount: -net_amount}]
- lookup: {table: fx, match: {code: currency}, take: [rate]}
- set: {usd: "round(net_amount / rate, 2)", gross: quantity * price + (fee ?? 0)}
`

func BenchmarkTrades(b *testing.B) {
	var text bytes.Buffer
	text.WriteString("trade_id,trade_date,isin,counterparty,trader,currency,quantity,price,net_amount,fee,status,note\n")
	currencies := []string{"USD", "EUR", "JPY"}
	statuses := []string{"NEW", "MATCHED", "BILLED", "SETTLED", "CANCELLED"}
	for n := range 3_000_000 {
		fmt.Fprintf(&text, "T%09d,2025-05-23,XS%010d,Northwind Holdings Ltd,Sam Example,%s,%d,%d.%04d,%d.%02d,82.07,%s,\n",
			n, n*7919, currencies[n%3], n%99_991, n%1999, n%9973, n*31%9_999_991, n%97, statuses[n%5])
	}
	trades := csvTable("trades.csv", text.String())
	env := withTables(map[string]string{"fx": "code,rate\nUSD,1\nEUR,0.9213\nJPY,149.82"})
	for b.Loop() {
		p := apply(tradeRules, trades, env)
		err := p.Table.Scan(b.Context(), runtime.GOMAXPROCS(0), func(int, int, *table.Block) error { return nil })
		if counts := p.Counts(); err != nil || counts[2].Out != 3_600_000 {
			b.Fatal(counts, err)
		}
	}
}
