// Package delimited reads CSV and its relatives. Rows stay in the file, and are
// found on all cores without being split.
package delimited

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/grid"
	"github.com/tieout-dev/tieout/sources/input"
)

// Open finds the table in a file of UTF-8 text, and whatever the dialect leaves open.
// The table owns the file, unless there is an error. Call it under parallel.Guard.
func (d Dialect) Open(ctx context.Context, file *input.File, layout grid.Options) (*table.Table, error) {
	body := &rows{Dialect: d, layout: layout, file: file, origin: table.Origin{File: file.Name}, firstLine: 1}
	body.style = sync.OnceValues(body.findStyle)
	body.text = trimEnd(bytes.TrimPrefix(file.Bytes, []byte(input.BOM)))
	if isWide(body.text) {
		return nil, fmt.Errorf("%s: %w", body.origin.At(1), input.ErrNotUTF8)
	}
	if rest, named := cutSeparatorLine(body.text); named != "" {
		body.text, body.firstLine = rest, 2
		body.Separator = cmp.Or(body.Separator, named)
	}
	if list := findRuledList(body.text, body.Separator); list != nil {
		return list.read(ctx, body)
	}
	if body.Separator == "" {
		body.Separator = findSeparator(body.text, body.firstLine, d, layout)
	}
	return body.table(ctx)
}

// trimEnd removes what fills the last block of a file, and the Ctrl-Z that ends one from DOS.
func trimEnd(text []byte) []byte {
	trimmed := bytes.TrimRight(text, "\x00\x1a\r\n")
	end := text[len(trimmed):]
	if string(bytes.TrimRight(end, "\r\n")) == "\x00" || !bytes.ContainsAny(end, "\x00\x1a") {
		return text
	}
	return trimmed
}

// isWide reports whether text starts like UTF-16 or UTF-32, with many NULs that are no padding.
func isWide(text []byte) bool {
	for line := range bytes.Lines(text[:min(len(text), 64)]) {
		line = bytes.Trim(line, "\x00\r\n")
		if 4*bytes.Count(line, []byte{0}) > len(line) {
			return true
		}
	}
	return false
}

// table divides the text into its rows and what stands around them.
func (r *rows) table(ctx context.Context) (*table.Table, error) {
	footer := r.cutFooter(r.layout.SkipFooter)
	stack, top, err := r.skipHeader()
	if err != nil {
		return nil, err
	}
	trailers, err := r.cutTrailers(top.Body)
	if err != nil {
		return nil, err
	}
	r.trailerRows = len(trailers)
	pages := stack.Pages(r.layout)
	if pages == nil || len(r.header) == 0 {
		r.header = nil
	} else if stack.Last > 0 || r.rule != nil || bytes.Contains(r.text[:min(len(r.text), table.BlockSize)], r.header) {
		// Only a report has more than its header at the top of a page, and it soon shows that it is one.
		if err := r.findPages(ctx, pages); err != nil {
			return nil, err
		}
	}
	header := top.Header
	part := &table.Part{Origin: r.origin, Separator: r.Separator, Rows: r}
	t := &table.Table{Parts: []*table.Part{part}}
	var filled []bool
	if len(header.Cells) == 0 || r.named < r.fields || slices.Contains(header.Cells, "") {
		if filled, err = filledFields(ctx, t, header, r.fields); err != nil {
			return nil, err
		}
	}
	t.Columns, part.Fields = grid.Columns(header, filled)
	if len(t.Columns) == 0 {
		return nil, r.errEmpty()
	}
	top.Account(t, r.layout)
	t.Notes = slices.Concat(t.Notes, stack.Notes(r.origin, r.layout), r.rowNameNotes(), footer.Notes(r.origin))
	_, last := r.rowBefore(len(r.text))
	below := grid.Below{Top: top, Pages: pages, Last: r.split(last), Trailers: trailers}
	below.Repeats = func() int { return int(r.repeats.Load()) }
	if err := below.Account(ctx, t, r.layout); err != nil {
		return nil, err
	}
	footer.SetAside(t, table.Trailers)
	return t, nil
}

func (r *rows) errEmpty() error {
	return fmt.Errorf("%s: the file is empty; a table with no rows still needs its header", r.origin)
}

// skipHeader moves the start of the rows past the header and any rule below it, and returns the rows around it.
func (r *rows) skipHeader() (stack grid.Stack, top grid.Top, err error) {
	s := readSample(r.text, r.firstLine, r.assumed(), r.layout.HeaderRow)
	if len(s.rows) == 0 {
		if s.fault != nil {
			return stack, top, fmt.Errorf("%s: %w", r.origin.At(s.faultLine), r.explain(s.fault))
		}
		return stack, top, r.errEmpty()
	}
	at, err := grid.FindHeader(s.rows, r.layout)
	if err != nil {
		return stack, top, fmt.Errorf("%s: %w", r.origin, err)
	}
	if below := at + 1; at >= 0 && below < len(s.rows) && underlines(s.rows[below], s.rows[at]) {
		r.rule = r.text[s.starts[below]:s.extents[below].end]
		r.layout.RuledHeader = s.rows[at].Line
		stack = grid.FindStack(s.rows[:below], at, r.layout, nil)
		top = stack.Top()
		top.Body = s.rows[below+1:]
	} else {
		stack = grid.FindStack(s.rows, at, r.layout, nil)
		top = stack.Settled(r.layout)
	}
	if len(top.Header.Cells) > 0 {
		written := s.extents[stack.Last]
		r.header = bareLine(r.text[s.starts[stack.Last]:written.end])
		r.quotedHeader = s.quoted[stack.Last]
		r.fields = max(written.fields, len(top.Header.Cells))
	}
	above := len(s.rows) - len(top.Body)
	top.Header = r.measure(s.from(above), top.Header)
	if above == 0 {
		return stack, top, nil
	}
	last := s.extents[above-1]
	if line, err := validate(r.text[:last.next]); err != nil {
		return stack, top, fmt.Errorf("%s: %w", r.origin.At(r.firstLine+line), err)
	}
	r.text, r.firstLine = r.text[last.next:], s.rows[above-1].Line+last.lines
	return stack, top, nil
}

// filledFields reads the rows to learn which unnamed fields hold a value.
func filledFields(ctx context.Context, t *table.Table, header grid.Row, fields int) ([]bool, error) {
	type survey struct {
		splitter table.Splitter
		filled   []bool
	}
	surveys := make([]survey, parallel.Workers())
	part := t.Parts[0]
	err := t.Scan(ctx, len(surveys), func(worker, _ int, block *table.Block) error {
		s := &surveys[worker]
		if s.filled == nil {
			s.filled = make([]bool, max(fields, len(header.Cells)))
			for i, name := range header.Cells {
				s.filled[i] = name != ""
			}
		}
		for _, span := range block.Rows {
			row := block.Row(span)
			// Where each row ends in a separator, there is no need to split it.
			if len(s.filled) == fields && fields > 0 && bytes.HasSuffix(row, []byte(part.Separator)) &&
				!slices.Contains(s.filled[:fields-1], false) {
				continue
			}
			for i, cell := range s.splitter.Fields(part.Separator, row) {
				if i == len(s.filled) {
					s.filled = append(s.filled, false)
				}
				s.filled[i] = s.filled[i] || isFilled(cell)
			}
		}
		part.Rows.Release(block)
		if fields > 0 && !slices.Contains(s.filled, false) {
			return table.ErrStop
		}
		return nil
	})
	var filled []bool
	for _, s := range surveys {
		filled = append(filled, make([]bool, max(0, len(s.filled)-len(filled)))...)
		for i, is := range s.filled {
			filled[i] = filled[i] || is
		}
	}
	return filled, err
}
