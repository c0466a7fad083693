package xlsx

import (
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

// plainWindow is the text from the start of a cell. Any byte indexes it, so the
// compiler checks no bounds.
type plainWindow [256 + 8]byte

// readPlainCells reads the cells ahead for as long as they have the form that
// nearly all do, <c r="B2" s="1" t="s"><v>7</v></c>, or are empty.
func (r *sheetReader) readPlainCells(s *xmlscan.Scanner) error {
	text := s.Plain()
	rest := text
	for len(rest) >= len(plainWindow{}) {
		w := (*plainWindow)(rest)
		column, at := w.reference()
		if uint(column) >= table.MaxColumns {
			break
		}
		look, stored := workbook.Style{}, storedNumber
		if string(w[at:][:5]) == `" s="` && w[at+5] != '"' {
			var n int
			n, at = w.digits(at + 5)
			look = r.book.styles.At(n)
		}
		if string(w[at:][:5]) == `" t="` && w[at+5]-'a' < 26 {
			stored, at = storageOf(w[at+5:][:1]), at+6
		}
		literal, size := w.content(at)
		if size == 0 {
			break
		}
		rest, r.column = rest[size:], column
		value, kind, err := r.value(literal, stored, look.Shows)
		if err == nil {
			err = r.Place(r.column, value, kind, look.Format)
		}
		if err != nil {
			return err
		}
	}
	s.Pass(len(text) - len(rest))
	return nil
}

// reference returns the cell's column, or -1, and where its reference ends.
func (w *plainWindow) reference() (column int, at uint8) {
	if string(w[:6]) != `<c r="` {
		return -1, 0
	}
	for at = 6; at < 9 && w[at]-'A' < 26; at++ {
		column = column*26 + int(w[at]-'A') + 1
	}
	for at < 20 && w[at]-'0' < 10 {
		at++
	}
	return column - 1, at
}

func (w *plainWindow) digits(at uint8) (n int, end uint8) {
	for ; at < 30 && w[at]-'0' < 10; at++ {
		n = n*10 + int(w[at]-'0')
	}
	return n, at
}

// content returns the value that follows the last attribute, and where the cell ends, or 0.
func (w *plainWindow) content(at uint8) (literal []byte, size int) {
	if string(w[at:][:5]) != `"><v>` {
		if string(w[at:][:3]) == `"/>` {
			size = int(at) + 3
		}
		return nil, size
	}
	end := at + 5 + uint8(xmlscan.TagAt(w[at+5:][:128]))
	if string(w[end:][:8]) != "</v></c>" {
		return nil, 0
	}
	return w[at+5 : end], int(end) + 8
}
