package compare

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/warm"
)

// ref names a held row by its page and its place there. Zero is no row.
type ref uint32

const (
	pageBits = 10
	pageRows = 1 << pageBits
	maxPages = 1 << (32 - pageBits)
)

// hashedRows are rows of one block, with the hashes of their keys.
type hashedRows struct {
	view *view
	table.Block
	hashes []uint32
}

// page is up to pageRows held rows of one block.
type page struct {
	view *view
	data []byte
	line int
	// Most rows follow each other line by line, with gap bytes between them. Then
	// starts says where each begins, and the next would. Other pages have spans,
	// which take three times the room in the cache.
	starts []uint32
	gap    uint32
	spans  []table.Span
	// links has each key's hash until its row is entered, and then the next ref of its chain.
	links []uint32
}

// newPage returns the page of some rows. room gives it its arrays.
func newPage(rows *hashedRows, from, to int, room func(n int) []uint32) page {
	spans := rows.Rows[from:to]
	p := page{view: rows.view, data: rows.Data, line: rows.Line, links: room(len(spans))}
	copy(p.links, rows.hashes[from:to])
	if len(spans) > 1 {
		p.gap = spans[1].Start - spans[0].End
	}
	for i := 1; i < len(spans); i++ {
		if spans[i].Start != spans[i-1].End+p.gap || spans[i].Line != spans[i-1].Line+1 {
			p.spans = slices.Clone(spans)
			return p
		}
	}
	p.starts = room(len(spans) + 1)
	p.line = rows.Line + int(spans[0].Line)
	for i := range spans {
		p.starts[i] = spans[i].Start
	}
	p.starts[len(spans)] = spans[len(spans)-1].End + p.gap
	return p
}

// read sets a row's fields one by one, which avoids a slow copy through the stack.
func (p *page) read(i int, r *row) {
	r.view = p.view
	if p.spans != nil {
		span := &p.spans[i]
		r.bytes, r.line = p.data[span.Start:span.End], p.line+int(span.Line)
	} else {
		r.bytes, r.line = p.data[p.starts[i]:p.starts[i+1]-p.gap], p.line+i
	}
}

// addPlace adds what read will need to know where a row is.
func (p *page) addPlace(i int, lines *warm.Lines) {
	if p.spans != nil {
		warm.Add(lines, &p.spans[i])
	} else {
		warm.Add(lines, &p.starts[i])
		warm.Add(lines, &p.starts[i+1])
	}
}
