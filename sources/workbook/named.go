package workbook

import (
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
)

// RebuiltStyle is StyleOf for a code that a reader has put together from another notation.
func RebuiltStyle(code string) Style {
	style := StyleOf(code)
	if style.Format != table.General {
		style.Format = table.RebuiltFormatOf(code)
	}
	return style
}

// Inherited returns the number format of a style, or of the nearest ancestor that has one.
// parents and codes are by the name of a style.
func Inherited[Code any](name string, parents map[string]string, codes map[string]Code) (code Code) {
	// Styles may name each other in a ring.
	for range table.MaxNesting {
		if own, found := codes[name]; found {
			return own
		}
		parent, found := parents[name]
		if !found {
			break
		}
		name = parent
	}
	return code
}

// NamedCode returns the code of a format that Excel's XML and HTML call by a name, or else its argument.
func NamedCode(name string) string {
	if code, found := named[strings.ToLower(name)]; found {
		return code
	}
	return name
}

var named = map[string]string{
	"general number": "", "fixed": builtIn[2], "standard": builtIn[4], "percent": builtIn[10], "scientific": builtIn[11],
	"currency": builtIn[8], "euro currency": `[$€-2]\ #,##0.00_);[Red]\([$€-2]\ #,##0.00\)`,
	"short date": builtIn[14], "medium date": builtIn[15], "long date": `[$-F800]dddd\,\ mmmm\ dd\,\ yyyy`,
	"short time": builtIn[20], "medium time": builtIn[18], "long time": builtIn[19], "general date": builtIn[22],
	"yes/no": `"Yes";"Yes";"No"`, "true/false": `"True";"True";"False"`, "on/off": `"On";"On";"Off"`,
}
