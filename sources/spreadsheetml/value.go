package spreadsheetml

import (
	"bytes"
	"strconv"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
)

// storage is how a cell's value is written: the Type of its Data.
type storage uint8

const (
	storedNothing storage = iota
	storedText
	storedNumber
	storedDate
	storedBool
	storedError
)

func storageOf(name []byte) storage {
	switch string(name) {
	case "Number":
		return storedNumber
	case "DateTime":
		return storedDate
	case "Boolean":
		return storedBool
	case "Error":
		return storedError
	}
	return storedText
}

// isResult reports whether a formula's data is its result, and not what a writer stores for want of one.
func (b *book) isResult(data []byte, stored storage) bool {
	if b.calculated {
		return stored == storedText || len(bytes.TrimSpace(data)) > 0
	}
	return len(bytes.Trim(data, "0. \t\n")) > 0
}

// appendValue appends a cell's data. Anything that is not what its cell claims to hold is kept as text.
func (b *book) appendValue(dst, data []byte, stored storage, shows workbook.Display) ([]byte, table.Type) {
	if stored != storedText {
		data = bytes.TrimSpace(data)
	}
	kind, ok := table.TypeDate, false
	switch stored {
	case storedNumber:
		dst, kind, ok = workbook.AppendStored(dst, data, shows, b.from1904)
	case storedDate:
		dst, kind, ok = workbook.AppendMoment(dst, data, shows, b.from1904, workbook.PhantomCount)
	case storedBool:
		if truth, err := strconv.ParseBool(string(data)); err == nil {
			return strconv.AppendBool(dst, truth), table.TypeBool
		}
	case storedError:
		return append(dst, data...), table.TypeError
	}
	if !ok {
		return append(dst, data...), table.TypeText
	}
	return dst, kind
}
