package mapping

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tieout-dev/tieout/internal/words"
)

// splitWords cuts a name at its punctuation and its capitals: "issuerName_CD" is issuer, name, cd.
func splitWords(name string) []string {
	var spaced strings.Builder
	var last rune
	for _, r := range name {
		if unicode.IsLower(last) && unicode.IsUpper(r) || unicode.IsDigit(last) != unicode.IsDigit(r) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// likeness rates two names from 0 to 1, by the share of their words that the other has in some form.
func likeness(a, b []string) float64 {
	if len(a) == 0 || len(b) == 0 {
		return 0
	}
	if strings.Join(a, "") == strings.Join(b, "") {
		return 1
	}
	found := 0
	for _, pair := range [][2][]string{{a, b}, {b, a}} {
		for _, word := range pair[0] {
			if slices.ContainsFunc(pair[1], func(other string) bool { return sameWord(word, other) }) {
				found++
			}
		}
	}
	return 0.95 * float64(found) / float64(len(a)+len(b))
}

// sameWord accepts an abbreviation, as CPN is of coupon, and a slip of one letter.
func sameWord(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if a == b || len(a) < 2 || a[0] != b[0] || unicode.IsDigit(rune(a[0])) {
		return a == b
	}
	rest := b
	for _, r := range a {
		_, after, found := strings.Cut(rest, string(r))
		if !found {
			return len(a) > 4 && words.Distance([]rune(a), []rune(b)) == 1
		}
		rest = after
	}
	return true
}
