package parquet

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// A record holds some columns of a row without spelling them. Two records of one layout
// have the same bytes only if their cells are identical, whichever files and encodings they
// came from. Each column has a place in its head, and those that vary in length go on in its tail.

// form is how a column is held in a record.
type form uint8

const (
	// asStored is the plain encoding of a type of fixed width, with a bit for null.
	asStored form = iota
	// asCode is the number of a text among those of its column, with 0 for null.
	asCode
	// asText is a length in the head, with 0 for null and 1 for empty, and the text in the tail.
	asText
	// asCell is like asText, for a cell that is spelled, after its type and format.
	asCell
)

const (
	// A code or a length is narrow until one turns out not to fit.
	narrow, wide = 2, 4
	cellHeader   = 1 + 4
)

var errTooNarrow = errors.New("a code or a length does not fit its place")

func fits(number, width int) bool { return number>>(8*width) == 0 }

// numberIn reads a code or a length.
func numberIn(value []byte) uint32 {
	if len(value) == narrow {
		return uint32(binary.LittleEndian.Uint16(value))
	}
	return binary.LittleEndian.Uint32(value)
}

func (f form) inTail() bool { return f >= asText }

type layout struct {
	places []placement
	// head is the size of a record's head.
	head int
}

type placement struct {
	form      form
	at, width int
	// null is the number of its bit in the head.
	null  int
	codes *codes
}

// leafOf is a column of one file.
type leafOf struct {
	file *file
	at   int
}

func (l leafOf) leaf() *leaf { return &l.file.leaves[l.at] }

// newLayout places some columns, each of which is given in all its files. The first few are a key.
func newLayout(columns [][]leafOf, keys int) *layout {
	l := new(layout)
	for i, column := range columns {
		p := placement{form: formOf(column, i < keys), width: narrow}
		switch p.form {
		case asStored:
			p.width = column[0].leaf().width
		case asCode:
			p.codes = newCodes()
		case asText, asCell:
		}
		l.places = append(l.places, p)
	}
	l.arrange()
	return l
}

// arrange puts the places one after another, and the bits for null after them.
func (l *layout) arrange() {
	l.head = 0
	for i := range l.places {
		l.places[i].at = l.head
		l.head += l.places[i].width
	}
	bits := 8 * l.head
	for i := range l.places {
		if l.places[i].form == asStored {
			l.places[i].null = bits
			bits++
		}
	}
	l.head = (bits + 7) / 8
}

// widen makes the lengths wide, and the codes of all columns or of those that have many.
func (l *layout) widen(all bool) {
	const fewCodes = 1 << 10
	for i := range l.places {
		if p := &l.places[i]; p.form != asStored && (all || p.form.inTail() || p.codes.count() > fewCodes) {
			p.width = wide
		}
	}
	l.arrange()
}

func formOf(column []leafOf, isKey bool) form {
	first := column[0].leaf()
	unlike := func(other leafOf) bool {
		l := other.leaf()
		return len(l.lists) > 0 || l.physical != first.physical || l.width != first.width || l.text != first.text ||
			!l.text && l.declared != first.declared
	}
	switch {
	case slices.ContainsFunc(column, unlike):
		return asCell
	case first.keepsType():
		return asStored
	case !first.text || first.width > 0:
		return asCell
	case !isKey && repeatsMuch(column):
		return asCode
	}
	return asText
}

// keepsType reports whether the leaf has values of one width, and any between two numbers or two dates is one too.
func (l *leaf) keepsType() bool {
	switch l.declared.Family {
	case table.Texts, table.Documents, table.Binaries:
		return false
	case table.Floats:
		return l.width > 2
	default:
		return l.width > 0 && l.width <= maxDecimalBytes && l.declared.Name != "int96"
	}
}

// repeatsMuch reports whether a column of text is so small for its rows that it is mostly dictionary indexes.
func repeatsMuch(column []leafOf) bool {
	const mostBytes = 7
	var bytes, values, indexed int64
	for _, one := range column {
		for g := range one.file.groups {
			pages := &one.file.groups[g].Columns[one.at].Pages
			bytes += pages.UnpackedSize
			values += pages.NumValues
			if pages.DictionaryOffset > 0 {
				indexed += pages.NumValues
			}
		}
	}
	return bytes < mostBytes*values && 2*indexed > values
}

func appendCell(dst []byte, cell *table.Cell) []byte {
	dst = binary.LittleEndian.AppendUint32(append(dst, byte(cell.Type)), uint32(cell.Format))
	return append(dst, cell.Bytes...)
}

func cellIn(data []byte) table.Cell {
	format := table.Format(binary.LittleEndian.Uint32(data[1:]))
	return table.Cell{Bytes: data[cellHeader:], Type: table.Type(data[0]), Format: format}
}

// spell sets the cells of some fields of a file from the record at the start of data.
// texts has a buffer for each field.
func (l *layout) spell(data []byte, f *file, fields []int, cells []table.Cell, texts [][]byte) {
	tail := data[l.head:]
	for i, field := range fields {
		p, cell := &l.places[i], &cells[field]
		value := data[p.at : p.at+p.width]
		*cell = table.Cell{}
		switch {
		case p.form.inTail():
			length := int(numberIn(value)) - 1
			if length < 0 {
				continue
			}
			*cell = table.Cell{Bytes: take(&tail, length), Type: table.TypeText}
			if p.form == asCell {
				*cell = cellIn(cell.Bytes)
			}
		case p.form == asCode:
			if code := numberIn(value); code != 0 {
				*cell = table.Cell{Bytes: p.codes.text(code), Type: table.TypeText}
			}
		case data[p.null/8]>>(p.null%8)&1 == 0:
			texts[field], cell.Type = f.leaves[field].spell(texts[field][:0], value)
			cell.Bytes = texts[field]
		}
	}
}
