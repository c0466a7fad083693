package formula

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/bits"

	"github.com/cockroachdb/apd/v3"

	"github.com/tieout-dev/tieout/internal/table"
)

// number is an exact decimal: units over ten to the power of scale or, for the
// few that do not fit a machine integer, big.
type number struct {
	units int64 // never math.MinInt64, so it can be negated
	scale int   // from 0 to maxScale
	big   *apd.Decimal
}

const (
	maxScale       = 18
	maxDigits      = 1000
	quotientDigits = 34
)

var (
	errTooManyDigits  = fmt.Errorf("a number has more digits than the limit of %d; round it sooner", maxDigits)
	errDivisionByZero = errors.New("division by zero; test the divisor first, as in rate == 0 ? nil : par / rate")

	powersOfTen = [maxScale + 1]int64{
		1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9,
		1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
	}
)

func whole(n int) number { return number{units: int64(n)} }

// parseNumber reads the one spelling of a number.
func parseNumber(text []byte) (number, error) {
	if len(text) > maxScale {
		d := new(apd.Decimal)
		if !(table.Value{Kind: table.Number, Text: text}).Decimal(d) {
			return number{}, errTooManyDigits
		}
		return fromDecimal(d)
	}
	var n number
	for i, c := range text {
		if c >= '0' {
			n.units = n.units*10 + int64(c-'0')
		} else if c == '.' {
			n.scale = len(text) - i - 1
		}
	}
	if text[0] == '-' {
		n.units = -n.units
	}
	return n, nil
}

// fromDecimal takes d over, and returns to machine integers if it can.
func fromDecimal(d *apd.Decimal) (number, error) {
	d.Reduce(d)
	exponent := int(d.Exponent)
	if d.Coeff.IsInt64() && -maxScale <= exponent && exponent <= maxScale {
		if units, ok := times(d.Coeff.Int64(), powersOfTen[max(exponent, 0)]); ok {
			return number{units: units * int64(d.Sign()), scale: max(-exponent, 0)}, nil
		}
	}
	if max(int(d.NumDigits())+max(exponent, 0), -exponent) > maxDigits {
		return number{}, errTooManyDigits
	}
	return number{big: d}, nil
}

func (n number) decimal() *apd.Decimal {
	if n.big != nil {
		return n.big
	}
	return apd.New(n.units, int32(-n.scale))
}

// onDecimals does an operation on numbers of any size.
func onDecimals(operation func(d, x, y *apd.Decimal) (apd.Condition, error), a, b number) (number, error) {
	d := new(apd.Decimal)
	if _, err := operation(d, a.decimal(), b.decimal()); err != nil {
		return number{}, errTooManyDigits
	}
	return fromDecimal(d)
}

// append writes the shortest plain decimal.
func (n number) append(dst []byte) []byte {
	if n.big != nil {
		return n.big.Append(dst, 'f')
	}
	return table.AppendUnits(dst, n.units, n.scale)
}

// integer returns n if it is a whole number of modest size.
func (n number) integer() (int, bool) {
	quotient := n.units / powersOfTen[n.scale]
	return int(quotient), n.big == nil && n.units%powersOfTen[n.scale] == 0 && magnitude(quotient) <= 1e9
}

func magnitude(units int64) uint64 { return uint64(max(units, -units)) }

// times multiplies, and reports whether the product fits.
func times(a, b int64) (int64, bool) {
	high, low := bits.Mul64(magnitude(a), magnitude(b))
	return a * b, high == 0 && low <= math.MaxInt64
}

// align returns the units of both numbers at one scale, if they fit.
func align(a, b number) (x, y int64, scale int, ok bool) {
	scale = max(a.scale, b.scale)
	x, okX := times(a.units, powersOfTen[scale-a.scale])
	y, okY := times(b.units, powersOfTen[scale-b.scale])
	return x, y, scale, okX && okY && a.big == nil && b.big == nil
}

func (n number) sign() int {
	if n.big != nil {
		return n.big.Sign()
	}
	return cmp.Compare(n.units, 0)
}

func (n number) compare(other number) int {
	if x, y, _, ok := align(n, other); ok {
		return cmp.Compare(x, y)
	}
	return n.decimal().Cmp(other.decimal())
}

func (n number) negate() number {
	if n.big != nil {
		return number{big: new(apd.Decimal).Neg(n.big)}
	}
	return number{units: -n.units, scale: n.scale}
}

func (n number) add(other number) (number, error) {
	if x, y, scale, ok := align(n, other); ok && magnitude(x)+magnitude(y) <= math.MaxInt64 {
		return number{units: x + y, scale: scale}, nil
	}
	// The base context has no precision, so nothing is rounded.
	return onDecimals(apd.BaseContext.Add, n, other)
}

func (n number) subtract(other number) (number, error) { return n.add(other.negate()) }

func (n number) multiply(other number) (number, error) {
	units, ok := times(n.units, other.units)
	if ok && n.scale+other.scale <= maxScale && n.big == nil && other.big == nil {
		return number{units: units, scale: n.scale + other.scale}, nil
	}
	return onDecimals(apd.BaseContext.Mul, n, other)
}

// remainder has the sign of n.
func (n number) remainder(by number) (number, error) {
	if by.sign() == 0 {
		return number{}, errDivisionByZero
	}
	if x, y, scale, ok := align(n, by); ok {
		return number{units: x % y, scale: scale}, nil
	}
	return onDecimals(apd.BaseContext.WithPrecision(3*maxDigits).Rem, n, by)
}

func (n number) power(exponent number) (number, error) {
	count, ok := exponent.integer()
	if !ok {
		return number{}, errors.New("a power must be a whole number, or the result would not be exact")
	}
	result := whole(1)
	var err error
	for left := max(count, -count); left > 0 && err == nil; left /= 2 {
		if left%2 == 1 {
			result, err = result.multiply(n)
		}
		if left > 1 && err == nil {
			n, err = n.multiply(n)
		}
	}
	if count < 0 && err == nil {
		return whole(1).divide(result)
	}
	return result, err
}
