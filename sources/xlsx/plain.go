package xlsx

import (
	"encoding/binary"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

// plainCell has the form that nearly all cells do, <c r="B2" s="1" t="s"><v>7</v></c>.
type plainCell struct {
	column, style int
	// start and end are those of its value, within the text that it was found in.
	start, end int
	stored     storage
}

// plainRun is some plain cells that follow each other. Empty ones are left out.
type plainRun struct {
	cells [128]plainCell
	count int
	// column is that of the last cell, empty or not.
	column int
}

// readPlainCells reads the cells ahead for as long as they are plain.
func (r *sheetReader) readPlainCells(s *xmlscan.Scanner) error {
	for {
		text := s.Plain()
		r.run.column = r.column
		s.Pass(r.run.find(text))
		for i := range r.run.count {
			cell := &r.run.cells[i]
			if err := r.placePlain(cell, text[cell.start:cell.end]); err != nil {
				r.column = cell.column
				return err
			}
		}
		r.column = r.run.column
		if r.run.count < len(r.run.cells) {
			return nil
		}
	}
}

func (r *sheetReader) placePlain(cell *plainCell, literal []byte) error {
	look := r.book.styles.At(cell.style)
	if cell.stored == storedNumber && look.Shows == workbook.AsNumber && table.IsShortestNumber(literal) {
		return r.Place(cell.column, r.KeepShort(literal), table.TypeNumber, look.Format)
	}
	value, kind, err := r.value(literal, cell.stored, look.Shows)
	if err != nil {
		return err
	}
	return r.Place(cell.column, value, kind, look.Format)
}

// plainWindow is the text from the start of a cell. Any byte indexes it, so the
// compiler checks no bounds.
type plainWindow [256 + 16]byte

// find fills the run from the start of text, and returns how many bytes that took. It
// makes no calls, so that all it uses stays in registers.
//
//go:noinline
func (run *plainRun) find(text []byte) (taken int) {
	count := 0
	// All the references of a run end alike, in the row's number.
	var row, rowMask uint64 = 1, 0
	var rowDigits uint8
	for len(text)-taken >= len(plainWindow{}) && count < len(run.cells) {
		w := (*plainWindow)(text[taken:])
		column, at := w.letters()
		if uint(column) >= table.MaxColumns {
			break
		}
		if w.word(at)&rowMask != row {
			for rowDigits = 0; rowDigits < 7 && w[at+rowDigits]-'0' < 10; {
				rowDigits++
			}
			rowMask = 1<<(8*rowDigits) - 1
			row = w.word(at) & rowMask
		}
		at += rowDigits
		cell := &run.cells[count]
		cell.column, cell.style, cell.stored = column, -1, storedNumber
		if string(w[at:][:5]) == `" s="` && w[at+5] != '"' {
			cell.style, at = w.digits(at + 5)
		}
		if string(w[at:][:5]) == `" t="` && w[at+5]-'a' < 26 {
			cell.stored, at = storageOf(w[at+5:][:1]), at+6
		}
		if string(w[at:][:5]) != `"><v>` {
			if string(w[at:][:3]) != `"/>` {
				break
			}
			taken += int(at) + 3
			run.column = column
			continue
		}
		at += 5
		end := at + uint8(xmlscan.TagAmong16((*[16]byte)(w[at:])))
		for w[end] != '<' && end < 200 {
			end++
		}
		if string(w[end:][:8]) != "</v></c>" {
			break
		}
		cell.start, cell.end = taken+int(at), taken+int(end)
		taken += int(end) + 8
		run.column = column
		count++
	}
	run.count = count
	return taken
}

func (w *plainWindow) word(at uint8) uint64 { return binary.LittleEndian.Uint64(w[at:]) }

// letters returns the cell's column, or -1, and where the letters of its reference end.
func (w *plainWindow) letters() (column int, at uint8) {
	if string(w[:6]) != `<c r="` {
		return -1, 0
	}
	for at = 6; at < 9 && w[at]-'A' < 26; at++ {
		column = column*26 + int(w[at]-'A') + 1
	}
	return column - 1, at
}

func (w *plainWindow) digits(at uint8) (n int, end uint8) {
	for ; at < 30 && w[at]-'0' < 10; at++ {
		n = n*10 + int(w[at]-'0')
	}
	return n, at
}
