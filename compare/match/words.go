package match

import (
	"encoding/binary"
	"math/bits"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/unicode/norm"
)

// key is a word, a number or a code of some text, in one machine word. A word is its first
// eight letters, so that most names that were cut short are the same key. A number is its
// value, so that its prefix and leading zeros do not count.
type key uint64

const (
	isNumber key = 1 << 63
	// isCode is a hash of mixed letters and digits, and isPhrase of two characters of a script that has no spaces.
	isCode   key = 1<<63 | 1<<62
	isPhrase key = 1<<63 | 1<<61
	keyKinds key = 1<<63 | 1<<62 | 1<<61

	mostLetters = 8
	mostDigits  = 18
)

func (k key) isWord() bool   { return k&isNumber == 0 }
func (k key) isNumber() bool { return k&keyKinds == isNumber }

// isReference reports whether the key is long enough to have been issued for one thing.
func (k key) isReference() bool { return k&keyKinds == isCode || k.isNumber() && k&^keyKinds >= 100 }

func (k key) letters() int { return (bits.Len64(uint64(k)) + 7) / 8 }

// starts reports whether a word is the start of a longer one.
func (k key) starts(longer key) bool {
	return longer.isWord() && longer > k && longer&(1<<(8*k.letters())-1) == k
}

// series is the same for numbers of four digits or more that have one length and first digit, and is otherwise 0.
func (k key) series() uint8 {
	n := int64(k &^ keyKinds)
	if !k.isNumber() || n < 1000 {
		return 0
	}
	length := 4
	for length < mostDigits && n >= powersOfTen[length] {
		length++
	}
	return uint8(10*int64(length) + n/powersOfTen[length-1])
}

// letterOf gives each byte of folded text its letter, or 0. Those past ASCII stand for the letters of other alphabets.
var letterOf = func() (letters [256]byte) {
	for c := byte('a'); c <= 'z'; c++ {
		letters[c], letters[c-'a'+'A'] = c, c
	}
	for c := 0x81; c <= 0xff; c++ {
		letters[c] = byte(c - 0x80)
	}
	return letters
}()

// tokenizer turns text into keys.
type tokenizer struct {
	folded, decomposed []byte
}

func (t *tokenizer) appendKeys(keys []key, text []byte) []key {
	if !isASCII(text) {
		keys = t.fold(keys, text)
		text = t.folded
	}
	// start and pieces describe the current run of letters and digits, and chain that of numbers one character apart.
	start, pieces, end := 0, 0, -2
	var chain numberChain
	for at := 0; at < len(text); {
		c := text[at]
		isDigit := c-'0' <= 9
		if !isDigit && letterOf[c] == 0 {
			at++
			continue
		}
		if at != end {
			keys = t.appendCode(keys, text, start, end, pieces)
			start, pieces = at, 0
		}
		pieces++
		var k key
		if isDigit {
			k, end = number(text, at)
			keys = chain.add(keys, k, at, end)
		} else {
			k, end = word(text, at)
		}
		keys = append(keys, k)
		at = end
	}
	return chain.flush(t.appendCode(keys, text, start, end, pieces))
}

func isASCII(text []byte) bool {
	var seen uint64
	for ; len(text) >= 8; text = text[8:] {
		seen |= binary.LittleEndian.Uint64(text)
	}
	for _, c := range text {
		seen |= uint64(c)
	}
	return seen&0x8080808080808080 == 0
}

// word reads the letters from a place on. It drops the e of ae, oe and ue, as which banks write ä, ö and ü.
func word(text []byte, at int) (k key, end int) {
	const takeE = 1<<('a'&31) | 1<<('o'&31) | 1<<('u'&31)
	var last byte
	for shift := uint(0); at < len(text); at++ {
		letter := letterOf[text[at]]
		if letter == 0 {
			break
		}
		if letter != 'e' || uint32(takeE)>>(last&31)&1 == 0 {
			k |= key(letter) << shift
			shift += 8
		}
		last = letter
	}
	return k, at
}

func number(text []byte, at int) (k key, end int) {
	var n uint64
	for end = at; end < len(text) && text[end]-'0' <= 9; end++ {
		n = n*10 + uint64(text[end]-'0')
	}
	if end-at > mostDigits && n >= one {
		return isCode | key(mix(n))&^keyKinds, end
	}
	return isNumber | key(n), end
}

// appendCode adds a run such as A1B2C3 as a whole, since its pieces say little.
func (t *tokenizer) appendCode(keys []key, text []byte, start, end, pieces int) []key {
	if pieces < 3 {
		return keys
	}
	return append(keys, t.code(text[start:end]))
}

func (t *tokenizer) code(run []byte) key {
	t.decomposed = t.decomposed[:0]
	for _, c := range run {
		t.decomposed = append(t.decomposed, c|0x20)
	}
	return isCode | key(xxh3.Hash(t.decomposed))&^keyKinds
}

// numberChain joins numbers such as 2026-0417, which the other side may write without the mark.
type numberChain struct {
	value         uint64
	links, digits int
	end           int
}

func (c *numberChain) add(keys []key, k key, start, end int) []key {
	if c.links == 0 || start != c.end+1 || c.digits+end-start > mostDigits {
		keys = c.flush(keys)
	}
	if end-start <= mostDigits {
		c.value = c.value*uint64(powersOfTen[end-start]) + uint64(k&^keyKinds)
		c.links++
		c.digits += end - start
		c.end = end
	}
	return keys
}

func (c *numberChain) flush(keys []key) []key {
	if c.links > 1 {
		keys = append(keys, isNumber|key(c.value))
	}
	*c = numberChain{}
	return keys
}

// plainLetters are those that have no accent to take off.
var plainLetters = map[rune]string{'ß': "ss", 'ø': "o", 'æ': "a", 'œ': "o", 'ł': "l", 'đ': "d", 'ı': "i", 'þ': "th"}

// fold sets t.folded to text without accents, with one byte for each letter, and adds the keys of its phrases.
func (t *tokenizer) fold(keys []key, text []byte) []key {
	t.decomposed = norm.NFKD.Append(t.decomposed[:0], text...)
	t.folded = t.folded[:0]
	var last rune
	for _, r := range string(t.decomposed) {
		r = unicode.ToLower(r)
		switch {
		case unicode.Is(unicode.Mn, r):
			continue
		case r < utf8.RuneSelf:
			t.folded = append(t.folded, byte(r))
		case unicode.In(r, unicode.Han, unicode.Katakana, unicode.Hiragana, unicode.Thai):
			if last != 0 {
				keys = append(keys, isPhrase|key(last)<<24|key(r))
			}
			last = r
			t.folded = append(t.folded, ' ')
			continue
		case plainLetters[r] != "":
			t.folded = append(t.folded, plainLetters[r]...)
		case unicode.IsLetter(r):
			t.folded = append(t.folded, byte(0x81+r%0x7f))
		default:
			t.folded = append(t.folded, ' ')
		}
		last = 0
	}
	return keys
}

// appendBare appends text without its case, accents, punctuation and the leading zeros of its numbers.
// In a number, the sign and the point are no punctuation.
func appendBare(dst, text []byte, isNumber bool) []byte {
	if isNumber {
		return append(dst, text...)
	}
	inNumber := false
	for _, r := range string(norm.NFKD.Bytes(text)) {
		switch {
		case r == '0' && !inNumber:
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			dst = utf8.AppendRune(dst, unicode.ToLower(r))
			inNumber = unicode.IsDigit(r)
		}
	}
	return dst
}
