package output

import (
	"bytes"
	"hash/crc32"
	"strconv"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/tieout-dev/tieout/internal/table"
)

// sheetWriter writes the rows of a sheet. excelize writes the frame around them,
// but it takes five times as long over a cell.
type sheetWriter struct {
	name    string
	archive *archive

	// row is the number of the last that was begun, and digits spell that.
	row    int
	digits []byte
	// columns remember their letters, and the style of their last cell.
	columns []sheetColumn

	// text is the XML that follows the pieces, which have size bytes of it.
	text     []byte
	pieces   []*piece
	size     int64
	checksum uint32
}

type sheetColumn struct {
	letters string
	style   style
	// attribute names that style.
	attribute string
}

// startSheet adds a sheet, under a name that was reserved or else a free one.
func (b *Workbook) startSheet(name string) (*sheetWriter, error) {
	name, err := b.addSheet(name)
	return &sheetWriter{name: name, archive: b.archive}, err
}

// beginRow starts the next row. A height of 0 is left to the spreadsheet.
func (w *sheetWriter) beginRow(height float64) {
	w.row++
	w.digits = strconv.AppendInt(w.digits[:0], int64(w.row), 10)
	w.text = append(append(w.text, `<row r="`...), w.digits...)
	if height > 0 {
		w.text = strconv.AppendFloat(append(w.text, `" customHeight="1" ht="`...), height, 'f', -1, 64)
	}
	w.text = append(w.text, `">`...)
}

func (w *sheetWriter) endRow() error {
	w.text = append(w.text, "</row>"...)
	if len(w.text) < pieceSize {
		return nil
	}
	return w.cutPiece()
}

// column returns one by its number from 0.
func (w *sheetWriter) column(n int) *sheetColumn {
	for len(w.columns) <= n {
		w.columns = append(w.columns, sheetColumn{letters: table.Letters(len(w.columns))})
	}
	return &w.columns[n]
}

// put adds a cell to the row, in its column's last style. Text is never taken for a formula.
func (w *sheetWriter) put(column *sheetColumn, kind storage, value []byte) {
	dst := w.text
	dst = append(dst, `<c r="`...)
	dst = append(dst, column.letters...)
	dst = append(dst, w.digits...)
	dst = append(dst, column.attribute...)
	switch {
	case len(value) == 0:
		dst = append(dst, `"/>`...)
	case kind == asText:
		dst = appendInlineText(dst, value)
	case kind == asBool:
		dst = append(append(dst, `" t="b"><v>`...), value...)
		dst = append(dst, "</v></c>"...)
	default:
		dst = append(append(dst, `"><v>`...), value...)
		dst = append(dst, "</v></c>"...)
	}
	w.text = dst
}

func appendInlineText(dst, text []byte) []byte {
	if text[0] <= ' ' || text[len(text)-1] <= ' ' {
		dst = append(dst, `" t="inlineStr"><is><t xml:space="preserve">`...)
	} else {
		dst = append(dst, `" t="inlineStr"><is><t>`...)
	}
	if needsNoEscape(text) {
		dst = append(dst, text...)
	} else {
		dst = appendEscaped(dst, text)
	}
	return append(dst, "</t></is></c>"...)
}

// What a byte of text may call for.
const (
	mayEscape = 1 << iota
	mayLookEscaped
	mayBeInvalid
)

var byteClasses = func() (classes [256]uint8) {
	for c := range classes {
		switch {
		case c < ' ' || c == '<' || c == '>' || c == '&' || c == 0xef: // the last starts U+FFFE and U+FFFF
			classes[c] = mayEscape
		case c == '_':
			classes[c] = mayLookEscaped
		case c >= utf8.RuneSelf:
			classes[c] = mayBeInvalid
		}
	}
	return classes
}()

func needsNoEscape(text []byte) bool {
	var found uint8
	for _, c := range text {
		found |= byteClasses[c]
	}
	return found&mayEscape == 0 &&
		(found&mayLookEscaped == 0 || !bytes.Contains(text, []byte("_x"))) &&
		(found&mayBeInvalid == 0 || utf8.Valid(text))
}

// appendEscaped also keeps a spreadsheet from taking _x0041_ for an A.
func appendEscaped(dst, text []byte) []byte {
	for {
		before, after, found := bytes.Cut(text, []byte("_x"))
		dst = AppendXML(dst, before)
		if !found {
			return dst
		}
		if len(after) > 4 && after[4] == '_' && len(bytes.Trim(after[:4], "0123456789abcdefABCDEF")) == 0 {
			dst = append(dst, "_x005F"...)
		}
		dst = append(dst, "_x"...)
		text = after
	}
}

// cutPiece hands the text so far to the archive.
func (w *sheetWriter) cutPiece() (err error) {
	w.size += int64(len(w.text))
	w.checksum = crc32.Update(w.checksum, crc32.IEEETable, w.text)
	next := &piece{}
	w.pieces = append(w.pieces, next)
	w.text, err = w.archive.compress(next, w.text)
	return err
}

// endSheet follows the rows and the settings of a sheet. arrange, if set, gives it what only a stream can.
func (b *Workbook) endSheet(w *sheetWriter, arrange func(frame *excelize.StreamWriter) error) error {
	if err := w.cutPiece(); err != nil {
		return err
	}
	b.archive.recycle(w.text)
	w.text = nil
	w.columns = nil
	frame, err := b.file.NewStreamWriter(w.name)
	if err == nil && arrange != nil {
		err = arrange(frame)
	}
	if err != nil {
		return err
	}
	b.archive.sheets["xl/worksheets/sheet"+strconv.Itoa(frame.SheetID)+".xml"] = w
	return frame.Flush()
}
