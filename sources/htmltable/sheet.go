package htmltable

import (
	"bytes"
	"math"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/input"
	"github.com/tieout-dev/tieout/sources/workbook"
)

// sheet gives rows and columns to the cells and lines of a page.
type sheet struct {
	rows  workbook.Rows
	shape workbook.Shape
	// grids are the open tables, outermost first.
	grids []grid
	cell  cell
	text  shownText // of the open cell, or else of the line outside any

	last      int   // the number of the last row that was begun
	filled    int   // how many cells of the pending row are
	tableRows int   // how many rows of tables were filled
	spanned   int64 // how many places spans have covered
}

// grid is an open table.
type grid struct {
	inRow       bool
	row, column int // row counts the table's own, and column is that of the next cell
	// covered holds, by column, the last row that a cell above reaches down to.
	covered []int
	// growing are the merged ranges that may reach further down.
	growing []growth
	// hasRecords is set once a row has had several filled cells.
	hasRecords bool
}

// growth is one of the shape's merged ranges, and the last row of its table that it reaches.
type growth struct{ merged, lastRow int }

func (s *sheet) grid() *grid { return &s.grids[len(s.grids)-1] }

func (s *sheet) startTable() error {
	if len(s.grids) > 0 {
		// The table around it only places it, so that one's spans say nothing about the rows to come.
		if err := s.endSection(); err != nil {
			return err
		}
	}
	err := s.endLine()
	s.grids = append(s.grids, grid{})
	return err
}

func (s *sheet) endTable() error {
	err := s.endSection()
	s.grids = s.grids[:len(s.grids)-1]
	s.last++ // A blank row sets it apart from what follows.
	return err
}

// endSection ends a part of a table such as its head, which no span reaches out of.
func (s *sheet) endSection() error {
	err := s.endRow()
	g := s.grid()
	g.covered, g.growing = g.covered[:0], g.growing[:0]
	return err
}

// endLine makes a row of the text that is in no cell.
func (s *sheet) endLine() error {
	if len(s.grids) > 0 && s.grid().inRow {
		// It stands between cells, and waits for the row to end.
		s.text.separate(' ')
		return nil
	}
	if len(bytes.TrimSpace(s.text.bytes)) == 0 {
		s.text.reset()
		return nil
	}
	s.last++
	s.rows.Number = s.last
	if err := s.place(0, s.text.take(), table.Untyped, table.General); err != nil {
		return err
	}
	return s.rows.Flush()
}

func (s *sheet) place(column int, value []byte, kind table.Type, format table.Format) error {
	start := len(s.rows.Text)
	s.rows.Text = append(s.rows.Text, value...)
	err := s.rows.Place(column, s.rows.Text[start:], kind, format)
	if !utf8.Valid(value) {
		err = input.ErrNotUTF8
	}
	if err != nil {
		return s.rows.InCell(column, err)
	}
	return nil
}

func (s *sheet) startRow(hidden bool) error {
	if err := s.endRow(); err != nil {
		return err
	}
	g := s.grid()
	g.inRow, g.row, g.column = true, g.row+1, 0
	s.last++
	s.rows.Number, s.filled = s.last, 0
	if hidden {
		s.shape.HideRows(s.last, s.last)
	}
	growing := g.growing[:0]
	for _, m := range g.growing {
		if m.lastRow >= g.row {
			s.shape.Merged[m.merged].Rows.Last = s.last
			growing = append(growing, m)
		}
	}
	g.growing = growing
	return s.spend(len(growing))
}

func (s *sheet) endRow() error {
	if err := s.endCell(); err != nil {
		return err
	}
	if g := s.grid(); g.inRow {
		g.inRow, g.hasRecords = false, g.hasRecords || s.filled > 1
		s.tableRows += min(s.filled, 1)
		if err := s.rows.Flush(); err != nil {
			return err
		}
	}
	return s.endLine()
}

func (s *sheet) startCell() error {
	err := s.endCell()
	g := s.grid()
	if err == nil && !g.inRow {
		err = s.startRow(false)
	}
	from := g.column
	for g.column < len(g.covered) && g.covered[g.column] >= g.row {
		g.column++
	}
	s.cell.start(g.column)
	s.cell.before = append(s.cell.before, s.text.take()...)
	if err != nil {
		return err
	}
	return s.spend(g.column - from)
}

// span covers the places that the cell just started takes up.
func (s *sheet) span() error {
	g, c := s.grid(), &s.cell
	g.column += c.across
	if g.column > table.MaxColumns {
		return s.rows.InCell(c.column, table.ErrTooManyColumns)
	}
	if c.across == 1 && c.down == 1 {
		return nil
	}
	if !c.overflows {
		s.shape.Merged = append(s.shape.Merged, workbook.Range{
			Rows:    workbook.Span{First: s.last, Last: s.last},
			Columns: workbook.Span{First: c.column, Last: g.column - 1},
		})
	}
	if c.down == 1 {
		return nil
	}
	lastRow := g.row + c.down - 1
	if c.down == 0 {
		lastRow = math.MaxInt
	}
	if !c.overflows {
		g.growing = append(g.growing, growth{len(s.shape.Merged) - 1, lastRow})
	}
	added := max(0, g.column-len(g.covered))
	g.covered = append(g.covered, make([]int, added)...)
	for column := c.column; column < g.column; column++ {
		g.covered[column] = max(g.covered[column], lastRow)
	}
	return s.spend(added + c.across)
}

// spend counts work that spans cause, which a few bytes can make much of.
func (s *sheet) spend(places int) error {
	s.spanned += int64(places)
	if s.spanned > s.rows.Limit {
		return table.ErrUnpacksTooFar
	}
	return nil
}

func (s *sheet) endCell() error {
	c := &s.cell
	if !c.open {
		return nil
	}
	c.open = false
	shown := s.text.take()
	value, kind := c.value(shown)
	format := table.General
	if kind == table.TypeNumber {
		format = c.unit(shown)
		if format == table.General && bytes.ContainsFunc(shown, isCurrencySign) {
			value, kind = shown, table.Untyped // only its text can keep a currency that is not known
		}
	}
	var err error
	if len(bytes.TrimSpace(value)) > 0 {
		s.filled++
		err = s.place(c.column, value, kind, format)
	}
	s.text.add(c.before)
	s.text.separate(' ')
	if err != nil {
		return err
	}
	return s.spend(len(c.before))
}
