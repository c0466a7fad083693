package compare

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/tieout-dev/tieout/internal/table"
)

// This file tells the columns whose sum means something from codes, ids and rates.

// meaning is what the name of a column says of its numbers.
type meaning uint8

const (
	unsaid meaning = iota
	anAmount
	// noAmount is a code, an id or a rate.
	noAmount
	// codeIfBare names a thing, which bare digits are the code of and other numbers an amount of.
	codeIfBare
)

const (
	amountWords = "amount amt balance bal total sum subtotal value val cost fee commission charge price premium tax " +
		"vat interest principal notional nominal quantity qty unit share count volume weight debit credit net gross " +
		"pnl profit loss revenue sale income expense salary pay payment cash exposure accrual accrued proceed"
	codeWords = "id identifier key code cd no nr num number nbr ref reference seq sequence centre center zip zipcode " +
		"postcode phone telephone fax mobile ssn iban bic isin cusip sedol ean upc gtin isbn sku sic naics version " +
		"status flag type rank rating year yr month quarter week day date time timestamp hour " +
		"latitude longitude lat lon lng"
	// periodWords are those of codeWords that also end the names of amounts, as in cost_per_day.
	periodWords = "year yr month quarter week day date time hour"

	rateWords  = "rate ratio pct percent percentage % yield coupon bps factor multiplier probability average avg"
	thingWords = "account acct customer client vendor supplier counterparty employee user branch store desk book " +
		"dept department division entity company region country currency product item order invoice ledger gl " +
		"category class period batch line"
)

// meaningOfName goes by the last word that says anything, as in cost_centre and account_balance.
func meaningOfName(name string) meaning {
	parts := wordsOfName(name)
	if len(parts) > 1 && isAmong("no num number nbr", parts[0]) && (parts[1] == "of" || strings.HasSuffix(name, "s")) {
		return anAmount // a count, as in num_trades
	}
	for i, word := range slices.Backward(parts) {
		switch {
		case isAmong(amountWords, word), isAmong(amountWords, strings.TrimSuffix(word, "s")):
			return anAmount
		case isAmong(rateWords, word), isAmong(codeWords, word) && i == len(parts)-1:
			return noAmount
		case isAmong(codeWords, word), isAmong(thingWords, word):
			return codeIfBare
		}
	}
	return unsaid
}

// namesCode reports whether a name ends in a word for a code, such as sku or version.
func namesCode(name string) bool {
	parts := wordsOfName(name)
	return len(parts) > 0 && isAmong(codeWords, parts[len(parts)-1]) && !isAmong(periodWords, parts[len(parts)-1])
}

func isAmong(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

// wordsOfName splits a name at its punctuation and digits, and where a capital follows a small letter.
func wordsOfName(name string) []string {
	var spaced strings.Builder
	var last rune
	for _, r := range name {
		switch {
		case r == '%':
			spaced.WriteString(" % ")
		case r == '#':
			spaced.WriteString(" no ")
		case !unicode.IsLetter(r):
			spaced.WriteByte(' ')
		case unicode.IsUpper(r) && unicode.IsLower(last):
			spaced.WriteString(" " + string(r))
		default:
			spaced.WriteRune(r)
		}
		last = r
	}
	return strings.Fields(strings.ToLower(spaced.String()))
}

// looks is what the filled cells of a column look like.
type looks struct {
	numbers, others int
	// percentages counts the numbers that are written or formatted as one.
	percentages int
	// widths has a bit for each length of the numbers that are bare digits, and bit 0 for any other number.
	widths uint64

	format    table.Format
	isPercent bool // of format
}

// see counts n cells like one, which was a number if it could be added.
func (l *looks) see(cell table.Cell, value table.Value, added bool, n int) {
	if !added {
		if len(value.Text) > 0 {
			l.others += n
		}
		return
	}
	l.numbers += n
	if cell.Format != l.format {
		l.format = cell.Format
		l.isPercent = strings.Contains(cell.Format.String(), "%")
	}
	text := bytes.TrimSpace(cell.Bytes)
	if l.isPercent || text[len(text)-1] == '%' {
		l.percentages += n
	}
	l.seeWidth(text)
}

func (l *looks) seeWidth(number []byte) {
	if l.widths&1 != 0 {
		return
	}
	if slices.ContainsFunc(number, func(c byte) bool { return c < '0' || c > '9' }) {
		l.widths |= 1
	} else {
		l.widths |= 1 << min(len(number), 63)
	}
}

func (l *looks) add(other looks) {
	l.numbers += other.numbers
	l.others += other.others
	l.percentages += other.percentages
	l.widths |= other.widths
}

// areAmounts reports whether the cells are worth a total, given what their column's name means.
func (l *looks) areAmounts(named meaning) bool {
	// Amounts vary in length, which so many of them would have shown.
	const shortestCode, enough = 4, 20
	bare := l.widths&1 == 0
	oneWidth := l.widths&(l.widths-1) == 0 && l.widths >= 1<<shortestCode
	switch {
	case l.numbers == 0, 2*l.percentages > l.numbers:
		return false
	case named == anAmount:
		return true
	case named == codeIfBare && bare, oneWidth && l.numbers >= enough:
		return false
	}
	return l.numbers > l.others
}
