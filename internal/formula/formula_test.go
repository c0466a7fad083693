package formula

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/internal/calendar"
	"github.com/tieout-dev/tieout/internal/table"
)

type testRow struct {
	names    []string
	cells    []table.Cell
	readings map[string]*table.Reading
}

func (r *testRow) Cell(slot int) (table.Cell, *table.Reading) {
	return r.cells[slot], r.readings[r.names[slot]]
}

// rowOf takes names and cells in turn. A cell in square brackets is a list.
func rowOf(pairs ...string) *testRow {
	row := &testRow{}
	for pair := range slices.Chunk(pairs, 2) {
		cell := table.Cell{Bytes: []byte(pair[1])}
		if strings.HasPrefix(pair[1], "[") {
			cell.Type = table.TypeList
		}
		row.names = append(row.names, pair[0])
		row.cells = append(row.cells, cell)
	}
	return row
}

func compileFor(text string, row *testRow) (*Formula, error) {
	syntax, err := Parse(text)
	if err != nil {
		return nil, err
	}
	holidays := []time.Time{civil(2027, 1, 1), civil(2026, 12, 26)}
	days := Calendar{civil(2027, 1, 4), calendar.New(nil, holidays)}
	return syntax.Compile(Scope{Names: row.names, Calendar: days})
}

func evaluate(text string, row *testRow) (table.Cell, error) {
	f, err := compileFor(text, row)
	if err != nil {
		return table.Cell{}, err
	}
	cell, _, err := new(Evaluator).Cell(f, row)
	return cell, err
}

func sample() *testRow {
	row := rowOf(
		"one", "1.0",
		"code", "007",
		"Net Amount", " 10.50 ",
		"Price (USD)", "3",
		"none", "",
		"name", "Zoe\u0308",
		"issuer.name", "Acme",
		"beta.Last Invoice", "17",
		"flag", "TRUE",
		"when", "2027-01-29",
		"stamp", "2027-01-29 23:30:00-05:00",
		"prices", `["101.50",null,"99"]`,
		"count", "2",
		"contains", "x",
		"version", "1.10",
		"city", "PARIS",
		"dmy", "5/3/2027",
		"long", strings.Repeat("a", 1<<20),
	)
	row.readings = map[string]*table.Reading{"version": {Text: true}, "city": {FoldCase: true}}
	return row
}

func TestResults(t *testing.T) {
	for _, c := range []struct{ formula, want, why string }{
		{`one == 1 && one == "1" && 100.10 == 100.1`, "true", "equality is by value"},
		{`code == 7`, "false", "leading zeros make text"},
		{`code == "007" && number(code) == 7`, "true", "a code can be read as a number on request"},
		{`flag == true && flag && flag != "true"`, "true", "case is ignored only beside a typed boolean"},
		{`when == 20270129`, "true", "beside a date, its serial number is one"},
		{`one == true`, "false", "a boolean is never 1"},
		{`version == "1.10" && version != "1.1"`, "true", "a text column is compared as text"},
		{`city == "Paris" && left(city, 2) + "" == "PA"`, "true", "a column that ignores case keeps its letters"},
		{`name == "Zoë" && len(name) == 3`, "true", "text is in NFC"},
		{`net_amount`, " 10.50 ", "a copy is as written"},
		{`none ?? net_amount`, " 10.50 ", "so is a chosen cell"},
		{`-net_amount`, "-10.5", "computed numbers are plain"},
		{"`Price (USD)` * $env['Net Amount']", "31.5", "any name can be quoted"},
		{"issuer.name + beta.last_invoice * 1 + beta.`Last Invoice`", "", "text is not added"},
		{"concat(ISSUER.NAME, beta.`Last Invoice`, beta['last-invoice'])", "Acme1717", "dotted names fold too"},
		{`count + count(prices)`, "4", "a column may be named like a function"},
		{`contains contains "x" and not contains(contains, "y") AND name not contains "q"`, "true", "or like an operator"},
		{`0.1 + 0.2`, "0.3", "no floats"},
		{`123456789012345678901234567890 + 1`, "123456789012345678901234567891", "literals of any length"},
		{`2 / 3`, "0.6666666666666666666666666666666667", "34 digits"},
		{`-2 ^ 2 + 1_000 + .5 + 1e-2`, "996.51", "precedence and forms of literal"},
		{
			`none + 1 == nil && blank(-none) && blank(round(none / 0)) && blank(none - when) && blank(when + none)`,
			"true",
			"blanks spread",
		},
		{`none < 1 || none > 1 || none >= none || none == 0`, "false", "a blank is neither less nor more"},
		{`none == "" && !none`, "true", "empty text is blank"},
		{`issuer.name + " " + none + code`, "Acme 007", "+ joins beside text"},
		{`one + count`, "3", "and adds otherwise"},
		{`1 < count <= 2`, "true", "comparisons chain"},
		{`count == 2 ? "two" : 1 / none`, "two", "choice"},
		{
			`one in [2, 1] && none in ["A", nil] && 99.0 in prices && one in one && code not in [7]`,
			"true",
			"in uses equality",
		},
		{`prices[0]`, "101.50", "an item is as written"},
		{`one[0] + count(one) + count(none)`, "2", "a cell is a list of one"},
		{`map(prices, # * 2)`, `["203",null,"198"]`, "lists stay parallel"},
		{`filter(prices, # > 100)`, "101.50", "a list of one is a plain cell"},
		{`prices == [101.5, nil, 99]`, "true", "lists compare by item"},
		{`prices == [101.5, nil, 99, nil]`, "false", "and by length"},
		{`when + 3`, "2027-02-01", "days are added"},
		{`stamp - when`, "1.1875", "instants are in UTC"},
		{`stamp + 1`, "2027-01-31T04:30:00Z", "the time is kept"},
		{`stamp > when && "9:30" < "10:00"`, "true", "moments are ordered"},
		{`date(dmy, "dd/mm/yyyy")`, "2027-03-05", "leading zeros are optional"},
		{`date("05MAR2027 14:30", "ddmmmyyyy hh:mm")`, "2027-03-05T14:30:00", "month names in any case"},
		{`add_business_days(today(), -1)`, "2026-12-31", "holidays and weekends are skipped"},
		{`business_days_between("2026-12-24", today())`, "6", "a holiday on a Saturday costs nothing"},
		{"code matches `^\\d+$` && code matches \"^\\\\d+$\"", "true", "patterns may be written expr's way"},
		{`"a\"\n\u00e9" + 'it\'s'`, "a\"\néit's", "escapes"},
	} {
		got, err := evaluate(c.formula, sample())
		if string(got.Bytes) != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s = %q, %v; want %q: %s", c.formula, got.Bytes, err, c.want, c.why)
		}
	}
}

func TestFaults(t *testing.T) {
	nested := "one"
	for range 30 {
		nested = "(0 < " + nested + " < 2)"
	}
	for _, c := range []struct{ formula, want string }{
		{`net_amonut`, `did you mean "Net Amount"`},
		{`rond(one)`, `did you mean "round"`},
		{`round(one, 1, 2)`, "write round(number, places?)"},
		{`one = 1`, "write == to compare"},
		{`one // 2`, "no comments"},
		{`Net Amount > 1`, `"Amount" at character 5`},
		{`(one + `, "ends too soon"},
		{`"abc`, "close the quote"},
		{`code == 007`, `write a code in quotes, "007"`},
		{`not one == 1`, "write not (a == b)"},
		{`one && 5`, `"5" can never be true or false`},
		{`one * "abc"`, "can never be a number"},
		{`when > 2027-11-30`, "put a date in quotes"},
		{`year(5)`, "can never be a date"},
		{`left(code, 2) + 1`, "text on one side"},
		{`name.upper()`, "no methods"},
		{`let x = 1; x`, "write =="},
		{`{a: 1}`, "syntax that formulas do not have"},
		{`matches(code, name)`, "cannot come from a column"},
		{`matches(code, "(")`, "not a regular expression"},
		{`date("2027-02-30")`, "is not a date"},
		{`date(dmy, "%d/%m/%Y")`, "has no year"},
		{`one / (count - 2)`, "division by zero"},
		{`code + 1`, `"007" is not a number`},
		{`name > 1`, "neither is the larger"},
		{`name ? 1 : 2`, "neither true nor false"},
		{`number("1.5", ",")`, "is not a number"},
		{`when + 0.5`, "not a whole number"},
		{`add_business_days(when, 999999999)`, "outside the years"},
		{`count ^ 999999999`, "more digits than the limit"},
		{`pad_left(one, 999999999)`, "more than the limit"},
		{`replace(long, "a", long)`, "more than the limit"},
		{`map(split(left(long, 999), ""), map(split(left(long, 999), ""), [#, long]))`, "more than the limit"},
		{nested, "more parts than the limit"},
	} {
		if _, err := evaluate(c.formula, sample()); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.80s: got %v, want %s", c.formula, err, c.want)
		}
	}
}

func TestConditionMustBeOne(t *testing.T) {
	for text, sound := range map[string]bool{
		"a + 1":         false,
		`"yes"`:         false,
		"upper(a)":      false,
		"a":             true,
		"a ? b : false": true,
	} {
		if _, err := ParseCondition(text); (err == nil) != sound {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestAnyFormulaGivesResultOrError(t *testing.T) {
	pieces := strings.Fields("one code none when stamp prices flag version 0 1.5 -1 1e400 \"\" \"a\" \"dd\" `x` " +
		"nil true # . , , ( ( ) ) [ ] ? : ?? + - * / % ^ < == ! in not && matches ' é")
	for _, topic := range topics() {
		for _, f := range topic.functions {
			pieces = append(pieces, f.name()+"(")
		}
	}
	row := sample()
	rapid.Check(t, func(t *rapid.T) {
		check := func(text string) {
			cell, err := evaluate(text, row)
			if err != nil && len(cell.Bytes) > 0 || cell.Type == table.TypeNumber && cell.Blank() {
				t.Fatalf("%s = %q, %v", text, cell.Bytes, err)
			}
		}
		soup := rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 8).Draw(t, "soup")
		gap := rapid.SampledFrom([]string{"", " "}).Draw(t, "gap")
		check(strings.Join(soup, gap))
		args := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces[:15]), 0, 3).Draw(t, "args"), ",")
		for _, piece := range pieces {
			if len(piece) > 1 && strings.HasSuffix(piece, "(") {
				check(piece + args + ")")
			}
		}
	})
}

func TestArithmeticDoesNotAllocate(t *testing.T) {
	row := sample()
	f, err := compileFor(`flag != "Y" && when < today() + 90 ? round(net_amount * count / 1.95583, 2) - 1 : nil`, row)
	if err != nil {
		t.Fatal(err)
	}
	var e Evaluator
	allocations := testing.AllocsPerRun(10, func() {
		if cell, _, _ := e.Cell(f, row); string(cell.Bytes) != "9.74" {
			t.Fatalf("got %q", cell.Bytes)
		}
	})
	if allocations > 0 {
		t.Errorf("%v allocations for each row", allocations)
	}
}

func BenchmarkMoney(b *testing.B) {
	row := rowOf("amount", "1757892.23", "fee", "318.16", "rate", "1.95583")
	for _, text := range []string{
		"round((amount - fee) * rate, 2)",
		"round(amount / rate, 2)",
		"amount / rate",
		`fee == "Y"`,
	} {
		b.Run(text, func(b *testing.B) {
			f, _ := compileFor(text, row)
			var e Evaluator
			for b.Loop() {
				if _, _, err := e.Cell(f, row); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
