package grid

import (
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// unnamed is the name of a column that has values and no name.
const unnamed = "(unnamed)"

// Columns returns the columns of a table and the field that each one is. filled
// tells which fields hold a value in some row. Without a header, columns are
// lettered from the first filled one to the last.
func Columns(header Row, filled []bool) (columns []table.Column, fields []int) {
	add := func(name string, field int) {
		columns = append(columns, table.Column{Name: name})
		fields = append(fields, field)
	}
	for len(filled) > 0 && !filled[len(filled)-1] {
		filled = filled[:len(filled)-1]
	}
	if len(header.Cells) == 0 {
		first := max(0, slices.Index(filled, true))
		for field := first; field < len(filled); field++ {
			add(table.Letters(field-first), field)
		}
		return columns, fields
	}
	for field := range max(len(header.Cells), len(filled)) {
		if name := header.cell(field); name != "" {
			add(name, field)
		} else if field < len(filled) && filled[field] {
			add(unnamed, field)
		}
	}
	return columns, fields
}

// TitleNotes names the rows that were skipped above the header.
func TitleNotes(origin table.Origin, titles []Row) []note.Note {
	if len(titles) == 0 {
		return nil
	}
	texts := make([]string, len(titles))
	for i, title := range titles {
		texts[i] = title.text()
	}
	skipped := note.Inform("title-rows", "skipped %s above the header: %s",
		words.Count(len(titles), "title row"), words.QuoteAll(texts))
	return []note.Note{skipped.At(origin.String())}
}

var footerWords = words.Pattern(
	`(?i)^\W*((grand|sub)\W?)?(totals?|totale|totaal|totaux|sum|summe|gesamt|ergebnis|` +
		`trailer|trl|eof|end of|(record|row)s? ?count)\b`,
)

// FooterNotes points out a last row that looks like totals or a trailer.
func FooterNotes(origin table.Origin, last Row, columns int) []note.Note {
	if len(last.Cells) == 0 {
		return nil
	}
	lonePhrase := last.filled() <= 1 && columns >= 2 && strings.Contains(last.text(), " ")
	if !lonePhrase && !footerWords().MatchString(last.text()) {
		return nil
	}
	footer := note.Warn("footer-as-data", "the last row, %s, looks like totals or a trailer and is compared as data; "+
		"--skip-footer 1 leaves it out", words.Quote(last.text()))
	return []note.Note{footer.At(origin.String())}
}

// SpoolFooterNotes is FooterNotes for a part whose rows are in a spool.
func SpoolFooterNotes(part *table.Part, rows *table.Spool) []note.Note {
	var splitter table.Splitter
	return FooterNotes(part.Origin, NewRow(0, splitter.Split(part.ProjectAll(), rows.Last())), len(part.Fields))
}

func (r Row) text() string {
	return strings.Join(slices.DeleteFunc(slices.Clone(r.Cells), func(cell string) bool { return cell == "" }), " ")
}
