package formula

import (
	"bytes"

	"github.com/tieout-dev/tieout/internal/table"
)

func numberFunctions() []function {
	return []function{
		{
			usage:   "round(number, places?)",
			about:   "Rounds half away from zero. Places may be negative.",
			example: "round(-2.675, 2) == -2.68",
			makes:   makesNumber,
			call:    rounder(halfAway),
			build:   buildRound,
		},
		{
			usage:   "floor(number, places?)",
			about:   "Rounds down.",
			example: "floor(-2.1) == -3",
			makes:   makesNumber,
			call:    rounder(down),
		},
		{
			usage:   "ceil(number, places?)",
			about:   "Rounds up.",
			example: "ceil(2.01, 1) == 2.1",
			makes:   makesNumber,
			call:    rounder(up),
		},
		{
			usage:   "trunc(number, places?)",
			about:   "Rounds toward zero.",
			example: "trunc(-2.9) == -2",
			makes:   makesNumber,
			call:    rounder(towardZero),
		},
		{
			usage:   "abs(number)",
			about:   "The number without its sign.",
			example: "abs(-1.5) == 1.5",
			makes:   makesNumber,
			call: func(e *Evaluator, out *value, args []*value) *value {
				n := e.number(args[0])
				if n.sign() < 0 {
					n = n.negate()
				}
				return out.setNumber(n)
			},
		},
		{
			usage:   "sign(number)",
			about:   "-1, 0 or 1.",
			example: "sign(-0.2) == -1",
			makes:   makesNumber,
			call: func(e *Evaluator, out *value, args []*value) *value {
				return out.setNumber(whole(e.number(args[0]).sign()))
			},
		},
		{
			usage:   "min(value...)",
			about:   "The least of some numbers, dates or texts, or lists of them. Blanks are skipped.",
			example: "min(3, nil, [2, 10]) == 2",
			passes:  true,
			call:    extreme(-1),
		},
		{
			usage:   "max(value...)",
			about:   "The greatest, in the same way.",
			example: `max("2027-01-31", "2026-12-31") == "2027-01-31"`,
			passes:  true,
			call:    extreme(1),
		},
		{
			usage:   "sum(value...)",
			about:   "The total of some numbers or lists. Blanks are skipped, and only blanks give a blank.",
			example: "sum([0.1, 0.2], nil) == 0.3",
			makes:   makesNumber,
			call: func(e *Evaluator, out *value, args []*value) *value {
				total, _ := e.total(out, args)
				return total
			},
		},
		{
			usage:   "average(value...)",
			about:   "The mean, in the same way.",
			example: "average(1, 2, nil) == 1.5",
			makes:   makesNumber,
			call: func(e *Evaluator, out *value, args []*value) *value {
				total, count := e.total(out, args)
				return e.calculate(out, number.divide, total, new(value).setNumber(whole(count)))
			},
		},
		{
			usage:   "number(text, point?)",
			about:   "Reads a number that has leading zeros or a `+`. Given the decimal point, it also drops thousands marks.",
			example: `number("007") == 7 && number("1.234,5", ",") == 1234.5`,
			makes:   makesNumber,
			call:    toNumber,
		},
		{
			usage:   "fixed(number, places)",
			about:   "Rounds, and writes text with exactly that many places.",
			example: `concat(fixed(2.5, 2), "%") == "2.50%"`,
			makes:   makesText,
			call:    fixed,
		},
	}
}

func rounder(away rounding) implementation {
	return func(e *Evaluator, out *value, args []*value) *value {
		rounded, err := e.number(args[0]).round(e.integer(args, 1), away)
		return e.result(out, rounded, err)
	}
}

// buildRound makes one operation of round(a / b, 2), the commonest formula on money.
func buildRound(c *compiler, f *function, args []*node) (*node, error) {
	places, known := 0, true
	if len(args) > 1 {
		if given := args[1].constant; given == nil || !given.computed {
			known = false
		} else {
			places, known = given.num.integer()
		}
	}
	if !known {
		return c.apply(f, args), nil
	}
	if args[0].divisor == nil {
		n := c.apply(f, args)
		n.quick = quickRound(args[0].quick, places)
		return n, nil
	}
	divideAndRound := func(a, b number) (number, error) { return a.divideAndRound(b, places) }
	return c.arithmetic(divideAndRound, args[0].dividend, args[0].divisor)
}

func extreme(direction int) implementation {
	return func(e *Evaluator, _ *value, args []*value) *value {
		best := &blank
		e.eachFilled(args, func(v *value) {
			if best == &blank || e.order(v, best)*direction > 0 {
				best = v
			}
		})
		return best
	}
}

func (e *Evaluator) total(out *value, args []*value) (total *value, count int) {
	total = out.setNumber(whole(0))
	e.eachFilled(args, func(v *value) {
		total = e.calculate(out, number.add, total, v)
		count++
	})
	if count == 0 {
		return &blank, 0
	}
	return total, count
}

func toNumber(e *Evaluator, out *value, args []*value) *value {
	given := args[0]
	switch {
	case given.kind == table.Empty:
		return &blank
	case given.kind == table.Number && (len(args) == 1 || given.computed || given.cell.Type == table.TypeNumber):
		return out.setNumber(e.number(given))
	}
	text := bytes.TrimSpace(e.written(given))
	if len(args) > 1 {
		text = withoutMarks(text, e.written(args[1]))
	}
	start := len(e.buf)
	digits, negative := bytes.CutPrefix(text, []byte("-"))
	if negative {
		e.buf = append(e.buf, '-')
	} else {
		digits = bytes.TrimPrefix(digits, []byte("+"))
	}
	for len(digits) > 1 && digits[0] == '0' && '0' <= digits[1] && digits[1] <= '9' {
		digits = digits[1:]
	}
	e.buf = append(e.buf, digits...)
	read := e.read(out, table.Cell{Bytes: e.buf[start:], Type: table.TypeNumber}, nil, false)
	if read.kind != table.Number || digits[0] == '-' {
		return e.failf(
			`%s is not a number; if it has thousands marks or a decimal comma, name its decimal point, as in number(text, ",")`,
			e.quote(given))
	}
	return out.setNumber(e.number(read))
}

// withoutMarks respells a number with a given point. A mark that does not stand
// before a group of digits is left, so that 1.5 is never taken for 15.
func withoutMarks(text, point []byte) []byte {
	integer, fraction, found := bytes.Cut(text, point)
	groups := bytes.FieldsFunc(integer, func(r rune) bool { return bytes.ContainsRune([]byte(".,' ’\u00a0\u202f"), r) })
	for i, group := range groups {
		if i == 0 && !bytes.HasPrefix(integer, group) {
			return nil
		}
		// Indian amounts have groups of two before the last.
		indian := len(group) == 2 && i < len(groups)-1
		if i > 0 && len(group) != 3 && !indian {
			return nil
		}
	}
	integer = bytes.Join(groups, nil)
	if found {
		return append(append(integer, '.'), fraction...)
	}
	return integer
}

func fixed(e *Evaluator, out *value, args []*value) *value {
	places := e.integer(args, 1)
	rounded, err := e.number(args[0]).round(places, halfAway)
	if err != nil || places > maxDigits {
		return e.fail(errTooManyDigits)
	}
	start := len(e.buf)
	e.buf = rounded.append(e.buf)
	_, fraction, found := bytes.Cut(e.buf[start:], []byte("."))
	if !found && places > 0 {
		e.buf = append(e.buf, '.')
	}
	for range places - len(fraction) {
		e.buf = append(e.buf, '0')
	}
	return e.setText(out, e.buf[start:])
}
