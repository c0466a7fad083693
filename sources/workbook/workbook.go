// Package workbook is what all formats of workbook share: the interface that they
// are read through, number formats, and the spelling of typed cells.
package workbook

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// Book is an open workbook. Several goroutines may read its sheets at once.
type Book interface {
	// Sheets returns the worksheets in the order of their tabs. There is at least one.
	Sheets() []Sheet
	// Read calls row for each row of a sheet that has a filled cell, from the top.
	// An error from row is returned as it is.
	Read(ctx context.Context, sheet Sheet, progress *table.Progress, row RowFunc) (Shape, error)
}

// Sheet is a worksheet of a Book.
type Sheet struct {
	Name   string
	Hidden bool
	// Index is its place among the book's Sheets.
	Index int
	// Formulas is for the caller of Read to set. The cells then carry their formulas in their
	// formats, and one with a formula counts as filled.
	Formulas bool
}

// RowFunc takes a row and its number, from 1. The cells are indexed by column,
// end with the last filled one, and are valid only during the call.
type RowFunc func(number int, cells []table.Cell) error

// Shape is how a sheet is laid out. Most formats tell this only after the cells.
type Shape struct {
	// Merged are ranges that show as one cell. Their cells are delivered as they are stored,
	// so as a rule only the first is filled.
	Merged []Range
	// HiddenRows are those that are hidden or filtered out, in order.
	HiddenRows []Span
}

// Span is the rows or columns from First to Last. Rows count from 1, and column A is 0.
type Span struct{ First, Last int }

// Range is a rectangle of cells.
type Range struct{ Rows, Columns Span }

// HideRows adds some rows that lie below those hidden so far.
func (s *Shape) HideRows(first, last int) {
	if n := len(s.HiddenRows); n > 0 && s.HiddenRows[n-1].Last+1 >= first {
		s.HiddenRows[n-1].Last = last
		return
	}
	s.HiddenRows = append(s.HiddenRows, Span{first, last})
}

// Filled reports whether any cell of a sheet is not blank, or has a formula that the sheet is asked for.
func Filled(book Book, sheet Sheet) (bool, error) {
	_, err := book.Read(context.Background(), sheet, nil, func(_ int, cells []table.Cell) error {
		if slices.ContainsFunc(cells, func(c table.Cell) bool { return !c.Blank() || c.Format.HasFormula() }) {
			return table.ErrStop
		}
		return nil
	})
	if errors.Is(err, table.ErrStop) {
		return true, nil
	}
	return false, err
}

// Repair is the remedy for a damaged workbook.
const Repair = "get a fresh copy, or open it in a spreadsheet program and save it again"

// Damaged returns the error for a workbook that breaks the rules of its format.
func Damaged(format string, args ...any) error {
	return fmt.Errorf("the workbook is damaged: %s; %s", fmt.Sprintf(format, args...), Repair)
}
