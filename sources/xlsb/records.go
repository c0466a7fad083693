package xlsb

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/workbook/biff"
)

// The kinds of record, by their names in the specification.
const (
	brtRowHdr       = 0
	brtCellBlank    = 1
	brtCellRk       = 2
	brtCellError    = 3
	brtCellBool     = 4
	brtCellReal     = 5
	brtCellSt       = 6
	brtCellIsst     = 7
	brtFmlaString   = 8
	brtFmlaNum      = 9
	brtFmlaBool     = 10
	brtFmlaError    = 11
	brtShortBlank   = 12
	brtShortIsst    = 18
	brtSSTItem      = 19
	brtName         = 39
	brtFmt          = 44
	brtXF           = 47
	brtCellRString  = 62
	brtEndSheetData = 146
	brtWbProp       = 153
	brtBundleSh     = 156
	brtCalcProp     = 157
	brtMergeCell    = 176
	brtSupBookSrc   = 355
	brtSupSelf      = 357
	brtSupSame      = 358
	brtExternSheet  = 362
	brtArrFmla      = 426
	brtShrFmla      = 427
	brtBeginCellXFs = 617
	brtEndCellXFs   = 618
	brtSupAddin     = 667
)

var errCutShort = workbook.Damaged("a record is cut short")

// records reads those of a part.
type records struct {
	source io.Reader
	buffer []byte
	rest   []byte // what is unread of the buffer
	ended  error  // why source has no more
	// err is why next failed, unless the part simply ended.
	err error
}

// longestHead is the most bytes that a record's kind and size take.
const longestHead = 6

// next returns the next record, which is valid until the next call of any method.
func (r *records) next() (kind int, body []byte, ok bool) {
	// Nearly every record has a head of two bytes.
	if rest := r.rest; len(rest) >= 2 && rest[0]|rest[1] < 0x80 && int(rest[1])+2 <= len(rest) {
		end := 2 + int(rest[1])
		r.rest = rest[end:]
		return int(rest[0]), rest[2:end], true
	}
	r.fill(longestHead)
	if len(r.rest) == 0 && errors.Is(r.ended, io.EOF) {
		return 0, nil, false
	}
	kind, size, start := head(r.rest)
	if size > table.MaxRowBytes {
		r.err = table.ErrCellTooLarge
		return 0, nil, false
	}
	r.fill(start + size)
	if start == 0 || len(r.rest) < start+size {
		r.err = errCutShort
		if r.ended != nil && !errors.Is(r.ended, io.EOF) {
			r.err = workbook.Damaged("a part does not unpack (%v)", r.ended)
		}
		return 0, nil, false
	}
	body, r.rest = r.rest[start:][:size], r.rest[start+size:]
	return kind, body, true
}

// peek returns the kind of the next record.
func (r *records) peek() int {
	r.fill(longestHead)
	kind, _, _ := head(r.rest)
	return kind
}

// head returns a record's kind and size, and where its body starts, or all zeros.
func head(record []byte) (kind, size, start int) {
	first, n := binary.Uvarint(record[:min(2, len(record))])
	if n <= 0 {
		return 0, 0, 0
	}
	second, m := binary.Uvarint(record[n:min(n+4, len(record))])
	if m <= 0 {
		return 0, 0, 0
	}
	return int(first), int(second), n + m
}

// fill reads until size bytes are at hand. The buffer grows with what arrives, whatever a record claims.
func (r *records) fill(size int) {
	const usual = 64 << 10
	if len(r.rest) >= size || r.ended != nil {
		return
	}
	r.buffer = append(r.buffer[:0], r.rest...)
	for len(r.buffer) < size && r.ended == nil {
		if len(r.buffer) == cap(r.buffer) || cap(r.buffer) < usual {
			r.buffer = slices.Grow(r.buffer, max(512, 2*cap(r.buffer)))
		}
		var n int
		n, r.ended = r.source.Read(r.buffer[len(r.buffer):cap(r.buffer)])
		r.buffer = r.buffer[:len(r.buffer)+n]
	}
	r.rest = r.buffer
}

// appendString appends a string that starts with its count of characters.
func appendString(dst []byte, f *biff.Fields) []byte {
	const none = 1<<32 - 1
	count := f.Int(4)
	if count == none {
		return dst
	}
	return biff.AppendUTF16(dst, f.Take(2*count))
}

func readString(f *biff.Fields) string { return string(appendString(nil, f)) }
