package table

import "bytes"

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
