package ods

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/sources/workbook/archive"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

// OpenDocument describes a number format by elements. They are put together here
// as the code that an .xlsx would have.

// Spreadsheets allow far less than these.
const (
	mostDigits      = 100
	mostSectionSize = 1000
	mostConditions  = 3
)

// numberFormat is one section of a code, and the formats that come before it if their conditions hold.
type numberFormat struct {
	section    string
	conditions []condition
}

type condition struct{ test, format string }

// code returns the whole code, such as 0.00;[Red]-0.00.
func (f numberFormat) code(formats map[string]numberFormat) string {
	var sections []string
	for i, c := range f.conditions {
		section := formats[c.format].section
		// Beside a section for text, a lone one is for all numbers, whatever its test.
		forAll := len(f.conditions) == 1 && strings.Contains(f.section, "@")
		if !forAll && !isImplied(c.test, i) {
			section = "[" + c.test + "]" + section
		}
		sections = append(sections, section)
	}
	return strings.Join(append(sections, f.section), ";")
}

// isImplied reports whether a section has a test by its place alone.
func isImplied(test string, place int) bool {
	return place == 0 && (test == ">=0" || test == ">0") || place == 1 && test == "<0" || place == 2 && test == "=0"
}

var colours = map[string]string{
	"#000000": "[Black]", "#0000ff": "[Blue]", "#00ffff": "[Cyan]", "#00ff00": "[Green]",
	"#ff00ff": "[Magenta]", "#ff0000": "[Red]", "#ffffff": "[White]", "#ffff00": "[Yellow]",
}

// dateParts are the short and long codes of each part of a date or time.
var dateParts = map[string][2]string{
	"day": {"d", "dd"}, "month": {"m", "mm"}, "year": {"yy", "yyyy"}, "day-of-week": {"ddd", "dddd"},
	"hours": {"h", "hh"}, "minutes": {"m", "mm"}, "seconds": {"s", "ss"}, "am-pm": {"AM/PM", "AM/PM"},
	"era": {"g", "ggg"}, "quarter": {"q", "qq"}, "week-of-year": {"ww", "ww"},
}

// readFormat reads an element such as number:date-style.
func readFormat(s *xmlscan.Scanner) numberFormat {
	var f numberFormat
	isPercentage := string(s.Name()) == "percentage-style"
	regional := string(s.Attr("format-source")) == "language"
	elapsed := string(s.Attr("truncate-on-overflow")) == "false"
	for element := range archive.Children(s) {
		var part string
		switch name := string(element); name {
		case "text-properties":
			f.section = colours[strings.ToLower(string(s.Attr("color")))] + f.section
		case "map":
			test := strings.TrimPrefix(strings.ReplaceAll(string(s.Attr("condition")), " ", ""), "value()")
			if len(f.conditions) < mostConditions && len(test) < mostDigits {
				f.conditions = append(f.conditions, condition{test, string(s.Attr("apply-style-name"))})
			}
		case "text":
			part = literal(string(archive.Content(s)), isPercentage)
		case "currency-symbol":
			// An empty one is the region's own, which an .xlsx writes as dollars.
			part = "[$" + cmp.Or(string(archive.Content(s)), "$") + "]"
		case "fill-character":
			part = "*" + string(archive.Content(s))
		case "text-content":
			part = "@"
		case "number":
			part = numberCode(s)
		case "scientific-number":
			part = wholeDigits(s) + decimals(s) + "E+" + strings.Repeat("0", max(1, digits(s, "min-exponent-digits")))
		case "fraction":
			part = fractionCode(s)
		default:
			part = datePart(s, name, elapsed)
			elapsed = elapsed && part == ""
		}
		f.section += part
		if len(f.section) > mostSectionSize {
			f.section = strings.ToValidUTF8(f.section[:mostSectionSize], "")
		}
	}
	if regional && strings.Contains(f.section, "mmm") {
		f.section = "[$-F800]" + f.section
	}
	return f
}

func datePart(s *xmlscan.Scanner, name string, elapsed bool) string {
	code := dateParts[name][0]
	if string(s.Attr("style")) == "long" {
		code = dateParts[name][1]
	}
	if string(s.Attr("textual")) == "true" {
		code += "mm"
	}
	if elapsed && code != "" {
		code = "[" + code + "]"
	}
	return code + decimals(s)
}

// literal quotes text unless a code may hold it as it is.
func literal(text string, isPercentage bool) string {
	if before, after, found := strings.Cut(text, "%"); found && isPercentage {
		return literal(before, false) + "%" + literal(after, false)
	}
	if strings.Trim(text, " -/:().,$+") == "" {
		return text
	}
	return `"` + strings.ReplaceAll(text, `"`, `"\""`) + `"`
}

func digits(s *xmlscan.Scanner, attribute string) int {
	n, _ := strconv.Atoi(string(s.Attr(attribute))) // None is 0.
	return min(max(n, 0), mostDigits)
}

func wholeDigits(s *xmlscan.Scanner) string {
	least := digits(s, "min-integer-digits")
	blank := min(least, digits(s, "max-blank-integer-digits"))
	code := strings.Repeat("?", blank) + strings.Repeat("0", least-blank)
	if string(s.Attr("grouping")) != "true" {
		return strings.Repeat("#", max(0, 1-least)) + code
	}
	code = strings.Repeat("#", max(0, 4-least)) + code
	return code[:len(code)-3] + "," + code[len(code)-3:]
}

func decimals(s *xmlscan.Scanner) string {
	places := digits(s, "decimal-places")
	if places == 0 {
		return ""
	}
	least, optional := places, "#"
	replacement := s.Attr("decimal-replacement")
	if s.Attr("min-decimal-places") != nil {
		least = min(places, digits(s, "min-decimal-places"))
	} else if replacement != nil && len(replacement) == 0 {
		least = 0
	}
	if string(replacement) == " " {
		optional = "?"
	}
	return "." + strings.Repeat("0", least) + strings.Repeat(optional, places-least)
}

func numberCode(s *xmlscan.Scanner) string {
	if s.Attr("decimal-places") == nil && string(s.Attr("grouping")) != "true" && digits(s, "min-integer-digits") <= 1 {
		return "General"
	}
	whole, rest := wholeDigits(s), decimals(s)
	// Each comma at the end divides by a thousand.
	factor, _, _ := strings.Cut(string(s.Attr("display-factor")), ".")
	rest += strings.Repeat(",", min(strings.Count(factor, "0"), mostDigits)/3)

	// Text may stand between the digits, as in 000-0000. Its position counts them from the right.
	embedded := map[int]string{}
	for range archive.Children(s) {
		position := digits(s, "position")
		whole = strings.Repeat("#", max(0, position-len(whole))) + whole
		embedded[position] = literal(string(archive.Content(s)), false)
	}
	var code strings.Builder
	for i := range len(whole) {
		code.WriteString(embedded[len(whole)-i])
		code.WriteByte(whole[i])
	}
	return code.String() + embedded[0] + rest
}

func fractionCode(s *xmlscan.Scanner) string {
	code := strings.Repeat("?", max(1, digits(s, "min-numerator-digits"))) + "/"
	if s.Attr("min-integer-digits") != nil {
		code = wholeDigits(s) + " " + code
	}
	if fixed := s.Attr("denominator-value"); len(fixed) > 0 {
		return code + string(fixed)
	}
	return code + strings.Repeat("?", max(1, digits(s, "min-denominator-digits")))
}
