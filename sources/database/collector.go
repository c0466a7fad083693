package database

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// collector spools the rows of one or more results that have the same columns.
type collector struct {
	dialect *sqldb.Dialect
	origin  table.Origin
	// key names the columns of the primary key, if there is one.
	key []string
	// keep chooses the rows to spool. Without it, all are.
	keep func([]table.Cell) bool

	speller
	columns []column
	cells   []table.Cell
	spool   table.Spool
	rows    int
}

func (c *collector) Columns(described []sqldb.Column) error {
	switch {
	case len(described) == 0:
		return fmt.Errorf("%s: the result has no columns; select at least one", c.origin)
	case c.columns != nil && len(described) != len(c.columns):
		return fmt.Errorf("%s: the columns changed while they were being read; run again", c.origin)
	}
	c.columns = nil
	c.cells = make([]table.Cell, len(described))
	for _, column := range described {
		c.columns = append(c.columns, classify(c.dialect, column))
	}
	return nil
}

func (c *collector) Text(row [][]byte) (err error) {
	c.buf = c.buf[:0]
	for i, raw := range row {
		switch column := &c.columns[i]; {
		case raw == nil:
			c.cells[i] = table.Cell{}
		case column.Separator != 0:
			c.cells[i], err = c.fromArray(column, raw)
		default:
			c.cells[i], err = c.fromText(column, raw)
		}
		if err != nil {
			return c.refuse(i, err)
		}
	}
	return c.add()
}

func (c *collector) Values(row []driver.Value) (err error) {
	c.buf = c.buf[:0]
	for i, value := range row {
		if c.cells[i], err = c.fromValue(&c.columns[i], value); err != nil {
			return c.refuse(i, err)
		}
	}
	return c.add()
}

func (c *collector) refuse(column int, err error) error {
	if c.dialect == sqldb.Oracle && errors.Is(err, errNotUTF8) {
		err = errors.New("the text has bytes that the database's character set lacks; " +
			"name the one that it was written in, as with charset=WE8MSWIN1252 in the URL")
	}
	return fmt.Errorf("%s: column %s: %w", c.origin.At(c.rows+1), words.Quote(c.names()[column]), err)
}

func (c *collector) add() error {
	if c.keep != nil && !c.keep(c.cells) {
		return nil
	}
	c.rows++
	if err := c.spool.Add(c.rows, c.cells); err != nil {
		return fmt.Errorf("%s: %w", c.origin.At(c.rows), err)
	}
	return nil
}

func (c *collector) names() []string {
	names := make([]string, len(c.columns))
	for i, column := range c.columns {
		names[i] = column.Name
		if strings.TrimSpace(column.Name) == "" || column.Name == "?column?" {
			names[i] = fmt.Sprintf("column %d", i+1)
		}
	}
	return names
}

func (c *collector) table() *table.Table {
	t := c.spool.Table(c.origin, c.names())
	t.Parts[0].Layout = c.layout()
	t.KeepsNull = c.dialect != sqldb.Oracle // which stores empty text as null
	for i, column := range c.columns {
		if at := slices.Index(c.key, column.Name); at >= 0 {
			t.Columns[i].Key = table.KeyPart{Number: at + 1, Of: len(c.key)}
		}
		// The type of a list's cell does not show that of its items.
		if types := &t.Columns[i].Types; types.Has(table.TypeList) && (column.kind == text || column.kind == padded) {
			*types = types.With(table.TypeText)
		}
	}
	return t
}
