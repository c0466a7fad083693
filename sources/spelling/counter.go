package spelling

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// counter is one goroutine's share of a survey.
type counter struct {
	cutter table.Cutter
	parser table.Parser
	counts []tally
}

func (c *counter) count(t *table.Table, part int, block *table.Block, rows []table.Span, columns []int) {
	if c.counts == nil {
		c.counts = table.Apart[tally](len(columns))
		for i := range c.counts {
			c.counts[i].inWorkbook = t.Workbook
		}
	}
	p := t.Parts[part]
	fields := table.FieldsFor(p.Fields, columns)
	for some := range slices.Chunk(rows, table.RowsPerCut(fields)) {
		strips := c.cutter.Cut(p.Separator, fields, block.Data, some)
		for i, column := range columns {
			if field := p.Fields[column]; field >= 0 {
				c.countStrip(t, &t.Columns[column], &strips[field], &c.counts[i])
			} else if !isNull(&t.Columns[column], &table.Cell{}) {
				c.counts[i].shapes[table.Blank] += len(some)
			}
		}
	}
}

func (c *counter) countStrip(t *table.Table, column *table.Column, strip *table.Strip, counts *tally) {
	// What a database or a Parquet file holds was not written for a spreadsheet.
	unwraps := !t.KeepsNull
	var usual table.Usual
	for i := 0; i < strip.Len(); i++ {
		if column.Reading.Nulls == "" {
			if i = strip.CountUsual(i, &usual); i == strip.Len() {
				break
			}
		}
		switch cell := c.cutter.Cell(strip, i); {
		case isNull(column, &cell):
		case cell.Type != table.TypeList:
			counts.count(&c.parser, &cell, 1, unwraps)
		default:
			for _, element := range table.Elements(cell) {
				counts.count(&c.parser, &element, 1, unwraps)
			}
		}
	}
	counts.countUsual(&usual)
}

// countUsual is count for many cells.
func (t *tally) countUsual(usual *table.Usual) {
	var counted shapes
	copy(counted[:], usual.Shapes[:])
	t.shapes.add(&counted)
	t.affixes.marking.bare += counted.numbers()
	t.affixes.negatives = t.affixes.negatives || usual.Negative
}
