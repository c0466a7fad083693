package spreadsheetml

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/internal/a1"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/workbook/archive"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

var (
	// formulaWord matches quoted text and names whole, so that nothing in them passes for a reference.
	formulaWord = words.Pattern(`"[^"]*"|'[^']*'|(?:[\pL\d_.:]|\[-?\d+\])+[(!]?`)
	reference   = words.Pattern(`^(?:(R)(\d{0,7}|\[-?\d{1,7}\]))?(?:(C)(\d{0,5}|\[-?\d{1,5}\]))?$`)
)

// appendFormula appends a cell's formula as an .xlsx has it: =RC[-1]*R1C1 in B2 is =A2*$A$1.
func appendFormula(dst, formula []byte, row, column int) []byte {
	text := formulaWord().ReplaceAllStringFunc(strings.TrimPrefix(string(formula), "="), func(word string) string {
		if word[0] == '"' || word[0] == '\'' {
			return word
		}
		ends := strings.Split(word, ":")
		for i, end := range ends {
			letters, digits, ok := parseReference(end, row, column)
			switch {
			case !ok:
			case len(ends) == 1 && (letters == "" || digits == ""):
				ends[i] = letters + digits + ":" + letters + digits // a whole row or column
			default:
				ends[i] = letters + digits
			}
		}
		return strings.Join(ends, ":")
	})
	return append(append(dst, '='), text...)
}

// parseReference returns the column and the row that a word refers to. It may lack one of them.
func parseReference(word string, row, column int) (letters, digits string, ok bool) {
	parts := reference().FindStringSubmatch(word)
	if parts == nil || word == "" {
		return "", "", false
	}
	rowMark, y := coordinate(parts[2], row)
	columnMark, x := coordinate(parts[4], column+1)
	if parts[1] != "" {
		digits = rowMark + strconv.Itoa(y)
	}
	if parts[3] != "" {
		letters = columnMark + table.Letters(x-1)
	}
	return letters, digits, x >= 1 && y >= 1
}

// coordinate reads 5, [-1] or nothing, as seen from a row or column that counts from 1.
func coordinate(text string, from int) (mark string, n int) {
	n, _ = strconv.Atoi(strings.Trim(text, "[]")) // Nothing is 0.
	if text == "" || text[0] == '[' {
		return "", from + n
	}
	return "$", n
}

// placeFormula gives the cell just read its formula.
func (r *sheetReader) placeFormula() error {
	row := r.rows.Number
	form := a1.Relative(string(appendFormula(nil, r.formula, row, r.column)), row)
	if len(r.array) == 0 {
		return r.rows.PlaceFormula(r.column, form)
	}
	area := workbook.RangeAt(row, r.column, 1, 1)
	if stated, err := workbook.ParseRange(string(appendFormula(nil, r.array, row, r.column)[1:])); err == nil {
		area = workbook.RangeAt(row, r.column, stated.Rows.Len(), stated.Columns.Len())
	}
	return r.rows.PlaceArray(area, form)
}

// readNames reads the defined names within the element just started. They are a sheet's if they are inside it.
func readNames(s *xmlscan.Scanner, sheet string, into *workbook.Definitions) {
	for element := range archive.Children(s) {
		switch string(element) {
		case "Names":
			readNames(s, sheet, into)
		case "Worksheet":
			readNames(s, string(s.Attr("Name")), into)
		case "NamedRange":
			formula := bytes.Clone(s.Attr("RefersTo"))
			form := func() string { return a1.Relative(string(appendFormula(nil, formula, 1, 0)), 1) }
			into.Add(sheet, string(s.Attr("Name")), form)
		}
	}
}
