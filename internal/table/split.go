package table

import (
	"bytes"
	"math/bits"
	"slices"
)

// Projection picks some columns out of one part's rows, in a chosen order.
type Projection struct {
	separator string
	// targets gives each field's place in the output, or -1. It ends with the
	// last field wanted, where splitting stops.
	targets []int32
	width   int
}

// Project returns the projection onto the given columns of the part's table.
// A column may appear once. A negative one yields empty cells.
func (p *Part) Project(columns []int) *Projection {
	projection := &Projection{separator: p.Separator, width: len(columns)}
	for place, column := range columns {
		if column < 0 || p.Fields[column] < 0 {
			continue
		}
		field := p.Fields[column]
		for len(projection.targets) <= field {
			projection.targets = append(projection.targets, -1)
		}
		projection.targets[field] = int32(place)
	}
	return projection
}

// ProjectAll returns the projection onto all the columns of the part's table.
func (p *Part) ProjectAll() *Projection {
	columns := make([]int, len(p.Fields))
	for i := range columns {
		columns[i] = i
	}
	return p.Project(columns)
}

// Same reports whether equal rows give equal cells through both projections.
func (p *Projection) Same(other *Projection) bool {
	return p.separator == other.separator && slices.Equal(p.targets, other.targets)
}

// Splitter splits rows into cells without allocating. The cells it returns are
// valid until its next call.
type Splitter struct {
	cells     []Cell
	unescaped []byte
	_         Pad
}

// Split returns the projected cells of a row.
func (s *Splitter) Split(p *Projection, row []byte) []Cell {
	if cap(s.cells) < p.width {
		s.cells = Apart[Cell](p.width)
	}
	cells := s.cells[:p.width]
	clear(cells)
	if p.separator == "" {
		splitPacked(p, row, cells)
		return cells
	}
	s.unescaped = s.unescaped[:0]
	// ahead has a bit for each separator not yet passed in the 64 bytes from window.
	window, ahead := 0, separatorBits(row, p.separator[0])
	start := 0
	for _, target := range p.targets {
		if start >= len(row) {
			break
		}
		var text []byte
		if row[start] <= '"' || len(p.separator) > 1 {
			var end int
			text, end = s.field(row, start, p.separator)
			start = end + len(p.separator)
			if start-window < 64 {
				ahead &= ^uint64(0) << (start - window)
			} else {
				window, ahead = start, separatorBits(row[min(start, len(row)):], p.separator[0])
			}
		} else {
			for ahead == 0 {
				window += 64
				ahead = separatorBits(row[window:], p.separator[0])
			}
			end := window + bits.TrailingZeros64(ahead)
			text, start = row[start:end], end+1
			ahead &= ahead - 1
		}
		if target >= 0 {
			cells[target].Bytes = text
		}
	}
	return cells
}

// separatorBits marks the separators in the first 64 bytes of text, and its end if that is among them.
func separatorBits(text []byte, separator byte) uint64 {
	return Positions(text, separator) | EndBit(text)
}

// Fields returns every field of a delimited row, however many it has.
func (s *Splitter) Fields(separator string, row []byte) []Cell {
	s.cells, s.unescaped = s.cells[:0], s.unescaped[:0]
	for start := 0; start <= len(row); {
		text, end := s.field(row, start, separator)
		s.cells = append(s.cells, Cell{Bytes: text})
		start = end + max(1, len(separator))
	}
	return s.cells
}

// field returns the text of the delimited field at start, and where it ends.
func (s *Splitter) field(row []byte, start int, separator string) ([]byte, int) {
	open := start
	for open < len(row) && row[open] == ' ' && separator != " " {
		open++
	}
	if open < len(row) && row[open] == '"' {
		if closing, end, quoting := QuotedField(row, open, separator); quoting == Quoted {
			return s.unescape(row[open+1 : closing]), end
		}
	}
	if n := bytes.Index(row[start:], []byte(separator)); n >= 0 {
		return row[start : start+n], start + n
	}
	return row[start:], len(row)
}

// unescape turns the doubled quotes of a quoted field into single ones.
func (s *Splitter) unescape(text []byte) []byte {
	quote := bytes.IndexByte(text, '"')
	if quote < 0 {
		return text
	}
	start := len(s.unescaped)
	for ; quote >= 0; quote = bytes.IndexByte(text, '"') {
		s.unescaped = append(s.unescaped, text[:quote+1]...)
		text = text[min(quote+2, len(text)):]
	}
	s.unescaped = append(s.unescaped, text...)
	return s.unescaped[start:]
}

func splitPacked(p *Projection, row []byte, cells []Cell) {
	for field, at := 0, 0; at < len(row) && field < len(p.targets); {
		tag := row[at]
		var n, format int
		n, at = uvarint(row, at+1)
		if tag == gapTag {
			field += n
			continue
		}
		if tag&hasFormat != 0 {
			format = n
			n, at = uvarint(row, at)
		}
		if target := p.targets[field]; target >= 0 {
			cells[target] = Cell{Bytes: row[at : at+n], Type: Type(tag &^ hasFormat), Format: Format(format)}
		}
		at += n
		field++
	}
}

// uvarint is binary.Uvarint for bytes that this package wrote. It inlines.
func uvarint(b []byte, at int) (value, next int) {
	for shift := 0; ; shift += 7 {
		c := b[at]
		at++
		value |= int(c&0x7f) << shift
		if c < 0x80 {
			return value, at
		}
	}
}
