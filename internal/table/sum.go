package table

import "github.com/cockroachdb/apd/v3"

// Sum adds up numbers exactly. The zero Sum is 0.
type Sum struct {
	// small holds, by their decimal places, the digits of the numbers that fit a machine integer.
	small [19]int64
	large apd.Decimal
}

// Add adds a value, and reports whether it was a number.
func (s *Sum) Add(v Value) bool { return s.add(v, false) }

// Subtract is Add with the other sign.
func (s *Sum) Subtract(v Value) bool { return s.add(v, true) }

func (s *Sum) add(v Value, negate bool) bool {
	const room = 1 << 62
	if v.Kind == Number && len(v.Text) <= maxSmallDigits {
		digits, exponent := smallNumber(v.Text)
		if negate {
			digits = -digits
		}
		if sum := s.small[-exponent] + digits; sum < room && sum > -room {
			s.small[-exponent] = sum
		} else {
			s.addLarge(apd.New(digits, exponent))
		}
		return true
	}
	var d apd.Decimal
	if !v.Decimal(&d) {
		return false
	}
	if negate {
		d.Neg(&d)
	}
	s.addLarge(&d)
	return true
}

func (s *Sum) addLarge(d *apd.Decimal) {
	_, _ = apd.BaseContext.Add(&s.large, &s.large, d) // exact, and far inside the range
}

// AddSum adds another sum.
func (s *Sum) AddSum(other *Sum) { s.Add(other.Value()) }

// Value returns the sum as a number.
func (s *Sum) Value() Value {
	var total apd.Decimal
	total.Set(&s.large)
	for places, digits := range s.small {
		if digits != 0 {
			_, _ = apd.BaseContext.Add(&total, &total, apd.New(digits, int32(-places)))
		}
	}
	var parser Parser
	return parser.Value(&Reading{}, Cell{Bytes: total.Append(nil, 'f')})
}
