package table

import "sync"

// Format stands for a workbook's number format, or for how a list was nested. One
// code has one Format in the whole process, so that rows of different files compare as bytes.
// It also carries the formula of a cell, if formulas were asked for.
type Format uint32

// General is the format of a cell that has none.
const General Format = 0

type formatEntry struct {
	code string
	// rebuilt is set if a reader put the code together from another notation.
	rebuilt bool
	// recalculated is set if the currency that the code shows may not be the number's.
	recalculated bool
}

var formats = struct {
	sync.Mutex
	entries []formatEntry
	byEntry map[formatEntry]Format
}{entries: []formatEntry{{code: "General"}}, byEntry: map[formatEntry]Format{{code: "General"}: General}}

// FormatOf returns the Format for a code such as "#,##0.00".
func FormatOf(code string) Format { return formatEntry{code: code}.format() }

// RebuiltFormatOf is FormatOf for a workbook that does not store codes as an .xlsx
// does, so that only what its code shows can be compared, and not how it is spelled.
func RebuiltFormatOf(code string) Format { return formatEntry{code: code, rebuilt: true}.format() }

func (e formatEntry) format() Format {
	formats.Lock()
	defer formats.Unlock()
	format, known := formats.byEntry[e]
	if !known {
		format = Format(len(formats.entries))
		formats.entries = append(formats.entries, e)
		formats.byEntry[e] = format
	}
	return format
}

func (f Format) entry() formatEntry {
	f = f.Bare()
	formats.Lock()
	defer formats.Unlock()
	return formats.entries[f]
}

// String returns the format's code.
func (f Format) String() string { return f.entry().code }

// alike holds the answers of Alike, by pair.
var alike sync.Map

// Alike reports whether two formats are one code, however it is spelled, or show the same if either is rebuilt.
func (f Format) Alike(other Format) bool {
	f, other = f.Bare(), other.Bare()
	if f == other {
		return true
	}
	if answer, known := alike.Load([2]Format{f, other}); known {
		return answer == true
	}
	a, b := f.stored(), other.stored()
	answer := sameCode(a.code, b.code) || (a.rebuilt || b.rebuilt) && showAlike(a.code, b.code)
	alike.Store([2]Format{f, other}, answer)
	return answer
}

// stored returns the format as a workbook has it. A carried currency is part of the value instead.
func (f Format) stored() formatEntry {
	if f.Unit().Carried {
		return General.entry()
	}
	return f.entry()
}
