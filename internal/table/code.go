package table

import (
	"bytes"
	"slices"
)

// isCode reports whether text that is no number or date has a point between
// digits, as 1.2.3, V45.81 and 038.9 do. The numbers beside such text are codes too.
func isCode(text []byte) bool {
	letters := 0
	for letters < len(text) && letters < 2 && isLetter(text[letters]) {
		letters++
	}
	point := skipDigits(text, letters)
	if point == letters || !pointAndDigit(text[point:]) {
		return false
	}
	rest := text[skipDigits(text, point+1):]
	padded := text[0] == '0' && point > 1 && len(rest) == 0
	if letters == 0 && !padded && !pointAndDigit(rest) {
		return false // an amount with its unit, such as 2.5kg
	}
	return !bytes.ContainsFunc(rest, func(r rune) bool {
		return r > 'z' || !isDigit(byte(r)) && !isLetter(byte(r)) && r != '.' && r != '-' && r != '+'
	})
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

func pointAndDigit(text []byte) bool { return len(text) > 1 && text[0] == '.' && isDigit(text[1]) }

// dottedShape classifies digits that have points between their groups of three.
func dottedShape(text []byte) Shape {
	groups := 0
	for group := range bytes.SplitSeq(text, []byte(".")) {
		if n, _ := parseDigits(group); n > 255 {
			return Dotted
		}
		groups++
	}
	if groups == 4 {
		return Address
	}
	return Dotted
}

// Label is the pattern of a word and a number, such as Java 17.0 or SKU 200.
const Label = `[A-Za-z]{2,12} [0-9][0-9.]{0,11}`

// IsLabel reports whether text matches Label, once trimmed.
func IsLabel(text []byte) bool {
	const longestPart = 12
	text = trim(text)
	if len(text) == 0 || text[len(text)-1] > '9' {
		return false
	}
	word, number, _ := bytes.Cut(text, []byte(" "))
	if len(word) < 2 || len(word) > longestPart || len(number) == 0 || len(number) > longestPart {
		return false
	}
	return isDigit(number[0]) && isDotted(number) && !slices.ContainsFunc(word, func(c byte) bool { return !isLetter(c) })
}

// isDotted reports whether text has only digits and points.
func isDotted(text []byte) bool {
	return !slices.ContainsFunc(text, func(c byte) bool { return !isDigit(c) && c != '.' })
}
