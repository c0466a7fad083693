package table

import (
	"bytes"
	"encoding/binary"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/scratch"
)

// hasFormula marks a Format that stands for a number format and a formula together. That way
// a formula goes wherever its cell does, and a cell without one is no larger for it.
const hasFormula Format = 1 << 31

// formulaTable numbers the pairs of a format and a formula. Every cell of a workbook may
// have its own, so they go to disk when memory is short, and only their hash table stays.
type formulaTable struct {
	sync.Mutex
	// entries are each a format, in formatBytes, and then a formula.
	entries scratch.Texts
	// A slot has the number of an entry and a mark from its hash, which is 0 if it is free.
	numbers []uint32
	marks   []uint8
	// sought is room for an entry.
	sought []byte
}

const formatBytes = 4

var formulas formulaTable

// WithFormula returns the format of a cell that has a formula, in the form of package a1, or none if that is empty.
func (f Format) WithFormula(formula string) Format {
	f = f.Bare()
	if formula == "" {
		return f
	}
	formulas.Lock()
	defer formulas.Unlock()
	formulas.sought = append(binary.LittleEndian.AppendUint32(formulas.sought[:0], uint32(f)), formula...)
	return hasFormula | Format(formulas.number(formulas.sought))
}

// number returns that of an entry, which it adds if it is new.
func (t *formulaTable) number(entry []byte) uint32 {
	if 4*t.entries.Len() >= 3*len(t.marks) {
		t.grow()
	}
	slot, mark := t.find(entry)
	if t.marks[slot] == 0 {
		t.marks[slot] = mark
		t.numbers[slot] = uint32(t.entries.Len())
		t.entries.Open = append(t.entries.Open, entry...)
		_ = t.entries.End() // it is kept all the same, and the rows that follow it to disk tell of the fault
	}
	return t.numbers[slot]
}

// find returns the slot that has an entry, or else the free one that is for it.
func (t *formulaTable) find(entry []byte) (slot int, mark uint8) {
	hash := xxh3.Hash(entry)
	mark = max(1, uint8(hash>>56))
	mask := len(t.marks) - 1
	for slot = int(hash) & mask; t.marks[slot] != 0; slot = (slot + 1) & mask {
		if t.marks[slot] == mark && bytes.Equal(t.entries.At(int(t.numbers[slot])), entry) {
			break
		}
	}
	return slot, mark
}

func (t *formulaTable) grow() {
	size := max(64, 2*len(t.marks))
	t.marks = make([]uint8, size)
	t.numbers = make([]uint32, size)
	for n := range t.entries.Len() {
		slot, mark := t.find(t.entries.At(n))
		t.marks[slot] = mark
		t.numbers[slot] = uint32(n)
	}
}

// HasFormula reports whether the format's cell has a formula.
func (f Format) HasFormula() bool { return f&hasFormula != 0 }

// Formula returns the formula of the format's cell, or "".
func (f Format) Formula() string {
	if !f.HasFormula() {
		return ""
	}
	formulas.Lock()
	defer formulas.Unlock()
	return string(formulas.entries.At(int(f &^ hasFormula))[formatBytes:])
}

// Bare returns the format without any formula.
func (f Format) Bare() Format {
	if !f.HasFormula() {
		return f
	}
	return f.underFormula()
}

func (f Format) underFormula() Format {
	formulas.Lock()
	defer formulas.Unlock()
	return Format(binary.LittleEndian.Uint32(formulas.entries.At(int(f &^ hasFormula))))
}
