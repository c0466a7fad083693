package match

import (
	"bytes"
	"cmp"
	"math"
	"strconv"

	"github.com/tieout-dev/tieout/internal/table"
)

// Amount is an exact decimal of a fixed size, so that millions can be hashed and added in place.
type Amount struct {
	// whole is rounded down, so that fraction, which counts in the last of the places, is never negative.
	whole, fraction int64
}

// The most digits that an amount may have after its point and before it.
const (
	Places      = 18
	WholeDigits = 15
	one         = 1e18
)

var powersOfTen = func() (powers [Places + 1]int64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = 10 * powers[i-1]
	}
	return powers
}()

// AmountOf returns a value as an amount, if it is a number that fits.
func AmountOf(v table.Value) (Amount, bool) {
	if v.Kind != table.Number {
		return Amount{}, false
	}
	return parseAmount(v.Text)
}

// parseAmount reads a plain decimal that has digits before any point.
func parseAmount(text []byte) (a Amount, ok bool) {
	negative := len(text) > 0 && text[0] == '-'
	if negative {
		text = text[1:]
	}
	point := 0
	for ; point < len(text) && text[point]-'0' <= 9; point++ {
		a.whole = a.whole*10 + int64(text[point]-'0')
	}
	decimals := text[min(point+1, len(text)):]
	if point == 0 || point > WholeDigits || len(decimals) > Places || point < len(text) && text[point] != '.' {
		return Amount{}, false
	}
	for _, c := range decimals {
		if c-'0' > 9 {
			return Amount{}, false
		}
		a.fraction = a.fraction*10 + int64(c-'0')
	}
	a.fraction *= powersOfTen[Places-len(decimals)]
	if negative {
		return a.Negated(), true
	}
	return a, true
}

// Plus returns the sum of two amounts.
func (a Amount) Plus(b Amount) Amount {
	sum := Amount{a.whole + b.whole, a.fraction + b.fraction}
	if sum.fraction >= one {
		return Amount{sum.whole + 1, sum.fraction - one}
	}
	return sum
}

// Minus returns a less b.
func (a Amount) Minus(b Amount) Amount { return a.Plus(b.Negated()) }

// Negated returns the amount with the other sign.
func (a Amount) Negated() Amount {
	if a.fraction == 0 {
		return Amount{whole: -a.whole}
	}
	return Amount{-a.whole - 1, one - a.fraction}
}

// Negative reports whether the amount is below zero.
func (a Amount) Negative() bool { return a.whole < 0 }

// IsZero reports whether the amount is 0.
func (a Amount) IsZero() bool { return a == Amount{} }

// Size returns the amount without its sign.
func (a Amount) Size() Amount {
	if a.Negative() {
		return a.Negated()
	}
	return a
}

// Compare orders amounts from the least.
func (a Amount) Compare(b Amount) int {
	return cmp.Or(cmp.Compare(a.whole, b.whole), cmp.Compare(a.fraction, b.fraction))
}

// Append writes the amount with all its decimals, and at least so many.
func (a Amount) Append(dst []byte, decimals int) []byte {
	if a.Negative() {
		dst = append(dst, '-')
		a = a.Negated()
	}
	dst = strconv.AppendInt(dst, a.whole, 10)
	if a.fraction == 0 && decimals == 0 {
		return dst
	}
	point := len(dst)
	dst = strconv.AppendInt(dst, one+a.fraction, 10)
	dst[point] = '.'
	return dst[:max(len(bytes.TrimRight(dst, "0")), point+1+min(decimals, Places))]
}

func (a Amount) String() string { return string(a.Append(nil, 0)) }

// Value returns the amount as a number.
func (a Amount) Value() table.Value { return table.Value{Kind: table.Number, Text: a.Append(nil, 0)} }

// MarshalText lets histories store an amount.
func (a Amount) MarshalText() ([]byte, error) { return a.Append(nil, 0), nil }

// UnmarshalText reads what MarshalText wrote, which may be a sum past the limit on one amount.
func (a *Amount) UnmarshalText(text []byte) (err error) {
	digits, negative := bytes.CutPrefix(text, []byte("-"))
	whole, decimals, _ := bytes.Cut(digits, []byte("."))
	*a, _ = AmountOf(table.Value{Kind: table.Number, Text: append([]byte("0."), decimals...)})
	a.whole, err = strconv.ParseInt(string(whole), 10, 64)
	if negative {
		*a = a.Negated()
	}
	return err
}

// roughly is for judging odds, and never for money.
func (a Amount) roughly() float64 { return float64(a.whole) + float64(a.fraction)/one }

func (a Amount) hash() uint64 { return mix(uint64(a.whole)*0xd6e8feb86659fd93 + uint64(a.fraction)) }

// mix spreads the bits of a number.
func mix(n uint64) uint64 {
	n = (n ^ n>>32) * 0x9e3779b97f4a7c15
	n = (n ^ n>>29) * 0xbf58476d1ce4e5b9
	return n ^ n>>32
}

// form is how many digits an amount has before its point, and how many in all that are not leading or trailing zeros.
type form struct {
	length, significant uint8
}

// mostSignificant stands for any more digits too. So precise an amount is rare enough.
const mostSignificant = 9

func (a Amount) form() form {
	a = a.Size()
	length := 0
	for length < WholeDigits && a.whole >= powersOfTen[length] {
		length++
	}
	significant := length
	if a.fraction == 0 {
		for whole := a.whole; whole > 0 && whole%10 == 0; whole /= 10 {
			significant--
		}
	} else {
		significant += a.decimals()
	}
	return form{uint8(length), uint8(max(1, min(significant, mostSignificant)))}
}

func (a Amount) decimals() int {
	const cent = one / 100
	rest, decimals := a.fraction, Places
	if rest%cent == 0 {
		rest, decimals = rest/cent, 2
	}
	for ; decimals > 0 && rest%10 == 0; rest /= 10 {
		decimals--
	}
	return decimals
}

// values is about how many amounts of the form share its use evenly. Low first digits are the common ones.
func (f form) values() float64 { return 4 * math.Pow10(int(f.significant)-1) }
