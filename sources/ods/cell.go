package ods

import (
	"bytes"
	"cmp"
	"strconv"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/workbook/archive"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

// storage is how a cell's value is written: its value-type.
type storage uint8

const (
	storedNothing storage = iota
	storedText
	storedNumber
	storedDate
	storedTime
	storedBool
	storedError
)

func storageOf(valueType []byte) storage {
	switch string(valueType) {
	case "", "void":
		return storedNothing
	case "float", "percentage", "currency":
		return storedNumber
	case "date":
		return storedDate
	case "time":
		return storedTime
	case "boolean":
		return storedBool
	case "error":
		return storedError
	}
	return storedText
}

// cell is what the element of a cell says. Its buffers serve one cell after another.
type cell struct {
	stored                storage
	style                 *workbook.Style
	repeats, down, across int
	value, formula        []byte
	// arrayRows and arrayColumns are the size of the range that its formula fills, if it is an array.
	arrayRows, arrayColumns int
	// text is what the cell shows, and shown whether it has so much as an empty paragraph.
	text  []byte
	shown bool
	// statesText is set if an attribute holds its text, which is how Excel stores an empty result.
	statesText bool
}

func (c *cell) readAttrs(attrs []xmlscan.Attr, styles map[string]*workbook.Style) (err error) {
	*c = cell{value: c.value[:0], formula: c.formula[:0], text: c.text[:0]}
	var values [storedError + 1][]byte
	for i := 0; i < len(attrs) && err == nil; i++ {
		value := attrs[i].Value
		switch _, name := xmlscan.SplitName(attrs[i].Name); string(name) {
		case "value-type": // LibreOffice adds one of its own, which alone can say "error".
			c.stored = max(c.stored, storageOf(value))
		case "style-name":
			c.style = styles[string(value)]
		case "value":
			values[storedNumber] = value
		case "date-value":
			values[storedDate] = value
		case "time-value":
			values[storedTime] = value
		case "boolean-value":
			values[storedBool] = value
		case "string-value":
			values[storedText], values[storedError] = value, value
			c.statesText = true
		case "formula":
			c.formula = append(c.formula, value...)
		case "number-matrix-rows-spanned":
			c.arrayRows, _ = archive.Count(value) // Only a formula depends on these.
		case "number-matrix-columns-spanned":
			c.arrayColumns, _ = archive.Count(value)
		case "number-columns-repeated":
			c.repeats, err = archive.Count(value)
		case "number-rows-spanned":
			c.down, err = archive.Count(value)
		case "number-columns-spanned":
			c.across, err = archive.Count(value)
		}
	}
	if c.stored == storedNothing && len(values[storedNumber]) > 0 {
		c.stored = storedNumber
	}
	c.value = append(c.value, values[c.stored]...)
	return err
}

// needsText reports whether what the cell shows can tell more than its attributes.
func (c *cell) needsText() bool { return len(c.value) == 0 || len(c.formula) > 0 }

// uncalculated reports whether there is a formula and no result. A spreadsheet
// writes what each result shows; a program that only stores 0 or false has none.
func (c *cell) uncalculated() bool {
	if len(c.formula) == 0 || c.shown || c.statesText && c.stored == storedText {
		return false
	}
	return len(bytes.Trim(c.value, "0.")) == 0 || string(c.value) == "false"
}

func (c *cell) empty() bool { return len(c.value) == 0 && len(c.text) == 0 && !c.uncalculated() }

// appendValue appends the value of a cell that is not empty. Anything that is not
// what its cell claims to hold is kept as text.
func (c *cell) appendValue(dst []byte, shows workbook.Display, from1904 bool) ([]byte, table.Type) {
	literal := c.value
	if len(literal) == 0 {
		literal = c.text
	}
	switch {
	case c.uncalculated():
		return appendFormula(dst, c.formula), table.TypeText
	case len(c.formula) > 0 && c.stored != storedText && isError(c.text):
		return append(dst, c.text...), table.TypeError // Older writers store 0 beside it.
	case string(c.formula) == "of:=TRUE()" || string(c.formula) == "of:=FALSE()":
		// So LibreOffice saves a boolean that has no format, with a number for its result.
		return strconv.AppendBool(dst, string(c.formula) == "of:=TRUE()"), table.TypeBool
	}
	kind, ok := table.TypeDate, false
	switch trimmed := bytes.TrimSpace(literal); c.stored {
	case storedNumber:
		dst, kind, ok = workbook.AppendStored(dst, trimmed, shows, from1904)
	case storedDate:
		dst, kind, ok = workbook.AppendMoment(dst, trimmed, shows, from1904, workbook.EvenDays)
	case storedTime:
		var days float64
		if days, ok = parseDuration(trimmed); ok {
			dst, kind = workbook.AppendShown(dst, days, cmp.Or(shows, workbook.AsElapsed), from1904)
		}
	case storedBool:
		if truth, err := strconv.ParseBool(string(trimmed)); err == nil {
			return strconv.AppendBool(dst, truth), table.TypeBool
		}
	case storedError:
		return append(dst, literal...), table.TypeError
	}
	if !ok {
		return append(dst, literal...), table.TypeText
	}
	return dst, kind
}

func isError(text []byte) bool {
	switch string(text) {
	case "#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A":
		return true
	}
	return bytes.HasPrefix(text, []byte("Err:"))
}

// parseDuration returns the days of a duration such as PT36H05M00.5S or -P1DT2H.
func parseDuration(text []byte) (days float64, ok bool) {
	text, negative := bytes.CutPrefix(text, []byte("-"))
	if text, ok = bytes.CutPrefix(text, []byte("P")); !ok {
		return 0, false
	}
	const day = 24 * 60 * 60
	var seconds float64
	inTime := false
	for len(text) > 0 {
		if text[0] == 'T' {
			inTime, text = true, text[1:]
			continue
		}
		rest := bytes.TrimLeft(text, "0123456789.")
		n, err := strconv.ParseFloat(string(text[:len(text)-len(rest)]), 64)
		if err != nil || len(rest) == 0 || n > 1e15 {
			return 0, false
		}
		switch unit := rest[0]; {
		case unit == 'D':
			seconds += n * day
		case unit == 'H':
			seconds += n * 60 * 60
		case unit == 'M' && inTime:
			seconds += n * 60
		case unit == 'S':
			seconds += n
		case n != 0: // Years and months have no one length.
			return 0, false
		}
		text = rest[1:]
	}
	if negative {
		seconds = -seconds
	}
	return seconds / day, true
}
