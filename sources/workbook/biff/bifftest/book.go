// Package bifftest writes small .xls and .xlsb workbooks, for tests and benchmarks.
package bifftest

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
)

// Book is a workbook to write.
type Book struct {
	Sheets   []Sheet
	From1904 bool
	// Uncalculated makes it ask to be calculated on opening.
	Uncalculated bool
}

// Sheet is a worksheet to write.
type Sheet struct {
	Name   string
	Hidden bool
	// Rows hold nil, bool, int, float64, string, Inline, Error, Formula and Styled.
	Rows [][]any
	workbook.Shape
	// Records are written as they are, after the rows.
	Records []byte
}

// Inline is text that is stored in its cell.
type Inline string

// Error is the code of an error.
type Error byte

// Formula has a float64, a bool, a string or an Error as its result.
type Formula struct {
	Tokens []byte
	Result any
}

// Styled is a value with a number format.
type Styled struct {
	Value any
	Code  string
}

// Bytes joins numbers of fixed size, strings and slices as the formats store them. An int is one byte.
func Bytes(fields ...any) []byte {
	var all []byte
	for _, field := range fields {
		switch f := field.(type) {
		case int:
			all = append(all, byte(f))
		case string:
			all = append(all, f...)
		default:
			var err error
			if all, err = binary.Append(all, binary.LittleEndian, f); err != nil {
				panic(err)
			}
		}
	}
	return all
}

// UTF16 returns the units of text.
func UTF16(text string) []uint16 { return utf16.Encode([]rune(text)) }

func flag(set bool, value int) int {
	if set {
		return value
	}
	return 0
}

func (s *Sheet) hides(number int) bool {
	return slices.ContainsFunc(s.HiddenRows, func(rows workbook.Span) bool {
		return rows.First <= number && number <= rows.Last
	})
}

// list numbers texts from 0, in the order in which they are met.
type list struct {
	texts   []string
	numbers map[string]int
}

func (l *list) number(text string) int {
	n, known := l.numbers[text]
	if !known {
		if l.numbers == nil {
			l.numbers = map[string]int{}
		}
		n = len(l.texts)
		l.numbers[text] = n
		l.texts = append(l.texts, text)
	}
	return n
}

// firstFormat is the number of the first format that is not built in.
const firstFormat = 164

// tables are the shared strings and formats of a workbook. Style 0 is plain, and each code has one after that.
type tables struct{ strings, codes list }

func (t *tables) styled(cell any) (value any, style int) {
	if s, ok := cell.(Styled); ok {
		return s.Value, 1 + t.codes.number(s.Code)
	}
	return cell, 0
}

// Dump lists the sheets of a workbook, each on a line with its filled cells and its shape.
func Dump(book workbook.Book) (string, error) {
	var lines []string
	for _, sheet := range book.Sheets() {
		var all []string
		shape, err := book.Read(context.Background(), sheet, nil, func(number int, cells []table.Cell) error {
			for column, cell := range cells {
				text := fmt.Sprintf("%s%d %s %s", table.Letters(column), number, cell.Type, cell.Bytes)
				if cell.Format != table.General {
					text += " as " + cell.Format.String()
				}
				if len(cell.Bytes) > 0 {
					all = append(all, text)
				}
			}
			return nil
		})
		if err != nil {
			return "", err
		}
		if len(shape.Merged)+len(shape.HiddenRows) > 0 {
			all = append(all, fmt.Sprint("merged ", shape.Merged, " hidden ", shape.HiddenRows))
		}
		if sheet.Hidden {
			sheet.Name += " (hidden)"
		}
		lines = append(lines, sheet.Name+": "+strings.Join(all, "; "))
	}
	return strings.Join(lines, "\n"), nil
}
