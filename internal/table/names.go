package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// FoldName returns the form in which column names are matched: whatever their
// case, padding, or choice of space, underscore and hyphen.
func FoldName(name string) string {
	var folded strings.Builder
	inGap := false
	for _, r := range strings.ToLower(strings.TrimSpace(norm.NFKC.String(name))) {
		gap := r == '_' || r == '-' || unicode.IsSpace(r)
		switch {
		case !gap:
			folded.WriteRune(r)
		case !inGap:
			folded.WriteByte(' ')
		}
		inGap = gap
	}
	return folded.String()
}

// FindName returns the position of the name that the user means, or -1. An
// exact match wins, so that "Rate" and "rate" can be told apart.
func FindName(names []string, wanted string) int {
	// Folding is slow, and most names are exact.
	if at := slices.Index(names, wanted); at >= 0 {
		return at
	}
	folded := FoldName(wanted)
	return slices.IndexFunc(names, func(name string) bool { return FoldName(name) == folded })
}

// MatchNames gives, for each of names, the position of its match among known,
// or -1. Exact matches pair first, and repeated names pair by occurrence.
func MatchNames(known, names []string) []int {
	matches := make([]int, len(names))
	for i := range matches {
		matches[i] = -1
	}
	taken := make([]bool, len(known))
	for _, form := range []func(string) string{strings.TrimSpace, FoldName} {
		free := map[string][]int{}
		for k, name := range known {
			if !taken[k] {
				free[form(name)] = append(free[form(name)], k)
			}
		}
		for i, name := range names {
			if queue := free[form(name)]; matches[i] < 0 && len(queue) > 0 {
				matches[i] = queue[0]
				taken[queue[0]] = true
				free[form(name)] = queue[1:]
			}
		}
	}
	return matches
}

// DistinctNames numbers the repeats of a name: "rate", "rate (2)".
func DistinctNames(names []string) []string { return NumberRepeats(names, "%s (%d)") }

// NumberRepeats makes names distinct, by a format of the name and a number.
func NumberRepeats(names []string, format string) []string {
	taken := make(map[string]bool, len(names))
	for _, name := range names {
		taken[name] = true
	}
	distinct := make([]string, len(names))
	count := map[string]int{}
	for i, name := range names {
		distinct[i] = name
		count[name]++
		if count[name] == 1 {
			continue
		}
		for ; taken[distinct[i]]; count[name]++ {
			distinct[i] = fmt.Sprintf(format, name, count[name])
		}
		count[name]--
		taken[distinct[i]] = true
	}
	return distinct
}

// Letters returns a spreadsheet's name for the column at a position: A, B, ... AA.
func Letters(position int) string {
	if position < 0 {
		return ""
	}
	return Letters(position/26-1) + string(rune('A'+position%26))
}

// SameName reports whether two names differ in no more than FoldName takes away.
func SameName(a, b string) bool { return FoldName(a) == FoldName(b) }
