package grid

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// ErrEmpty says that there was no filled row, not even a header.
var ErrEmpty = errors.New("it is empty; a table with no rows still needs its header")

// Collector makes a table of rows that arrive as cells, such as a sheet's.
type Collector struct {
	Origin table.Origin
	Layout Options

	// The first rows wait here until the header has been found among them.
	sample      []Row
	sampleCells [][]table.Cell
	started     bool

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
	c.top = SplitTop(c.sample, at)
	for i := at + 1; i < len(c.sample); i++ {
		if err := c.addData(c.sample[i].Line, c.sampleCells[i]); err != nil {
			return err
		}
	}
	return nil
}

func (c *Collector) addData(line int, cells []table.Cell) error {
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

// Table returns the table, once all rows have been added.
func (c *Collector) Table() (*table.Table, error) {
	if len(c.sample) == 0 {
		return nil, ErrEmpty
	}
	if !c.started {
		if err := c.start(); err != nil {
			return nil, err
		}
	}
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
	t.Notes = slices.Concat(t.Notes, footer.Notes(c.Origin), FooterNotes(part, LastRow(&c.spool), c.Layout))
	return t, nil
}
