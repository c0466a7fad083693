package grid

import (
	"bytes"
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
	found int
	stack Stack
	top   Top
	spool table.Spool
	rows  int
	// firstFilled gives, by field, the first row that fills it, counting from 1.
	firstFilled []int
}

// Add takes the next row. It does not keep cells.
func (c *Collector) Add(line int, cells []table.Cell) error {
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
	c.top = c.stack.Top()
	for i := c.stack.Last + 1; i < len(c.sample); i++ {
		if err := c.addData(c.sample[i].Line, c.sampleCells[i]); err != nil {
			return err
		}
	}
	return nil
}

func (c *Collector) addData(line int, cells []table.Cell) (err error) {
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
func (c *Collector) table() *table.Table {
	footer := LeftOut{Setting: "skip_footer"}
	for range min(c.Layout.SkipFooter, c.rows) {
		footer.AddBefore(LastRow(&c.spool).Written(""))
		c.spool.DropLast(1)
	}
	filled := make([]bool, len(c.firstFilled))
	for i, first := range c.firstFilled {
		filled[i] = first > 0 && first <= c.rows-c.Layout.SkipFooter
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
	t.Notes = append(t.Notes, c.stack.Notes(c.Origin, c.Layout)...)
	t.Notes = slices.Concat(t.Notes, footer.Notes(c.Origin), FooterNotes(part, LastRow(&c.spool), c.Layout))
	return t
}
