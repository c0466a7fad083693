package grid

import (
	"bytes"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// margins finds repeated headers, page titles and trailers among rows that arrive as cells.
type margins struct {
	// header is the header's last row, and titles all those above it.
	header Row
	titles []Row
	// columns is how many the header names, or without one how many the first rows fill.
	columns int
	pages   *Pages
	repeats int

	// run is the latest rows, for as long as they may all be margins.
	run      []Row
	lastLine int
}

func newMargins(s Stack, top Top, o Options) *margins {
	m := &margins{columns: top.Header.filled(), pages: s.Pages(o), lastLine: top.Header.Line}
	if m.pages != nil {
		m.header, m.titles = s.sample[s.Last], s.sample[:s.Last]
	}
	if len(top.Header.Cells) == 0 {
		for _, row := range top.Body {
			m.columns = max(m.columns, row.filled())
		}
		m.lastLine = top.Body[0].Line
	}
	return m
}

// see takes the next filled row. If that repeats the header, it also says how many rows before it were titles.
func (m *margins) see(line int, cells []table.Cell) (repeat bool, titles int) {
	apart := line > m.lastLine+1
	m.lastLine = line
	if m.pages != nil && m.header.isWrittenIn(cells) {
		m.repeats++
		titles = m.pages.Break(m.run)
		m.run = m.run[:0]
		return true, titles
	}
	if !m.worthALook(cells) {
		m.run = m.run[:0]
		return false, 0
	}
	row := NewRow(line, cells)
	row.Apart = apart
	row.StartsPage = bytes.HasPrefix(cells[0].Bytes, []byte("\f"))
	if row.MayBeMargin(m.columns) || m.pages != nil && m.pages.MayHold(row) {
		m.run = append(m.run[max(0, len(m.run)+1-MarginRows):], row)
	} else {
		m.run = m.run[:0]
	}
	return false, 0
}

// worthALook rules out most rows of data without copying them.
func (m *margins) worthALook(cells []table.Cell) bool {
	filled, first := 0, 0
	for i := 0; i < len(cells) && filled <= 3; i++ {
		if cells[i].Blank() {
			continue
		}
		if filled == 0 {
			first = i
		}
		filled++
	}
	start := bytes.TrimSpace(cells[first].Bytes)
	switch {
	case m.columns == 1:
		return bytes.Contains(start, []byte(" row"))
	case filled == 1:
		return true
	case filled <= 3 && filled < m.columns && mayStartMarker(start):
		return true
	}
	return slices.ContainsFunc(m.titles, func(title Row) bool { return title.cell(first) == string(start) })
}

// trailers returns the last rows that are no data, once some have been skipped.
func (m *margins) trailers(skipped int, body []Row) []Row {
	return Trailers(m.run[:max(0, len(m.run)-skipped)], m.columns, body)
}

func (r Row) isWrittenIn(cells []table.Cell) bool {
	for i := range cells {
		if string(bytes.TrimSpace(cells[i].Bytes)) != r.cell(i) {
			return false
		}
	}
	return len(cells) >= len(r.Cells)
}

// mayStartMarker reports whether a cell has words and no digit, as the label of a count or a stamp does.
func mayStartMarker(cell []byte) bool {
	return len(cell) >= 3 && !bytes.ContainsAny(cell, "0123456789")
}
