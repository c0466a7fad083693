package table

// IsRounded reports whether a cell is a long whole number as a spreadsheet saves it,
// with its last digits lost: 4.00123E+15. Spreadsheets do so from twelve digits on.
func IsRounded(cell Cell) bool {
	text := trim(cell.Bytes)
	e := len(text) - len("E+15")
	if cell.Type > TypeText || e < 1 || text[e] != 'E' || text[e+1] != '+' || text[0] < '1' || text[0] > '9' {
		return false
	}
	decimals := 0
	if e > 1 {
		if text[1] != '.' && text[1] != ',' || skipDigits(text, 2) != e {
			return false
		}
		decimals = e - 2
	}
	exponent, ok := parseDigits(text[e+2:])
	return ok && exponent >= 11 && decimals < exponent
}

// MayBeRounded is a test for IsRounded that inlines, since every key takes it.
func MayBeRounded(text []byte) bool {
	e := len(text) - len("E+15")
	return e > 0 && (text[e] == 'E' || text[len(text)-1] <= ' ')
}
