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
	affixes []affixes
	// whole marks the columns in which every cell has been counted.
	whole []bool
	// seen has, by column, the shapes that See was shown.
	seen []atomic.Uint32
}

// shapes counts the cells of one column by shape.
type shapes [table.Shapes]int

func (s *shapes) any(of ...table.Shape) bool { return s.sum(of...) > 0 }

// shaped reports whether any cell looks like a number or a date.
func (s *shapes) shaped() bool { return slices.Max(s[table.Whole:table.Affixed]) > 0 }

func (s *shapes) add(other *shapes) {
	for shape, n := range other {
		s[shape] += n
	}
}

func (s *shapes) truths() int { return s.sum(table.LowerTruth, table.TitleTruth, table.UpperTruth) }

// words counts the filled cells that are no numbers or dates.
func (s *shapes) words() int { return s.sum(table.NoShape, table.Stamp, table.Code) + s.truths() }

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
	return &Survey{
		table:   t,
		columns: make([]shapes, n),
		affixes: make([]affixes, n),
		whole:   make([]bool, n),
		seen:    make([]atomic.Uint32, n),
	}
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
	err := t.ScanColumns(ctx, columns, progress, func(worker, part int, block *table.Block) {
		counters[worker].count(t, part, block, block.Rows, columns)
	})
	if err != nil {
		return err
	}
	for _, c := range columns {
		s.whole[c] = true
	}
	s.setAll(columns, counters)
	return nil
}

// Whole reports whether every cell of a column has been counted.
func (s *Survey) Whole(column int) bool { return s.whole[column] }

// setAll replaces what is known of some columns by what the counters found in them.
func (s *Survey) setAll(columns []int, counters []counter) {
	for i, c := range columns {
		var all tally
		for j := range counters {
			if counts := counters[j].counts; counts != nil {
				all.shapes.add(&counts[i].shapes)
				all.affixes.add(&counts[i].affixes)
			}
		}
		s.set(c, &all)
	}
}

func (s *Survey) set(column int, counted *tally) {
	counted.affixes.settle(&counted.shapes, s.table.Columns[column].Reading.Spelling)
	s.columns[column], s.affixes[column] = counted.shapes, counted.affixes
}

// tally is the count of some cells of one column.
type tally struct {
	shapes  shapes
	affixes affixes
	// inWorkbook is set if the cells are a workbook's.
	inWorkbook bool
	// format is that of the latest number to have one, and unit is its unit.
	format table.Format
	unit   *table.Unit
}

// count adds n cells like one. Unless unwraps is set, a wrapped cell is words.
func (t *tally) count(parser *table.Parser, cell *table.Cell, n int, unwraps bool) {
	shape := parser.Shape(*cell)
	if shape >= table.Affixed {
		shape = t.countWithin(parser, *cell, shape, n, unwraps)
	} else if shape >= table.Whole && cell.Bytes[0] == '-' && cell.Type <= table.TypeText {
		t.affixes.negatives = true
	}
	switch {
	case shape == table.NoShape:
		if table.IsLabel(cell.Bytes) {
			t.affixes.labels += n
		}
	case shape < table.Whole || shape > table.Address || shape == table.PlainDate:
	case cell.Format.Bare() != table.General:
		t.countFormatted(cell, n)
	case !table.IsZero(cell.Bytes):
		t.affixes.marking.bare += n
	}
	t.shapes[shape] += n
}

// countFormatted counts what the format of a number says.
func (t *tally) countFormatted(cell *table.Cell, n int) {
	if cell.Format != t.format {
		t.format, t.unit = cell.Format, cell.Format.Unit()
	}
	unit := t.unit
	if cell.Type != table.TypeNumber {
		unit = table.General.Unit() // text is shown as it is
	}
	if t.affixes.countTyped(unit, table.IsZero(cell.Bytes), t.inWorkbook, n) {
		t.shapes[table.Affixed] += n
	}
}

// countWithin counts what a wrapped or affixed cell holds, and returns the shape that is left to count.
func (t *tally) countWithin(parser *table.Parser, cell table.Cell, shape table.Shape, n int, unwraps bool) table.Shape {
	parser.Reset()
	if shape == table.Wrapped {
		if !unwraps {
			return table.NoShape
		}
		t.shapes[table.Wrapped] += n
		cell = parser.Unwrap(cell)
		shape = parser.Shape(cell)
	}
	if shape == table.Affixed {
		amount, _ := parser.Amount(cell)
		t.affixes.count(&amount, n)
	}
	return shape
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

// HasStamps reports whether a column has text that is a timestamp only beside one.
func (s *Survey) HasStamps(column int) bool { return s.columns[column].any(table.Stamp) }

// Cases is a set of the ways to write true and false: in small letters, in capitals, or mixed.
type Cases uint8

// Truths describes the cells of a column that are true or false, as text.
type Truths struct {
	Cases Cases
	// Count is how many they are, and Others how many other words the column has.
	Count, Others int
}

// Truths returns those of a column.
func (s *Survey) Truths(column int) Truths {
	counts := &s.columns[column]
	truths := Truths{Count: counts.truths(), Others: counts.words() - counts.truths()}
	for i, shape := range []table.Shape{table.LowerTruth, table.TitleTruth, table.UpperTruth} {
		if counts.any(shape) {
			truths.Cases |= 1 << i
		}
	}
	return truths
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
	return counts.words() > 0 && !counts.shaped()
}

// Filled reports whether a column has any value.
func (s *Survey) Filled(column int) bool { return s.HasOnlyWords(column) || s.columns[column].shaped() }

// HasCodes reports whether a column has codes such as 1.2.3 or V45.81.
func (s *Survey) HasCodes(column int) bool { return s.codes(column) > 0 }

// numbersPerCode is how many numbers it takes for a code among them to be a slip.
const numbersPerCode = 20

// OfCodes reports whether a column has too many codes for them to be slips among amounts.
func (s *Survey) OfCodes(column int) bool {
	return s.HasCodes(column) && numbersPerCode*s.codes(column) >= s.columns[column].numbers()
}

func (s *Survey) codes(column int) int {
	counts := &s.columns[column]
	if counts.showsComma() || s.table.Columns[column].Reading.Spelling.Decimal == table.DecimalComma {
		return counts[table.Code]
	}
	return counts.sum(table.Code, table.Address)
}
