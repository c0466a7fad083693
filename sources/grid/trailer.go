package grid

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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
	// smallPrint tells a disclaimer from a value, even below a column of free text.
	smallPrint = words.Pattern(`(?i)^\W*(this|these|the|all) (report|file|statement|document|export|extract|data|` +
		`information|figures|amounts|prices|balances)\b.* (is|are|was|were|may|has|have|does|do|contains?)\b|` +
		`\b(informational|information (purposes )?only|no liability|not liable|not guaranteed|without warranty|` +
		`rights reserved|subject to change|omissions|past performance|regulated by)\b`)
)

// Trailers returns those of a table's last filled rows that are no data: a count of
// records, an end marker, a time of export or a disclaimer. Totals are data.
// The body is the table's first rows.
func Trailers(last []Row, columns int, body []Row) []Row {
	from := len(last)
	for from > 0 && last[from-1].MayBeMargin(columns) {
		from--
	}
	texts := textColumns(body, last[from:], columns)
	for from < len(last) && !opensTrailer(last[:from+1], columns, texts) {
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
// Texts are the columns that hold free text.
func opensTrailer(rows []Row, columns int, texts map[int]bool) bool {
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
	case !r.isSentence():
		return r.isMarker() || notice().MatchString(text) || strings.HasPrefix(text, "# ") || isProse(text)
	}
	// In a column of free text, a sentence is one more value.
	column := len(r.Cells) - 1
	belowProse := len(rows) > 1 && isProse(rows[len(rows)-2].cell(column))
	return !belowProse && !texts[column]
}

// isSentence reports whether the row is a sentence that could be a value as well as a trailer.
func (r Row) isSentence() bool {
	text := r.text()
	switch {
	case r.filled() != 1, strings.HasPrefix(text, "# "):
		return false
	case notice().MatchString(text), smallPrint().MatchString(text), endMarker().MatchString(text):
		return false
	case stamp().MatchString(text):
		return r.isMarker() && !hasDigit(text) && !strings.Contains(text, " by ")
	}
	return isProse(text)
}

// textColumns returns the columns in which some row of data has a phrase. The rows may reach into the margins.
func textColumns(rows, margins []Row, columns int) map[int]bool {
	texts := map[int]bool{}
	for _, row := range rows {
		// Where nobody quoted a sentence, its commas have split it.
		splits := func(margin Row) bool { return isPhrase(row.cell(0)) && strings.HasPrefix(margin.text(), row.cell(0)) }
		if row.MayBeMargin(columns) || slices.ContainsFunc(margins, splits) {
			continue
		}
		for i, cell := range row.Cells {
			texts[i] = texts[i] || isPhrase(cell)
		}
	}
	return texts
}

// isPhrase reports whether a cell has several words, and some after the first is in lower case, as few names' are.
func isPhrase(cell string) bool {
	_, rest, _ := strings.Cut(cell, " ")
	for word := range strings.FieldsSeq(rest) {
		if first, size := utf8.DecodeRuneInString(word); len(word) > size && unicode.IsLower(first) {
			return isLabel(cell)
		}
	}
	return false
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

// Below is what a reader found below a table's header, besides the rows.
type Below struct {
	Top Top
	// Pages is nil if the header cannot come again.
	Pages *Pages
	// Repeats says how often it did, once the rows have been scanned.
	Repeats func() int
	// Last is the last row of data.
	Last     Row
	Trailers []Row
}

// Account gives a table of one part its page titles and trailers, and the notes on them and on its rows.
func (b Below) Account(ctx context.Context, t *table.Table, o Options) error {
	part := t.Parts[0]
	b.Pages.account(t)
	t.Notes = slices.Concat(t.Notes, groupNotes(part, b.Top.Body), footerNotes(part, b.Last, len(b.Trailers), o))
	if len(b.Trailers) > 0 {
		below := note.Inform("trailer-rows", "%s below the table: %s",
			words.Count(len(b.Trailers), "trailer row"), words.QuoteAll(setAside(t, table.Trailers, b.Trailers)))
		t.Notes = append(t.Notes, below.At(part.Origin.String()))
	}
	return b.check(ctx, t)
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
