package statement

import (
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"
)

// longestAmount is far above any format's, and keeps sums quick.
const longestAmount = 64

func allDigits(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// parseAmount reads digits with an optional sign, and a point or a comma before any decimals.
func parseAmount(text string) (amount apd.Decimal, err error) {
	digits, negative := strings.CutPrefix(text, "-")
	if !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	whole, decimals, _ := strings.Cut(strings.Replace(digits, ",", ".", 1), ".")
	digits = whole + decimals
	if digits == "" || len(digits) > longestAmount || !allDigits(digits) {
		return amount, malformed(text, "an amount")
	}
	amount.Coeff.SetString(digits, 10)
	amount.Exponent = -int32(len(decimals))
	amount.Negative = negative && !amount.IsZero()
	return amount, nil
}

// plain writes an amount with the decimals that it was given.
func plain(amount *apd.Decimal) string { return amount.Text('f') }

// add adds to a sum exactly. Amounts are too short to leave the range of exponents.
func add(sum, amount *apd.Decimal) { _, _ = apd.BaseContext.Add(sum, sum, amount) }

// The ways in which the formats write a day.
const (
	shortDate = "060102"
	longDate  = "20060102"
)

// parseDate reads the day at the start of a text, as it is written there and whatever
// time and zone follow. No text is no date.
func parseDate(layout, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	date, err := time.Parse(layout, text[:min(len(layout), len(text))])
	if err != nil || date.IsZero() {
		return date, malformed(text, "a date")
	}
	return date, nil
}

func isoDate(date time.Time) string {
	if date.IsZero() {
		return ""
	}
	return date.Format(time.DateOnly)
}

// given returns a reference, unless it only says that there is none.
func given(reference string) string {
	reference = strings.TrimSpace(reference)
	if strings.EqualFold(reference, "NONREF") || strings.EqualFold(reference, "NOTPROVIDED") {
		return ""
	}
	return reference
}

// unwrap joins the lines of a text. One that is full was cut wherever it ended, and any other between words.
func unwrap(lines []string, isFull func(i int) bool) string {
	var text strings.Builder
	for i, line := range lines {
		if isFull(i) {
			text.WriteString(line)
		} else {
			text.WriteString(strings.TrimRight(line, " "))
			text.WriteByte(' ')
		}
	}
	return strings.TrimSpace(text.String())
}
