// Package delimited reads CSV and its relatives. Rows stay in the file, and are
// found on all cores without being split.
package delimited

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/grid"
	"github.com/tieout-dev/tieout/sources/input"
)

// Open finds the table in a file of UTF-8 text. With no separator, it finds that
// too. The table owns the file, unless there is an error. Call it under parallel.Guard.
func Open(ctx context.Context, file *input.File, separator string, layout grid.Options) (*table.Table, error) {
	body := &rows{file: file, origin: table.Origin{File: file.Name}, firstLine: 1}
	body.text = bytes.TrimSuffix(bytes.TrimPrefix(file.Bytes, []byte(input.BOM)), []byte("\x1a"))
	if bytes.IndexByte(body.text[:min(len(body.text), 64)], 0) >= 0 {
		return nil, fmt.Errorf("%s: %w", body.origin.At(1), input.ErrNotUTF8)
	}
	if rest, named := cutSeparatorLine(body.text); named != "" {
		body.text, body.firstLine = rest, 2
		body.separator = named
	}
	if separator != "" {
		body.separator = separator
	}
	if body.separator == "" {
		body.separator = findSeparator(body.text, body.firstLine, layout)
	}
	footer := body.cutFooter(layout.SkipFooter)
	stack, err := body.skipHeader(layout)
	if err != nil {
		return nil, err
	}
	top := stack.Top()
	header := top.Header
	part := &table.Part{Origin: body.origin, Separator: body.separator, Rows: body}
	t := &table.Table{Parts: []*table.Part{part}}
	var filled []bool
	if layout.NoHeader || body.named < body.fields || slices.Contains(header.Cells, "") {
		if filled, err = filledFields(ctx, t, header, body.fields); err != nil {
			return nil, err
		}
	}
	t.Columns, part.Fields = grid.Columns(header, filled)
	top.Account(t, layout)
	t.Notes = append(t.Notes, stack.Notes(body.origin, layout)...)
	_, last := body.cutLastLine()
	t.Notes = slices.Concat(t.Notes, footer.Notes(body.origin), grid.FooterNotes(part, last, layout))
	return t, nil
}

// skipHeader moves the start of the rows past the header, and returns the rows around it.
func (r *rows) skipHeader(layout grid.Options) (stack grid.Stack, err error) {
	s := readSample(r.text, r.firstLine, r.separator, layout.HeaderRow)
	if len(s.rows) == 0 {
		if s.fault != nil {
			return stack, fmt.Errorf("%s: %w", r.origin.At(s.faultLine), s.fault)
		}
		return stack, fmt.Errorf("%s: the file is empty; a table with no rows still needs its header", r.origin)
	}
	at, err := grid.FindHeader(s.rows, layout)
	if err != nil {
		return stack, fmt.Errorf("%s: %w", r.origin, err)
	}
	stack = grid.FindStack(s.rows, at, layout, nil)
	if at < 0 {
		return stack, nil
	}
	header, extent := stack.Top().Header, s.extents[stack.Last]
	if line, err := validate(r.text[:extent.next]); err != nil {
		return stack, fmt.Errorf("%s: %w", r.origin.At(r.firstLine+line), err)
	}
	r.text, r.firstLine = r.text[extent.next:], header.Line+extent.lines
	r.fields, r.named = max(extent.fields, len(header.Cells)), len(header.Cells)
	return stack, nil
}

// cutFooter moves the end of the rows before their last n filled lines.
func (r *rows) cutFooter(n int) grid.LeftOut {
	footer := grid.LeftOut{Setting: "skip_footer"}
	for range n {
		text, last := r.cutLastLine()
		if len(last.Cells) == 0 {
			break
		}
		r.text = text
		footer.AddBefore(last.Written(r.separator))
	}
	return footer
}

// cutLastLine returns the text before the last filled line, and that line.
func (r *rows) cutLastLine() ([]byte, grid.Row) {
	var splitter table.Splitter
	for text := r.text; len(text) > 0; {
		window := max(0, len(text)-table.BlockSize)
		start := window + bytes.LastIndexAny(text[window:], "\r\n") + 1
		if start == window && window > 0 {
			break // too long to be a footer
		}
		start = quotedRowStart(text, start, window)
		if row := grid.NewRow(0, splitter.Fields(r.separator, text[start:])); len(row.Cells) > 0 {
			return text[:start], row
		}
		text = text[:max(0, start-1)]
	}
	return r.text, grid.Row{}
}

// quotedRowStart returns where the last row starts, given where the last line
// does. They differ if that line closes a quoted field, as a disclaimer's may.
func quotedRowStart(text []byte, lastLine, earliest int) int {
	quotes := func(from, to int) int { return bytes.Count(text[from:to], []byte(`"`)) }
	if quotes(lastLine, len(text))%2 == 0 || !bytes.HasSuffix(bytes.TrimRight(text, ",;|\t "), []byte(`"`)) {
		return lastLine
	}
	for end := lastLine; end > earliest; {
		start := earliest + bytes.LastIndexAny(text[earliest:end-1], "\r\n") + 1
		if quotes(start, end)%2 == 1 {
			if text[start] == '"' {
				return start
			}
			break
		}
		end = start
	}
	return lastLine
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
