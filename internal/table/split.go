package table

import (
	"bytes"
	"math/bits"
	"slices"
	"unsafe"
)

// Projection picks some columns out of one part's rows, in a chosen order.
type Projection struct {
	separator string
	// targets gives each field's place in the output, or -1. It ends with the
	// last field wanted, where splitting stops.
	targets []int32
	// fields gives each place's field, or -1.
	fields []int32
	// wanted has the same again, for the places that have a field.
	wanted []wantedField
	width  int
}

type wantedField struct{ field, place uint32 }

// Project returns the projection onto the given columns of the part's table.
// A column may appear once. A negative one yields empty cells.
func (p *Part) Project(columns []int) *Projection {
	projection := &Projection{separator: p.Separator, width: len(columns)}
	projection.fields = slices.Repeat([]int32{-1}, len(columns))
	for place, column := range columns {
		if column < 0 || p.Fields[column] < 0 {
			continue
		}
		field := p.Fields[column]
		for len(projection.targets) <= field {
			projection.targets = append(projection.targets, -1)
		}
		projection.targets[field] = int32(place)
		projection.fields[place] = int32(field)
		projection.wanted = append(projection.wanted, wantedField{uint32(field), uint32(place)})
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
	ends      []uint32
	_         Pad
}

// Split returns the projected cells of a row.
func (s *Splitter) Split(p *Projection, row []byte) []Cell {
	if n := len(p.targets); 0 < n && n <= 2 && p.width == 1 && len(p.separator) == 1 {
		// Most keys are the first field or the second, and then no other separator need be found.
		field, plain := leadingField(row, p.separator[0])
		if plain && n == 2 {
			field, plain = leadingField(row[min(len(field)+1, len(row)):], p.separator[0])
		}
		if plain {
			cells := s.blank(1)
			cells[0].Bytes = field
			return cells
		}
	}
	switch len(p.separator) {
	case 0:
		cells := s.blank(p.width)
		splitPacked(p, row, cells)
		return cells
	case 1:
		// Some of the separators may prove to be quoted.
		return s.splitAt(p, row, s.separators(row, p.separator[0], len(p.targets)+len(p.targets)/4))
	}
	return s.splitAt(p, row, nil)
}

// blank returns so many empty cells.
func (s *Splitter) blank(n int) []Cell {
	if cap(s.cells) < n {
		s.cells = Apart[Cell](n)
	}
	clear(s.cells[:n])
	return s.cells[:n]
}

// splitAt splits a delimited row, given the first of its separators.
func (s *Splitter) splitAt(p *Projection, row []byte, ends []uint32) []Cell {
	cells := s.blank(p.width)
	s.unescaped = s.unescaped[:0]
	for start, targets := 0, p.targets; ; {
		var taken int
		taken, start = plainFields(row, start, ends, targets, cells)
		if taken == len(targets) || start >= len(row) {
			return cells
		}
		text, end := s.field(row, start, p.separator)
		if target := targets[taken]; target >= 0 {
			cells[target].Bytes = text
		}
		for ends = ends[taken:]; len(ends) > 0 && int(ends[0]) <= end; {
			ends = ends[1:]
		}
		start, targets = end+len(p.separator), targets[taken+1:]
	}
}

// leadingField returns the first field of some text, if that is surely not quoted.
func leadingField(text []byte, separator byte) (field []byte, plain bool) {
	if len(text) == 0 || text[0] <= '"' {
		return nil, false
	}
	if end := bytes.IndexByte(text, separator); end >= 0 {
		return text[:end], true
	}
	return text, true
}

// separators returns the places of a row's separators, quoted or not, and of its
// end. It may stop once it has as many as are wanted.
func (s *Splitter) separators(row []byte, separator byte, wanted int) []uint32 {
	if len(s.ends) <= wanted+64 {
		s.ends = Apart[uint32](wanted + 65)
	}
	n := 0
	if len(row) <= 64 {
		n = putPlaces((*[64]uint32)(s.ends), 0, Positions(row, separator))
	}
	for at := 0; at < len(row) && len(row) > 64; at += 64 {
		if n >= wanted {
			return s.ends[:n]
		}
		// A window that ran past the row's end would wait for memory that nothing has fetched.
		from := min(at, len(row)-64)
		ahead := positionsIn((*[64]byte)(row[from:from+64]), separator)
		n += putPlaces((*[64]uint32)(s.ends[n:n+64]), uint32(at), ahead>>(uint(at-from)&63))
	}
	s.ends[n] = uint32(len(row))
	return s.ends[:n+1]
}

// putPlaces writes the places of some bits, counting from a base, and returns their number. Writing
// more places than there are saves a branch that cannot be predicted.
func putPlaces(room *[64]uint32, base uint32, ahead uint64) int {
	count := bits.OnesCount64(ahead)
	put := func(at int) {
		room[at&63] = base + uint32(bits.TrailingZeros64(ahead))
		ahead &= ahead - 1
	}
	put(0)
	put(1)
	put(2)
	put(3)
	put(4)
	put(5)
	put(6)
	put(7)
	for at := 8; at < count; at += 4 {
		put(at)
		put(at + 1)
		put(at + 2)
		put(at + 3)
	}
	return count
}

// plainFields splits from start up to a field that may be quoted. It makes no
// calls, so that all it uses stays in registers.
//
//go:noinline
func plainFields(row []byte, start int, ends []uint32, targets []int32, cells []Cell) (taken, next int) {
	targets = targets[:min(len(targets), len(ends))]
	ends = ends[:len(targets)]
	for i, target := range targets {
		if uint(start) >= uint(len(row)) || row[start] <= '"' {
			return i, start
		}
		end := int(ends[i])
		if uint(target) < uint(len(cells)) {
			cells[target].Bytes = piece(row, start, end)
		}
		start = end + 1
	}
	return len(targets), start
}

// piece is text[start:end], for a start within the text and an end no further than its own.
// The compiler's checks would cost as much as the rest of splitting a field.
func piece(text []byte, start, end int) []byte {
	header := struct {
		data     unsafe.Pointer
		len, cap int
	}{unsafe.Add(unsafe.Pointer(unsafe.SliceData(text)), start), end - start, cap(text) - start}
	return *(*[]byte)(unsafe.Pointer(&header))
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
