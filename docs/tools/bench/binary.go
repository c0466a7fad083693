package main

import (
	"errors"
	"io"
	"strconv"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/tieout-dev/tieout/sources/workbook/biff/bifftest"
)

// These have shared strings, and store whole numbers and dates in four bytes, as Excel does.
var (
	oldWorkbook    = file{extension: ".xls", write: asBinary(bifftest.Book.XLS)}
	binaryWorkbook = file{extension: ".xlsb", write: asBinary(bifftest.Book.XLSB)}
)

func asBinary(save func(bifftest.Book) []byte) func(io.Writer, shape, int) error {
	return func(w io.Writer, s shape, source int) error {
		sheet := bifftest.Sheet{Name: "trades"}
		add := func(row []string) error {
			cells := make([]any, len(row))
			for c, text := range row {
				cells[c] = binaryCell(text)
			}
			sheet.Rows = append(sheet.Rows, cells)
			return nil
		}
		_ = add(s.header())
		if err := s.each(source, add); err != nil {
			return err
		}
		_, err := w.Write(save(bifftest.Book{Sheets: []bifftest.Sheet{sheet}}))
		return err
	}
}

func binaryCell(text string) any {
	const serialOf1970, secondsInDay = 25569, 24 * 60 * 60
	if whole, err := strconv.Atoi(text); err == nil {
		return whole
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return number
	}
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return bifftest.Styled{Value: serialOf1970 + int(day.Unix()/secondsInDay), Code: "yyyy-mm-dd"}
	}
	if text == "" {
		return nil
	}
	return text
}

// sharedWorkbook is an .xlsx with shared strings, which the library writes from a sheet that is all in memory.
var sharedWorkbook = file{extension: ".xlsx", write: func(w io.Writer, s shape, source int) error {
	book, line := excelize.NewFile(), 0
	add := func(row []string) error {
		cells := make([]any, len(row))
		for c, text := range row {
			cells[c] = text
			if number, err := strconv.ParseFloat(text, 64); err == nil {
				cells[c] = number
			}
		}
		line++
		return book.SetSheetRow("Sheet1", "A"+strconv.Itoa(line), &cells)
	}
	if err := errors.Join(add(s.header()), s.each(source, add)); err != nil {
		return err
	}
	return book.Write(w)
}}
