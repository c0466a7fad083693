package patterns

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/words"
)

// datedLine is a line cut at its dates and times. There is a text before each, and one after the last.
type datedLine struct {
	texts, dates []string
}

func cutAtDates(text string) datedLine {
	var line datedLine
	from := 0
	for _, match := range words.FindDates(text) {
		start, end := match[0], match[1]
		line.texts = append(line.texts, text[from:start])
		line.dates = append(line.dates, text[start:end])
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
		if shape := shapeOf(line.dates[at]); !slices.Contains(shapes, shape) {
			shapes = append(shapes, shape)
		}
	}
	// The first that fits is taken, and must not be the start of another.
	slices.SortStableFunc(shapes, func(a, b string) int { return len(b) - len(a) })
	return either(len(shapes) == 1, shapes[0], "(?:"+strings.Join(shapes, "|")+")")
}

var (
	digits   = words.Pattern(`\d+`)
	datePart = words.Pattern(`\d+|\pL+`)
)

// shapeOf matches the dates that are written like one.
func shapeOf(date string) string {
	return datePart().ReplaceAllStringFunc(regexp.QuoteMeta(date), func(part string) string {
		switch {
		case !digits().MatchString(part):
			return `\pL+`
		case len(part) >= len("20270131"): // only its length tells it from any other number
			return `\d{` + strconv.Itoa(len(part)) + `}`
		}
		return `\d+`
	})
}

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

// lessEscaped makes a quoted pattern readable. A formula keeps these backslashes without a second.
var lessEscaped = strings.NewReplacer(`\\\\`, `\\\\`, `\\d`, `\d`, `\\p`, `\p`, `\\.`, `\.`, `\\|`, `\|`)

// test returns a formula that holds if the lines differ in the same dates, and in nothing else.
func (lines datedLines) test(r *compare.Result, d *compare.Difference) string {
	pattern, replacement := lines.mask()
	arguments := lessEscaped.Replace(literal(pattern)) + ", " + literal(replacement)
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
