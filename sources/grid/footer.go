package grid

import (
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

var footerWords = words.Pattern(
	`(?i)^\W*((grand|sub)\W?)?(totals?|totale|totaal|totaux|sum|summe|gesamt|ergebnis|` +
		`trailer|trl|eof|end of|(record|row)s? ?count)\b`,
)

func (r Row) isTotals() bool { return footerWords().MatchString(r.text()) }

// FooterNotes points out a last row that looks like totals or a trailer.
func FooterNotes(part *table.Part, last Row, o Options) []note.Note {
	return footerNotes(part, last, 0, o)
}

// footerNotes is FooterNotes for a last row that has some trailers below it.
func footerNotes(part *table.Part, last Row, trailers int, o Options) []note.Note {
	if len(last.Cells) == 0 || o.SkipFooter > 0 {
		return nil
	}
	lonePhrase := last.filled() <= 1 && len(part.Fields) >= 2 && strings.Contains(last.text(), " ")
	if !lonePhrase && !last.isTotals() {
		return nil
	}
	rows := strconv.Itoa(trailers + 1)
	footer := note.Warn("footer-as-data", "the last row, %s, looks like totals or a trailer and is compared as data; "+
		"to leave it out, use %s", words.Quote(last.text()), o.Advice("skip-footer", rows))
	return []note.Note{footer.Offering("skip-footer", rows).At(part.Origin.String())}
}

// LastRow returns the last row of a spool. It has no cells if there is none.
func LastRow(rows *table.Spool) Row {
	var all table.Part
	for field := range rows.Types() {
		all.Fields = append(all.Fields, field)
	}
	var splitter table.Splitter
	return NewRow(0, splitter.Split(all.ProjectAll(), rows.Last()))
}
