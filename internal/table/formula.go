package table

import "sync"

// hasFormula marks a Format that stands for a number format and a formula together. That way
// a formula goes wherever its cell does, and a cell without one is no larger for it.
const hasFormula Format = 1 << 31

type formulaEntry struct {
	format  Format
	formula string
}

var formulas struct {
	sync.Mutex
	entries []formulaEntry
	byEntry map[formulaEntry]Format
}

// WithFormula returns the format of a cell that has a formula, in the form of package a1, or none if that is empty.
func (f Format) WithFormula(formula string) Format {
	entry := formulaEntry{f.Bare(), formula}
	if formula == "" {
		return entry.format
	}
	formulas.Lock()
	defer formulas.Unlock()
	format, known := formulas.byEntry[entry]
	if !known {
		if formulas.byEntry == nil {
			formulas.byEntry = map[formulaEntry]Format{}
		}
		format = hasFormula | Format(len(formulas.entries))
		formulas.entries = append(formulas.entries, entry)
		formulas.byEntry[entry] = format
	}
	return format
}

// HasFormula reports whether the format's cell has a formula.
func (f Format) HasFormula() bool { return f&hasFormula != 0 }

// Formula returns the formula of the format's cell, or "".
func (f Format) Formula() string {
	if !f.HasFormula() {
		return ""
	}
	return f.formulaEntry().formula
}

// Bare returns the format without any formula.
func (f Format) Bare() Format {
	if !f.HasFormula() {
		return f
	}
	return f.formulaEntry().format
}

func (f Format) formulaEntry() formulaEntry {
	formulas.Lock()
	defer formulas.Unlock()
	return formulas.entries[f&^hasFormula]
}
