package table

import (
	"fmt"
	"strings"

	"github.com/cockroachdb/apd/v3"
)

// Tolerance is how far apart numbers may be and still count as equal. A nil
// Tolerance allows nothing.
type Tolerance struct {
	limit    apd.Decimal
	relative bool
	text     string
}

// ParseTolerance reads an amount such as "0.01", or a share such as "0.5%".
func ParseTolerance(text string) (*Tolerance, error) {
	t := &Tolerance{text: strings.TrimSpace(text)}
	amount, relative := strings.CutSuffix(t.text, "%")
	var parser Parser
	if !parser.Value(&Reading{}, Cell{Bytes: []byte(amount)}).Decimal(&t.limit) || t.limit.Sign() < 0 {
		return nil, fmt.Errorf("tolerance %q is not an amount such as 0.01 or a share such as 0.5%%", text)
	}
	t.relative = relative
	if relative {
		t.limit.Exponent -= 2
	}
	return t, nil
}

func (t *Tolerance) String() string {
	if t == nil {
		return ""
	}
	return t.text
}

// Relative reports whether the tolerance is a share, and not an amount.
func (t *Tolerance) Relative() bool { return t != nil && t.relative }

// Allows reports whether all the values are numbers, with the largest no more
// than the tolerance above the smallest. Lists are judged element by element.
func (t *Tolerance) Allows(values []Value) bool {
	if t == nil {
		return false
	}
	if len(values) > 0 && isList(values[0]) {
		return t.allowsLists(values)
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
