package htmltable

import (
	"bytes"
	"strconv"
	"sync"
	"unicode"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
)

// cell is what the start tag of a cell says. Its buffers serve one cell after another.
type cell struct {
	open         bool
	column       int
	across, down int // down is 0 for all the rows that follow
	// overflows is set if the span only makes room for long text, and merges nothing.
	overflows bool

	// A spreadsheet may state the type and the value behind what is shown.
	kind            table.Type
	stated, formula []byte
	style           workbook.Style
	isBoolean       bool

	before  []byte // text of the row that is in no cell
	spelled []byte
}

// The largest spans that HTML allows.
const mostAcross, mostDown = 1000, 65534

func (c *cell) start(column int) {
	*c = cell{
		open: true, column: column, across: 1, down: 1,
		stated: c.stated[:0], formula: c.formula[:0], before: c.before[:0], spelled: c.spelled[:0],
	}
}

func (p *parser) readCellAttributes() {
	c := &p.cell
	var ownFormat bool
	for name, value := range p.tokens.attributes {
		switch string(name) {
		case "colspan":
			c.across = max(1, spanOf(value, mostAcross))
		case "rowspan":
			c.down = spanOf(value, mostDown)
		case "x:num", "sdval":
			c.state(table.TypeNumber, value)
		case "x:str":
			c.state(table.TypeText, bytes.TrimPrefix(value, []byte("'")))
		case "x:bool":
			c.state(table.TypeBool, value)
		case "x:err":
			c.state(table.TypeError, value)
		case "x:fmla":
			c.formula = append(c.formula[:0], value...)
		case "sdnum": // LibreOffice's, after two numbers for languages
			if parts := bytes.SplitN(value, []byte(";"), 3); len(parts) == 3 {
				c.style, ownFormat = p.styleOf(parts[2]), true
				c.isBoolean = string(parts[2]) == "BOOLEAN"
			}
		case "class":
			for class := range bytes.FieldsSeq(value) {
				if style, found := p.classes[string(class)]; found && !ownFormat {
					c.style = style
				}
			}
		case "style":
			if bytes.Contains(value, []byte("mso-")) {
				c.overflows = bytes.Contains(value, []byte("mso-ignore:colspan"))
				if style, found := p.declaredStyle(value); found {
					c.style, ownFormat = style, true
				}
			}
		}
	}
}

func (c *cell) state(kind table.Type, value []byte) {
	c.kind, c.stated = kind, append(c.stated[:0], value...)
}

// spanOf reads the digits that a value starts with, as a browser does. Without any it is 1.
func spanOf(value []byte, most int) int {
	value = bytes.TrimSpace(value)
	if len(value) == 0 || value[0]-'0' > 9 {
		return 1
	}
	n := 0
	for i := 0; i < len(value) && value[i]-'0' <= 9; i++ {
		n = min(n*10+int(value[i]-'0'), most)
	}
	return n
}

// value returns that of a cell which shows some text. It has a type only if the page states one.
func (c *cell) value(shown []byte) ([]byte, table.Type) {
	literal := c.stated
	if len(literal) == 0 {
		literal = shown
	}
	ok := false
	switch {
	case len(literal) == 0:
		return c.formula, table.TypeText
	case c.isBoolean || c.kind == table.TypeBool:
		if truth, err := strconv.ParseBool(string(literal)); err == nil {
			return strconv.AppendBool(c.spelled, truth), table.TypeBool
		}
	case c.kind == table.TypeNumber && len(c.stated) == 0 && bytes.Contains(shown, []byte(".")):
		// It is shown in the writer's spelling, where 1.250 may be thousands.
	case c.kind == table.TypeNumber:
		var kind table.Type
		if c.spelled, kind, ok = workbook.AppendStored(c.spelled, literal, c.style.Shows, false); ok {
			return c.spelled, kind
		}
	case c.kind != table.Untyped:
		return literal, c.kind
	case c.style.Format == textFormat():
		return shown, table.TypeText
	}
	return shown, table.Untyped
}

// unit returns the format that keeps what a stated number lacks: the currency or the percent sign that is shown.
func (c *cell) unit(shown []byte) table.Format {
	if bytes.IndexByte(shown, '%') >= 0 {
		return percentFormat()
	}
	if carrier := table.Carrier(table.Cell{Bytes: shown}); carrier != table.General {
		return carrier
	}
	return table.Carrier(table.Cell{Type: table.TypeNumber, Format: c.style.Format})
}

var percentFormat = sync.OnceValue(func() table.Format { return table.FormatOf("0.00%") })

func isCurrencySign(r rune) bool { return unicode.Is(unicode.Sc, r) }
