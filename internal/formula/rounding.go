package formula

import (
	"math/bits"

	"github.com/cockroachdb/apd/v3"
)

// rounding reports whether a number moves away from zero when digits that are
// not all zero are cut off it.
type rounding func(negative, atLeastHalf bool) bool

func halfAway(_, atLeastHalf bool) bool { return atLeastHalf }
func down(negative, _ bool) bool        { return negative }
func up(negative, _ bool) bool          { return !negative }
func towardZero(_, _ bool) bool         { return false }

// round keeps so many places after the point, which may be negative.
func (n number) round(places int, away rounding) (number, error) {
	if n.big != nil || places < 0 {
		return roundDecimal(n.decimal(), places, away)
	}
	if places >= n.scale {
		return n, nil
	}
	unit := powersOfTen[n.scale-places]
	units, cut := n.units/unit, magnitude(n.units%unit)
	// Which way an amount goes cannot be predicted, so it is worked out without a branch.
	var step int64
	if away(n.units < 0, 2*cut >= uint64(unit)) {
		step = int64(min(cut, 1))
	}
	units += step * (n.units>>63 | 1)
	return number{units: units, scale: places}, nil
}

func roundDecimal(d *apd.Decimal, places int, away rounding) (number, error) {
	if places < -maxDigits {
		return number{}, errTooManyDigits
	}
	rounded := new(apd.Decimal).Set(d)
	if digits := -int(d.Exponent) - places; digits > 0 {
		var unit, cut apd.BigInt
		unit.Exp(apd.NewBigInt(10), apd.NewBigInt(int64(digits)), nil)
		rounded.Coeff.QuoRem(&d.Coeff, &unit, &cut)
		if cut.Sign() > 0 && away(d.Negative, cut.Lsh(&cut, 1).Cmp(&unit) >= 0) {
			rounded.Coeff.Add(&rounded.Coeff, apd.NewBigInt(1))
		}
		rounded.Exponent = int32(-places)
	}
	return fromDecimal(rounded)
}

// divide keeps 34 digits, the last rounded half away from zero.
func (n number) divide(by number) (number, error) {
	if by.sign() == 0 {
		return number{}, errDivisionByZero
	}
	// Most quotients that end at all do so within a few places.
	if quotient, rest, _, ok := n.quotient(by, min(n.scale+6, maxScale)); ok && rest == 0 {
		return quotient, nil
	}
	return onDecimals(apd.BaseContext.WithPrecision(quotientDigits).Quo, n, by)
}

// quotient divides in machine integers, cutting the result off after so many
// places. What was cut off is rest over divisor.
func (n number) quotient(by number, places int) (quotient number, rest, divisor uint64, ok bool) {
	shift := places + by.scale - n.scale
	if n.big != nil || by.big != nil || places < 0 || places > maxScale || shift > maxScale {
		return quotient, 0, 0, false
	}
	scaled, ok := times(by.units, powersOfTen[max(-shift, 0)])
	high, low := bits.Mul64(magnitude(n.units), uint64(powersOfTen[max(shift, 0)]))
	divisor = magnitude(scaled)
	if !ok || high<<1|low>>63 >= divisor {
		return quotient, 0, 0, false
	}
	units, rest := bits.Div64(high, low, divisor)
	return number{units: int64(units) * int64(n.sign()*by.sign()), scale: places}, rest, divisor, true
}

// divideAndRound is divide and then round, without working out the digits between.
func (n number) divideAndRound(by number, places int) (number, error) {
	// A quotient of 14 digits keeps 20 more, and no divisor of 19 digits brings it
	// so near a half that rounding those first would change the result.
	if quotient, rest, divisor, ok := n.quotient(by, places); ok && magnitude(quotient.units) < 1e14 {
		if 2*rest >= divisor {
			quotient.units += int64(n.sign() * by.sign())
		}
		return quotient, nil
	}
	quotient, err := n.divide(by)
	if err != nil {
		return quotient, err
	}
	return quotient.round(places, halfAway)
}
