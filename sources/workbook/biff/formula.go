package biff

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/sources/workbook"
)

// Formula is a formula as it is stored: operands before their operator.
type Formula struct {
	// Extra follows the tokens, and holds what is too long for them.
	Tokens, Extra []byte
	// Shared is set if it stands for a range of copies, and so refers to cells by their distance.
	Shared bool
	// Array is the range that it fills, if it is an array formula.
	Array workbook.Range
}

// The tokens. Those from tokenArray on come in three classes, which read the same.
const (
	tokenOfRange       = 0x01
	tokenAdd           = 0x03
	tokenRange         = 0x11
	tokenPlus          = 0x12
	tokenMinus         = 0x13
	tokenPercent       = 0x14
	tokenBrackets      = 0x15
	tokenNoArgument    = 0x16
	tokenText          = 0x17
	tokenAttribute     = 0x19
	tokenError         = 0x1c
	tokenBool          = 0x1d
	tokenInteger       = 0x1e
	tokenNumber        = 0x1f
	tokenArray         = 0x20
	tokenCall          = 0x21
	tokenCountedCall   = 0x22
	tokenName          = 0x23
	tokenCell          = 0x24
	tokenArea          = 0x25
	tokenCachedArea    = 0x26
	tokenCachedError   = 0x27
	tokenUncached      = 0x28
	tokenCachedCall    = 0x29
	tokenLostCell      = 0x2a
	tokenLostArea      = 0x2b
	tokenNearCell      = 0x2c
	tokenNearArea      = 0x2d
	tokenOuterName     = 0x39
	tokenSheetCell     = 0x3a
	tokenSheetArea     = 0x3b
	tokenLostSheetCell = 0x3c
	tokenLostSheetArea = 0x3d
)

// operators are those from tokenAdd to tokenRange.
var operators = [...]string{"+", "-", "*", "/", "^", "&", "<", "<=", "=", ">=", ">", "<>", " ", ",", ":"}

// longestFormula is the most bytes of tokens that the formats allow.
const longestFormula = 16384

// origin returns the cell whose shared or array formula f stands for, if it does.
func (f Formula) origin(version Version) (place, bool) {
	tokens, extra := Fields{Rest: f.Tokens}, Fields{Rest: f.Extra}
	switch {
	case tokens.Int(1) != tokenOfRange:
		return place{}, false
	case version == Version12:
		return place{row: tokens.Int(4), column: extra.Int(4)}, true
	}
	return place{row: tokens.Int(2), column: tokens.Int(2)}, true
}

// appendFormula appends a formula as a spreadsheet shows it in a cell. One with rare parts, such as
// an array or a link to another workbook, is given in hexadecimal, so that different ones still differ.
func (n *Names) appendFormula(dst []byte, f Formula, at place) []byte {
	whole, ok := n.parse(f, at)
	if !ok {
		return fmt.Appendf(dst, "=(formula %x%x)", f.Tokens, f.Extra)
	}
	return whole.appendTo(append(dst, '='))
}

func (n *Names) parse(f Formula, at place) (whole term, ok bool) {
	p := parser{Fields: Fields{Rest: f.Tokens}, names: n, at: at, shared: f.Shared}
	p.failed = len(f.Tokens) > longestFormula
	for len(p.Rest) > 0 && !p.failed {
		p.readToken()
	}
	if p.failed || p.Short || len(p.stack) != 1 {
		return term{}, false
	}
	return p.stack[0], true
}

// term is a part of a formula: its operands, and the text around them.
type term struct {
	before, between, after string
	operands               []term
}

func (t *term) appendTo(dst []byte) []byte {
	dst = append(dst, t.before...)
	for i := range t.operands {
		if i > 0 {
			dst = append(dst, t.between...)
		}
		dst = t.operands[i].appendTo(dst)
	}
	return append(dst, t.after...)
}

// givesText reports whether a term's value is text, whatever its operands hold.
func (t *term) givesText() bool {
	switch t.before {
	case "":
		return t.between == "&"
	case "(":
		return len(t.operands) == 1 && t.operands[0].givesText()
	case "IF(":
		return len(t.operands) == 3 && t.operands[1].givesText() && t.operands[2].givesText()
	case "CONCATENATE(", "TEXT(", "LEFT(", "MID(", "RIGHT(", "TRIM(", "UPPER(", "LOWER(", "PROPER(",
		"SUBSTITUTE(", "REPLACE(", "REPT(", "CLEAN(", "CHAR(", "FIXED(", "DOLLAR(":
		return true
	}
	return t.before[0] == '"'
}

// parser turns tokens into terms.
type parser struct {
	Fields
	names  *Names
	at     place
	shared bool
	stack  []term
	failed bool
}

func (p *parser) push(text string) { p.stack = append(p.stack, term{before: text}) }

// apply gives a term the last count on the stack as its operands, and puts it in their place.
func (p *parser) apply(t term, count int) {
	first := len(p.stack) - count
	if count < 0 || first < 0 {
		p.failed = true
		return
	}
	t.operands = slices.Clone(p.stack[first:])
	p.stack = append(p.stack[:first], t)
}

func (p *parser) readToken() {
	switch token := p.Int(1); {
	case token >= tokenArray && token < 0x80:
		p.readOperand(token&0x1f | tokenArray)
	case token >= tokenAdd && token <= tokenRange:
		p.apply(term{between: operators[token-tokenAdd]}, 2)
	case token == tokenPlus:
		p.apply(term{before: "+"}, 1)
	case token == tokenMinus:
		p.apply(term{before: "-"}, 1)
	case token == tokenPercent:
		p.apply(term{after: "%"}, 1)
	case token == tokenBrackets:
		p.apply(term{before: "(", after: ")"}, 1)
	case token == tokenAttribute:
		p.readAttribute()
	default:
		p.push(p.constant(token))
	}
}

// readAttribute skips hints on how to calculate and lay out, of which one stands for SUM.
func (p *parser) readAttribute() {
	const choose, sum = 0x04, 0x10
	flags, count := p.Int(1), p.Int(2)
	switch {
	case flags&choose != 0:
		p.Take(2 * (count + 1))
	case flags&sum != 0:
		p.apply(term{before: "SUM(", after: ")"}, 1)
	}
}

func (p *parser) constant(token int) string {
	switch token {
	case tokenNoArgument:
		return ""
	case tokenText:
		return `"` + strings.ReplaceAll(string(p.text()), `"`, `""`) + `"`
	case tokenError:
		return errorName(p.Int(1))
	case tokenBool:
		return strings.ToUpper(strconv.FormatBool(p.Int(1) != 0))
	case tokenInteger:
		return strconv.Itoa(p.Int(2))
	case tokenNumber:
		if field := p.Take(8); field != nil && math.Abs(Float(field)) <= math.MaxFloat64 {
			return string(workbook.AppendFloat(nil, Float(field)))
		}
	}
	p.failed = true
	return ""
}

func (p *parser) text() []byte {
	if p.names.Version == Version12 {
		return AppendUTF16(nil, p.Take(2*p.Int(2)))
	}
	count := p.Int(1)
	switch {
	case p.names.Version == Version5:
		text, err := p.names.Decode(nil, p.Take(count))
		p.failed = err != nil
		return text
	case p.Int(1)&1 != 0:
		return AppendUTF16(nil, p.Take(2*count))
	}
	return AppendLatin1(nil, p.Take(count))
}

func (p *parser) readOperand(token int) {
	switch token {
	case tokenCall:
		called := functions()[p.Int(2)]
		p.call(called.name, called.arguments)
	case tokenCountedCall:
		count, number := p.Int(1), p.Int(2)
		if number == namedFunction {
			p.callNamed(count)
		} else {
			p.call(functions()[number].name, count)
		}
	case tokenCachedArea, tokenCachedError, tokenUncached:
		p.Take(6)
	case tokenCachedCall:
		p.Take(2)
	default:
		p.push(p.reference(token))
	}
}

func (p *parser) call(name string, count int) {
	p.failed = name == ""
	p.apply(term{before: name + "(", between: ",", after: ")"}, count)
}

// namedFunction is the number of any function that is newer than the format, or is an add-in's.
const namedFunction = 255

// callNamed calls a function whose name is its first operand.
func (p *parser) callNamed(count int) {
	first := len(p.stack) - count
	if count < 1 || first < 0 || p.stack[first].operands != nil {
		p.failed = true
		return
	}
	name := p.stack[first].before
	p.stack = slices.Delete(p.stack, first, first+1)
	p.call(name, count-1)
}
