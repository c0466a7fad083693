// Package expect checks a delivery against what its job expects of it: formulas over
// its rows and totals, what lies outside its table, and the same figures of the previous run.
package expect

import (
	"math/big"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/optional"
	"github.com/tieout-dev/tieout/internal/words"
)

// Check is one formula that must hold for a source.
type Check struct {
	// Optional is set if it is for many tables. It then passes over one that lacks a column which it adds up.
	Optional *optional.Setting

	syntax *formula.Syntax
	// figures go with the formula's names.
	figures []figure
}

// Parse reads a check, and refuses a name that no delivery could have.
func Parse(text string) (Check, error) {
	syntax, err := formula.ParseCondition(strings.TrimSpace(text))
	if err != nil {
		return Check{}, err
	}
	c := Check{syntax: syntax}
	for _, name := range syntax.Names() {
		f, err := parseFigure(name)
		if err != nil {
			return Check{}, err
		}
		c.figures = append(c.figures, f)
	}
	return c, nil
}

// String returns the formula as it was typed, on one line.
func (c Check) String() string { return strings.ReplaceAll(c.syntax.String(), "\n", " ") }

// Name is what the difference of a source that fails the check is called. Its id depends on it.
func (c Check) Name(source string) string { return NamePrefix(source) + c.String() }

// NamePrefix starts the names of all the failed checks of a source.
func NamePrefix(source string) string { return source + " expects " }

// Columns returns those that the check adds up.
func (c Check) Columns() (names []string) {
	for _, f := range c.figures {
		if f.kind == total {
			names = append(names, f.of)
		}
	}
	return names
}

func uses(checks []Check, kinds ...kind) bool {
	return slices.ContainsFunc(checks, func(c Check) bool {
		return slices.ContainsFunc(c.figures, func(f figure) bool { return slices.Contains(kinds, f.kind) })
	})
}

// ReadsSource reports whether some checks need more of a source than the count of its rows.
func ReadsSource(checks []Check) bool { return uses(checks, total, outside, files, stale, staleDays) }

// LooksBack reports whether some checks need an earlier run.
func LooksBack(checks []Check) bool {
	ofPrevious := func(f figure) bool { return f.previous }
	usesPrevious := func(c Check) bool { return slices.ContainsFunc(c.figures, ofPrevious) }
	return LooksFarBack(checks) || slices.ContainsFunc(checks, usesPrevious)
}

// LooksFarBack reports whether some checks need every earlier day, and not just the previous run.
func LooksFarBack(checks []Check) bool { return uses(checks, stale, staleDays) }

// bound is a formula that ends by setting a plain sum against a number.
var bound = words.Pattern(`^([\w.\s+*/()-]+?)\s*(>=?|<=?)\s*(-?\d+(?:\.\d+)?)$`)

var logicWord = words.Pattern(`(?i)\b(not|or|and|in|if)\b`)

// Implies reports whether whatever passes the check is sure to pass another: if it is
// the same, or sets the same thing against a stricter bound.
func (c Check) Implies(other Check) bool {
	own, theirs := bound().FindStringSubmatch(c.String()), bound().FindStringSubmatch(other.String())
	if own == nil || theirs == nil || logicWord().MatchString(own[1]) {
		return c.String() == other.String()
	}
	if !slices.Equal(strings.Fields(own[1]), strings.Fields(theirs[1])) || own[2][0] != theirs[2][0] {
		return false
	}
	limit, _ := new(big.Rat).SetString(own[3])
	otherLimit, _ := new(big.Rat).SetString(theirs[3])
	order := limit.Cmp(otherLimit)
	if order == 0 {
		return len(own[2]) <= len(theirs[2])
	}
	return (order > 0) == (own[2][0] == '>')
}
