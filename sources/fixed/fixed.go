// Package fixed reads text whose fields stand at fixed positions in each line.
package fixed

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/grid"
	"github.com/tieout-dev/tieout/sources/input"
)

// Read cuts each line of UTF-8 text by the fields. The rows start after
// layout.HeaderRow, or after a first line that holds the fields' names.
func Read(
	ctx context.Context,
	text io.Reader,
	origin table.Origin,
	fields []Field,
	layout grid.Options,
) (*table.Table, error) {
	if len(fields) == 0 {
		return nil, fmt.Errorf("%s: fixed-width text needs the positions of its fields; give the source a layout", origin)
	}
	c := &cutter{fields: fields, cells: make([]table.Cell, len(fields))}
	lines := bufio.NewScanner(text)
	lines.Buffer(make([]byte, table.BlockSize), table.MaxRowBytes)
	lines.Split(anyLineEnd)

	// The last lines wait in a ring until more show that they are not the footer.
	type numbered struct {
		text   []byte
		number int
	}
	ring := make([]numbered, layout.SkipFooter+1)
	number, filled := 0, 0
	for lines.Scan() && ctx.Err() == nil {
		line := bytes.TrimSuffix(lines.Bytes(), []byte("\x1a"))
		number++
		if number <= layout.HeaderRow || len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		slot := &ring[filled%len(ring)]
		slot.text = append(slot.text[:0], line...)
		slot.number = number
		filled++
		if filled < len(ring) {
			continue
		}
		due := ring[filled%len(ring)]
		if err := c.add(due.text, due.number); err != nil {
			return nil, fmt.Errorf("%s: %w", origin.At(due.number), err)
		}
	}
	err := lines.Err()
	if errors.Is(err, bufio.ErrTooLong) {
		err = table.ErrRowTooLarge
	}
	err = errors.Join(err, ctx.Err())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", origin.At(number+1), err)
	}
	if filled == 0 && (layout.HeaderRow == 0 || number == 0) {
		return nil, fmt.Errorf("%s: the file is empty", origin)
	}
	return c.table(origin, layout), nil
}

func anyLineEnd(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	switch {
	case end < 0 && atEOF && len(data) > 0:
		return len(data), data, nil
	case end < 0 || data[end] == '\r' && end+1 == len(data) && !atEOF:
		return 0, nil, nil
	case bytes.HasPrefix(data[end:], []byte("\r\n")):
		return end + 2, data[:end], nil
	}
	return end + 1, data[:end], nil
}

// cutter turns lines into rows.
type cutter struct {
	fields []Field
	spool  table.Spool

	cells   []table.Cell
	scratch []byte
	starts  []int // of each character, in a line that is not ASCII
	seen    bool
}

func (c *cutter) add(line []byte, number int) error {
	if !utf8.Valid(line) {
		return input.ErrNotUTF8
	}
	c.starts = c.starts[:0]
	if utf8.RuneCount(line) < len(line) {
		for at := range string(line) {
			c.starts = append(c.starts, at)
		}
	}
	first := !c.seen
	c.seen = true
	if first && c.isHeader(line) {
		return nil
	}
	end := 0
	c.scratch = c.scratch[:0]
	for i, field := range c.fields {
		var err error
		if c.cells[i], err = field.cell(c.cut(line, field.First, field.Last), &c.scratch); err != nil {
			return err
		}
		end = max(end, field.Last)
	}
	// Like a row with too many fields, this is how a shifted line shows.
	if rest := bytes.TrimSpace(c.cut(line, end+1, len(line))); len(rest) > 0 {
		return fmt.Errorf(
			"%s stands after the layout's last position, %d; add a field for it, or check the positions and --encoding",
			words.Quote(string(rest)), end)
	}
	return c.spool.Add(number, c.cells)
}

// cut returns the characters from first to last that a line has.
func (c *cutter) cut(line []byte, first, last int) []byte {
	offset := func(position int) int {
		switch {
		case len(c.starts) == 0:
			return min(position, len(line))
		case position < len(c.starts):
			return c.starts[position]
		}
		return len(line)
	}
	return line[offset(first-1):offset(max(last, first-1))]
}

func (c *cutter) isHeader(line []byte) bool {
	return !slices.ContainsFunc(c.fields, func(f Field) bool {
		return table.FoldName(string(c.cut(line, f.First, f.Last))) != table.FoldName(f.Name)
	})
}

func (c *cutter) table(origin table.Origin, layout grid.Options) *table.Table {
	names := make([]string, len(c.fields))
	for i, field := range c.fields {
		names[i] = field.Name
	}
	t := c.spool.Table(origin, names)
	if layout.SkipFooter == 0 {
		t.Notes = grid.SpoolFooterNotes(t.Parts[0], &c.spool)
	}
	return t
}
