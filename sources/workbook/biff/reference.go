package biff

import (
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/workbook"
)

// Names is what formulas refer to by number.
type Names struct {
	Version Version
	// Decode appends the text of Version5, which is in a code page.
	Decode func(dst, text []byte) ([]byte, error)
	// Tabs are the names of all sheets, charts included.
	Tabs []string
	// Defined are the names of ranges and values. They and the links are not read in Version5.
	Defined []Defined
	// Definitions are what they stand for.
	Definitions workbook.Definitions
	// Own tells, for each workbook that formulas use, whether it is this one.
	Own []bool
	// AddIns has the names of the functions of those that are add-ins, by their place in Own.
	AddIns map[int][]string
	links  []link
}

// link is the tabs from first to last of a workbook.
type link struct{ book, first, last int }

// longestName is the most bytes that the 255 characters of a name can take.
const longestName = 1020

// ReadLinks reads the list of the sheets that formulas refer to, whose numbers have size bytes.
func (n *Names) ReadLinks(body []byte, size int) {
	f := Fields{Rest: body}
	f.Take(size)
	for len(f.Rest) >= 3*size {
		n.links = append(n.links, link{book: f.Int(size), first: f.Int(size), last: f.Int(size)})
	}
}

func (p *parser) reference(token int) string {
	switch token {
	case tokenName:
		return p.definedAt(p.Int(4) - 1).Name
	case tokenCell, tokenNearCell:
		return p.cell(token == tokenNearCell)
	case tokenArea, tokenNearArea:
		return p.area(token == tokenNearArea)
	case tokenLostCell:
		p.cell(false)
		return "#REF!"
	case tokenLostArea:
		p.area(false)
		return "#REF!"
	case tokenOuterName:
		return p.outerName()
	case tokenLostSheetCell:
		sheets := p.sheets()
		p.cell(false)
		return sheets + "#REF!"
	case tokenLostSheetArea:
		sheets := p.sheets()
		p.area(false)
		return sheets + "#REF!"
	case tokenSheetCell:
		return p.sheets() + p.cell(p.shared)
	case tokenSheetArea:
		return p.sheets() + p.area(p.shared)
	}
	p.failed = true
	return ""
}

// outerName returns a name that is reached by a link, unless that leads to another workbook.
func (p *parser) outerName() string {
	link, n := p.Int(2), p.Int(4)-1
	if link >= len(p.names.links) {
		p.failed = true
		return ""
	}
	book := p.names.links[link].book
	if book >= len(p.names.Own) || !p.names.Own[book] {
		return p.nameAt(p.names.AddIns[book], n)
	}
	defined := p.definedAt(n)
	if defined.Sheet == "" {
		return defined.Name
	}
	return sheetPrefix(p.checked(defined.Sheet)) + defined.Name
}

func (p *parser) nameAt(names []string, n int) string {
	if n < 0 || n >= len(names) {
		p.failed = true
		return ""
	}
	return p.checked(names[n])
}

// checked returns a name, unless nothing can be called so.
func (p *parser) checked(name string) string {
	if name == "" || len(name) > longestName {
		p.failed = true
		return ""
	}
	return name
}

// needsQuotes matches the name of a sheet that is not one word, or looks like a cell.
var needsQuotes = words.Pattern(`[^\pL\d_.:]|^\d|^[A-Za-z]{1,3}\d+$`)

// sheets returns what comes before a reference to other sheets of this workbook.
func (p *parser) sheets() string {
	n, names := p.Int(2), p.names
	if n >= len(names.links) {
		p.failed = true
		return ""
	}
	to := names.links[n]
	p.failed = to.book >= len(names.Own) || !names.Own[to.book]
	name := p.nameAt(names.Tabs, to.first)
	if to.last != to.first {
		name += ":" + p.nameAt(names.Tabs, to.last)
	}
	return sheetPrefix(name)
}

func sheetPrefix(name string) string {
	if needsQuotes().MatchString(name) {
		name = "'" + strings.ReplaceAll(name, "'", "''") + "'"
	}
	return name + "!"
}

// grid is how many rows and columns a version has, and the bytes that it numbers them in.
type grid struct{ rows, columns, rowSize, columnSize int }

func (v Version) grid() grid {
	switch v {
	case Version5:
		return grid{rows: 1 << 14, columns: 1 << 8, rowSize: 2, columnSize: 1}
	case Version8:
		return grid{rows: 1 << 16, columns: 1 << 8, rowSize: 2, columnSize: 2}
	}
	return grid{rows: MostRows, columns: 1 << 14, rowSize: 4, columnSize: 2}
}

// corner is a cell that a formula refers to, with the $ of a row or column that is fixed.
type corner struct {
	place
	rowMark, columnMark string
}

func (c corner) digits() string  { return c.rowMark + strconv.Itoa(c.row+1) }
func (c corner) letters() string { return c.columnMark + table.Letters(c.column) }

// corner reads a row and a column. If near is set, those that are not fixed count from the formula's cell.
func (p *parser) corner(row, column int, near bool) corner {
	const columnMoves, rowMoves = 0x4000, 0x8000
	flags := column
	if p.names.Version == Version5 {
		flags = row
	}
	var c corner
	if flags&rowMoves == 0 {
		c.rowMark = "$"
	} else if near {
		row += p.at.row
	}
	if flags&columnMoves == 0 {
		c.columnMark = "$"
	} else if near {
		column += p.at.column
	}
	g := p.names.Version.grid()
	c.place = place{row & (g.rows - 1), column & (g.columns - 1)}
	return c
}

func (p *parser) cell(near bool) string {
	g := p.names.Version.grid()
	c := p.corner(p.Int(g.rowSize), p.Int(g.columnSize), near)
	return c.letters() + c.digits()
}

func (p *parser) area(near bool) string {
	g := p.names.Version.grid()
	top, bottom := p.Int(g.rowSize), p.Int(g.rowSize)
	first := p.corner(top, p.Int(g.columnSize), near)
	last := p.corner(bottom, p.Int(g.columnSize), near)
	switch {
	case first.row == 0 && last.row == g.rows-1:
		return first.letters() + ":" + last.letters()
	case first.column == 0 && last.column == g.columns-1:
		return first.digits() + ":" + last.digits()
	}
	return first.letters() + first.digits() + ":" + last.letters() + last.digits()
}
