package workbook

import (
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Style is what a cell's style says about its value.
type Style struct {
	Format table.Format
	Shows  Display
}

// Display is what a number format shows a number as.
type Display uint8

// The ways to show a number.
const (
	AsNumber Display = iota
	AsDate           // with or without a time
	AsTime
	AsElapsed
)

// StyleOf returns the style of a number format, such as "#,##0.00".
func StyleOf(code string) Style {
	if code == "" || strings.EqualFold(code, "general") {
		return Style{}
	}
	return Style{Format: table.FormatOf(code), Shows: displayOf(code)}
}

// Styles are those that cells refer to by number.
type Styles []Style

// StylesOf returns the styles that have the given numbers of format. The codes
// are those that the workbook defines.
func StylesOf(formats []int, codes map[int]string) Styles {
	styles := make(Styles, len(formats))
	byFormat := map[int]Style{}
	for i, id := range formats {
		if _, known := byFormat[id]; !known {
			code, defined := codes[id]
			if !defined {
				code = BuiltInCode(id)
			}
			byFormat[id] = StyleOf(code)
		}
		styles[i] = byFormat[id]
	}
	return styles
}

// At returns style n, or the plain one if there is none such.
func (s Styles) At(n int) Style {
	if uint(n) < uint(len(s)) {
		return s[n]
	}
	return Style{}
}

var (
	// decoration matches literal text, padding, and bracketed colours, conditions and locales.
	decoration  = words.Pattern(`"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p`)
	elapsedUnit = words.Pattern(`^\[(h+|m+|s+)\]$`)
	subSeconds  = words.Pattern(`s[.,]0+`)
)

// displayOf judges a format code by its first section, which positive numbers use.
func displayOf(code string) Display {
	bare := decoration().ReplaceAllStringFunc(strings.ToLower(code), func(match string) string {
		if elapsedUnit().MatchString(match) {
			return "[" + match[1:2]
		}
		return ""
	})
	bare, _, _ = strings.Cut(subSeconds().ReplaceAllString(bare, "s"), ";")
	switch {
	case strings.ContainsAny(bare, "0#?"): // Any letters are an unquoted unit, as in 0.00 USD.
		return AsNumber
	case strings.Contains(bare, "["):
		return AsElapsed
	case strings.ContainsAny(bare, "yd"):
		return AsDate
	case strings.ContainsAny(bare, "hs"):
		return AsTime
	case strings.Contains(bare, "m"):
		return AsDate
	}
	return AsNumber
}

// BuiltInCode returns the code of a format that a workbook names by its number alone.
func BuiltInCode(id int) string { return builtIn[id] }

// builtIn holds the formats that a workbook names by number alone. Those from 27
// to 36 and from 50 on depend on a locale that the file does not state, so they
// have their Japanese codes, and their Thai ones in Latin letters.
var builtIn = map[int]string{
	1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00",
	5: `"$"#,##0_);\("$"#,##0\)`, 6: `"$"#,##0_);[Red]\("$"#,##0\)`,
	7: `"$"#,##0.00_);\("$"#,##0.00\)`, 8: `"$"#,##0.00_);[Red]\("$"#,##0.00\)`,
	9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??",
	14: "mm-dd-yy", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy",
	18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: "m/d/yy h:mm",
	27: "[$-411]ge.m.d", 28: `[$-411]ggge"年"m"月"d"日"`, 29: `[$-411]ggge"年"m"月"d"日"`,
	30: "m/d/yy", 31: `yyyy"年"m"月"d"日"`, 32: `h"時"mm"分"`, 33: `h"時"mm"分"ss"秒"`,
	34: `yyyy"年"m"月"`, 35: `m"月"d"日"`, 36: "[$-411]ge.m.d",
	37: "#,##0 ;(#,##0)", 38: "#,##0 ;[Red](#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;[Red](#,##0.00)",
	41: `_(* #,##0_);_(* \(#,##0\);_(* "-"_);_(@_)`,
	42: `_("$"* #,##0_);_("$"* \(#,##0\);_("$"* "-"_);_(@_)`,
	43: `_(* #,##0.00_);_(* \(#,##0.00\);_(* "-"??_);_(@_)`,
	44: `_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)`,
	45: "mm:ss", 46: "[h]:mm:ss", 47: "mmss.0", 48: "##0.0E+0", 49: "@",
	50: "[$-411]ge.m.d", 51: `[$-411]ggge"年"m"月"d"日"`, 52: `yyyy"年"m"月"`, 53: `m"月"d"日"`,
	54: `[$-411]ggge"年"m"月"d"日"`, 55: `yyyy"年"m"月"`, 56: `m"月"d"日"`, 57: "[$-411]ge.m.d",
	58: `[$-411]ggge"年"m"月"d"日"`,
	59: "t0", 60: "t0.00", 61: "t#,##0", 62: "t#,##0.00", 67: "t0%", 68: "t0.00%", 69: "t# ?/?", 70: "t# ??/??",
	71: "d/m/bbbb", 72: "d-mmm-bb", 73: "d-mmm", 74: "mmm-bb", 75: "h:mm", 76: "h:mm:ss",
	77: "d/m/bbbb h:mm", 78: "mm:ss", 79: "[h]:mm:ss", 80: "mm:ss.0", 81: "d/m/bb",
}
