package xls

import (
	"context"
	"encoding/binary"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook/biff"
)

func (r *sheetReader) readRuns(ctx context.Context, progress *table.Progress) error {
	for _, run := range r.runs {
		progress.Expect(int64(run.end - run.start))
	}
	for _, run := range r.runs {
		progress.Advance(int64(run.end - run.start))
		if err := r.MoveTo(run.row + 1); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		for r.at = run.start; r.at < run.end; {
			kind, body, _ := r.next()
			if err := r.readCell(kind, body); err != nil {
				return r.InCell(r.Column, err)
			}
		}
	}
	return r.Flush()
}

// readCell reads a record if it is that of a cell, or of several.
func (r *sheetReader) readCell(kind uint16, body []byte) error {
	if len(body) < cellHead {
		return nil
	}
	r.Column, r.Style = two(body, 2), r.Book.Styles.At(two(body, 4))
	value := body[cellHead:]
	switch kind {
	case recordLabelSST:
		if len(value) >= 4 {
			return r.PutShared(int(binary.LittleEndian.Uint32(value)))
		}
	case recordNumber:
		if len(value) >= 8 {
			return r.PutNumber(biff.Float(value))
		}
	case recordRK:
		if len(value) >= 4 {
			return r.PutNumber(biff.RK(value))
		}
	case recordMulRK:
		if len(value)%6 == 0 {
			return r.readNumbers(body[4 : len(body)-2])
		}
	case recordLabel, recordRString:
		return r.readText(value, r.records)
	case recordBoolErr:
		if len(value) >= 2 && value[1] == 0 {
			return r.PutBool(value[0])
		}
		if len(value) >= 2 {
			return r.PutError(value[0])
		}
	case recordFormula, recordFormula3, recordFormula4:
		if len(value) >= 16 {
			return r.readFormula(value)
		}
	default:
		return nil
	}
	return biff.ErrShortCell
}

// readNumbers reads neighbours, each a style and a number.
func (r *sheetReader) readNumbers(cells []byte) error {
	for ; len(cells) >= 6; cells = cells[6:] {
		r.Style = r.Book.Styles.At(two(cells, 0))
		if err := r.PutNumber(biff.RK(cells[2:])); err != nil {
			return err
		}
		r.Column++
	}
	return nil
}

func (r *sheetReader) readText(value []byte, following records) (err error) {
	start := len(r.Text)
	if r.Text, err = r.book.appendString(r.Text, value, following, 2); err != nil {
		return err
	}
	return r.PutText(start)
}

// What the result of a formula is, if it is not a number.
const (
	resultText  = 0
	resultBool  = 1
	resultError = 2
	resultEmpty = 3
)

func (r *sheetReader) readFormula(value []byte) error {
	formula := formulaAt(value, 14, false)
	if err := r.readResult(value, formula); err != nil || !r.Formulas {
		return err
	}
	return r.KeepFormula(formula)
}

// readResult reads a formula's result or, if it has none, its text. Programs that
// cannot calculate store 0 or empty text, and ask the spreadsheet to do so on opening.
func (r *sheetReader) readResult(value []byte, formula biff.Formula) error {
	const onOpening = 0x02
	asks := r.uncalculated || value[8]&onOpening != 0
	switch result := value[0]; {
	case two(value, 6) != 0xffff:
		// LibreOffice, which writes no index, stores 0 for text in a cell that it takes for a number, and does not ask.
		number := biff.Float(value)
		if number != 0 || !asks && (r.indexed || !r.GivesText(formula)) {
			return r.PutNumber(number)
		}
	case result == resultText:
		if text, following := r.textResult(); len(text) >= 2 && (two(text, 0) > 0 || !asks) {
			return r.readText(text, following)
		}
	case result == resultBool:
		if value[2] != 0 || !asks {
			return r.PutBool(value[2])
		}
	case result == resultError:
		return r.PutError(value[2])
	case result == resultEmpty:
		// Python's xlwt does not ask. It relies on Excel to calculate a workbook that bears no mark of a spreadsheet.
		if !asks && (r.book.namesEngine || r.indexed || r.Book.Version == biff.Version5) {
			return nil
		}
	}
	return r.PutFormula(formula)
}

// textResult returns the record that holds the result of the formula just read, and those after it.
func (r *sheetReader) textResult() (text []byte, following records) {
	following = r.records
	for {
		switch kind, body, _ := following.next(); kind {
		case recordString:
			return body, following
		case recordShrFmla, recordArray, recordTable, recordContinue:
		default:
			return nil, following
		}
	}
}

// formulaAt returns the formula that ends a record. If that is cut short, all of it is extra.
func formulaAt(body []byte, at int, shared bool) biff.Formula {
	f := biff.Fields{Rest: body}
	f.Take(at)
	size := f.Int(2)
	if size > len(f.Rest) {
		return biff.Formula{Extra: f.Rest}
	}
	return biff.Formula{Tokens: f.Take(size), Extra: f.Rest, Shared: shared}
}
