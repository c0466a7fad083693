package query

import (
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
)

// mentions tells which columns a statement may read, so that the others need not be unpacked.
// It goes by the text alone, and says yes to any that is in doubt.
type mentions struct {
	text string
	all  bool
	// nested is set if it may look rows up for those of another table, and
	// inexact if a virtual table could not tell from such a look-up which values are equal.
	nested, inexact bool
}

var (
	// readsUnnamed finds what may read a column without its name: a wildcard, which unlike a product or
	// count(*) follows a comma, a dot, a comment or the start of a selection; a natural join;
	// a table after IN; and the schema.
	readsUnnamed = words.Pattern(`(?s)(?:[,./]|select|distinct|all)[\s\v]*\*|--.*\*|` +
		`\bnatural\b|\bin\b\s*[^\s(]|pragma_|sqlite_`)
	// nestsLoops finds a join, a subquery, or a comma before a condition.
	nestsLoops = words.Pattern(`(?s)\bjoin\b|\b(?:select|with)\b.*\bselect\b|\bfrom\b.*,.*\b(?:where|having|on|using)\b`)
	// changesEquality finds a collation, and IN before anything but a list of constants: SQLite tests
	// the rows of a virtual table against those of a subquery without the subquery's types.
	changesEquality = words.Pattern(`collate|\bin\b(?:\s*[^\s(]|\s*\(\s*[^\s\d'])`)
	notIn           = words.Pattern(`\bnot\s+in\b`)
	// A quote in a name may be doubled.
	withoutQuotes = strings.NewReplacer(`"`, "", "`", "", "'", "")
)

func mentionsOf(statement string) mentions {
	text := strings.ToLower(statement)
	// SQL takes a byte order mark for a space.
	all := readsUnnamed().MatchString(text) || strings.Contains(text, "\ufeff")
	return mentions{
		text:    withoutQuotes.Replace(text),
		all:     all,
		inexact: changesEquality().MatchString(notIn().ReplaceAllString(text, "")),
		nested:  nestsLoops().MatchString(text),
	}
}

func (m mentions) has(column string) bool {
	return m.all || strings.Contains(m.text, withoutQuotes.Replace(strings.ToLower(column)))
}

// among returns the positions of those that it has of some columns. A table needs one, to count its rows by.
func (m mentions) among(columns []string) (positions []int) {
	for c, name := range columns {
		if m.has(name) {
			positions = append(positions, c)
		}
	}
	if positions == nil && len(columns) > 0 {
		return []int{0}
	}
	return positions
}
