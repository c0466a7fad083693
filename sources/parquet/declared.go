package parquet

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/tieout-dev/tieout/internal/table"
)

// declaredType returns the type of a leaf, which lies within so many lists.
func declaredType(e *format.SchemaElement, lists int) table.DeclaredType {
	t := itemType(e)
	t.Engine = "parquet"
	t.Name += strings.Repeat("[]", lists)
	t.List = lists > 0
	return t
}

func itemType(e *format.SchemaElement) table.DeclaredType {
	switch logical := logicalType(e).(type) {
	case *format.StringType, *format.EnumType, *format.JsonType:
		if _, isJSON := logical.(*format.JsonType); isJSON || e.ConvertedType.Valid && e.ConvertedType.V == deprecated.Json {
			return table.DeclaredType{Name: "json", Family: table.Documents}
		}
		return table.DeclaredType{Name: "string", Family: table.Texts}
	case *format.DecimalType:
		size := fmt.Sprintf("%d,%d", max(logical.Precision, e.Precision.V), logical.Scale)
		return table.DeclaredType{Name: "decimal(" + size + ")", Family: table.Decimals, Size: size}
	case *format.IntType:
		return integerType(e, int(logical.BitWidth), logical.IsSigned)
	case *format.DateType:
		return table.DeclaredType{Name: "date", Family: table.Dates}
	case *format.TimeType:
		return clockType("time(%d)", table.Times, logical.Unit)
	case *format.TimestampType:
		if logical.IsAdjustedToUTC {
			return clockType("timestamp(%d) in UTC", table.Instants, logical.Unit)
		}
		return clockType("timestamp(%d)", table.Timestamps, logical.Unit)
	case *format.UUIDType:
		return table.DeclaredType{Name: "uuid", Family: table.UUIDs}
	case *format.Float16Type:
		return table.DeclaredType{Name: "float16", Family: table.Floats, Size: "16"}
	}
	return physicalType(e)
}

func physicalType(e *format.SchemaElement) table.DeclaredType {
	switch e.Type.V {
	case format.Boolean:
		return table.DeclaredType{Name: "boolean", Family: table.Booleans}
	case format.Int32, format.Int64:
		return integerType(e, 0, true)
	case format.Int96:
		return table.DeclaredType{Name: "int96", Family: table.Timestamps, Size: "9"}
	case format.Float:
		return table.DeclaredType{Name: "float", Family: table.Floats, Size: "32"}
	case format.Double:
		return table.DeclaredType{Name: "double", Family: table.Floats, Size: "64"}
	case format.FixedLenByteArray:
		return table.DeclaredType{Name: fmt.Sprintf("binary(%d)", e.TypeLength.V), Family: table.Binaries}
	}
	return table.DeclaredType{Name: "binary", Family: table.Binaries}
}

// integerType finds the width where an older writer has left it to the converted type, or to none.
func integerType(e *format.SchemaElement, bits int, signed bool) table.DeclaredType {
	converted := e.ConvertedType.V
	switch {
	case bits > 0:
	case converted == deprecated.Int8 || converted == deprecated.Uint8:
		bits = 8
	case converted == deprecated.Int16 || converted == deprecated.Uint16:
		bits = 16
	case e.Type.V == format.Int32:
		bits = 32
	default:
		bits = 64
	}
	t := table.DeclaredType{
		Name:   "int" + strconv.Itoa(bits),
		Family: table.Integers,
		Size:   table.IntegerSize(bits, signed),
	}
	if !signed {
		t.Name = "u" + t.Name
	}
	return t
}

func clockType(name string, family table.Family, unit format.TimeUnit) table.DeclaredType {
	decimals := int(math.Round(math.Log10(float64(perSecond(unit)))))
	return table.DeclaredType{Name: fmt.Sprintf(name, decimals), Family: family, Size: strconv.Itoa(decimals)}
}
