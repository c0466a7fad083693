// Package spelling infers how each column of a source writes numbers and dates.
package spelling

import (
	"bytes"
	"context"
	"slices"
	"sync/atomic"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
)

// Survey counts the shapes of the cells in each column of a table.
type Survey struct {
	table   *table.Table
	columns []shapes
	// Whole is set once every row has been looked at.
	Whole bool
	// local is set if the first rows showed any local spelling.
	local bool
	// doubted marks the columns where a cell such as 1.234 was relied on.
	doubted []atomic.Bool
}

// shapes counts the cells of one column by shape.
type shapes [table.Shapes]int

func (s *shapes) any(of ...table.Shape) bool { return s.sum(of...) > 0 }

// shaped reports whether any cell looks like a number or a date.
func (s *shapes) shaped() bool { return slices.Max(s[table.Blank+1:]) > 0 }

func (s *shapes) sum(of ...table.Shape) int {
	sum := 0
	for _, shape := range of {
		sum += s[shape]
	}
	return sum
}

const (
	// sampleRows is how many rows show whether a table is worth a whole survey.
	sampleRows = 500
	// smallTable is the size up to which a whole survey takes no time worth saving.
	smallTable = 1 << 20
)

// Sample surveys the first rows, and the rest only if those leave something open.
// Its user must call Complete on meeting a cell that HasNewShape it.
func Sample(ctx context.Context, t *table.Table, progress *table.Progress) (*Survey, error) {
	if t.Census != nil {
		return fromCensus(t), nil
	}
	s := &Survey{table: t, columns: make([]shapes, len(t.Columns)), doubted: make([]atomic.Bool, len(t.Columns))}
	if t.KeepsNull || t.Size() <= smallTable {
		// A database gives its rows in any order, so the first ones must not decide anything.
		return s, s.Complete(ctx, progress)
	}
	var counter counter
	err := t.Scan(ctx, 1, func(_, part int, block *table.Block) error {
		counter.count(t, part, block, block.Rows[:min(len(block.Rows), sampleRows)], s.columns)
		return table.ErrStop
	})
	if err != nil {
		return nil, err
	}
	// Until some value shows what the point marks, any column may yet show 1.234 to be thousands.
	if slices.ContainsFunc(s.columns, func(c shapes) bool { return c.any(table.PointOrMark) }) &&
		!slices.ContainsFunc(s.columns, func(c shapes) bool { return c.showsPoint() || c.showsComma() }) {
		return s, s.Complete(ctx, progress)
	}
	for c, d := range s.Decide() {
		s.local = s.local || d.Spelling != table.Spelling{}
		if d.Spelling.Undecided() || d.Lists || d.Note != nil || d.Weak && !s.semicolons() || s.borrows(c) {
			return s, s.Complete(ctx, progress)
		}
	}
	// A column that is empty so far may yet need the spelling of the others.
	if s.local && slices.ContainsFunc(s.columns, func(c shapes) bool { return !c.any(table.NoShape) && !c.shaped() }) {
		return s, s.Complete(ctx, progress)
	}
	return s, nil
}

// borrows reports whether a column has values with two meanings, and none of its own to choose by.
func (s *Survey) borrows(column int) bool {
	c := &s.columns[column]
	return c.any(table.DayOrMonth) && c.order() == 0 ||
		c.any(table.CommaOrMark, table.MarkedOrNot) && c.mark(s.semicolons()) == 0
}

// HasNewShape reports whether a cell of a column could change what the rows surveyed so far decided.
func (s *Survey) HasNewShape(parser *table.Parser, column int, cell table.Cell) bool {
	switch {
	case s.Whole:
		return false
	case cell.Type == table.TypeList:
		return slices.ContainsFunc(table.Elements(cell), func(element table.Cell) bool {
			return s.HasNewShape(parser, column, element)
		})
	}
	shape := parser.Shape(cell)
	marks := shape == table.PlainPoint || shape == table.PointOrMark || shape == table.BadNumber
	return s.columns[column][shape] == 0 && (shape.Local() || s.local && marks)
}

func (s *Survey) semicolons() bool {
	return slices.ContainsFunc(s.table.Parts, func(p *table.Part) bool { return p.Separator == ";" })
}

// Complete surveys every row, unless that has been done.
func (s *Survey) Complete(ctx context.Context, progress *table.Progress) error {
	if s.Whole {
		return nil
	}
	t := s.table
	workers := parallel.Workers()
	counters := make([]counter, workers)
	counts := make([][]shapes, workers)
	progress.Expect(t.Size())
	err := t.Scan(ctx, workers, func(worker, part int, block *table.Block) error {
		if counts[worker] == nil {
			counts[worker] = make([]shapes, len(t.Columns))
		}
		counters[worker].count(t, part, block, block.Rows, counts[worker])
		progress.Advance(int64(len(block.Data)))
		t.Parts[part].Rows.Release(block)
		return nil
	})
	clear(s.columns)
	for _, columns := range counts {
		for c := range columns {
			for shape, n := range columns[c] {
				s.columns[c][shape] += n
			}
		}
	}
	s.Whole = err == nil
	return err
}

type counter struct {
	splitter table.Splitter
	parser   table.Parser
}

func (c *counter) count(t *table.Table, part int, block *table.Block, rows []table.Span, into []shapes) {
	projection := t.Parts[part].ProjectAll()
	for _, span := range rows {
		for i, cell := range c.splitter.Split(projection, block.Row(span)) {
			if isNull(&t.Columns[i], cell) {
				continue
			}
			if cell.Type != table.TypeList {
				into[i][c.parser.Shape(cell)]++
				continue
			}
			for _, element := range table.Elements(cell) {
				into[i][c.parser.Shape(element)]++
			}
		}
	}
}

func isNull(column *table.Column, cell table.Cell) bool {
	return column.Reading.Nulls != "" && column.Reading.Nulls.Has(bytes.TrimSpace(cell.Bytes))
}

// HasDates reports whether a column has dates, in any spelling.
func (s *Survey) HasDates(column int) bool {
	counts := &s.columns[column]
	return counts.any(table.PlainDate, table.ClearDate, table.DayFirstDate, table.MonthFirstDate, table.DayOrMonth)
}

// HasNumbers reports whether a column has plain numbers.
func (s *Survey) HasNumbers(column int) bool {
	return s.columns[column].any(table.Whole, table.PlainPoint, table.PointOrMark)
}

// HasOnlyWords reports whether a column has words, and nothing that looks like a number or a date.
func (s *Survey) HasOnlyWords(column int) bool {
	counts := &s.columns[column]
	return counts.any(table.NoShape) && !counts.shaped()
}
