package fixed

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/grid"
	"github.com/tieout-dev/tieout/sources/input"
)

// cutter turns lines into rows.
type cutter struct {
	origin table.Origin
	fields []Field
	// gaps are the positions between the fields that have been blank so far, and end is the last field's.
	gaps []Field
	end  int

	spool   table.Spool
	outside []table.Outside
	notes   []note.Note
	layout  table.Layout

	cells       []table.Cell
	scratch     []byte
	starts      []int // of each character, in a line that is not ASCII
	mayBeHeader bool
}

func newCutter(origin table.Origin, fields []Field, layout grid.Options) *cutter {
	c := &cutter{origin: origin, fields: fields, cells: make([]table.Cell, len(fields)), mayBeHeader: !layout.NoHeader}
	c.layout.Headings = make([]table.Heading, len(fields))
	byPosition := func(a, b Field) int { return cmp.Compare(a.First, b.First) }
	for i, field := range slices.SortedFunc(slices.Values(fields), byPosition) {
		c.layout.Headings[slices.Index(fields, field)].Place = i + 1
		if field.First > c.end+1 {
			c.gaps = append(c.gaps, Field{First: c.end + 1, Last: field.First - 1})
		}
		c.end = field.Last
	}
	return c
}

func (c *cutter) add(line []byte, number int) error {
	if !utf8.Valid(line) {
		return input.ErrNotUTF8
	}
	c.measure(line)
	rest := bytes.TrimSpace(c.cut(line, c.end+1, len(line)))
	first := c.mayBeHeader
	c.mayBeHeader = false
	if first && c.isHeader(line) {
		c.keepHeader(line, number)
		c.addTitle(string(rest), number)
		return nil
	}
	if c.layout.HeaderLine+c.layout.FirstLine == 0 {
		c.layout.FirstLine = number
	}
	c.scratch = c.scratch[:0]
	for i, field := range c.fields {
		var err error
		if c.cells[i], err = field.cell(c.cut(line, field.First, field.Last), &c.scratch); err != nil {
			return err
		}
	}
	// Like a row with too many fields, this is how a shifted line shows.
	if len(rest) > 0 {
		return fmt.Errorf(
			"%s stands after the layout's last position, %d; add a field for it, or check the positions and --encoding",
			words.Quote(string(rest)), c.end)
	}
	c.noteGaps(line, number)
	return c.spool.Add(number, c.cells)
}

// measure readies a line for being cut.
func (c *cutter) measure(line []byte) {
	c.starts = c.starts[:0]
	if utf8.RuneCount(line) < len(line) {
		for at := range string(line) {
			c.starts = append(c.starts, at)
		}
	}
}

// keepHeader notes where the header is, and how it spells each name. Padding is the format's own.
func (c *cutter) keepHeader(line []byte, number int) {
	c.measure(line)
	c.layout.HeaderLine = number
	for i, field := range c.fields {
		c.layout.Headings[i].Text = string(bytes.TrimSpace(c.cut(line, field.First, field.Last)))
	}
}

// addTitle keeps what a header has after the names of the fields.
func (c *cutter) addTitle(text string, number int) {
	if text == "" {
		return
	}
	place := table.Place{Origin: c.origin, Line: number}
	c.outside = []table.Outside{{Group: table.Titles, Name: table.Titles + " 1", Cells: []string{text}, Place: place}}
	title := note.Inform("title-rows", "skipped a title after the names in the header: %s", words.Quote(text))
	c.notes = append(c.notes, title.At(place.String()))
}

// noteGaps tells of the first text in each stretch that the layout leaves out.
func (c *cutter) noteGaps(line []byte, number int) {
	c.gaps = slices.DeleteFunc(c.gaps, func(gap Field) bool {
		text := bytes.TrimSpace(c.cut(line, gap.First, gap.Last))
		if len(text) > 0 {
			skipped := note.Inform("left-out-positions", "the layout leaves out positions %d-%d, which hold text such as %s",
				gap.First, gap.Last, words.Quote(string(text)))
			c.notes = append(c.notes, skipped.At(c.origin.At(number)))
		}
		return len(text) > 0
	})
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

func (c *cutter) table() *table.Table {
	names := make([]string, len(c.fields))
	for i, field := range c.fields {
		names[i] = field.Name
	}
	t := c.spool.Table(c.origin, names)
	t.Outside = c.outside
	t.Parts[0].Layout = c.layout
	return t
}
