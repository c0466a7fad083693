package table

import (
	"bytes"
	"math/bits"
)

// Pick returns one of a row's projected cells, in a fraction of the time that splitting takes.
// It reports false if the row must be split after all, as when a quote comes before the cell's end.
func (p *Projection) Pick(row []byte, place int) (Cell, bool) {
	if len(p.separator) != 1 {
		return Cell{}, false
	}
	field := int(p.fields[place])
	if field < 0 {
		return Cell{}, true
	}
	separator := p.separator[0]
	start := 0
	for window := 0; field > 0; window += 64 {
		if window >= len(row) {
			return Cell{}, false
		}
		ahead := Positions(row[window:], separator)
		if n := bits.OnesCount64(ahead); n < field {
			field -= n
			continue
		}
		for ; field > 1; field-- {
			ahead &= ahead - 1
		}
		start = window + bits.TrailingZeros64(ahead) + 1
		break
	}
	end := len(row)
	if n := bytes.IndexByte(row[start:], separator); n >= 0 {
		end = start + n
	}
	return Cell{Bytes: row[start:end]}, bytes.IndexByte(row[:end], '"') < 0
}
