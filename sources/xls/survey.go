package xls

import (
	"cmp"
	"context"
	"slices"

	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/workbook/biff"
)

// sheetReader turns the records of one sheet into rows.
type sheetReader struct {
	biff.Cells
	records
	book  *Book
	shape workbook.Shape
	runs  []run
	// uncalculated is set if the sheet asks to be calculated on opening.
	uncalculated bool
	// indexed is set if it has the index to its rows that Excel writes.
	indexed bool
}

// run is a stretch of records whose cells are all in one row, which counts from 0.
type run struct{ row, start, end int }

// cellHead is the size of the row, column and style that each cell's record starts with.
const cellHead = 6

// survey finds the rows, which programs write in any order, and reads all else that the sheet says.
func (r *sheetReader) survey(ctx context.Context) error {
	if kind, _, _ := r.next(); kind != recordBOF {
		return workbook.Damaged("the sheet is not where the workbook says")
	}
	var hidden []int
	row, column := -1, 0 // of the last cell
	for n := 0; ; n++ {
		start := r.at
		kind, body, ok := r.next()
		switch {
		case !ok:
			return errCutShort
		case n%4096 == 0 && ctx.Err() != nil:
			return ctx.Err()
		}
		switch kind {
		case recordLabelSST, recordRK, recordMulRK, recordNumber, recordLabel, recordRString, recordBoolErr,
			recordFormula, recordFormula3, recordFormula4:
			if len(body) < cellHead {
				return workbook.Damaged("the record of a cell is cut short")
			}
			if two(body, 0) != row {
				row = two(body, 0)
				r.runs = append(r.runs, run{row: row, start: start})
			}
			column = two(body, 2)
			r.runs[len(r.runs)-1].end = r.at
		case recordRow:
			const zeroHeight = 0x20
			if len(body) > 12 && body[12]&zeroHeight != 0 {
				hidden = append(hidden, two(body, 0)+1)
			}
		case recordShrFmla:
			r.Share(row, column, formulaAt(body, 8, true))
		case recordArray:
			array := formulaAt(body, 12, false)
			array.Array = biff.ReadRange(&biff.Fields{Rest: body}, 2, 1)
			r.Share(row, column, array)
		case recordMergeCells:
			r.readMerged(body)
		case recordUncalced:
			r.uncalculated = true
		case recordIndex:
			r.indexed = true
		case recordInteger2, recordNumber2, recordLabel2, recordBoolErr2:
			return errTooOld
		case recordBOF:
			r.skipChart()
			row = -1
		case recordEOF:
			r.putInOrder(hidden)
			return nil
		}
	}
}

// skipChart passes a chart that lies on the sheet, which has copies of its numbers in records like those of cells.
func (r *sheetReader) skipChart() {
	for depth := 1; depth > 0; {
		switch kind, _, ok := r.next(); {
		case !ok:
			return
		case kind == recordBOF:
			depth++
		case kind == recordEOF:
			depth--
		}
	}
}

func (r *sheetReader) readMerged(body []byte) {
	f := biff.Fields{Rest: body}
	for count := f.Int(2); count > 0 && len(f.Rest) >= 8; count-- {
		biff.ReadMerged(&r.shape, &f, 2)
	}
}

func (r *sheetReader) putInOrder(hiddenRows []int) {
	slices.SortFunc(r.runs, func(a, b run) int { return cmp.Or(a.row-b.row, a.start-b.start) })
	slices.Sort(hiddenRows)
	for _, row := range hiddenRows {
		r.shape.HideRows(row, row)
	}
}
