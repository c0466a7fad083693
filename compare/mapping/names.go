package mapping

import (
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/words"
)

// spelt is a column's name, ready to be set against many others.
type spelt struct {
	words  []string
	joined string
	// marks has a bit for each word, which any form of that word has too, and marked all of them.
	marks  []uint64
	marked uint64
}

func spell(name string) spelt {
	s := spelt{words: splitWords(name)}
	s.joined = strings.Join(s.words, "")
	for _, word := range s.words {
		if !unicode.IsDigit(rune(word[0])) {
			word = word[:1]
		}
		mark := uint64(1) << (xxh3.HashString(word) % 64)
		s.marks = append(s.marks, mark)
		s.marked |= mark
	}
	return s
}

// mayBeLike is a quick test that all names pass whose likeness is likeNames or more.
func mayBeLike(a, b *spelt) bool {
	found := a.wordsMarked(b.marked) + b.wordsMarked(a.marked)
	return float64(found) >= likeNames*float64(len(a.words)+len(b.words)) || a.joined == b.joined
}

func (s *spelt) wordsMarked(marked uint64) (n int) {
	for _, mark := range s.marks {
		if mark&marked != 0 {
			n++
		}
	}
	return n
}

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
func likeness(one, other *spelt) float64 {
	a, b := one.words, other.words
	if len(a) == 0 || len(b) == 0 {
		return 0
	}
	if one.joined == other.joined {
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
