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

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/grid"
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
	c := newCutter(origin, fields, layout)
	above := grid.LeftOut{Setting: "header_row"}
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
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		if number == layout.HeaderRow {
			c.keepHeader(line, number)
		}
		if number <= layout.HeaderRow {
			leaveOut(&above, line)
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
	footer := grid.LeftOut{Setting: "skip_footer"}
	for i := max(0, filled-layout.SkipFooter); i < filled; i++ {
		leaveOut(&footer, ring[i%len(ring)].text)
	}
	t := c.table()
	above.SetAside(t, table.Titles)
	footer.SetAside(t, table.Trailers)
	last := grid.LastRow(&c.spool)
	t.Notes = slices.Concat(above.Notes(origin), c.notes, footer.Notes(origin), grid.FooterNotes(t.Parts[0], last, layout))
	return t, nil
}

func leaveOut(rows *grid.LeftOut, line []byte) {
	text := string(bytes.TrimSpace(line))
	rows.Add(text)
	rows.Keep(grid.Row{Cells: []string{text}})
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
