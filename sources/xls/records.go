package xls

import "encoding/binary"

// The kinds of record, by their names in the specification.
const (
	recordFormula     = 0x0006
	recordEOF         = 0x000a
	recordExternSheet = 0x0017
	recordName        = 0x0018
	recordDate1904    = 0x0022
	recordExternName  = 0x0023
	recordFilePass    = 0x002f
	recordContinue    = 0x003c
	recordCodePage    = 0x0042
	recordUncalced    = 0x005e
	recordBoundSheet  = 0x0085
	recordMulRK       = 0x00bd
	recordRString     = 0x00d6
	recordXF          = 0x00e0
	recordMergeCells  = 0x00e5
	recordSST         = 0x00fc
	recordLabelSST    = 0x00fd
	recordSupBook     = 0x01ae
	recordRecalcID    = 0x01c1
	recordNumber      = 0x0203
	recordLabel       = 0x0204
	recordBoolErr     = 0x0205
	recordString      = 0x0207
	recordRow         = 0x0208
	recordIndex       = 0x020b
	recordArray       = 0x0221
	recordTable       = 0x0236
	recordRK          = 0x027e
	recordFormat      = 0x041e
	recordShrFmla     = 0x04bc
	recordBOF         = 0x0809

	// Some programs still give a formula the number that it had in Excel 3 or 4.
	recordFormula3 = 0x0206
	recordFormula4 = 0x0406

	// The starts of earlier versions, and the cells of Excel 2.
	recordBOF2     = 0x0009
	recordBOF3     = 0x0209
	recordBOF4     = 0x0409
	recordInteger2 = 0x0002
	recordNumber2  = 0x0003
	recordLabel2   = 0x0004
	recordBoolErr2 = 0x0005
)

// records reads a stream of them, from an offset on.
type records struct {
	stream []byte
	at     int
}

// next returns the next record, unless the stream ends before it does.
func (r *records) next() (kind uint16, body []byte, ok bool) {
	rest := r.stream[r.at:]
	if len(rest) < 4 {
		return 0, nil, false
	}
	end := 4 + int(binary.LittleEndian.Uint16(rest[2:]))
	if end > len(rest) {
		return 0, nil, false
	}
	r.at += end
	return binary.LittleEndian.Uint16(rest), rest[4:end], true
}

// two returns the number in two bytes of a record.
func two(body []byte, at int) int { return int(binary.LittleEndian.Uint16(body[at:])) }
