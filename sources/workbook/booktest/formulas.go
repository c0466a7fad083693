package booktest

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/a1"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
)

// ErrBroken is for a book that breaks a promise about formulas.
var ErrBroken = errors.New("a promise is broken")

// Formulas returns those of all the sheets as they are shown, as in B2=A2*2.
func Formulas(book workbook.Book) (string, error) {
	var words []string
	work := 0
	for _, sheet := range book.Sheets() {
		sheet.Formulas = true
		_, err := book.Read(context.Background(), sheet, nil, func(number int, cells []table.Cell) error {
			for column, cell := range cells {
				form := cell.Format.Formula()
				work += 1 + len(form)
				if work > 50_000 {
					return ErrLong
				}
				if err := CheckFormula(number, cell, true); err != nil {
					return err
				}
				if form != "" {
					words = append(words, fmt.Sprint(table.Letters(column), number, a1.Shown(form, number)))
				}
			}
			return nil
		})
		if err != nil {
			return "", err
		}
	}
	return strings.Join(words, " "), nil
}

// CheckFormula returns ErrBroken if a cell has a formula that nobody asked for, or that could not be stored and shown.
func CheckFormula(row int, cell table.Cell, asked bool) error {
	form := cell.Format.Formula()
	if form != "" && (!asked || cell.Type == table.Untyped || !utf8.ValidString(a1.Shown(form, row))) {
		return fmt.Errorf("%w: row %d has a %s cell with the formula %q", ErrBroken, row, cell.Type, form)
	}
	return nil
}

// CheckedFormulas is Formulas, and fails the test if a promise is broken.
func CheckedFormulas(t *testing.T, book workbook.Book) (string, error) {
	t.Helper()
	all, err := Formulas(book)
	if errors.Is(err, ErrBroken) {
		t.Fatal(err)
	}
	return all, err
}
