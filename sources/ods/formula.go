package ods

import (
	"bytes"
	"strings"

	"github.com/tieout-dev/tieout/internal/a1"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/workbook"
)

var (
	dialect = words.Pattern(`^[a-z]+:=`)
	// formulaPart matches quoted text whole, so that nothing in it passes for a reference or a separator.
	formulaPart = words.Pattern(`"[^"]*"|\[(?:'[^']*'|[^\]'])*\]|[;|]`)
	rangeEnd    = words.Pattern(`\$?((?:'[^']*')+|[^\[:.']*)\.([^:\]]*)`)
)

// appendFormula appends a formula as an .xlsx has it: of:=SUM([.A1:.B2];3) is =SUM(A1:B2,3).
func appendFormula(dst, formula []byte) []byte {
	if excel, isExcel := bytes.CutPrefix(formula, []byte("msoxl:")); isExcel && !bytes.Contains(excel, []byte("[.")) {
		return append(dst, excel...)
	}
	text := strings.TrimPrefix(string(formula[len(dialect().Find(formula)):]), "=")
	text = formulaPart().ReplaceAllStringFunc(text, func(part string) string {
		switch part[0] {
		case ';':
			return ","
		case '|':
			return ";" // between the rows of an array
		case '[':
			return rangeEnd().ReplaceAllStringFunc(part[1:len(part)-1], withSheet)
		}
		return part
	})
	return append(append(dst, '='), text...)
}

func withSheet(end string) string {
	parts := rangeEnd().FindStringSubmatch(end)
	if parts[1] == "" {
		return parts[2]
	}
	return parts[1] + "!" + parts[2]
}

// placedFormula is a formula and the columns that have it.
type placedFormula struct {
	text    string
	columns workbook.Span
	// arrayRows and arrayColumns are 0 unless it is an array.
	arrayRows, arrayColumns int
}

// keepFormula gives the formula of the cell just read to the columns from the current one up to another.
func (r *sheetReader) keepFormula(until int) {
	c := &r.cell
	r.formulas = append(r.formulas, placedFormula{
		text:         string(appendFormula(nil, c.formula)),
		columns:      workbook.Span{First: r.column, Last: until - 1},
		arrayRows:    c.arrayRows,
		arrayColumns: c.arrayColumns,
	})
}

// placeFormulas gives the pending row the formulas of the row just read.
func (r *sheetReader) placeFormulas() error {
	row := r.rows.Number
	for _, f := range r.formulas {
		form := a1.Relative(f.text, row)
		for column := f.columns.First; column <= f.columns.Last; column++ {
			var err error
			if f.arrayRows > 0 {
				err = r.rows.PlaceArray(workbook.RangeAt(row, column, f.arrayRows, f.arrayColumns), form)
			} else {
				err = r.rows.PlaceFormula(column, form)
			}
			if err != nil {
				return r.rows.InCell(column, err)
			}
		}
	}
	return nil
}
