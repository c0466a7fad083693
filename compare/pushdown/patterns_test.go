package pushdown

import (
	"flag"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/internal/table"
)

func init() {
	// The same cases every time, unless -rapid.seed asks for others.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "20000")
}

func compiled(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`(?s)\A(?:` + regexp.MustCompile(`\\u(....)`).ReplaceAllString(pattern, `\x{$1}`) + `)\z`)
}

// nearlySpelled draws text that is often a number, a date or a time, and more often just fails to be.
var nearlySpelled = rapid.Custom(func(t *rapid.T) string {
	from := func(choices string) string { return rapid.SampledFrom(strings.Split(choices, "|")).Draw(t, "piece") }
	var text string
	if rapid.Bool().Draw(t, "date") {
		mark := from("/|.|-|. | |, | de ||-de |\u00a0")
		text = from("||||Mon |tuesday, |Sat.") +
			from("4|04|25|2024|Mar|août|OKT|4th") + mark +
			from("3|03|12|March|déc|1st") + mark +
			from("24|2024|04|5th") +
			from("|||,| 10:30|T10:30:15.5Z|, 1:05 PM| 25:00| at 9:30|_10-30-15|;103015|T1030|-103015| - 9:30 CET")
	} else {
		text = from("|||-|(|( |−|+|V|$|($|USD |R|CR |zł|Rs.") +
			from("1|12|0|007|1234||10:30|20240105T1030|20240105_103015") +
			from("||,234|.234| 234|'234|\u202f234|,34,567|,2,3|’234") +
			from("||.5|,50|.|:15") +
			from("||||e+3|E3| pm") +
			from("|||-|)| )|%| €| DR|Cr.|EUR")
	}
	return from("||| |\u00a0|\n") + text + from("||| |\u3000|\r\n|x")
})

// The patterns restate what package table recognises. If it learns a spelling that
// they lack, SQL would take such cells for words, and never ask what they mean.
func TestPatternsCoverEverySpelling(t *testing.T) {
	meaningful := compiled(notWords())
	startsWithName := compiled(nameFirst())
	isNumber := compiled(number())
	isCode := compiled(padded(code))
	isDate := compiled(padded(date, clock))
	const all = table.Currencies | table.Percents | table.Pluses | table.Sides
	readings := []table.Reading{
		{Spelling: table.Spelling{Decimal: table.DecimalPoint, Dates: table.DayFirst, Extras: all, Negative: table.Debit}},
		{Spelling: table.Spelling{Decimal: table.DecimalComma, Dates: table.MonthFirst}},
	}
	rapid.Check(t, func(t *rapid.T) {
		var parser table.Parser
		text := nearlySpelled.Draw(t, "text")
		cell := table.Cell{Bytes: []byte(text), Type: table.TypeText}
		shape := parser.Shape(cell)
		if !meaningful.MatchString(text) && isCode.MatchString(text) != (shape == table.Code) {
			t.Fatalf("SQL and package table disagree on whether %q is a code", text)
		}
		if shape != table.NoShape && shape != table.Code && shape != table.Wrapped &&
			(!meaningful.MatchString(text) || text >= "A" && text < "{" && !startsWithName.MatchString(text)) {
			t.Fatalf("%q has a shape, and is taken for words", text)
		}
		for _, reading := range readings {
			value := parser.Value(&reading, cell)
			switch kind := value.Kind; {
			case kind == table.Number && string(value.Text) != "0" && !isNumber.MatchString(text):
				t.Fatalf("%q is a number, and would not be added up", text)
			case (kind == table.Date || kind == table.Time) && (!isDate.MatchString(text) || isNumber.MatchString(text)):
				t.Fatalf("%q is a date or a time, and is not taken for one", text)
			}
		}
	})
}
