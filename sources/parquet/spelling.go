package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/typed"
)

// spelling writes a stored value in the plain spelling. It appends to dst, which
// is empty, and gives the type Untyped for a value that its type cannot have.
type spelling func(dst, raw []byte) ([]byte, table.Type)

var errInvalid = errors.New("the value is not valid UTF-8, or not a valid decimal; export the file again")

const (
	maxScale        = 1000
	maxDecimalBytes = 1024
	secondsInDay    = 24 * 60 * 60
)

func spellingOf(e *format.SchemaElement, width int) (spelling, error) {
	physical := e.Type.V
	isInteger := physical == format.Int32 || physical == format.Int64
	isBytes := physical == format.ByteArray || physical == format.FixedLenByteArray
	var spell spelling
	var fits bool
	switch logical := logicalType(e).(type) {
	case *format.StringType, *format.EnumType, *format.JsonType:
		spell, fits = spellText, isBytes
	case *format.DecimalType:
		spell = decimalSpelling(int(logical.Scale), isBytes)
		fits = (isInteger || isBytes) && -maxScale <= logical.Scale && logical.Scale <= maxScale
	case *format.IntType:
		spell, fits = spellUnsigned, isInteger
		if logical.IsSigned {
			spell = spellSigned
		}
	case *format.DateType:
		spell, fits = spellDate, physical == format.Int32
	case *format.TimeType:
		spell = timeSpelling(perSecond(logical.Unit))
		fits = isInteger
	case *format.TimestampType:
		spell = timestampSpelling(perSecond(logical.Unit), logical.IsAdjustedToUTC)
		fits = physical == format.Int64
	case *format.UUIDType:
		spell, fits = typed.UUID, width == 16
	case *format.Float16Type:
		spell, fits = spellHalf, width == 2
	case *format.BsonType, *format.GeometryType, *format.GeographyType:
		spell, fits = typed.Hex, isBytes
	default:
		spell, fits = physicalSpellings[physical], true
		if e.ConvertedType.V == deprecated.Interval {
			spell, fits = spellInterval, width == 12
		}
	}
	if !fits {
		return nil, damaged("its type does not suit how it is stored")
	}
	return spell, nil
}

var physicalSpellings = [...]spelling{
	format.Boolean:           spellBool,
	format.Int32:             spellSigned,
	format.Int64:             spellSigned,
	format.Int96:             spellInt96,
	format.Float:             spellFloat,
	format.Double:            spellFloat,
	format.ByteArray:         typed.Hex,
	format.FixedLenByteArray: typed.Hex,
}

// logicalType returns a field's type, which older writers give as a converted type.
func logicalType(e *format.SchemaElement) any {
	if e.LogicalType.Value != nil || !e.ConvertedType.Valid {
		return e.LogicalType.Value
	}
	millis := format.TimeUnit{Value: &format.MilliSeconds{}}
	micros := format.TimeUnit{Value: &format.MicroSeconds{}}
	switch e.ConvertedType.V {
	case deprecated.UTF8, deprecated.Enum, deprecated.Json:
		return &format.StringType{}
	case deprecated.Bson:
		return &format.BsonType{}
	case deprecated.Decimal:
		return &format.DecimalType{Scale: e.Scale.V}
	case deprecated.Uint8, deprecated.Uint16, deprecated.Uint32, deprecated.Uint64:
		return &format.IntType{}
	case deprecated.Date:
		return &format.DateType{}
	case deprecated.TimeMillis:
		return &format.TimeType{Unit: millis}
	case deprecated.TimeMicros:
		return &format.TimeType{Unit: micros}
	case deprecated.TimestampMillis:
		return &format.TimestampType{Unit: millis, IsAdjustedToUTC: true}
	case deprecated.TimestampMicros:
		return &format.TimestampType{Unit: micros, IsAdjustedToUTC: true}
	}
	return nil
}

func perSecond(unit format.TimeUnit) int64 {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return 1e3
	case *format.MicroSeconds:
		return 1e6
	}
	return 1e9
}

// signed reads an INT32 or an INT64.
func signed(raw []byte) int64 {
	if len(raw) == 4 {
		return int64(int32(binary.LittleEndian.Uint32(raw)))
	}
	return int64(binary.LittleEndian.Uint64(raw))
}

func spellBool(dst, raw []byte) ([]byte, table.Type) { return typed.Bool(dst, raw[0] != 0) }

func spellSigned(dst, raw []byte) ([]byte, table.Type) {
	return strconv.AppendInt(dst, signed(raw), 10), table.TypeNumber
}

func spellUnsigned(dst, raw []byte) ([]byte, table.Type) {
	n := uint64(signed(raw))
	if len(raw) == 4 {
		n &= math.MaxUint32
	}
	return strconv.AppendUint(dst, n, 10), table.TypeNumber
}

func spellFloat(dst, raw []byte) ([]byte, table.Type) {
	if len(raw) == 4 {
		return typed.Float(dst, float64(math.Float32frombits(binary.LittleEndian.Uint32(raw))), 32)
	}
	return typed.Float(dst, math.Float64frombits(binary.LittleEndian.Uint64(raw)), 64)
}

func spellText(dst, raw []byte) ([]byte, table.Type) {
	if !utf8.Valid(raw) {
		return dst, table.Untyped
	}
	return append(dst, raw...), table.TypeText
}

func decimalSpelling(scale int, inBytes bool) spelling {
	if inBytes {
		return func(dst, raw []byte) ([]byte, table.Type) {
			if len(raw) == 0 || len(raw) > maxDecimalBytes {
				return dst, table.Untyped
			}
			return typed.Scaled(appendBigEndian(dst, raw), 0, scale)
		}
	}
	return func(dst, raw []byte) ([]byte, table.Type) {
		return typed.Scaled(strconv.AppendInt(dst, signed(raw), 10), 0, scale)
	}
}

// appendBigEndian writes a two's complement integer of any length.
func appendBigEndian(dst, raw []byte) []byte {
	n := int64(int8(raw[0]))
	for _, b := range raw[1:] {
		if n<<8>>8 != n {
			wide := new(big.Int).SetBytes(raw)
			if raw[0] >= 0x80 {
				wide.Sub(wide, new(big.Int).Lsh(big.NewInt(1), uint(8*len(raw))))
			}
			return wide.Append(dst, 10)
		}
		n = n<<8 | int64(b)
	}
	return strconv.AppendInt(dst, n, 10)
}

// spellHalf writes the shortest decimal that is nearer to a 16-bit float than to its neighbours.
func spellHalf(dst, raw []byte) ([]byte, table.Type) {
	const infinity = 0x7c00
	bits := binary.LittleEndian.Uint16(raw)
	size := bits & 0x7fff
	sign := 1.0
	if bits&0x8000 != 0 {
		sign = -1
	}
	switch {
	case size > infinity:
		return typed.Float(dst, math.NaN(), 64)
	case size == infinity:
		return typed.Float(dst, sign*math.Inf(1), 64)
	case size == 0:
		return typed.Float(dst, 0, 64)
	}
	exact := half(size)
	low := (half(size-1) + exact) / 2
	high := (exact + half(size+1)) / 2
	for decimals := 0; ; decimals++ {
		short, _ := strconv.ParseFloat(string(strconv.AppendFloat(dst, exact, 'e', decimals, 64)), 64)
		if low < short && short < high || size%2 == 0 && (short == low || short == high) {
			return typed.Float(dst, sign*short, 64)
		}
	}
}

// half is the value of a positive 16-bit float.
func half(bits uint16) float64 {
	exponent := int(bits >> 10)
	fraction := float64(bits & 0x3ff)
	if exponent == 0 {
		return math.Ldexp(fraction, -24)
	}
	return math.Ldexp(1024+fraction, exponent-25)
}

// infinite writes the largest values as DuckDB and PostgreSQL mean them.
func infinite(dst []byte, n int64) ([]byte, table.Type) {
	if n < 0 {
		dst = append(dst, '-')
	}
	return append(dst, "infinity"...), table.TypeText
}

func spellDate(dst, raw []byte) ([]byte, table.Type) {
	days := signed(raw)
	if days == math.MaxInt32 || days == -math.MaxInt32 {
		return infinite(dst, days)
	}
	return typed.Date(dst, time.Unix(days*secondsInDay, 0).UTC())
}

func moment(ticks, perSecond int64) time.Time {
	return time.Unix(ticks/perSecond, ticks%perSecond*(1e9/perSecond)).UTC()
}

// timeSpelling ignores whether a time is adjusted to UTC, which writers set on times that have no zone.
func timeSpelling(perSecond int64) spelling {
	return func(dst, raw []byte) ([]byte, table.Type) {
		ticks := signed(raw)
		if ticks < 0 || ticks >= secondsInDay*perSecond {
			return elapsed(dst, ticks, perSecond) // no time of day, and not to be wrapped into one
		}
		return typed.Time(dst, moment(ticks, perSecond))
	}
}

func durationSpelling(perSecond int64) spelling {
	return func(dst, raw []byte) ([]byte, table.Type) { return elapsed(dst, signed(raw), perSecond) }
}

// elapsed writes hours, minutes and seconds, as a workbook or a database shows a
// duration. One that is negative, or has over three digits of hours, is text.
func elapsed(dst []byte, ticks, perSecond int64) ([]byte, table.Type) {
	perHour := 60 * 60 * perSecond
	hours, rest := ticks/perHour, ticks%perHour
	kind := table.TypeDate
	if ticks < 0 || hours > 999 {
		kind = table.TypeText
	}
	if ticks < 0 {
		dst = append(dst, '-')
		hours, rest = -hours, -rest
	}
	dst = fmt.Appendf(dst, "%02d", hours)
	return moment(rest, perSecond).AppendFormat(dst, ":04:05.999999999"), kind
}

func timestampSpelling(perSecond int64, isInstant bool) spelling {
	return func(dst, raw []byte) ([]byte, table.Type) {
		switch ticks := signed(raw); {
		case ticks == math.MaxInt64 || ticks == -math.MaxInt64:
			return infinite(dst, ticks)
		case isInstant:
			return typed.Instant(dst, moment(ticks, perSecond))
		default:
			return typed.Timestamp(dst, moment(ticks, perSecond))
		}
	}
}

// spellInt96 reads nanoseconds and a Julian day. The format does not say in which zone.
func spellInt96(dst, raw []byte) ([]byte, table.Type) {
	const unixEpochDay = 2440588
	return typed.Timestamp(dst, time.Unix((signed(raw[8:])-unixEpochDay)*secondsInDay, signed(raw[:8])).UTC())
}

// spellInterval writes months, days and milliseconds as an ISO 8601 duration.
func spellInterval(dst, raw []byte) ([]byte, table.Type) {
	months := binary.LittleEndian.Uint32(raw)
	days := binary.LittleEndian.Uint32(raw[4:])
	millis := binary.LittleEndian.Uint32(raw[8:])
	return fmt.Appendf(dst, "P%dM%dDT%d.%03dS", months, days, millis/1000, millis%1000), table.TypeText
}
