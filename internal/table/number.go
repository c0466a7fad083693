package table

import (
	"bytes"

	"github.com/cockroachdb/apd/v3"
)

// maxExponent covers every binary float. Anything larger is a code, and writing
// it out in digits would take unbounded memory.
const maxExponent = 400

// number returns the shortest plain decimal equal to text, if text is a number.
// Untyped text is held to stricter rules, because codes look like numbers:
// 007, +44 and 30E2 are not.
func (p *Parser) number(text []byte, typed bool) ([]byte, bool) {
	sign := 0
	if text[0] == '-' {
		sign = 1
	}
	point := skipDigits(text, sign)
	whole, end := text[sign:point], point
	var fraction []byte
	if end < len(text) && text[end] == '.' {
		end = skipDigits(text, point+1)
		fraction = text[point+1 : end]
	}
	if len(whole)+len(fraction) == 0 || len(whole) > 1 && whole[0] == '0' {
		return nil, false
	}
	if end < len(text) {
		exponent, signed, ok := parseExponent(text[end:])
		if !ok || !typed && !signed && end == point {
			return nil, false
		}
		return p.shifted(sign == 1, whole, fraction, exponent), true
	}
	for len(fraction) > 0 && fraction[len(fraction)-1] == '0' {
		fraction = fraction[:len(fraction)-1]
	}
	switch {
	case len(whole) == 0:
		return p.shifted(sign == 1, whole, fraction, 0), true
	case len(fraction) > 0:
		return text[:point+1+len(fraction)], true
	case whole[0] == '0':
		return whole, true
	}
	return text[:point], true
}

func skipDigits(text []byte, at int) int {
	for at < len(text) && isDigit(text[at]) {
		at++
	}
	return at
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// parseExponent reads all of text as an exponent such as "E+5".
func parseExponent(text []byte) (exponent int, signed, ok bool) {
	if len(text) < 2 || text[0]|0x20 != 'e' {
		return 0, false, false
	}
	digits := text[1:]
	signed = digits[0] == '-' || digits[0] == '+'
	if signed {
		digits = digits[1:]
	}
	if exponent, ok = parseDigits(digits); !ok || exponent > maxExponent {
		return 0, false, false
	}
	if text[1] == '-' {
		exponent = -exponent
	}
	return exponent, signed, true
}

// parseDigits reads all of text as a number of one to nine digits.
func parseDigits(text []byte) (n int, ok bool) {
	for _, c := range text {
		if !isDigit(c) {
			return 0, false
		}
		n = n*10 + int(c-'0')
	}
	return n, len(text) > 0 && len(text) <= 9
}

// shifted writes whole.fraction times a power of ten as a shortest plain decimal.
func (p *Parser) shifted(negative bool, whole, fraction []byte, exponent int) []byte {
	start := len(p.buf)
	p.buf = append(append(p.buf, whole...), fraction...)
	digits := bytes.TrimLeft(p.buf[start:], "0")
	point := len(digits) - len(fraction) + exponent
	digits = bytes.TrimRight(digits, "0")

	start = len(p.buf)
	if negative && len(digits) > 0 {
		p.buf = append(p.buf, '-')
	}
	switch {
	case len(digits) == 0:
		p.buf = append(p.buf, '0')
	case point <= 0:
		p.buf = append(p.buf, "0."...)
		p.buf = appendZeros(p.buf, -point)
		p.buf = append(p.buf, digits...)
	case point >= len(digits):
		p.buf = appendZeros(append(p.buf, digits...), point-len(digits))
	default:
		p.buf = append(p.buf, digits[:point]...)
		p.buf = append(p.buf, '.')
		p.buf = append(p.buf, digits[point:]...)
	}
	return p.buf[start:]
}

func appendZeros(dst []byte, n int) []byte {
	for range n {
		dst = append(dst, '0')
	}
	return dst
}

// maxArithmeticDigits keeps sums and products far inside apd's range, and cheap.
const maxArithmeticDigits = 1000

// Decimal sets d to the value, and reports whether it is a number fit for arithmetic.
func (v Value) Decimal(d *apd.Decimal) bool {
	if v.Kind != Number || len(v.Text) > maxArithmeticDigits {
		return false
	}
	if len(v.Text) > maxSmallDigits {
		_, _, err := d.SetString(string(v.Text))
		return err == nil
	}
	d.SetFinite(smallNumber(v.Text))
	return true
}

// maxSmallDigits is the longest number that surely fits a machine integer.
const maxSmallDigits = 18

// smallNumber reads a short plain decimal as digits times a power of ten.
func smallNumber(text []byte) (digits int64, exponent int32) {
	for i, c := range text {
		switch c {
		case '-':
		case '.':
			exponent = int32(i + 1 - len(text))
		default:
			digits = digits*10 + int64(c-'0')
		}
	}
	if text[0] == '-' {
		digits = -digits
	}
	return digits, exponent
}

// Subtract returns to minus from, exactly and with its sign, if both are numbers.
func Subtract(to, from Value) (string, bool) {
	var a, b apd.Decimal
	if !from.Decimal(&a) || !to.Decimal(&b) {
		return "", false
	}
	if _, err := apd.BaseContext.Sub(&b, &b, &a); err != nil {
		return "", false
	}
	if b.Sign() > 0 {
		return "+" + b.Text('f'), true
	}
	return b.Text('f'), true
}
