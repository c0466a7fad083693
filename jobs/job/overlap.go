package job

import (
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
)

// unusual stands in a name for whatever a glob leaves open. No narrower glob is likely to fit it.
const unusual = "¤"

// The signs of a glob that are not themselves.
const (
	anyText rune = -1 - iota
	anySign
)

// overlap returns a name that two globs both fit, if there is one.
func overlap(a, b string) (name string, found bool) {
	o := overlapping{a: signsOf(a), b: signsOf(b), tried: map[[2]int]bool{}}
	return o.from(0, 0)
}

func signsOf(glob string) (signs []rune) {
	for rest := []rune(table.FoldName(glob)); len(rest) > 0; rest = rest[1:] {
		switch text := string(rest); {
		case strings.HasPrefix(text, "[*]"), strings.HasPrefix(text, "[?]"):
			signs, rest = append(signs, rest[1]), rest[2:]
		case rest[0] == '*':
			signs = append(signs, anyText)
		case rest[0] == '?':
			signs = append(signs, anySign)
		default:
			signs = append(signs, rest[0])
		}
	}
	return signs
}

type overlapping struct {
	a, b  []rune
	tried map[[2]int]bool
}

// from returns a text that fits the rest of both globs.
func (o *overlapping) from(i, k int) (string, bool) {
	if i == len(o.a) && k == len(o.b) {
		return "", true
	}
	if o.tried[[2]int{i, k}] {
		return "", false
	}
	o.tried[[2]int{i, k}] = true
	for _, s := range o.steps(i, k) {
		if rest, found := o.from(s.i, s.k); found {
			return s.text + rest, true
		}
	}
	return "", false
}

// globStep is some text that both globs take, and where it leaves them.
type globStep struct {
	text string
	i, k int
}

func (o *overlapping) steps(i, k int) []globStep {
	const end = 0
	at := func(signs []rune, place int) rune {
		if place == len(signs) {
			return end
		}
		return signs[place]
	}
	a, b := at(o.a, i), at(o.b, k)
	text := unusual
	if sign := max(a, b); sign > end {
		text = string(sign)
	}
	switch {
	case a == anyText && b == anyText:
		return []globStep{{text, i + 1, k}, {text, i, k + 1}}
	case a == anyText && b == end:
		return []globStep{{"", i + 1, k}}
	case b == anyText && a == end:
		return []globStep{{"", i, k + 1}}
	case a == anyText:
		return []globStep{{"", i + 1, k}, {text, i, k + 1}}
	case b == anyText:
		return []globStep{{"", i, k + 1}, {text, i + 1, k}}
	case a != end && b != end && (a == b || a == anySign || b == anySign):
		return []globStep{{text, i + 1, k + 1}}
	}
	return nil
}
