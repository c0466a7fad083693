package delimited

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/grid"
)

// ruledList is a table drawn for the eye, with a rule of dashes below its header: a list
// from SAP, a Markdown table, or what psql, mysql, SQL*Plus and sqlcmd print.
type ruledList struct {
	// above is how many lines precede the header.
	above int
	rule  []byte
	// bars is set if | divides the columns, and framed if it also stands around them.
	// Otherwise the gaps of the rule divide them.
	bars, framed bool
	// edges are the places between the columns, in characters.
	edges []int
}

// findRuledList returns nil unless text starts as a ruled list.
func findRuledList(text []byte, separator string) *ruledList {
	text = text[:min(len(text), table.BlockSize)]
	if separator != "" && separator != "|" {
		return nil
	}
	var header []byte
	quotes := 0
	for at, above := 0, -1; at < len(text) && above < grid.SampleRows; above++ {
		end := lineEnd(text, at)
		line := bareLine(text[at:end])
		at = afterLineEnd(text, end)
		// Within quotes, a drawing is the value of a cell.
		if isRule(line) && !isRule(header) && quotes%2 == 0 {
			if list := ruledBy(header, line, text[at:lineEnd(text, at)]); list != nil {
				list.above = above
				return list
			}
		}
		if !isRule(line) && bytes.Contains(header, []byte("|")) && bytes.Contains(line, []byte("|")) &&
			!bytes.HasPrefix(line, []byte("|")) {
			return nil // these are rows already
		}
		quotes += bytes.Count(line, []byte(`"`))
		header = line
	}
	return nil
}

func isRule(line []byte) bool {
	if len(bytes.Trim(line, "-=+|: ")) > 0 {
		return false
	}
	// Single dashes are missing values, except in Markdown's frame.
	return isLong(line, 2) || bytes.HasPrefix(line, []byte("|")) && bytes.Contains(line, []byte("-"))
}

// isLong reports whether a rule has a stroke of some length.
func isLong(rule []byte, length int) bool {
	return bytes.Contains(rule, []byte("---"[:length])) || bytes.Contains(rule, []byte("==="[:length]))
}

// ruledBy returns the list that has a header, a rule and a first row, or nil if they are none.
func ruledBy(header, rule, first []byte) *ruledList {
	list := &ruledList{rule: bytes.TrimSpace(rule), bars: bytes.Contains(header, []byte("|"))}
	if list.bars {
		list.framed = bytes.HasPrefix(bytes.TrimSpace(header), []byte("|"))
		list.edges = barsOf(header)
		// A box around a title has fewer bars than the list below it.
		if list.framed && len(list.edges) == 2 && bytes.Count(first, []byte("|")) != 2 && !isRule(first) {
			return nil
		}
		return list
	}
	for at := 1; at < len(rule); at++ {
		if rule[at-1] == ' ' && rule[at] != ' ' && len(bytes.TrimSpace(rule[:at])) > 0 {
			list.edges = append(list.edges, at-1)
		}
	}
	if len(list.edges) == 0 || len(bytes.Trim(rule, "-= ")) > 0 || bytes.ContainsAny(header, ",;") {
		return nil
	}
	// An underlined title has delimited text below it.
	delimited := bytes.ContainsAny(first, ",;|") && cutAt(expandTabs(first), list.edges, ' ') == nil
	if delimited || !slices.ContainsFunc(cutAt(expandTabs(header), list.edges, ' '), isFilled) {
		return nil
	}
	return list
}

// barsOf returns the places of a line's bars, in characters.
func barsOf(line []byte) []int {
	var places []int
	for place, c := range bytes.Runes(line) {
		if c == '|' {
			places = append(places, place)
		}
	}
	return places
}

// cutAt divides a line at some places. It returns nil unless each holds the divider, or is a gap past the line's end.
func cutAt(line []byte, places []int, divider byte) []table.Cell {
	var cells []table.Cell
	start, at, place := 0, 0, 0
	for _, edge := range places {
		for ; place < edge && at < len(line); place++ {
			_, size := utf8.DecodeRune(line[at:])
			at += size
		}
		if at == len(line) && divider == ' ' {
			break
		}
		if at == len(line) || line[at] != divider {
			return nil
		}
		cells = append(cells, table.Cell{Bytes: line[start:at]})
		start = at + 1
	}
	return append(cells, table.Cell{Bytes: line[start:]})
}

// expandTabs puts back the spaces that SQL*Plus writes as tabs.
func expandTabs(line []byte) []byte {
	const stop = 8
	if bytes.IndexByte(line, '\t') < 0 {
		return line
	}
	var expanded []byte
	for piece := range bytes.SplitAfterSeq(line, []byte("\t")) {
		text, tab := bytes.CutSuffix(piece, []byte("\t"))
		expanded = append(expanded, text...)
		if tab {
			expanded = append(expanded, bytes.Repeat([]byte(" "), stop-utf8.RuneCount(text)%stop)...)
		}
	}
	return expanded
}

// read returns the list's table, and closes the file unless there is an error.
func (l *ruledList) read(ctx context.Context, r *rows) (*table.Table, error) {
	layout := r.layout
	layout.RuledHeader = r.firstLine + l.above
	collector := &grid.Collector{Origin: r.origin, Layout: layout}
	for at, line := 0, r.firstLine; at < len(r.text); {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		cells, row, err := l.row(r.text, at, line < layout.RuledHeader)
		if err == nil {
			err = collector.Add(line, cells)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", r.origin.At(line), err)
		}
		r.file.Release(r.text[at:row.next])
		at, line = row.next, line+row.lines
	}
	t, err := collector.Table(ctx)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.origin, err)
	}
	r.file.Close()
	return t, nil
}

// row reads the row at start. psql spreads one over several lines, with + after each value that goes on.
func (l *ruledList) row(text []byte, start int, isTitle bool) (cells []table.Cell, row extent, err error) {
	var goesOn []bool
	for row.next = start; row.lines == 0 || slices.Contains(goesOn, true) && row.next < len(text); row.lines++ {
		row.end = lineEnd(text, row.next)
		line := bareLine(text[row.next:row.end])
		row.next = afterLineEnd(text, row.end)
		if row.end-start > table.MaxRowBytes {
			return nil, row, table.ErrRowTooLarge
		}
		if _, err := validate(line); err != nil {
			return nil, row, err
		}
		pieces, err := l.cells(line, isTitle)
		if err != nil {
			return nil, row, err
		}
		if len(pieces) > table.MaxColumns {
			return nil, row, table.ErrTooManyColumns
		}
		if row.lines == 0 {
			cells, goesOn = make([]table.Cell, len(pieces)), make([]bool, len(pieces))
		} else if len(pieces) != len(cells) {
			return nil, row, errors.New("a value goes on with +, and the next line is not the rest of its row; export it as CSV")
		}
		for i, piece := range pieces {
			value := piece.Bytes
			if goesOn[i] {
				cells[i].Bytes = append(cells[i].Bytes, '\n')
				value = bytes.TrimPrefix(value, []byte(" "))
			} else {
				value = bytes.TrimLeft(value, " ")
			}
			goesOn[i] = !isTitle && l.goesOn(line, pieces, i)
			if goesOn[i] {
				value = bytes.TrimSuffix(value, []byte("+"))
			}
			cells[i].Bytes = append(cells[i].Bytes, bytes.TrimRight(value, " ")...)
		}
	}
	return cells, row, nil
}

// goesOn reports whether a cell ends with a + where psql would otherwise leave a space.
func (l *ruledList) goesOn(line []byte, cells []table.Cell, i int) bool {
	if !bytes.HasSuffix(cells[i].Bytes, []byte("+")) || l.framed || !bytes.Contains(l.rule, []byte("-+-")) ||
		!bytes.HasPrefix(line, []byte(" ")) || len(cells) != len(l.edges)+1 {
		return false
	}
	return i < len(l.edges) || utf8.RuneCount(line) == len(l.rule)
}

// cells divides a line. A rule has none, and a title or a trailer has one.
func (l *ruledList) cells(line []byte, isTitle bool) ([]table.Cell, error) {
	trimmed := bytes.TrimSpace(line)
	whole := []table.Cell{{Bytes: line}}
	switch {
	case bytes.Equal(trimmed, l.rule),
		isRule(trimmed) && isLong(trimmed, 3) && (isTitle || !bytes.ContainsAny(trimmed, " :")):
		return nil, nil
	case isTitle && l.framed:
		return []table.Cell{{Bytes: bytes.Trim(trimmed, "|")}}, nil
	case isTitle, l.bars && !bytes.Contains(line, []byte("|")), !l.bars && grid.CountsRows(trimmed):
		return whole, nil
	case !l.bars:
		if cells := cutAt(expandTabs(line), l.edges, ' '); cells != nil {
			return cells, nil
		}
		return whole, nil
	}
	// Where the bars line up with the header's, any others are text.
	cells := cutAt(line, l.edges, '|')
	if cells == nil {
		cells = splitAtBars(line, len(l.edges)+2)
	}
	if len(cells) > len(l.edges)+1 {
		return nil, errors.New(`this row has more cells than the header; write a | inside a value as \|`)
	}
	for i := range cells {
		if bytes.Contains(cells[i].Bytes, []byte(`\|`)) {
			cells[i].Bytes = bytes.ReplaceAll(cells[i].Bytes, []byte(`\|`), []byte("|"))
		}
	}
	if l.framed && cells[0].Blank() {
		cells = cells[1:]
	}
	return cells, nil
}

// splitAtBars divides a line at each bar that has no backslash before it, into some cells at most.
func splitAtBars(line []byte, most int) []table.Cell {
	var cells []table.Cell
	start := 0
	for at, c := range line {
		if c == '|' && (at == 0 || line[at-1] != '\\') && len(cells) < most-1 {
			cells = append(cells, table.Cell{Bytes: line[start:at]})
			start = at + 1
		}
	}
	return append(cells, table.Cell{Bytes: line[start:]})
}
