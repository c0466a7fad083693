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
	// whole marks the columns in which every cell has been counted.
	whole []bool
	// seen has, by column, the shapes that See was shown.
	seen []atomic.Uint32
}

// shapes counts the cells of one column by shape.
type shapes [table.Shapes]int

func (s *shapes) any(of ...table.Shape) bool { return s.sum(of...) > 0 }

// shaped reports whether any cell looks like a number or a date.
func (s *shapes) shaped() bool { return slices.Max(s[table.Whole:]) > 0 }

func (s *shapes) sum(of ...table.Shape) int {
	sum := 0
	for _, shape := range of {
		sum += s[shape]
	}
	return sum
}

// numbers counts the cells that are numbers in some spelling.
func (s *shapes) numbers() int {
	return s.sum(table.Whole, table.PlainPoint, table.PointOrMark, table.Marked, table.MarkedPoint, table.MarkedOrNot,
		table.CommaOrMark, table.BareComma, table.MarkedComma, table.Dotted, table.Address)
}

func newSurvey(t *table.Table) *Survey {
	n := len(t.Columns)
	return &Survey{table: t, columns: make([]shapes, n), whole: make([]bool, n), seen: make([]atomic.Uint32, n)}
}

// Take surveys every row.
func Take(ctx context.Context, t *table.Table, progress *table.Progress) (*Survey, error) {
	if t.Census != nil {
		return fromCensus(t), nil
	}
	s := newSurvey(t)
	return s, s.CompleteAll(ctx, progress)
}

// CompleteAll is Complete for every column.
func (s *Survey) CompleteAll(ctx context.Context, progress *table.Progress) error {
	return s.Complete(ctx, s.every(), progress)
}

func (s *Survey) every() []int {
	columns := make([]int, len(s.columns))
	for c := range columns {
		columns[c] = c
	}
	return columns
}

// Complete surveys every row of some columns, unless that has been done.
func (s *Survey) Complete(ctx context.Context, columns []int, progress *table.Progress) error {
	columns = slices.DeleteFunc(slices.Clone(columns), s.Whole)
	if len(columns) == 0 {
		return nil
	}
	t := s.table
	counters := make([]counter, parallel.Workers())
	progress.Expect(t.Size())
	err := t.Scan(ctx, len(counters), func(worker, part int, block *table.Block) error {
		counters[worker].count(t, part, block, block.Rows, columns)
		progress.Advance(int64(len(block.Data)))
		t.Parts[part].Rows.Release(block)
		return nil
	})
	if err != nil {
		return err
	}
	for _, c := range columns {
		s.columns[c] = shapes{}
		s.whole[c] = true
	}
	for i := range counters {
		s.add(&counters[i], columns)
	}
	return nil
}

// Whole reports whether every cell of a column has been counted.
func (s *Survey) Whole(column int) bool { return s.whole[column] }

func (s *Survey) add(from *counter, columns []int) {
	for i := range from.counts {
		for shape, n := range from.counts[i] {
			s.columns[columns[i]][shape] += n
		}
	}
}

// counter is one goroutine's share of a survey.
type counter struct {
	splitter table.Splitter
	parser   table.Parser
	counts   []shapes
}

func (c *counter) count(t *table.Table, part int, block *table.Block, rows []table.Span, columns []int) {
	if c.counts == nil {
		c.counts = table.Apart[shapes](len(columns))
	}
	projection := t.Parts[part].Project(columns)
	for _, span := range rows {
		cells := c.splitter.Split(projection, block.Row(span))
		for i := range cells {
			switch cell := &cells[i]; {
			case isNull(&t.Columns[columns[i]], cell):
			case cell.Type != table.TypeList:
				c.counts[i][c.parser.Shape(*cell)]++
			default:
				for _, element := range table.Elements(*cell) {
					c.counts[i][c.parser.Shape(element)]++
				}
			}
		}
	}
}

func isNull(column *table.Column, cell *table.Cell) bool {
	return column.Reading.Nulls != "" && column.Reading.Nulls.Has(bytes.TrimSpace(cell.Bytes))
}

func (s *Survey) semicolons() bool {
	return slices.ContainsFunc(s.table.Parts, func(p *table.Part) bool { return p.Separator == ";" })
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

// HasAnyNumbers reports whether a column has numbers, in any spelling.
func (s *Survey) HasAnyNumbers(column int) bool { return s.columns[column].numbers() > 0 }

// HasPoints reports whether a column has plain numbers with a point.
func (s *Survey) HasPoints(column int) bool {
	return s.columns[column].any(table.PlainPoint, table.PointOrMark)
}

// HasOnlyWords reports whether a column has words, and nothing that looks like a number or a date.
func (s *Survey) HasOnlyWords(column int) bool {
	counts := &s.columns[column]
	return counts.any(table.NoShape, table.Code) && !counts.shaped()
}

// Filled reports whether a column has any value.
func (s *Survey) Filled(column int) bool { return s.HasOnlyWords(column) || s.columns[column].shaped() }

// HasCodes reports whether a column has codes such as 1.2.3 or V45.81.
func (s *Survey) HasCodes(column int) bool { return s.codes(column) > 0 }

// OfCodes reports whether a column has too many codes for them to be slips among amounts.
func (s *Survey) OfCodes(column int) bool {
	const numbersPerCode = 20
	return s.HasCodes(column) && numbersPerCode*s.codes(column) >= s.columns[column].numbers()
}

func (s *Survey) codes(column int) int {
	counts := &s.columns[column]
	if counts.showsComma() || s.table.Columns[column].Reading.Spelling.Decimal == table.DecimalComma {
		return counts[table.Code]
	}
	return counts.sum(table.Code, table.Address)
}
