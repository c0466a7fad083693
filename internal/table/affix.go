package table

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// Affixes are what stands around the digits of an amount: a currency, a percent sign, a plus, CR or DR.
type Affixes struct {
	// Needs are the extras without which the cell is text.
	Needs Extras
	// Currency is the code of the currency, and mark how it was written.
	Currency string
	mark     []byte
	Side     Side

	number                    []byte
	negative, opened, closed  bool
	signs                     int
	markFirst, sideFirst, gap bool
	bare                      Evidence
}

// Evidence is how well a cell shows that its column holds amounts, and not codes.
type Evidence uint8

// The degrees of evidence.
const (
	Doubtful Evidence = iota // TOP 10, +44 or CR 123
	Likely                   // CAD 5
	Sure                     // $5, TOP 10.50 or +4.40
)

// Side is credit or debit. Histories store its numbers.
type Side uint8

// The sides.
const (
	Debit Side = iota + 1
	Credit
)

func (s Side) String() string { return [...]string{"", "DR", "CR"}[s] }

func sideOf(word []byte) Side {
	switch string(bytes.TrimSuffix(word, []byte("."))) {
	case "DR", "Dr", "dr", "DB":
		return Debit
	case "CR", "Cr", "cr":
		return Credit
	}
	return 0
}

// mayHaveAffixes turns away most text that starts with a letter, at once.
func mayHaveAffixes(text []byte) bool {
	const longestMark = 3
	letters := 1
	for letters < len(text) && letters <= longestMark && isLetter(text[letters]) {
		letters++
	}
	if letters == len(text) || letters > longestMark {
		return false
	}
	if next := text[letters]; next == '$' || next >= utf8.RuneSelf {
		return true
	}
	if letters == 1 {
		return text[0] == 'R'
	}
	_, known := currencies()[string(text[:letters])]
	return known || sideOf(text[:letters]) != 0
}

// parse reads trimmed text, and reports whether it is digits and marks with affixes around them.
func (a *Affixes) parse(text []byte) bool {
	if len(text) > LongestSpelled {
		return false
	}
	start, end := 0, len(text)
	for start < end && !isDigit(text[start]) {
		start++
	}
	if start == end {
		return a.parseZero(text)
	}
	for !isDigit(text[end-1]) {
		end--
	}
	// The point of $.50 is the number's, and that of Rs.50 is not.
	if start > 0 && text[start-1] == '.' && (start == 1 || !isLetter(text[start-2])) {
		start--
	}
	a.number = text[start:end]
	a.gap = start == 0 && end < len(text) && !isLetter(text[end]) ||
		start > 0 && bytes.IndexFunc(text[:start], isBlank) >= 0
	if !a.scan(text[:start], true) || !a.scan(text[end:], false) || a.opened != a.closed || a.signs > 1 {
		return false
	}
	if a.Needs&^Pluses != 0 {
		a.Needs &^= Pluses
	}
	if a.Needs&Percents != 0 {
		return a.Needs == Percents
	}
	return a.Needs != 0 && (a.Needs != Pluses || !isTelephone(a.number))
}

// parseZero reads "$ -", which is how the accounting format of a spreadsheet shows 0.
func (a *Affixes) parseZero(text []byte) bool {
	if bytes.IndexByte(text, '-') < 0 && !bytes.ContainsRune(text, '−') {
		return false // as for most words, which need not be looked up
	}
	a.number = zero
	return a.scan(text, true) && a.Needs == Currencies && a.bare == Sure && a.negative && a.signs == 1 && !a.opened
}

var zero = []byte("0")

func isBlank(r rune) bool { return r == ' ' || r == '\u00a0' || r == '\u202f' || r == '\u2009' }

func endsWord(r rune) bool { return isBlank(r) || strings.ContainsRune("-−+()%", r) }

// scan reads what stands before the number, or after it.
func (a *Affixes) scan(text []byte, before bool) bool {
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		switch {
		case isBlank(r):
		case r == '-' || r == '−':
			a.negative = true
			a.signs++
		case r == '(' && before:
			a.negative, a.opened = true, true
			a.signs++
		case r == ')' && !before && !a.closed:
			a.closed = true
		case r == '+':
			a.Needs |= Pluses
			a.signs++
		case r == '%' && !before && a.Needs&Percents == 0:
			a.Needs |= Percents
		default:
			if size = bytes.IndexFunc(text, endsWord); size < 0 {
				size = len(text)
			}
			if !a.addWord(text[:size], before) {
				return false
			}
		}
		text = text[size:]
	}
	return true
}

func (a *Affixes) addWord(word []byte, before bool) bool {
	if side := sideOf(word); side != 0 {
		a.Needs |= Sides
		a.Side, a.sideFirst = side, before
		a.signs++
		return true
	}
	found, known := currencies()[string(word)]
	switch {
	case !known:
		return false
	case a.mark == nil:
	case string(word) == "$" && writtenWithDollar(a.Currency):
		a.bare = Sure
		return true
	case found.code == a.Currency || string(a.mark) == "$" && writtenWithDollar(found.code):
		// The code of "$5 CAD" says which dollar.
		found.bare = Sure
	default:
		return false
	}
	a.Needs |= Currencies
	a.Currency, a.mark, a.bare = found.code, word, found.bare
	a.markFirst = before
	return true
}

// isTelephone reports whether what follows a plus is as long as a telephone number, and has no decimals.
func isTelephone(number []byte) bool {
	const shortest = 10
	digits := 0
	for _, c := range number {
		if isDigit(c) {
			digits++
		}
	}
	return digits >= shortest && bytes.IndexByte(number, ',') < 0 && bytes.Count(number, []byte(".")) != 1
}

// decimals counts the digits after the last point or comma.
func (a *Affixes) decimals() int {
	if mark := bytes.LastIndexAny(a.number, ".,"); mark >= 0 {
		return len(a.number) - mark - 1
	}
	return 0
}

// Amount is what a cell of the shape Affixed says about its column.
type Amount struct {
	Affixes
	// Shape is that of its number.
	Shape    Shape
	Evidence Evidence
	// Code is set if it could also be one, as R45.81 could.
	Code bool
	// Thousands is set if its one comma marks them where its currency is at home, as in $1,234.
	Thousands bool
	// SideLast is set for 5 CR, and not for CR 5.
	SideLast bool
	// Coded is set if its currency is written as a code, and Zero if its number is 0.
	Coded, Zero bool
	// Label is set if it could be a name and a number, as CAD 100, PHP 8.10 and CR 1.10 could.
	Label bool
	// Rare is set for a label whose currency is often something else, and Decimals then counts its decimals.
	Rare     bool
	Decimals int
}

// Amount describes a cell, and reports whether it is a number with affixes.
func (p *Parser) Amount(cell Cell) (amount Amount, ok bool) {
	text := trim(cell.Bytes)
	a := &amount.Affixes
	if !a.parse(text) {
		return amount, false
	}
	kept := len(p.buf)
	amount.Shape = p.numberShape(a.number)
	p.buf = p.buf[:kept]
	point := a.Currency != "" && writtenWithPoint(a.Currency)
	switch {
	case amount.Shape == BareComma:
		amount.Shape = MarkedComma // no list has affixes
	case amount.Shape == Address:
		amount.Shape = Dotted
	case amount.Shape == PointOrMark && a.Currency != "" && !point:
		amount.Shape = CommaOrMark // 1.234 € is as much in doubt as 1,234
	case amount.Shape == CommaOrMark:
		amount.Thousands = point && a.markFirst
	}
	amount.Code = isCode(text)
	amount.SideLast = a.Side != 0 && !a.sideFirst
	amount.Coded = isCurrencyCode(string(a.mark))
	amount.Zero = IsZero(a.number)
	if !amount.Code {
		amount.Evidence = a.evidence()
		amount.Label = a.mayBeLabel()
	}
	if amount.Label && a.Currency != "" && a.bare == Doubtful {
		amount.Rare, amount.Decimals = true, a.decimals()
	}
	return amount, amount.Shape != NoShape
}

// mayBeLabel reports whether one word stands before a number that has no sign, thousands or decimal comma.
func (a *Affixes) mayBeLabel() bool {
	wordFirst := a.Needs == Currencies && a.markFirst && a.bare != Sure || a.Needs == Sides && a.sideFirst
	signed := a.negative && a.gap // unlike PHP-8.10
	return wordFirst && !signed && isDotted(a.number) && bytes.Count(a.number, []byte(".")) <= 1
}

// IsZero reports whether a number, in any spelling, has no digit but 0.
func IsZero(number []byte) bool {
	for _, c := range number {
		if '1' <= c && c <= '9' || c >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func (a *Affixes) evidence() Evidence {
	// Registries write a telephone number as +1.2025550123.
	const mostDecimals = 6
	switch decimals := a.decimals(); {
	case a.Needs == Percents, a.bare == Sure, decimals >= 2 && decimals <= mostDecimals:
		return Sure
	case decimals > 0 && a.bare == Likely, decimals == 1 && (a.Needs == Pluses || a.Side != 0 && !a.sideFirst):
		return Sure
	case a.gap:
		return a.bare
	}
	return Doubtful
}

// affixed reads a number with affixes. It is text, in one form however it was written,
// if its currency must be kept, or if nothing says which of CR and DR is negative.
func (p *Parser) affixed(s Spelling, text []byte) (Value, bool) {
	var a Affixes
	if !a.parse(text) || a.Needs&^s.Extras != 0 {
		return Value{}, false
	}
	number, ok := p.signedNumber(s, &a)
	switch {
	case !ok:
		return Value{}, false
	case s.Extras&KeptCurrencies == 0:
		a.Currency = ""
	}
	if a.Currency == "" && a.Side == 0 {
		return Value{Number, number}, true
	}
	return Value{Text, p.withAffixes(a.Currency, number, a.Side)}, true
}

// signedNumber returns the number that some affixes make of their digits, and clears a side that it has applied.
func (p *Parser) signedNumber(s Spelling, a *Affixes) ([]byte, bool) {
	number, ok := p.markedAs(s.Decimal, a.number)
	// Where the column has no one decimal mark, or the other, a plain number is still one.
	if !ok && s.Decimal != EitherMark {
		number, ok = p.number(a.number, false)
	}
	if !ok {
		return nil, false
	}
	if s.Negative != 0 {
		a.negative = a.negative || a.Side != 0 && a.Side == s.Negative
		a.Side = 0
	}
	exponent := 0
	if a.Needs == Percents {
		exponent = -2
	} else if !a.negative {
		return number, true
	}
	whole, fraction, _ := bytes.Cut(number, []byte("."))
	return p.shifted(a.negative, whole, fraction, exponent), true
}

// withAffixes writes a plain number after its currency and before its side, if it has them.
func (p *Parser) withAffixes(currency string, number []byte, side Side) []byte {
	start := len(p.buf)
	p.buf = append(p.buf, currency...)
	if last, _ := utf8.DecodeLastRuneInString(currency); currency != "" && !strings.ContainsRune("$€£¥", last) {
		p.buf = append(p.buf, ' ')
	}
	p.buf = append(p.buf, number...)
	if side != 0 {
		p.buf = append(append(p.buf, ' '), side.String()...)
	}
	return p.buf[start:]
}

// withOwnMark respells an amount whose currency is kept. A $ may not be the USD that it is compared as.
func (p *Parser) withOwnMark(s Spelling, text []byte) ([]byte, bool) {
	var a Affixes
	if s.Extras&KeptCurrencies == 0 || !a.parse(text) || a.mark == nil || a.Needs&^s.Extras != 0 {
		return nil, false
	}
	number, ok := p.signedNumber(s, &a)
	return p.withAffixes(string(a.mark), number, a.Side), ok
}

// DropSharedCurrency makes numbers of amounts that all kept the same currency, so that a tolerance applies.
func DropSharedCurrency(values []Value) {
	var shared []byte
	for i, value := range values {
		code, number, _ := bytes.Cut(value.Text, []byte(" "))
		if value.Kind != Text || currencies()[string(code)].code != string(code) || !isShortest(number) ||
			i > 0 && !bytes.Equal(code, shared) {
			return
		}
		shared = code
	}
	for i := range values {
		values[i] = Value{Number, values[i].Text[len(shared)+1:]}
	}
}

func isShortest(text []byte) bool {
	if len(text) == 0 {
		return false
	}
	var parser Parser
	number, ok := parser.number(text, false)
	return ok && bytes.Equal(number, text)
}
