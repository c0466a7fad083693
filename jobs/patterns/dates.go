package patterns

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/words"
)

// dateShape is a way to write a date or a time within a line.
type dateShape struct {
	// strict finds one. loose is for a rule, which knows where to look and must be readable.
	strict, loose string
}

const (
	dayNumber   = `(?:[12]\d|3[01]|0?[1-9])`
	monthNumber = `(?:1[0-2]|0?[1-9])`
	yearNumber  = `(?:19|20)\d\d`
	monthName   = `(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\pL{0,6}`
	hourNumber  = `(?:2[0-3]|[01]?\d)`
)

var dateShapes = []dateShape{
	{yearNumber + `[-/.]` + monthNumber + `[-/.]` + dayNumber, `\d{4}[-/.]\d\d?[-/.]\d\d?`},
	{dayNumber + `[-/.]` + dayNumber + `[-/.]` + yearNumber, `\d\d?[-/.]\d\d?[-/.]\d{4}`},
	{dayNumber + `/` + dayNumber + `/\d\d`, `\d\d?/\d\d?/\d\d`},
	{dayNumber + `[- ]` + monthName + `[- ]` + yearNumber, `\d\d?[- ]\pL{3,9}[- ]\d{4}`},
	{dayNumber + `-` + monthName + `-\d\d`, `\d\d?-\pL{3,9}-\d\d`},
	{monthName + ` ` + dayNumber + `,? ` + yearNumber, `\pL{3,9} \d\d?,? \d{4}`},
	{`20\d\d(?:0[1-9]|1[0-2])[0-3]\d[T_]?[0-2]\d[0-5]\d[0-5]\d`, `20\d\d[01]\d[0-3]\d[T_]?\d{6}`},
	{`20\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])`, `20\d\d[01]\d[0-3]\d`},
	{hourNumber + `:[0-5]\d(?::[0-6]\d(?:\.\d+)?)? ?[AaPp][Mm]`, `\d\d?:[\d:.]+ ?[AaPp][Mm]`},
	{hourNumber + `:[0-5]\d(?::[0-6]\d(?:\.\d+)?)?`, `\d\d?:\d\d(?::\d\d(?:\.\d+)?)?`},
}

// anyDate has a group for each shape.
var anyDate = sync.OnceValue(func() *regexp.Regexp {
	var groups []string
	for _, shape := range dateShapes {
		groups = append(groups, "("+shape.strict+")")
	}
	return regexp.MustCompile(strings.Join(groups, "|"))
})

var (
	startOfNumber = words.Pattern(`\d[.,]?$`)
	restOfNumber  = words.Pattern(`^[.,]?\d`)
)

// datedLine is a line cut at its dates and times. There is a text before each, and one after the last.
type datedLine struct {
	texts, dates, shapes []string
}

func cutAtDates(text string) datedLine {
	var line datedLine
	from := 0
	for _, match := range anyDate().FindAllStringSubmatchIndex(text, -1) {
		start, end := match[0], match[1]
		if startOfNumber().MatchString(text[max(0, start-2):start]) || restOfNumber().MatchString(text[end:]) {
			continue
		}
		shape := slices.Index(match[2:], start) / 2
		line.texts = append(line.texts, text[from:start])
		line.dates = append(line.dates, text[start:end])
		line.shapes = append(line.shapes, dateShapes[shape].loose)
		from = end
	}
	line.texts = append(line.texts, text[from:])
	return line
}

// datedLines are what some sources have in one place outside their tables.
type datedLines []datedLine

// datesOf returns the lines of a difference outside the table, if nothing but dates and times differ in them.
func datesOf(r *compare.Result, d *compare.Difference) datedLines {
	aside := r.Aside(d)
	var lines datedLines
	for source := range d.In.All() {
		lines = append(lines, cutAtDates(strings.TrimSpace(aside.Texts[source])))
	}
	otherText := func(line datedLine) bool { return !slices.Equal(line.texts, lines[0].texts) }
	if aside.Missing != 0 || slices.ContainsFunc(lines, otherText) || lines.differing() == nil {
		return nil
	}
	return lines
}

// differing returns the places of the dates that are not the same in all the lines.
func (lines datedLines) differing() (places []int) {
	for at, date := range lines[0].dates {
		if slices.ContainsFunc(lines, func(line datedLine) bool { return line.dates[at] != date }) {
			places = append(places, at)
		}
	}
	return places
}

// shape matches a date however one of the lines writes it.
func (lines datedLines) shape(at int) string {
	var shapes []string
	for _, line := range lines {
		if !slices.Contains(shapes, line.shapes[at]) {
			shapes = append(shapes, line.shapes[at])
		}
	}
	return either(len(shapes) == 1, shapes[0], "(?:"+strings.Join(shapes, "|")+")")
}

var digits = words.Pattern(`\d+`)

// mask returns the arguments of replace_matches that blot out the dates that differ, and keep
// all else: a time of printing must not excuse another as-of date in the same line.
func (lines datedLines) mask() (pattern, replacement string) {
	pattern, kept := "^", ""
	differing := lines.differing()
	for at := range slices.Max(differing) + 1 {
		// A count or a total may be another tomorrow, as long as the sources agree on it.
		kept += digits().ReplaceAllLiteralString(regexp.QuoteMeta(lines[0].texts[at]), `\d+`)
		group := slices.Index(differing, at)
		if group < 0 {
			kept += lines.shape(at)
			continue
		}
		pattern += "(" + kept + ")" + lines.shape(at)
		replacement += "${" + strconv.Itoa(group+1) + "}#"
		kept = ""
	}
	return pattern, replacement
}

// test returns a formula that holds if the lines differ in the same dates, and in nothing else.
func (lines datedLines) test(r *compare.Result, d *compare.Difference) string {
	pattern, replacement := lines.mask()
	// A formula keeps the backslash of \d, and reads better without a second.
	arguments := strings.ReplaceAll(literal(pattern), `\\d`, `\d`) + ", " + literal(replacement)
	if strings.Contains(pattern, `\\`) {
		arguments = literal(pattern) + ", " + literal(replacement)
	}
	masked := func(source int) string {
		return "replace_matches(" + identifier(r.Sources[source].Name) + ", " + arguments + ")"
	}
	var tests []string
	for source := range r.Sources {
		switch {
		case !d.In.Has(source):
			tests = append(tests, "blank("+identifier(r.Sources[source].Name)+")")
		case source != d.In.First():
			tests = append(tests, masked(d.In.First())+" == "+masked(source))
		}
	}
	return and(tests...)
}
