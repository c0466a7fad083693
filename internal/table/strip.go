package table

// Strip is one field of many rows. Each row gives it a piece: the field as it is written, after
// the separator or the gap that comes before it. A row that lacks the field gives an empty one.
type Strip struct {
	Data         []byte
	Starts, Ends []uint32

	// Separator is that of the rows, and First is set for their first field, which follows none.
	Separator string
	First     bool
	// Formats, if there are any, are what the numbers of its cells' formats stand for.
	Formats []Format
}

// Len is the number of pieces.
func (s *Strip) Len() int { return len(s.Starts) }

// Piece returns the bytes of a piece.
func (s *Strip) Piece(i int) []byte { return s.Data[s.Starts[i]:s.Ends[i]] }

// lead is how many bytes come before the text of a short and simple cell.
func (s *Strip) lead() uint32 {
	switch {
	case s.Separator == "":
		return 2
	case s.First:
		return 0
	}
	return uint32(len(s.Separator))
}

// Cell returns the cell in a piece of a strip, as Split would. It is valid until the next call.
func (s *Splitter) Cell(strip *Strip, i int) Cell {
	piece := strip.Piece(i)
	if strip.Separator == "" {
		return packedCell(piece, strip.Formats)
	}
	text := piece[min(int(strip.lead()), len(piece)):]
	if len(text) > 0 && text[0] <= '"' {
		s.unescaped = s.unescaped[:0]
		text, _ = s.field(text, 0, strip.Separator)
	}
	return Cell{Bytes: text}
}

func packedCell(piece []byte, formats []Format) Cell {
	for at := 0; at < len(piece); {
		tag := piece[at]
		var n int
		var format Format
		n, at = uvarint(piece, at+1)
		if tag == gapTag {
			continue
		}
		if tag&hasFormat != 0 {
			if format = Format(n); len(formats) > 0 {
				format = formats[n]
			}
			n, at = uvarint(piece, at)
		}
		return Cell{Bytes: piece[at : at+n], Type: Type(tag &^ hasFormat), Format: format}
	}
	return Cell{}
}

// CountFilled counts the cells of a strip that are not Blank.
func (s *Splitter) CountFilled(strip *Strip) (filled int) {
	for i := 0; ; i++ {
		var sure int
		sure, i = strip.countSurelyFilled(i)
		filled += sure
		if i == strip.Len() {
			return filled
		}
		filled += oneIf(!s.Cell(strip, i).Blank())
	}
}

// startsText marks the bytes that start neither white space nor a quoted field.
var startsText = func() (marks [256]uint8) {
	for c := '#'; c <= 0xff; c++ {
		marks[c] = uint8(oneIf(c != 0xc2 && (c < 0xe1 || c > 0xe3)))
	}
	return marks
}()

// countSurelyFilled counts from a piece up to one that is in doubt.
func (s *Strip) countSurelyFilled(from int) (filled, stop int) {
	if len(s.Data) == 0 {
		return 0, s.Len()
	}
	data, lead, packed := s.Data, s.lead(), s.Separator == ""
	last := uint32(len(data) - 1)
	starts := s.Starts
	ends := s.Ends[:len(starts)]
	for i := from; i < len(starts); i++ {
		start, end := starts[i], ends[i]
		// Empty cells come at random, so they get no branch of their own.
		has := oneIf(end > start+lead)
		if has > int(startsText[data[min(start+lead, last)]]) {
			return filled, i
		}
		if packed && has == 1 && (data[start] >= hasFormat || data[start+1] >= 0x80) {
			return filled, i
		}
		filled += has
	}
	return filled, len(starts)
}
