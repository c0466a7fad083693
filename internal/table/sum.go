package table

import "github.com/cockroachdb/apd/v3"

// Sum adds up numbers exactly. The zero Sum is 0.
type Sum struct {
	// small times ten to the exponent is the part that fits a machine integer, and large the rest.
	small    int64
	exponent int32
	large    *apd.Decimal
}

// Add adds a value, and reports whether it was a number.
func (s *Sum) Add(v Value) bool { return s.add(v, false) }

// Subtract is Add with the other sign.
func (s *Sum) Subtract(v Value) bool { return s.add(v, true) }

// AddUnits adds what Reading.Units gave.
func (s *Sum) AddUnits(units int64, scale int) {
	if !s.addSmall(units, int32(-scale)) {
		s.addLarge(apd.New(units, int32(-scale)))
	}
}

func (s *Sum) add(v Value, negate bool) bool {
	var d apd.Decimal
	if v.Kind == Number && len(v.Text) <= maxSmallDigits {
		digits, exponent := smallNumber(v.Text)
		if negate {
			digits = -digits
		}
		if s.addSmall(digits, exponent) {
			return true
		}
	}
	if !v.Decimal(&d) {
		return false
	}
	if negate {
		d.Neg(&d)
	}
	s.addLarge(&d)
	return true
}

// addSmall reports false if the number does not fit a machine integer at the sum's scale.
func (s *Sum) addSmall(digits int64, exponent int32) bool {
	const room = 1 << 59
	for exponent < s.exponent && s.small < room/10 && s.small > -room/10 {
		s.small *= 10
		s.exponent--
	}
	if s.small > room || s.small < -room || exponent < s.exponent {
		if s.small != 0 {
			s.addLarge(apd.New(s.small, s.exponent))
		}
		s.small = 0
		s.exponent = min(s.exponent, exponent)
	}
	for ; exponent > s.exponent; exponent-- {
		if digits > room || digits < -room {
			return false
		}
		digits *= 10
	}
	s.small += digits
	return true
}

func (s *Sum) addLarge(d *apd.Decimal) {
	// A copy of a Sum must not change with it, so the old decimal is left alone.
	total := new(apd.Decimal).Set(d)
	if s.large != nil {
		_, _ = apd.BaseContext.Add(total, total, s.large) // exact, and far inside the range
	}
	s.large = total
}

// AddSum adds another sum.
func (s *Sum) AddSum(other *Sum) { s.Add(other.Value()) }

// Value returns the sum as a number.
func (s *Sum) Value() Value { return Value{Number, s.Append(nil)} }

// Append appends the sum as the shortest plain decimal.
func (s *Sum) Append(dst []byte) []byte {
	if s.large == nil {
		return AppendUnits(dst, s.small, int(-s.exponent))
	}
	total := *s
	total.addLarge(apd.New(s.small, s.exponent))
	var parser Parser
	return append(dst, parser.Value(&Reading{}, Cell{Bytes: total.large.Append(nil, 'f')}).Text...)
}
