package table

import (
	"encoding/binary"
	"math/bits"
	"time"
)

// UsualKeys reads the keys that most files have in one step: leading fields that each hold a word,
// a whole number or an ISO date. It agrees with Split, Value and AppendOrdered, which are for the rest.
type UsualKeys struct {
	separator byte
	// texts says for each part of the key whether it is read as text. It is nil if no key is usual.
	texts []bool
}

// NewUsualKeys returns the reader of some projected cells, which have the given readings.
func NewUsualKeys(p *Projection, readings []Reading) UsualKeys {
	var texts []bool
	for place, r := range readings {
		plain := r == Reading{Text: r.Text, EmptyText: r.EmptyText}
		if !plain || len(p.separator) != 1 || int(p.fields[place]) != place {
			return UsualKeys{}
		}
		texts = append(texts, r.Text)
	}
	if texts == nil {
		return UsualKeys{}
	}
	return UsualKeys{p.separator[0], texts}
}

// Append appends the ordered form of a row's key, and sets the kind of each part, if it is a usual one.
func (u *UsualKeys) Append(dst, row []byte, kinds []Kind) ([]byte, bool) {
	for part, asText := range u.texts {
		n := wordLength(row, u.separator)
		if n == 0 || n >= len(row) || row[n] != u.separator {
			return nil, false
		}
		text := row[:n]
		switch {
		case text[0] > '9':
			kinds[part] = Text
			dst = append(dst, orderOfKind[Text])
		case !isWholeNumber(text):
			if asText || n != len(time.DateOnly) || usualDate(text) != PlainDate {
				return nil, false
			}
			kinds[part] = Date
			dst = append(dst, orderOfKind[Date])
		case asText:
			kinds[part] = Text
			dst = append(dst, orderOfKind[Text])
		default:
			kinds[part] = Number
			dst = append(dst, orderOfKind[Number], byte(n))
		}
		dst = append(append(dst, text...), 0)
		row = row[n+1:]
	}
	return dst, u.texts != nil
}

// wordLength counts the leading bytes from '-' to 'z' that are not the separator. It gives
// 0 for a long run of them, and near the end of the row's memory.
func wordLength(row []byte, separator byte) int {
	const longest = 48
	if cap(row) < longest {
		return 0
	}
	window := (*[longest]byte)(row[:longest])
	for at := 0; at < longest; at += 8 {
		word := binary.LittleEndian.Uint64(window[at:])
		low := word & (ones * 0x7f)
		inRange := (low + ones*(0x80-'-')) &^ (low + ones*(0x7f-'z')) &^ word
		other := (low ^ ones*uint64(separator)) + ones*0x7f
		if stops := ^(inRange & other) & (ones * 0x80); stops != 0 {
			return at + bits.TrailingZeros64(stops)/8
		}
	}
	return 0
}

func isWholeNumber(text []byte) bool { return text[0] != '0' && skipDigits(text, 0) == len(text) }
