package grid

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// MarginRows is the most filled rows that a trailer, or the titles of a page, may have.
const MarginRows = 100

// fence closes a table that was copied from Markdown.
const fence = "```"

// What a source alone has outside its table is only a note, so a row leaves the table
// for what it says, and never just for where it stands or for being sparse.
var (
	// queryCount is what a database's shell prints below its rows.
	queryCount = words.Pattern(`(?i)^(\(\d+ (rows?|zeilen?|lignes?|filas?)( affected)?\)|` +
		`(\d+|no) (rows?|record\(s\)) (selected|in set|returned)\.?( \(.*\))?)$`)
	endMarker = words.Pattern(`(?i)^\W*(` +
		`(total |number of |no\.? of )?(records?|rows?|lines?)([ _]?count)?\W+\d[\d,.]*|` +
		`\d[\d,.]* (records?|rows?|lines?)( (found|exported|written|total))?|` +
		`(trailer|trlr?|eof)(\W+\d[\d\W]*)?|` +
		`end of (the )?(report|file|data|list|statement|export|extract)( .*)?)\W*$`)
	stamp = words.Pattern(`(?i)^\W*((report|file|data) )?` +
		`(generated|downloaded|exported|printed|extracted|produced|created|run (on|at|by|date)|completion time|` +
		`elapsed|erstellt|généré)\b.`)
	notice = words.Pattern(`(?i)^\W*(©|(disclaimer|confidential|important (information|notice)|notes?)\W*$|` +
		`copyright\b|(sources?|notes?|disclaimer|time):)`)
)

// Trailers returns those of a table's last filled rows that are no data: a count of
// records, an end marker, a time of export or a disclaimer. Totals are data.
func Trailers(last []Row, columns int) []Row {
	from := len(last)
	for from > 0 && last[from-1].MayBeMargin(columns) {
		from--
	}
	for from < len(last) && !opensTrailer(last[:from+1], columns) {
		from++
	}
	return last[from:]
}

// MayBeMargin reports whether the row could be in a trailer or a page's titles, once they have begun.
func (r Row) MayBeMargin(columns int) bool {
	switch filled := r.filled(); {
	case filled == 1 && columns == 1:
		return queryCount().MatchString(r.text())
	case filled >= columns || filled > 3:
		return false
	case filled == 1 && strings.Count(r.text(), " ") > 0 && isLabel(r.text()):
		return !r.isTotals() || endMarker().MatchString(r.text())
	}
	return r.isMarker() || r.filled() == 1 && notice().MatchString(r.text())
}

// opensTrailer reports whether the last of some rows, which may be a margin, surely is one.
func opensTrailer(rows []Row, columns int) bool {
	r := rows[len(rows)-1]
	text := r.text()
	switch {
	case queryCount().MatchString(text), text == fence:
		return true
	case columns == 1:
		return false
	case r.filled() == 1 && strings.Contains(text, " ") && endMarker().MatchString(text):
		return true
	case !r.Apart && !r.Short:
		return false
	case r.isMarker() || notice().MatchString(text) || strings.HasPrefix(text, "# "):
		return true
	}
	// In a column of free text, a sentence is one more value.
	belowProse := len(rows) > 1 && isProse(rows[len(rows)-2].cell(len(r.Cells)-1))
	return isProse(text) && !belowProse
}

func (r Row) isMarker() bool {
	text := r.text()
	return text == fence || queryCount().MatchString(text) || endMarker().MatchString(text) ||
		r.filled() <= 2 && hasDigit(text) && stamp().MatchString(text) ||
		r.filled() == 1 && strings.Count(text, " ") > 1 && stamp().MatchString(text)
}

// isProse tells a sentence from a long name, which has few words in lower case.
func isProse(text string) bool {
	all := strings.Fields(text)
	lower := 0
	for _, word := range all {
		if len(word) > 1 && unicode.IsLower([]rune(word)[0]) {
			lower++
		}
	}
	stops := strings.HasSuffix(text, ".") || strings.HasSuffix(text, "!")
	return stops && lower >= 2 && 2*lower > len(all) || len(all) >= 8 && (stops || lower >= 4)
}

// AccountBelow gives a table of one part its trailers, and the notes on them and on its last row.
func AccountBelow(t *table.Table, last Row, trailers []Row, o Options) {
	part := t.Parts[0]
	t.Notes = append(t.Notes, footerNotes(part, last, len(trailers), o)...)
	if len(trailers) == 0 {
		return
	}
	below := note.Inform("trailer-rows", "%s below the table: %s",
		words.Count(len(trailers), "trailer row"), words.QuoteAll(setAside(t, table.Trailers, trailers)))
	t.Notes = append(t.Notes, below.At(part.Origin.String()))
}

// setAside numbers rows as a group of lines outside the table, and returns their texts.
func setAside(t *table.Table, group string, rows []Row) []string {
	t.Outside = slices.Grow(t.Outside, len(rows))
	texts := make([]string, len(rows))
	for i, row := range rows {
		t.Outside = append(t.Outside, row.outside(t.Parts[0], group, fmt.Sprint(group, " ", i+1)))
		texts[i] = row.text()
	}
	return texts
}

// CountsRows reports whether a line is like "(3 rows)".
func CountsRows(line []byte) bool {
	return len(line) < 60 && bytes.ContainsAny(line, "rRzZ") && queryCount().Match(line)
}
