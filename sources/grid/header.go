// Package grid finds the table in rows as people lay them out, in a text file or
// on a sheet: the header under its titles, the columns, and a totals row.
package grid

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// SampleRows is how many filled rows are looked at to find the header.
const SampleRows = 100

// FindHeader returns the position of the header in the first filled rows of a
// table. The rows before it are titles. It is -1 if there is to be no header.
func FindHeader(sample []Row, o Options) (int, error) {
	switch {
	case o.NoHeader:
		return -1, nil
	case o.HeaderRow > 0:
		at := slices.IndexFunc(sample, func(r Row) bool { return r.Line == o.HeaderRow })
		if at < 0 {
			return 0, fmt.Errorf("row %d is empty, so it cannot be the header; correct header_row", o.HeaderRow)
		}
		return at, nil
	}
	if at := slices.IndexFunc(sample, func(r Row) bool { return r.Line == o.RuledHeader }); at >= 0 && o.RuledHeader > 0 {
		return at, nil
	}
	found := belowRaggedBlock(sample, headerByShape(sample))
	if len(o.Expect) > 0 && !sample[found].names(o.Expect) {
		named := slices.IndexFunc(sample, func(r Row) bool { return r.names(o.Expect) })
		if named >= 0 && (named < found || !holdRecords(sample[found:named+1])) {
			return named, nil
		}
	}
	return found, nil
}

// headerByShape takes the first row for the header, until a fuller one below
// shows it to be a title.
func headerByShape(sample []Row) int {
	header := max(0, slices.IndexFunc(sample, func(r Row) bool { return !r.comment() }))
	filled := sample[header].filled()
	for next := header + 1; next < len(sample); next++ {
		if n := sample[next].filled(); n >= filled && followsSummary(sample, header, next) {
			header, filled = next, n
		} else if n > filled {
			if !displaces(sample, header, next) || isFirstRecord(sample, header, next) {
				break
			}
			header, filled = next, n
		} else if n > 1 && isCaption(sample[header:next], sample[next:]) {
			header, filled = next, n
		}
	}
	return header
}

// displaces reports whether sample[next] is a better header than the sparser
// sample[current]. Skipping a real header would lose a row of data, and a header
// may have gaps, so it takes more than one sign.
func displaces(sample []Row, current, next int) bool {
	title := sample[current]
	candidate := sample[next]
	body := sample[next+1:]
	unnamed, remarks := 0, 0
	for _, row := range body {
		if row.fillsGapsOf(title) {
			unnamed++
		} else if row.filled() == 1 && (row.isMarker() || isProse(row.text())) {
			remarks++
		}
	}
	if 2*(unnamed+remarks) < len(body) {
		return false
	}
	labels := candidate.labels()
	filled := candidate.filled()
	setApart := candidate.Line > sample[next-1].Line+1
	// With more rows above it than below, the fuller row may well be a faulty last one.
	late := next-current-1 > max(1, len(body))
	if title.filled() == 1 && len(title.Cells) < len(candidate.Cells) {
		// Columns may be years or dates, but some of a header is words.
		// Titles are mostly phrases, so single words may be a column of their own.
		terse := !slices.ContainsFunc(sample[current:next], func(r Row) bool { return strings.Contains(r.text(), " ") })
		doubtful := filled == 2 && (late || terse && next > current+1) || terse && candidate.hasAmounts()
		return labels > 0 && (!doubtful || setApart || candidate.headsFigures(body))
	}
	if holdRecords(sample[current:next]) || late && title.couldBeHeader() {
		return false
	}
	justUnderSparse := 2*title.filled() <= filled && next == current+1 && title.Cells[0] != ""
	return labels == filled && (setApart || justUnderSparse || candidate.headsFigures(body))
}

// isFirstRecord reports whether sample[next], though fuller, is more likely a record under a header with gaps.
func isFirstRecord(sample []Row, current, next int) bool {
	header, r := sample[current], sample[next]
	setApart := r.Line > sample[next-1].Line+1
	if setApart || !header.couldBeHeader() || r.familiar() > 0 {
		return false
	}
	mostlyNamed := len(header.Cells) == len(r.Cells) && 2*header.filled() > r.filled()
	return slices.ContainsFunc(r.Cells, isPlaceholder) || mostlyNamed && header.familiar() > 0
}

// belowRaggedBlock returns a later header than the one found, if that one only
// opens a block of balances and account details, all sparser than the later one.
func belowRaggedBlock(sample []Row, found int) int {
	fullest := sample[found].filled()
	for next := found + 1; next < min(len(sample), found+2*summaryRows); next++ {
		candidate, body := sample[next], sample[next+1:]
		if candidate.filled() <= fullest {
			continue
		}
		fullest = candidate.filled()
		if fullest > 2 && HeadsTable(sample[next:]) && !isTable(sample[found:next]) &&
			candidate.familiar() >= sample[found].familiar() && mostFillGaps(body, sample[found]) {
			return next
		}
	}
	return found
}

// isTable reports whether rows are a header with records that it fits.
func isTable(rows []Row) bool {
	header, body := rows[0], rows[1:]
	overlong := slices.ContainsFunc(body, func(r Row) bool { return len(r.Cells) > len(header.Cells) })
	return holdRecords(rows) || header.couldBeHeader() && (header.familiar() > 1 || !overlong && header.headsFigures(body))
}

func mostFillGaps(body []Row, header Row) bool {
	body = header.records(body)
	n := 0
	for _, row := range body {
		if row.fillsGapsOf(header) {
			n++
		}
	}
	return 2*n > len(body)
}

// summaryRows is the most rows that a block of balances or totals above the header has.
const summaryRows = 12

// followsSummary reports whether sample[next] heads a table of its own, below a
// few labelled figures, such as balances, and a blank line.
func followsSummary(sample []Row, current, next int) bool {
	summary, candidate, body := sample[current:next], sample[next], sample[next+1:]
	if len(summary) > summaryRows || len(body) == 0 || !candidate.couldBeHeader() {
		return false
	}
	setApart := candidate.Line > sample[next-1].Line+1 && body[0].Line == candidate.Line+1
	// Records would start with a number, a date or a code.
	records := len(summary) > 2 && summary[0].couldBeHeader() &&
		slices.ContainsFunc(summary[1:], func(r Row) bool { return hasDigit(r.Cells[0]) })
	if !setApart || records || slices.Equal(candidate.Cells, summary[0].Cells) || !candidate.headsFigures(body) {
		return false
	}
	if candidate.filled() > summary[0].filled() {
		return !holdRecords(summary) || candidate.familiar() > summary[0].familiar()
	}
	// A row of words in a table is no header, so it takes names that headers have.
	return candidate.familiar() > summary[0].familiar() || candidate.familiar() > 1 && len(body) >= len(summary)
}

// isCaption reports whether the rows above a candidate, though as wide as it, are like
// "Date:,2024-01-05" or "Sales,March", or a title with a date in it and a blank line below.
func isCaption(above, rows []Row) bool {
	title, candidate, body := above[0], rows[0], rows[1:]
	if len(above) > summaryRows || !candidate.couldBeHeader() || !candidate.headsFigures(body) {
		return false
	}
	if !slices.ContainsFunc(above, func(r Row) bool { return r.filled() > 1 && !strings.HasSuffix(r.Cells[0], ":") }) {
		return true
	}
	if len(above) > 1 || slices.ContainsFunc(candidate.Cells, isPlaceholder) {
		return false
	}
	setApart := candidate.Line > title.Line+1 && body[0].Line == candidate.Line+1
	dated := title.labels() < title.filled() || year().MatchString(title.text())
	if setApart && (dated || title.familiar() == 0) {
		return true
	}
	return title.filled() == 2 && candidate.filled() == 2 && candidate.familiar() > title.familiar()
}

func isPlaceholder(cell string) bool { return cell != "" && isMissing(cell) }

// familiarNames end the names of many columns, and few titles or values.
const familiarNames = `id key code no nr number ref reference name date day time amount amt value price
	qty quantity balance description payee account currency ccy isin symbol ticker sku item product customer net rate
	count datum betrag wert konto menge preis montant libellé fecha importe importo bedrag`

var isFamiliar = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(familiarNames) {
		set[name] = true
	}
	return set
})

// familiar counts the cells that are like the usual names of columns.
func (r Row) familiar() int {
	n := 0
	for _, cell := range r.Cells {
		if hasDigit(cell) {
			continue
		}
		parts, last := 0, ""
		for last = range strings.FieldsFuncSeq(cell, func(c rune) bool { return !unicode.IsLetter(c) }) {
			parts++
		}
		if parts <= 2 && isFamiliar()[strings.ToLower(last)] {
			n++
		}
	}
	return n
}

// records returns the rows below a header without its repeats, and without lone
// cells, which may be page titles or trailers.
func (r Row) records(body []Row) []Row {
	return slices.DeleteFunc(slices.Clone(body), func(row Row) bool {
		return slices.Equal(row.Cells, r.Cells) || row.filled() == 1 && r.filled() > 1
	})
}

// holdRecords reports whether rows are a header and records that start with a
// number or a date, which no block of titles does.
func holdRecords(rows []Row) bool {
	return rows[0].couldBeHeader() &&
		slices.ContainsFunc(rows[1:], func(r Row) bool { return r.filled() > 1 && isFigure(r.Cells[0]) })
}

func (r Row) couldBeHeader() bool {
	return r.filled() > 1 && r.labels() == r.filled() && !strings.HasSuffix(r.Cells[0], ":")
}

var year = words.Pattern(`(^|\D)(19|20)\d\d(\D|$)`)

// hasAmounts reports whether the row has figures other than years and dates.
func (r Row) hasAmounts() bool {
	return slices.ContainsFunc(r.Cells, func(cell string) bool { return isFigure(cell) && !year().MatchString(cell) })
}

// labels counts the cells that could be the name of a column.
func (r Row) labels() int {
	n := 0
	for _, cell := range r.Cells {
		if isLabel(cell) {
			n++
		}
	}
	return n
}

func isLabel(cell string) bool { return cell != "" && !isFigure(cell) }

// isFigure reports whether a cell looks like a number or a date in any spelling.
func isFigure(cell string) bool {
	digits, letters := 0, 0
	for _, r := range cell {
		switch {
		case unicode.IsDigit(r):
			digits++
		case unicode.IsLetter(r):
			letters++
		}
	}
	return digits > 0 && (letters == 0 || digits >= 2*letters && digits > 4)
}

// comment reports whether the row is like "# Exported: today". A header may start with # too.
func (r Row) comment() bool {
	return strings.HasPrefix(r.Cells[0], "#") && strings.Contains(r.Cells[0], ":")
}

func (r Row) fillsGapsOf(other Row) bool {
	for i, cell := range r.Cells {
		if cell != "" && other.cell(i) == "" {
			return true
		}
	}
	return false
}

// headsFigures reports whether some label of the row has only figures below it.
func (r Row) headsFigures(body []Row) bool {
	body = r.records(body)
	for i, name := range r.Cells {
		figures := slices.ContainsFunc(body, func(row Row) bool { return isFigure(row.cell(i)) })
		if isLabel(name) && figures && !slices.ContainsFunc(body, func(row Row) bool { return isLabel(row.cell(i)) }) {
			return true
		}
	}
	return false
}

func (r Row) names(wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(name string) bool { return table.FindName(r.Cells, name) < 0 })
}
