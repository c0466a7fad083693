package grid

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
)

// errEmpty says that there was no filled row, not even a header.
var errEmpty = errors.New("it is empty")

// Collector makes a table of rows that arrive as cells, such as a sheet's.
type Collector struct {
	Origin table.Origin
	Layout Options
	// merged and merger are set once a sheet's merged cells are known.
	merged []workbook.Range
	merger *merger

	// The first rows wait here until the header has been found among them.
	sample      []Row
	sampleCells [][]table.Cell
	started     bool

	// found is the header's place in the sample, and stack has the rows that go with it.
	found   int
	stack   Stack
	top     Top
	margins *margins
	spool   table.Spool
	rows    int
	// firstFilled gives, by field, the first row that fills it, counting from 1.
	firstFilled []int
	// footerLine is that of the first row that SkipFooter left out, if any.
	footerLine int
	// formulas counts those of all the rows. unreadable is set if one could not be decoded.
	formulas   int
	unreadable bool
}

// Add takes the next row. It does not keep cells.
func (c *Collector) Add(line int, cells []table.Cell) error {
	if c.Layout.Formulas {
		c.seeFormulas(cells)
	}
	if !slices.ContainsFunc(cells, func(cell table.Cell) bool { return !cell.Blank() }) {
		return nil
	}
	if c.started {
		return c.addData(line, cells)
	}
	cells = slices.Clone(cells)
	for i := range cells {
		cells[i].Bytes = bytes.Clone(cells[i].Bytes)
	}
	c.sample = append(c.sample, NewRow(line, cells))
	c.sampleCells = append(c.sampleCells, cells)
	if len(c.sample) < SampleRows || line < c.Layout.HeaderRow {
		return nil
	}
	return c.start()
}

func (c *Collector) start() error {
	c.started = true
	at, err := FindHeader(c.sample, c.Layout)
	if err != nil {
		return err
	}
	c.found = at
	c.stack = FindStack(c.sample, at, c.Layout, c.merged)
	c.top = c.stack.Settled(c.Layout)
	c.margins = newMargins(c.stack, c.top, c.Layout)
	for i := len(c.sample) - len(c.top.Body); i < len(c.sample); i++ {
		if err := c.addData(c.sample[i].Line, c.sampleCells[i]); err != nil {
			return err
		}
	}
	return nil
}

func (c *Collector) addData(line int, cells []table.Cell) (err error) {
	if repeat, titles := c.margins.see(line, cells); repeat {
		c.dropLast(titles)
		return nil
	}
	if c.merger != nil {
		if cells, err = c.merger.fill(line, cells); err != nil {
			return fmt.Errorf("row %d: with its merged cells, %w", line, err)
		}
	}
	c.rows++
	c.firstFilled = append(c.firstFilled, make([]int, max(0, len(cells)-len(c.firstFilled)))...)
	for i, first := range c.firstFilled[:len(cells)] {
		if first == 0 && !cells[i].Blank() {
			c.firstFilled[i] = c.rows
		}
	}
	if err := c.spool.Add(line, cells); err != nil {
		return fmt.Errorf("row %d: %w", line, err)
	}
	return nil
}

// dropLast takes back some rows.
func (c *Collector) dropLast(n int) {
	c.spool.DropLast(n)
	c.rows -= n
	for i, first := range c.firstFilled {
		if first > c.rows {
			c.firstFilled[i] = 0
		}
	}
}

// Table returns the table, once all rows have been added.
func (c *Collector) Table(ctx context.Context) (*table.Table, error) {
	if err := c.finish(); err != nil {
		return nil, err
	}
	return c.table(ctx)
}

// finish is called once all rows have been added.
func (c *Collector) finish() error {
	switch {
	case len(c.sample) == 0:
		return errEmpty
	case !c.started:
		return c.start()
	}
	return nil
}

// table returns the table of a finished Collector.
func (c *Collector) table(ctx context.Context) (*table.Table, error) {
	footer := LeftOut{Setting: "skip_footer"}
	for range min(c.Layout.SkipFooter, c.rows) {
		row := LastRow(&c.spool)
		footer.AddBefore(row.Written(""))
		footer.KeepBefore(row)
		c.footerLine = c.spool.LastLine()
		c.dropLast(1)
	}
	trailers := c.margins.trailers(c.Layout.SkipFooter, c.top.Body)
	c.dropLast(len(trailers))
	filled := make([]bool, len(c.firstFilled))
	for i, first := range c.firstFilled {
		filled[i] = first > 0
	}
	part := &table.Part{Origin: c.Origin, Rows: &c.spool}
	t := &table.Table{Parts: []*table.Part{part}}
	t.Columns, part.Fields = Columns(c.top.Header, filled)
	for i, field := range part.Fields {
		if types := c.spool.Types(); field < len(types) {
			t.Columns[i].Types = types[field]
		}
	}
	c.top.Account(t, c.Layout)
	repeats := RepeatNotes(c.Origin, c.margins.repeats)
	t.Notes = slices.Concat(t.Notes, c.stack.Notes(c.Origin, c.Layout), repeats, footer.Notes(c.Origin))
	below := Below{Top: c.top, Pages: c.margins.pages, Last: LastRow(&c.spool), Trailers: trailers}
	below.Repeats = func() int { return c.margins.repeats }
	err := below.Account(ctx, t, c.Layout)
	footer.SetAside(t, table.Trailers)
	return t, err
}
