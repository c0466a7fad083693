// Package search matches typed words against text: exactly, or else loosely.
package search

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sahilm/fuzzy"
	"golang.org/x/text/unicode/norm"
)

// FieldEnd follows each field of a searchable text. No word matches across it.
const FieldEnd = '\n'

// unaccented has the letters whose accent Unicode does not treat as one.
var unaccented = map[rune]string{'ø': "o", 'ł': "l", 'đ': "d", 'ı': "i", 'ß': "ss", 'æ': "ae", 'œ': "oe"}

// AppendFolded appends text in lower case and without accents.
func AppendFolded(dst, text []byte) []byte {
	for at, b := range text {
		switch {
		case b >= utf8.RuneSelf:
			return appendFoldedRunes(dst, text[at:])
		case 'A' <= b && b <= 'Z':
			b += 'a' - 'A'
		case b < ' ':
			b = ' '
		}
		dst = append(dst, b)
	}
	return dst
}

func appendFoldedRunes(dst, text []byte) []byte {
	for _, r := range norm.NFKD.String(string(text)) {
		r = unicode.ToLower(max(r, ' '))
		if r < utf8.RuneSelf {
			dst = append(dst, byte(r))
		} else if plain, ok := unaccented[r]; ok {
			dst = append(dst, plain...)
		} else if !unicode.Is(unicode.Mn, r) {
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}

// Query is the words that were typed. Every one must match.
type Query []word

type word struct {
	text []byte
	// loose is set if other characters may stand between the word's. Among
	// numbers that would find nearly everything.
	loose bool
}

// Parse returns the words of a text.
func Parse(text string) Query {
	var q Query
	for _, field := range bytes.Fields(AppendFolded(nil, []byte(text))) {
		q = append(q, word{field, bytes.ContainsFunc(field, unicode.IsLetter)})
	}
	return q
}

// Match reports whether a searchable text matches, and whether it holds every word as typed.
func (q Query) Match(text []byte) (matches, exact bool) {
	exact = true
	for _, w := range q {
		if !bytes.Contains(text, w.text) {
			exact = false
			if !w.loose || w.scatteredIn(text) == nil {
				return false, false
			}
		}
	}
	return true, exact
}

// scatteredIn returns the first field that has the word's bytes in order. Long
// fields do not count: they have nearly any word's.
func (w word) scatteredIn(text []byte) []byte {
	const longestField = 120
	start, found := 0, 0
	for at, b := range text {
		switch {
		case b == FieldEnd:
			if found == len(w.text) && at-start <= longestField {
				return text[start:at]
			}
			start, found = at+1, 0
		case found < len(w.text) && b == w.text[found]:
			found++
		}
	}
	return nil
}

// Score rates a text that Match accepted: higher is closer. It is far slower than
// Match, and stricter, as it goes by characters and not bytes.
func (q Query) Score(text []byte) (score int, ok bool) {
	for _, w := range q {
		if bytes.Contains(text, w.text) {
			continue
		}
		found := fuzzy.FindNoSort(string(w.text), []string{string(w.scatteredIn(text))})
		if len(found) == 0 {
			return 0, false
		}
		score += found[0].Score
	}
	return score, true
}

// Hit is a position that matched, with its score.
type Hit struct{ Position, Score int }

// BestFirst sorts some hits, and returns their positions.
func BestFirst(hits []Hit) []int {
	var positions []int
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	for _, hit := range hits {
		positions = append(positions, hit.Position)
	}
	return positions
}

// Rank returns the positions of the items, each made of fields, that match typed
// text: those whose first field it is or starts, those that hold it, and then
// the fuzzy matches, best first.
func Rank(typed string, items [][]string) []int {
	const holds, starts, is = 1 << 28, 1 << 29, 1 << 30
	q := Parse(typed)
	whole := AppendFolded(nil, []byte(strings.TrimSpace(typed)))
	var hits []Hit
	var text []byte
	for i, fields := range items {
		text = text[:0]
		for _, field := range fields {
			text = append(AppendFolded(text, []byte(field)), FieldEnd)
		}
		matches, exact := q.Match(text)
		switch {
		case bytes.HasPrefix(text, whole) && len(whole) > 0 && text[len(whole)] == FieldEnd:
			hits = append(hits, Hit{i, is})
		case bytes.HasPrefix(text, whole):
			hits = append(hits, Hit{i, starts})
		case exact:
			hits = append(hits, Hit{i, holds})
		case matches:
			if score, ok := q.Score(text); ok {
				hits = append(hits, Hit{i, score})
			}
		}
	}
	return BestFirst(hits)
}
