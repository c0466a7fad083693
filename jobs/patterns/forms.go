package patterns

import (
	"fmt"
	"strings"
)

// forms returns formulas in which $to comes from $from. They hold no text from the sources but $value.
func (c claim) forms() []string {
	unspaced := func(side string) string { return "replace_matches(" + side + `, "[\s\pZ]", "")` }
	switch c.cause {
	case empty:
		return []string{"blank($to) && !blank($from)"}
	case constant:
		return []string{"$to == $value && !blank($from)"}
	case lostZeros:
		return []string{
			`$to == trim_left($from, "0") && !blank($to)`,
			`ends_with($from, $to) && trim_left($from, "0") == trim_left($to, "0")`,
		}
	case letterCase:
		return []string{"$to == upper($from)", "$to == lower($from)", "lower($to) == lower($from)"}
	case spacing:
		return []string{unspaced("$to") + " == " + unspaced("$from")}
	case caseAndSpacing:
		return []string{unspaced("lower($to)") + " == " + unspaced("lower($from)")}
	case cutAt:
		return []string{"$to == left($from, $n)"}
	case cutShort:
		return []string{`starts_with($from, $to) && len($to) >= 3 && mid($from, len($to), 3) matches "^\pL\pL."`}
	case swapped, lostTime, monthShift, timeShift:
		// Date arithmetic fails on a text such as N/A.
		forms := c.dateForms()
		for _, form := range forms {
			forms = append(forms, `$from matches "\d\d" && $to matches "\d\d" && `+form)
		}
		return forms
	}
	forms := c.numberForms()
	for i := range forms {
		forms[i] = "gap > 0 && " + forms[i] // only numbers have a gap
	}
	return forms
}

func (c claim) dateForms() []string {
	switch {
	case c.cause == swapped:
		const parts = "year($to) == year($from) && month($to) == day($from) && day($to) == month($from)"
		return []string{"!blank($from) && " + parts + " && seconds_between($from, $to) % 86400 == 0"}
	case c.cause == lostTime:
		return []string{"$to == date($from)"}
	case c.cause == monthShift:
		return []string{"$to == add_months($from, $n)"}
	case c.n%secondsInDay == 0:
		return []string{fmt.Sprintf("$to == add_days($from, %d)", c.n/secondsInDay), "seconds_between($from, $to) == $n"}
	}
	return []string{"seconds_between($from, $to) == $n"}
}

func (c claim) numberForms() []string {
	switch c.cause {
	case signFlip:
		return []string{"$to == -$from && $to < 0", "$to == -$from && $to > 0", "$to == -$from"}
	case scale:
		return []string{"$to == $from " + either(c.n > 0, "* ", "/ ") + c.power()}
	case factor:
		product := "$from " + either(c.a != "", "* ", "/ ") + c.a + c.b
		return []string{
			"$to == " + product,
			"$to == round(" + product + ", $n)",
			"abs($to - " + product + ") <= " + halfUnit(c.n) + " + abs($to) * 1e-15",
		}
	case offset:
		return []string{"$to == $from " + c.a[:1] + " " + c.a[1:]}
	case floatNoise:
		return []string{"gap <= max(abs($from), abs($to)) * 1e-12"}
	case rounding:
		last := unit(c.n)
		return []string{
			"$to == round($from, $n)",
			"$from == round($to, $n)",
			"$to == trunc($from, $n)",
			"$from == trunc($to, $n)",
			"$to == $from - " + last,
			"$to == $from + " + last,
			"abs($to - $from) <= " + halfUnit(c.n),
			"abs($to - $from) <= " + last,
		}
	}
	return nil
}

func halfUnit(places int) string { return "0." + strings.Repeat("0", places) + "5" }
