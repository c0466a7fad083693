package xlsb

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/workbook/biff"
)

// sheetReader turns the records of one sheet into rows.
type sheetReader struct {
	biff.Cells
	records
	shape        workbook.Shape
	uncalculated bool
}

func (r *sheetReader) read(source io.Reader) error {
	r.source = source
	whole := false
	for {
		kind, body, ok := r.next()
		switch {
		case !ok && r.err != nil:
			return r.err
		case !ok && !whole:
			return workbook.Damaged("the sheet is cut short after row %d", r.Number)
		case !ok:
			return r.Flush()
		case kind == brtRowHdr:
			if err := r.readRow(body); err != nil {
				return err
			}
		case kind <= brtShortIsst, kind == brtCellRString:
			if r.Number == 0 {
				return workbook.Damaged("a cell is in no row")
			}
			if err := r.readCell(kind, body); err != nil {
				return r.InCell(r.Column, err)
			}
		case kind == brtMergeCell:
			biff.ReadMerged(&r.shape, &biff.Fields{Rest: body}, 4)
		case kind == brtEndSheetData:
			whole = true
		}
	}
}

func (r *sheetReader) readRow(body []byte) error {
	const flags, zeroHeight = 11, 0x10
	if len(body) <= flags {
		return errCutShort
	}
	number := four(body) + 1
	if number < r.Number || number > biff.MostRows {
		return workbook.Damaged("a row after row %d is numbered %d", r.Number, number)
	}
	if body[flags]&zeroHeight != 0 {
		r.shape.HideRows(number, number)
	}
	r.Column = -1
	return r.MoveTo(number)
}

func four(field []byte) int { return int(binary.LittleEndian.Uint32(field)) }

func (r *sheetReader) readCell(kind int, body []byte) error {
	// A short record is that of the next column, and does not number it.
	r.Column++
	if kind >= brtShortBlank && kind <= brtShortIsst {
		kind -= brtShortBlank - brtCellBlank
	} else if len(body) >= 4 {
		r.Column, body = four(body), body[4:]
	}
	if len(body) < 4 {
		return biff.ErrShortCell
	}
	r.Style = r.Book.Styles.At(four(body) & 0xff_ffff)
	value := body[4:]
	if (r.uncalculated || r.Formulas) && kind >= brtFmlaString && kind <= brtFmlaError {
		return r.readComputed(kind, bytes.Clone(value))
	}
	return r.readValue(kind, value)
}

func (r *sheetReader) readValue(kind int, value []byte) error {
	switch kind {
	case brtCellBlank:
		return nil
	case brtCellIsst:
		if len(value) >= 4 {
			return r.PutShared(four(value))
		}
	case brtCellRk:
		if len(value) >= 4 {
			return r.PutNumber(biff.RK(value))
		}
	case brtCellReal, brtFmlaNum:
		if len(value) >= 8 {
			return r.PutNumber(biff.Float(value))
		}
	case brtCellBool, brtFmlaBool:
		if len(value) >= 1 {
			return r.PutBool(value[0])
		}
	case brtCellError, brtFmlaError:
		if len(value) >= 1 {
			return r.PutError(value[0])
		}
	default:
		f := biff.Fields{Rest: value}
		if kind == brtCellRString {
			f.Take(1)
		}
		start := len(r.Text)
		r.Text = appendString(r.Text, &f)
		if !f.Short {
			return r.PutText(start)
		}
	}
	return biff.ErrShortCell
}

// readComputed reads a cell with its formula. Unless that was calculated, its result
// may be the 0, false or empty text that writers store for want of the real one.
func (r *sheetReader) readComputed(kind int, value []byte) (err error) {
	r.readShared()
	f := biff.Fields{Rest: value}
	standIn := false
	switch kind {
	case brtFmlaString:
		standIn = len(f.Take(2*f.Int(4))) == 0 && !f.Short
	case brtFmlaNum:
		standIn = len(value) >= 8 && biff.Float(f.Take(8)) == 0
	case brtFmlaBool:
		standIn = f.Int(1) == 0
	case brtFmlaError:
		f.Take(1)
	}
	standIn = standIn && r.uncalculated
	f.Take(2)
	formula := readFormula(&f)
	switch {
	case f.Short && (standIn || r.Formulas):
		return biff.ErrShortCell
	case standIn:
		err = r.PutFormula(formula)
	default:
		err = r.readValue(kind, value)
	}
	if err != nil || !r.Formulas {
		return err
	}
	return r.KeepFormula(formula)
}

// readShared keeps the formula of a range, which follows the first of its cells.
func (r *sheetReader) readShared() {
	kind := r.peek()
	if kind != brtShrFmla && kind != brtArrFmla {
		return
	}
	_, body, _ := r.next() // A failure shows again.
	f := biff.Fields{Rest: bytes.Clone(body)}
	area := biff.ReadRange(&f, 4, 4)
	if kind == brtArrFmla {
		f.Take(1)
	}
	formula := readFormula(&f)
	formula.Shared = kind == brtShrFmla
	if kind == brtArrFmla {
		formula.Array = area
	}
	if !f.Short {
		r.Share(r.Number-1, r.Column, formula)
	}
}

func readFormula(f *biff.Fields) biff.Formula {
	tokens := f.Take(f.Int(4))
	return biff.Formula{Tokens: tokens, Extra: f.Take(f.Int(4))}
}
