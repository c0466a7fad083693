// Package grid finds the table in rows as people lay them out, in a text file or
// on a sheet: the header under its titles, the columns, and a totals row.
package grid

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/workbook"
)

// SampleRows is how many filled rows are looked at to find the header.
const SampleRows = 100

// Options say what the user knows about the layout.
type Options struct {
	NoHeader bool
	// HeaderRow is the line or sheet row of the header, or 0 to find it.
	HeaderRow int
	// HeaderRows is how many rows the header has, or 0 to find that.
	HeaderRows int
	// Range is the part of a sheet that holds the table, or zero for all of it.
	Range workbook.Range
	// SkipFooter is how many filled rows at the end are not data.
	SkipFooter int
	// Expect are column names that the user has mentioned, such as the key.
	Expect []string
	// Advise says how to give one of these settings a value for this source alone. It may be nil.
	Advise func(setting, value string) string
}

func (o Options) advise(setting, value string) string {
	if o.Advise == nil {
		return "--" + setting + "=" + value
	}
	return o.Advise(setting, value)
}

// Row is a row with at least one filled cell.
type Row struct {
	Line int
	// Cells are trimmed, and end with the last filled one.
	Cells []string
}

// NewRow copies the cells of a row. It has no Cells if none is filled.
func NewRow(line int, cells []table.Cell) Row {
	for len(cells) > 0 && cells[len(cells)-1].Blank() {
		cells = cells[:len(cells)-1]
	}
	row := Row{Line: line, Cells: make([]string, len(cells))}
	for i, cell := range cells {
		row.Cells[i] = strings.TrimSpace(string(cell.Bytes))
	}
	return row
}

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
	found := headerByShape(sample)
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
		if n := sample[next].filled(); n > filled {
			if !displaces(sample, header, next) {
				break
			}
			header, filled = next, n
		} else if next == header+1 && n > 1 && isCaption(sample[header:]) {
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
	unnamed := 0
	for _, row := range body {
		if row.fillsGapsOf(title) {
			unnamed++
		}
	}
	if 2*unnamed < len(body) {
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

// isCaption reports whether the first row, though as wide as the second, is like
// "Date:,2024-01-05", or a title with a date in it and a blank line below.
func isCaption(rows []Row) bool {
	title, candidate, body := rows[0], rows[1], rows[2:]
	if title.labels() == title.filled() || !candidate.couldBeHeader() || !candidate.headsFigures(body) {
		return false
	}
	return strings.HasSuffix(title.Cells[0], ":") || candidate.Line > title.Line+1 && body[0].Line == candidate.Line+1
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

func (r Row) filled() int {
	n := 0
	for _, cell := range r.Cells {
		if cell != "" {
			n++
		}
	}
	return n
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

func (r Row) cell(i int) string {
	if i < len(r.Cells) {
		return r.Cells[i]
	}
	return ""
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
