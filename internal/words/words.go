// Package words phrases counts, lists and suggestions, and makes data safe to print.
package words

import (
	"fmt"
	"strconv"
	"strings"
)

// Number writes n with thousands marks: 8,315.
func Number[N int | int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	first := strings.IndexAny(digits, "0123456789")
	for at := len(digits) - 3; at > first; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Count writes n and a noun that takes an s in the plural: "1 row", "2 rows", "3 entries".
func Count[N int | int64](n N, noun string) string {
	if stem, ok := strings.CutSuffix(noun, "ry"); ok {
		return Number(n) + " " + Pick(n, noun, stem+"ries")
	}
	if strings.HasSuffix(noun, "ch") || strings.HasSuffix(noun, "ss") {
		return Number(n) + " " + Pick(n, noun, noun+"es")
	}
	return Number(n) + " " + Pick(n, noun, noun+"s")
}

// Pick returns one if n is 1, and many otherwise.
func Pick[N int | int64](n N, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// List joins items as "a, b and c", and cuts a long list short.
func List(items []string) string {
	const most = 12
	switch n := len(items); {
	case n <= 1:
		return strings.Join(items, "")
	case n > most:
		return fmt.Sprintf("%s and %s more", strings.Join(items[:most-1], ", "), Number(n-most+1))
	default:
		return strings.Join(items[:n-1], ", ") + " and " + items[n-1]
	}
}

// Quote puts the start of a text in quotes, to be shown in a message.
func Quote(text string) string {
	const most = 60
	count := 0
	for at := range text {
		count++
		if count > most {
			return `"` + Printable(text[:at]) + `…"`
		}
	}
	return `"` + Printable(text) + `"`
}

// QuoteAll quotes each text, and lists them.
func QuoteAll(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = Quote(text)
	}
	return List(quoted)
}
