package grid

import (
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

var footerWords = words.Pattern(
	`(?i)^\W*((grand|sub)\W?)?(totals?|totale|totaal|totaux|sum|summe|gesamt|ergebnis|` +
		`trailer|trl|eof|end of|(record|row)s? ?count)\b`,
)

// FooterNotes points out a last row that looks like totals or a trailer.
func FooterNotes(part *table.Part, last Row, o Options) []note.Note {
	if len(last.Cells) == 0 || o.SkipFooter > 0 {
		return nil
	}
	lonePhrase := last.filled() <= 1 && len(part.Fields) >= 2 && strings.Contains(last.text(), " ")
	if !lonePhrase && !footerWords().MatchString(last.text()) {
		return nil
	}
	footer := note.Warn("footer-as-data", "the last row, %s, looks like totals or a trailer and is compared as data; "+
		"to leave it out, use %s", words.Quote(last.text()), o.advise("skip-footer", "1"))
	return []note.Note{footer.Offering("skip-footer", "1").At(part.Origin.String())}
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
