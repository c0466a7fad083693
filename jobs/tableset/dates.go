package tableset

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tieout-dev/tieout/internal/bucket"
	"github.com/tieout-dev/tieout/internal/words"
)

const (
	yearForm      = `(?:19|20)\d\d`
	monthNameForm = `(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|` +
		`sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)`
	monthForm = `(?:0[1-9]|1[0-2]|` + monthNameForm + `)`
	dayForm   = `(?:0[1-9]|[12]\d|3[01])`
	timeForm  = `(?:[-_ t.]?[0-2]\d[-_.:h]?[0-5]\d(?:[-_.:m]?[0-5]\d(?:[._]?\d{3}(?:\d{3})?)?)?z?)?`
	gapForm   = `[-_. ]?`
	// Without their zeros, days and months need something between them.
	shortDayForm   = `(?:[1-9]|` + dayForm + `)`
	shortMonthForm = `(?:[1-9]|` + monthForm + `)`
	dashForm       = `[-_. ]`
)

// dayInName and monthInName have the text before a date, and the text after it.
var (
	dayInName = words.Pattern(`(?i)^(|.*?\D)(?:` + strings.Join([]string{
		yearForm + gapForm + monthForm + gapForm + dayForm,
		dayForm + gapForm + monthForm + gapForm + yearForm,
		monthForm + gapForm + dayForm + gapForm + yearForm,
		yearForm + dashForm + shortMonthForm + dashForm + shortDayForm,
		shortDayForm + dashForm + shortDayForm + dashForm + yearForm,
		shortDayForm + gapForm + monthNameForm + gapForm + `(?:` + yearForm + `|\d\d)`,
	}, "|") + `)` + timeForm + `(\D.*|)$`)
	// A month is less unlike a code or a word, so it must stand apart.
	monthInName = words.Pattern(`(?i)^(|.*?[^\pL\d])(?:` +
		`20[1-9]\d` + gapForm + monthForm + `|` +
		monthNameForm + gapForm + yearForm + `)([^\pL\d].*|)$`)
)

// undated returns a name without its dates and times, unless nothing else is in it.
func undated(name string) string {
	const gaps = "-_. "
	if !mayHaveDate(name) {
		return name
	}
	found := dayInName().FindStringSubmatch(name)
	if found == nil {
		found = monthInName().FindStringSubmatch(name)
	}
	if found == nil {
		return name
	}
	before, after := found[1], found[2]
	if strings.HasSuffix(before, "(") && strings.HasPrefix(after, ")") {
		before, after = before[:len(before)-1], after[1:]
	}
	if before = strings.TrimRight(before, gaps); before == "" {
		after = strings.TrimLeft(after, gaps)
	}
	if rest := before + after; strings.ContainsFunc(rest, unicode.IsLetter) {
		return undated(rest)
	}
	return name
}

// mayHaveDate spares most names the patterns: a date has a century, or else a day and a year apart.
func mayHaveDate(name string) bool {
	numbers := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsDigit(r) })
	return len(numbers) > 1 || strings.Contains(name, "19") || strings.Contains(name, "20")
}

// keepDates lets files keep their dates where those are part of the name of another source's table or sheet.
func keepDates(all []*member) {
	keys := map[string]bool{}
	for _, m := range all {
		if m.flat {
			keys[m.key(0)] = true
		}
	}
	isSpelledOut := func(m *member) bool { return keys[m.key(withDate)] && m.key(withDate) != m.key(0) }
	for _, alike := range bucket.By(all, func(m *member) string { return m.key(0) }) {
		if slices.ContainsFunc(alike, isSpelledOut) {
			for _, m := range alike {
				m.dated = true
			}
		}
	}
}
