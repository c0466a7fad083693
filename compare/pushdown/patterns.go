package pushdown

import (
	"regexp"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
)

// These patterns sort text, and never read it: that is left to package table. Each
// matches at least all that it is named for, so text that matches none is words
// in every spelling.
const (
	space  = `[\t-\r \u0085\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]`
	letter = `A-Za-z\u00c0-\u024f\u212a`

	numberBody = `(?:[0-9]+(?:[., '\u00a0\u202f\u2009\u2019][0-9]{3}|,[0-9]{2})*(?:[.,][0-9]*)?|[.,][0-9]+)` +
		`(?:[eE][-+]?[0-9]+)?`
	side = `(?:[CD]R|[CcDd]r|DB)[.]?`
	// commaList is such as 1,2,3, which shows that a column's commas are not decimal marks.
	commaList = `[0-9][0-9. ]*,[0-9,. ]*`
	// code is such as 1.2.3 or V45.81, and address such as 192.168.100.200.
	code    = `(?:[A-Za-z]{1,2}[0-9]+[.][0-9]|[0-9]+[.][0-9]+[.][0-9])[-+.0-9A-Za-z]*|0[0-9]+[.][0-9]+`
	address = `(?:[1-9][0-9]?|1[0-9]{2}|2[0-4][0-9]|25[0-5])(?:[.](?:[01][0-9]{2}|2[0-4][0-9]|25[0-5])){3}`
	clock   = `[0-9]{1,3}:[0-9].*`

	ordinal   = `(?:st|nd|rd|th)?`
	year      = `[0-9]{1,4}` + ordinal
	day       = `[0-9]{1,2}` + ordinal
	gap       = `[-/., \u00a0]`
	nameOrGap = `[-/., \u00a0` + letter + `]*`
	name      = `[` + letter + `]{3}` + nameOrGap
	dateMark  = `[-/.][, \u00a0]*(?:de )?`
	date      = `(?:(?:` + name + `)?` + year + `(?:` + dateMark + day + dateMark + `|` + gap + `*(?:de )?` + name + `)|` +
		name + day + gap + `+(?:de )?)` +
		year + `(?:,|` + joinedTime + `)?|[12][0-9]{7}` + joinedTime
	// joinedTime is what follows the date of a timestamp.
	joinedTime = `(?:[^0-9]+(?:[0-9]{6}|[0-9]+:|[0-9]{2}[-._][0-9]{2}[-._])|[^0-9]*T[^0-9]*[0-9]{4}).*`

	// isoDate matches only dates, and timestamps in UTC or no zone, that are surely valid.
	isoDate = `[0-9]{4}-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])|` +
		`(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)` +
		`(?:[T ](?:[01][0-9]|2[0-3])` + minutesAndSeconds + `(?:Z|[+-]00(?::00)?)?)?`
	minutesAndSeconds = `:[0-5][0-9]:[0-5][0-9](?:[.][0-9]{1,9})?`
)

// word matches a currency, CR or DR.
func word() string { return `(?:` + quotedAny(table.CurrencyMarks()) + `|` + side + `)` }

// affixes matches all that may stand before the digits of an amount, or after them.
func affixes() string { return `(?:[-+()%\u2212]|` + space + `|` + word() + `)*` }

func number() string { return affixes() + numberBody + affixes() }

// nameFirst matches every date and amount that starts with a letter.
func nameFirst() string { return `[^0-9]+[0-9][0-9]?[0-9]?[0-9]?[^0-9].*|` + word() + `[^A-Za-z].*` }

// padded matches any of some patterns, with any white space around it.
func padded(patterns ...string) string {
	return space + `*(?:` + strings.Join(patterns, "|") + `)` + space + `*`
}

// notWords matches blanks, and all that may be a number, a date or a time.
func notWords() string {
	return affixes() + `(?:` + numberBody + affixes() + `)?|` + padded(commaList, clock, date)
}

// anyOf matches the given texts, as a source's nulls are matched.
func anyOf(texts []string) string { return padded(quotedAny(texts)) }

func quotedAny(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = regexp.QuoteMeta(strings.TrimSpace(text))
	}
	return strings.Join(quoted, "|")
}
