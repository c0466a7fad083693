package table

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"time"
)

// UsualKeys reads the keys that most files have in one step: fields that each hold a word,
// a whole number or an ISO date. It agrees with Split, Value and AppendOrdered, which are for the rest.
type UsualKeys struct {
	separator byte
	// parts is nil if no key is usual.
	parts []usualPart
}

type usualPart struct {
	// skip is how many fields lie between the part before and this one. If afresh, they count from the row's start.
	skip   int
	afresh bool
	asText bool
}

// NewUsualKeys returns the reader of some projected cells, which have the given readings.
func NewUsualKeys(p *Projection, readings []Reading) UsualKeys {
	var parts []usualPart
	next := 0
	for place, r := range readings {
		plain := r == Reading{Text: r.Text, EmptyText: r.EmptyText}
		field := int(p.fields[place])
		if !plain || len(p.separator) != 1 || field < 0 {
			return UsualKeys{}
		}
		part := usualPart{skip: field - next, asText: r.Text}
		if field < next {
			part.skip, part.afresh = field, true
		}
		parts = append(parts, part)
		next = field + 1
	}
	if parts == nil || len(parts) > mostUsualParts {
		return UsualKeys{}
	}
	return UsualKeys{p.separator[0], parts}
}

// KeyKinds has a byte for each part of a usual key, with the bit of its kind.
type KeyKinds uint64

// mostUsualParts is how many parts KeyKinds has room for.
const mostUsualParts = 8

// word is the memory from the start of a field on. A usual part of a key ends within it.
type word = [48]byte

// Append appends the ordered form of a row's key. The kinds are 0 unless it is a usual one.
func (u *UsualKeys) Append(dst, whole []byte) (_ []byte, kinds KeyKinds) {
	row := whole
	for part, own := range u.parts {
		if own.afresh {
			row = whole
		}
		if own.skip > 0 {
			var found bool
			if row, found = skipFields(row, u.separator, own.skip); !found {
				return nil, 0
			}
		}
		if cap(row) < len(word{}) {
			return nil, 0
		}
		from := (*word)(row[:len(word{})])
		n := min(wordLength(from, u.separator), len(row))
		if n == 0 || n < len(row) && row[n] != u.separator {
			return nil, 0
		}
		kind := Text
		if from[0] <= '9' {
			if kind = usualFigure(row[:n], own.asText); kind == Empty {
				return nil, 0
			}
		}
		kinds |= 1 << ((8*uint(part) + uint(kind)) & 63)
		dst = slices.Grow(dst, len(partRoom{}))
		size := putPart((*partRoom)(dst[len(dst):cap(dst)]), kind, from, n)
		dst, row = dst[:len(dst)+size], row[min(n+1, len(row)):]
	}
	return dst, kinds
}

// partRoom holds the ordered form of any usual part.
type partRoom = [len(word{}) + 3]byte

// putPart writes the ordered form of n bytes, and returns its size. Moving a fixed number of bytes takes no call.
func putPart(to *partRoom, kind Kind, from *word, n int) int {
	const half = 16
	to[0], to[1] = orderOfKind[kind], byte(n)
	start := 1 + oneIf(kind == Number)
	*(*[half]byte)(to[start:]) = [half]byte(from[:])
	if n > half {
		*(*word)(to[start:]) = *from
	}
	to[start+n] = 0
	return start + n + 1
}

// AppendLeading is Append for one row after another, for as long as the key is just the first field, and is a word or a
// whole number of the kinds given. It returns how many rows that was, and sets where their keys end.
func (u *UsualKeys) AppendLeading(dst []byte, block *Block, spans []Span, kinds KeyKinds, ends []int) ([]byte, int) {
	if len(u.parts) != 1 || u.parts[0].skip > 0 || kinds&(1<<Text|1<<Number) == 0 {
		return dst, 0
	}
	dst = slices.Grow(dst, len(spans)*len(partRoom{}))
	taken, end := u.putLeading(dst[:cap(dst)], len(dst), block.Data[:cap(block.Data)], spans, kinds, ends)
	return dst[:end], taken
}

// putLeading makes no calls, so that all it uses stays in registers.
//
//go:noinline
func (u *UsualKeys) putLeading(
	room []byte,
	at int,
	data []byte,
	spans []Span,
	kinds KeyKinds,
	ends []int,
) (taken, end int) {
	ends = ends[:len(spans)]
	for i := range spans {
		start, size := int(spans[i].Start), int(spans[i].End-spans[i].Start)
		if start+len(word{}) > len(data) {
			return i, at
		}
		from := (*word)(data[start : start+len(word{}) : start+len(word{})])
		n := min(wordLength(from, u.separator), size)
		if uint(n-1) >= uint(len(word{})-1) || n < size && from[n] != u.separator {
			return i, at
		}
		kind := Text
		if from[0] <= '9' {
			if from[0] == '0' || nonDigits((*window)(from[:]), uint(n)) != 0 {
				return i, at
			}
			if !u.parts[0].asText {
				kind = Number
			}
		}
		if kinds>>(kind&7)&1 == 0 {
			return i, at
		}
		at += putPart((*partRoom)(room[at:at+len(partRoom{}):at+len(partRoom{})]), kind, from, n)
		ends[i] = at
	}
	return len(spans), at
}

// usualFigure returns the kind of a whole number or an ISO date, and otherwise Empty.
func usualFigure(text []byte, asText bool) Kind {
	switch whole := isWholeNumber(text); {
	case whole && asText:
		return Text
	case whole:
		return Number
	case !asText && len(text) == len(time.DateOnly) && usualDate(text) == PlainDate:
		return Date
	}
	return Empty
}

// wordLength counts the leading bytes from '-' to 'z' that are not the separator. It gives 0 for a long run of them.
func wordLength(text *word, separator byte) int {
	for at := 0; at < len(text); at += 8 {
		eight := binary.LittleEndian.Uint64(text[at:])
		low := eight & (ones * 0x7f)
		inRange := (low + ones*(0x80-'-')) &^ (low + ones*(0x7f-'z')) &^ eight
		other := (low ^ ones*uint64(separator)) + ones*0x7f
		if stops := ^(inRange & other) & tops; stops != 0 {
			return at + bits.TrailingZeros64(stops)/8
		}
	}
	return 0
}

func isWholeNumber(text []byte) bool { return text[0] != '0' && skipDigits(text, 0) == len(text) }
