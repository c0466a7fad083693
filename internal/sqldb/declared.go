package sqldb

import (
	"cmp"
	"database/sql/driver"
	"fmt"
	"math"
	"reflect"
	"strings"
)

// This file writes a column's type with its size, as a schema would.

// declare is for the drivers that tell sizes in the standard way.
func declare(rows driver.Rows, i int, kind string) string {
	if sized, ok := rows.(driver.RowsColumnTypePrecisionScale); ok {
		switch kind {
		case "DECIMAL", "NUMBER":
			// Oracle gives a scale of 255 for none.
			precision, scale, told := sized.ColumnTypePrecisionScale(i)
			if told && precision > 0 && scale != math.MaxUint8 {
				return fmt.Sprintf("%s(%d,%d)", kind, precision, scale)
			}
		case "TIME", "TIMESTAMP", "TIMESTAMP WITH TIME ZONE", "DATETIME", "DATETIME2", "DATETIMEOFFSET":
			// Trino gives the decimals of a second as the precision.
			if precision, scale, told := sized.ColumnTypePrecisionScale(i); told {
				return fmt.Sprintf("%s(%d)", kind, cmp.Or(scale, precision))
			}
		}
	}
	if sized, ok := rows.(driver.RowsColumnTypeLength); ok && strings.HasSuffix(kind, "CHAR") {
		const unlimited = 1 << 29 // Each driver has its own large number for that.
		if length, told := sized.ColumnTypeLength(i); told && length > 0 && length < unlimited {
			return fmt.Sprintf("%s(%d)", kind, length)
		}
	}
	return kind
}

// declareMySQL completes a type from the driver's own record of its column, which counts four bytes to a character.
func declareMySQL(declared string, field reflect.Value) string {
	length := field.FieldByName("length").Uint()
	if signed, isUnsigned := strings.CutPrefix(declared, "UNSIGNED "); isUnsigned {
		return signed + " UNSIGNED"
	}
	switch declared {
	case "CHAR", "VARCHAR":
		return fmt.Sprintf("%s(%d)", declared, length/4)
	case "BINARY", "VARBINARY", "BIT":
		return fmt.Sprintf("%s(%d)", declared, length)
	case "TINYINT":
		if length == 1 {
			return "BOOLEAN"
		}
	case "TEXT":
		return blobSize(length/4) + declared
	case "BLOB":
		return blobSize(length) + declared
	}
	return declared
}

func blobSize(length uint64) string {
	switch {
	case length < 1<<8:
		return "TINY"
	case length < 1<<16:
		return ""
	case length < 1<<24:
		return "MEDIUM"
	}
	return "LONG"
}

// declarePostgres is for a column that has been given its modifier.
func declarePostgres(c *Column, modifier int) string {
	declared := c.Type
	switch {
	case c.Type == "NUMERIC" && c.Precision > 0:
		declared = fmt.Sprintf("%s(%d,%d)", c.Type, c.Precision, c.Scale)
	case strings.HasPrefix(c.Type, "TIME"):
		declared = fmt.Sprintf("%s(%d)", c.Type, c.Scale)
	case (c.Type == "VARCHAR" || c.Type == "BPCHAR") && modifier >= 4:
		declared = fmt.Sprintf("%s(%d)", c.Type, modifier-4)
	case (c.Type == "BIT" || c.Type == "VARBIT") && modifier > 0:
		declared = fmt.Sprintf("%s(%d)", c.Type, modifier)
	}
	if c.Separator != 0 {
		declared += "[]"
	}
	return declared
}

// declaring gives the columns of a result the types that its statement hid from the driver.
type declaring struct {
	Receiver
	types []string
}

func (d declaring) Columns(columns []Column) error {
	for i := range min(len(columns), len(d.types)) {
		columns[i].Declared = d.types[i]
	}
	return d.Receiver.Columns(columns)
}
