package htmltable

import (
	"bytes"
	"strconv"
	"strings"
	"sync"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/workbook"
)

var (
	hiding       = words.Pattern(`(?i)display\s*:\s*none`)
	rule         = words.Pattern(`([^{}]*)\{([^{}]*)\}`)
	className    = words.Pattern(`\.([\w-]+)\s*(?:,|$)`)
	numberFormat = words.Pattern(`^\s*:\s*(?:"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'|((?:\\.|[^;\\])*))`)
	// Excel writes a character's code with four digits, and no space after them.
	escape = words.Pattern(`\\([0-9A-Fa-f]{4}|.)`)

	textFormat = sync.OnceValue(func() table.Format { return table.FormatOf("@") })
)

const formatProperty = "mso-number-format"

// readStyleSheet notes the number formats of classes.
func (p *parser) readStyleSheet(css []byte) {
	if !bytes.Contains(css, []byte(formatProperty)) {
		return
	}
	if p.classes == nil {
		p.classes = map[string]workbook.Style{}
	}
	for _, parts := range rule().FindAllSubmatch(css, -1) {
		if style, found := p.declaredStyle(parts[2]); found {
			for _, class := range className().FindAllSubmatch(parts[1], -1) {
				p.classes[string(class[1])] = style
			}
		}
	}
}

// declaredStyle returns the number format among some declarations, if there is one.
func (p *parser) declaredStyle(declarations []byte) (style workbook.Style, found bool) {
	_, rest, found := bytes.Cut(declarations, []byte(formatProperty))
	if !found {
		return style, false
	}
	return p.remembered(rest, func() string {
		parts := numberFormat().FindSubmatch(rest)
		if parts == nil {
			return ""
		}
		code := strings.TrimSpace(string(bytes.Join(parts[1:], nil)))
		return workbook.NamedCode(escape().ReplaceAllStringFunc(code, unescaped))
	}), true
}

func unescaped(escape string) string {
	if code, err := strconv.ParseUint(escape[1:], 16, 16); err == nil && len(escape) == len(`\0022`) {
		return string(rune(code))
	}
	return escape[1:]
}

// styleOf returns the style of a plain code.
func (p *parser) styleOf(code []byte) workbook.Style {
	return p.remembered(code, func() string { return string(code) })
}

// remembered works out the style that is written in some way only once, since every cell may repeat it.
func (p *parser) remembered(written []byte, code func() string) workbook.Style {
	const mostRemembered = 4096
	style, known := p.formats[string(written)]
	if !known {
		if p.formats == nil || len(p.formats) == mostRemembered {
			p.formats = map[string]workbook.Style{}
		}
		style = workbook.StyleOf(code())
		p.formats[string(written)] = style
	}
	return style
}
