package table

import (
	"fmt"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"
)

// Tolerance is how far apart numbers, or else dates and times, may be and still
// count as equal. A nil Tolerance allows nothing.
type Tolerance struct {
	limit    apd.Decimal
	relative bool
	// span is the limit if ofTime is set.
	span   time.Duration
	ofTime bool
	text   string
}

// ParseTolerance reads an amount such as "0.01", a share such as "0.5%", or a time such as "2d".
func ParseTolerance(text string) (*Tolerance, error) {
	t := &Tolerance{text: strings.TrimSpace(text)}
	amount, relative := strings.CutSuffix(t.text, "%")
	var unit time.Duration
	if !relative {
		amount, unit = cutTimeUnit(amount)
	}
	var parser Parser
	number := parser.Value(&Reading{}, Cell{Bytes: []byte(amount)})
	if !number.Decimal(&t.limit) || t.limit.Sign() < 0 || unit > 0 && !t.setSpan(unit) {
		return nil, fmt.Errorf("tolerance %q is not an amount such as 0.01, a share such as 0.5%% "+
			"or a time in d, h, m, s or ms such as 2d", text)
	}
	t.relative = relative
	if relative {
		t.limit.Exponent -= 2
	}
	return t, nil
}

var timeUnits = []struct {
	name string
	size time.Duration
}{{"d", 24 * time.Hour}, {"h", time.Hour}, {"m", time.Minute}, {"ms", time.Millisecond}, {"s", time.Second}}

func cutTimeUnit(text string) (string, time.Duration) {
	for _, unit := range timeUnits {
		if amount, found := strings.CutSuffix(text, unit.name); found {
			return amount, unit.size
		}
	}
	return text, 0
}

// setSpan takes the limit as a number of some unit, and reports whether that is a whole number of nanoseconds.
func (t *Tolerance) setSpan(unit time.Duration) bool {
	var span apd.Decimal
	if _, err := apd.BaseContext.Mul(&span, &t.limit, apd.New(int64(unit), 0)); err != nil {
		return false
	}
	nanoseconds, err := span.Int64()
	t.span, t.ofTime = time.Duration(nanoseconds), true
	return err == nil
}

func (t *Tolerance) String() string {
	if t == nil {
		return ""
	}
	return t.text
}

// Relative reports whether the tolerance is a share, and not an amount.
func (t *Tolerance) Relative() bool { return t != nil && t.relative }

// OfTime reports whether the tolerance is for dates and times, and not for numbers.
func (t *Tolerance) OfTime() bool { return t != nil && t.ofTime }

// AppliesTo reports whether the tolerance is for a kind of value.
func (t *Tolerance) AppliesTo(kind Kind) bool {
	if t.OfTime() {
		return kind == Date || kind == Time
	}
	return t != nil && kind == Number
}

// Covers reports whether the tolerance allows all that another does. Even one of 0 allows
// more than none, since it has text compared as numbers.
func (t *Tolerance) Covers(other *Tolerance) bool {
	switch {
	case other == nil:
		return true
	case t == nil:
		return false
	case t.ofTime || other.ofTime:
		return t.ofTime == other.ofTime && t.span >= other.span
	}
	return other.limit.IsZero() || t.relative == other.relative && t.limit.Cmp(&other.limit) >= 0
}

// Allows reports whether it applies to all the values, and the largest is no more
// than the tolerance above the smallest. Lists are judged element by element.
func (t *Tolerance) Allows(values []Value) bool {
	if t == nil {
		return false
	}
	if len(values) > 0 && isList(values[0]) {
		return t.allowsLists(values)
	}
	if t.ofTime {
		return t.allowsMoments(values)
	}
	var low, high, next apd.Decimal
	for i, value := range values {
		if !value.Decimal(&next) {
			return false
		}
		if i == 0 || next.Cmp(&low) < 0 {
			low.Set(&next)
		}
		if i == 0 || next.Cmp(&high) > 0 {
			high.Set(&next)
		}
	}
	// The base context has no precision, so nothing is rounded.
	var gap apd.Decimal
	if _, err := apd.BaseContext.Sub(&gap, &high, &low); err != nil {
		return false
	}
	if !t.relative {
		return gap.Cmp(&t.limit) <= 0
	}
	if low.Abs(&low).Cmp(high.Abs(&high)) > 0 {
		high.Set(&low)
	}
	_, err := apd.BaseContext.Mul(&high, &high, &t.limit)
	return err == nil && gap.Cmp(&high) <= 0
}

// allowsMoments knows no distance between an instant and a time without an offset.
func (t *Tolerance) allowsMoments(values []Value) bool {
	var earliest, latest time.Time
	for i, value := range values {
		moment, ok := value.Moment()
		if !ok || value.Kind != values[0].Kind || value.IsInstant() != values[0].IsInstant() {
			return false
		}
		if i == 0 || moment.Before(earliest) {
			earliest = moment
		}
		if i == 0 || moment.After(latest) {
			latest = moment
		}
	}
	return !earliest.Add(t.span).Before(latest)
}
