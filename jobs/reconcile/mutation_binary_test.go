package reconcile_test

import (
	"io"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/sources/workbook/biff"
	"github.com/tieout-dev/tieout/sources/workbook/biff/bifftest"
)

func init() {
	const sheet = grid | hasFormulas
	excel95 := func(b bifftest.Book) []byte { return bifftest.Container("Book", b.Stream(biff.Version5)) }
	for name, f := range map[string]struct {
		reader string
		save   func(bifftest.Book) []byte
	}{
		"Excel 97":     {"xls", bifftest.Book.XLS},
		"Excel 95":     {"xls", excel95},
		"binary Excel": {"xlsb", bifftest.Book.XLSB},
	} {
		one := format{reader: f.reader, extension: f.reader, holds: sheet, write: binaryBook(f.save, false)}
		formats[name] = one
		one.holds, one.write = sheet|hasOtherSheet, binaryBook(f.save, true)
		formats[name+", two sheets"] = one
	}
}

func binaryBook(save func(bifftest.Book) []byte, twoSheets bool) func(*feed, string) {
	return inFile(func(f *feed, w io.Writer) {
		rows := binaryRows(f.lines())
		header := len(f.above)
		rows[header] = append(rows[header], "gross")
		for i := range f.rows {
			formula := bifftest.Formula{Tokens: tokensOf(f.formulas[i]), Result: 0.0}
			rows[header+1+i] = append(rows[header+1+i], formula)
		}
		book := bifftest.Book{Sheets: []bifftest.Sheet{{Name: "Sheet1", Rows: rows}}, Uncalculated: true}
		if twoSheets {
			book.Sheets = append(book.Sheets, bifftest.Sheet{Name: "More", Hidden: true, Rows: binaryRows(f.otherSheet)})
		}
		must(w.Write(save(book)))
	})
}

func binaryRows(lines [][]string) [][]any {
	rows := make([][]any, len(lines))
	for y, line := range lines {
		for x, text := range line {
			var cell any = text
			if amount, err := strconv.ParseFloat(text, 64); err == nil && x == amountColumn {
				cell = amount
			}
			rows[y] = append(rows[y], cell)
		}
	}
	return rows
}

// tokensOf stores a sum of products of numbers.
func tokensOf(formula string) []byte {
	const add, multiply, number = 0x03, 0x05, 0x1f
	if left, right, found := strings.Cut(formula, "+"); found {
		return bifftest.Bytes(tokensOf(left), tokensOf(right), add)
	}
	if left, right, found := strings.Cut(formula, "*"); found {
		return bifftest.Bytes(tokensOf(left), tokensOf(right), multiply)
	}
	return bifftest.Bytes(number, must(strconv.ParseFloat(formula, 64)))
}
