package grid

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tieout-dev/tieout/internal/words"
)

// sign is what a cell of the header says about its row, set against the cells below it.
type sign int

const (
	noSign sign = iota
	// signOfName is a word above figures or codes.
	signOfName
	// hintOfValue is a number above numbers, or a word that recurs below. A real heading can be either.
	hintOfValue
	// signOfValue is a date above dates, or a code above codes of its form.
	signOfValue
)

// headerLooksLikeData reports whether the header is like the rows below it.
func (top Top) headerLooksLikeData(expect []string) bool {
	signs := top.signs()
	if slices.Contains(signs, signOfValue) {
		return true
	}
	return slices.Contains(signs, hintOfValue) && !top.headerIsVouchedFor(expect)
}

// titleMayBeHeader reports whether the title may be the name of a single column,
// whose values hold the separator, as with "name" above "Smith, John".
func (top Top) titleMayBeHeader(expect []string) bool {
	return len(top.rowAbove().Cells) == 1 && !top.headerIsVouchedFor(expect)
}

// titleHeadsColumns reports whether the last title is an upper header row. Its
// cells then say something about whichever columns stand below them.
func (top Top) titleHeadsColumns() bool {
	above := top.rowAbove()
	return len(above.Cells) > 1 && (slices.Contains(above.Cells, "") || above.couldBeHeader())
}

// upperRowMayBeHeader reports whether the last title is as likely to name the columns as the header is.
func (top Top) upperRowMayBeHeader(expect []string) bool {
	above := top.rowAbove()
	return above.couldBeHeader() && above.familiar() >= top.Header.familiar() &&
		(len(expect) == 0 || !top.Header.names(expect))
}

var summaryLabel = words.Pattern(`(?i):$|balance|saldo|solde|kontostand`)

// isRecord reports whether a row above the header is like the given rows of
// data: as full, with figures where they have figures and words where they have words.
func (r Row) isRecord(records []Row) bool {
	label := Row{Cells: r.Cells[:1]}
	if r.filled() < 2 || r.comment() || label.isTotals() || label.familiar() > 0 ||
		summaryLabel().MatchString(r.Cells[0]) {
		return false
	}
	return slices.ContainsFunc(r.Cells, hasDigit) && slices.ContainsFunc(records, r.isShapedLike)
}

func (r Row) isShapedLike(record Row) bool {
	if len(r.Cells) != len(record.Cells) {
		return false
	}
	digits := false
	for i, cell := range r.Cells {
		other := record.Cells[i]
		switch {
		case cell == "" && other != "":
			return false
		case isMissing(cell) || isMissing(other):
		case isFigure(cell) != isFigure(other), isAmount(cell) != isAmount(other):
			return false
		case isYear(cell) && !isYear(other): // as in "Sales,2024"
		default:
			digits = digits || hasDigit(cell) && hasDigit(other)
		}
	}
	return digits
}

// rowAbove returns the title that touches the header. It has no cells if none does.
func (top Top) rowAbove() Row {
	if n := len(top.Titles); n > 0 && top.Titles[n-1].Line+1 == top.Header.Line {
		return top.Titles[n-1]
	}
	return Row{}
}

func (top Top) headerIsVouchedFor(expect []string) bool {
	return len(expect) > 0 && top.Header.names(expect) || top.Header.namesAxis() ||
		slices.Contains(top.signs(), signOfName)
}

// records returns the first rows of data, down to any second table.
func (top Top) records() []Row {
	return top.Header.records(withoutRepeats(top.Body[:top.secondTable()], top.stacked))
}

func (top Top) signs() []sign {
	body := top.records()
	signs := make([]sign, len(top.Header.Cells))
	var below []string
	for i, name := range top.Header.Cells {
		below = below[:0]
		for _, row := range body {
			if cell := row.cell(i); !isMissing(cell) {
				below = append(below, cell)
			}
		}
		signs[i] = signOf(name, below)
	}
	return signs
}

func signOf(name string, below []string) sign {
	switch {
	case isMissing(name):
		return noSign
	case isYear(name) && !every(below, isYear):
		return noSign
	case isAmount(name):
		if len(below) == 0 || slices.ContainsFunc(below, isFigure) {
			return hintOfValue
		}
	case hasDigit(name):
		own := form(name)
		if slices.ContainsFunc(below, func(cell string) bool { return form(cell) == own }) {
			return signOfValue
		}
		if every(below, isFigure) && isLabel(name) {
			return signOfName
		}
	case slices.ContainsFunc(below, func(cell string) bool { return strings.EqualFold(cell, name) }):
		return hintOfValue
	case every(below, hasDigit):
		return signOfName
	}
	return noSign
}

// every reports whether there are cells, and all pass the test.
func every(cells []string, test func(string) bool) bool {
	return len(cells) > 0 && !slices.ContainsFunc(cells, func(cell string) bool { return !test(cell) })
}

func hasDigit(cell string) bool { return strings.ContainsFunc(cell, unicode.IsDigit) }

func isYear(cell string) bool { return len(cell) == 4 && year().MatchString(cell) }

func isMissing(cell string) bool {
	return len(cell) <= 4 &&
		slices.Contains([]string{"", "-", "na", "n/a", "#n/a", "nan", "null", "none", `\n`}, strings.ToLower(cell))
}

var amount = words.Pattern(`^[^\pL\d]*\d+([, ']\d{3}|\.\d{3}\b)*([.,]\d+)?[^\pL\d]*$`)

func isAmount(cell string) bool { return hasDigit(cell) && amount().MatchString(cell) }

// form returns a cell with 9 for each run of digits. In a date or a long code, the letters are all alike too.
func form(cell string) string {
	figure := isFigure(cell)
	var runes []rune
	for _, r := range cell {
		switch {
		case unicode.IsDigit(r):
			r = '9'
		case figure && unicode.IsLetter(r):
			r = 'a'
		}
		runes = append(runes, unicode.ToLower(r))
	}
	return string(slices.Compact(runes))
}
