package reports

import (
	"fmt"

	"github.com/tieout-dev/tieout/compare"
)

// previewItems lists the first open differences of matched amounts as a statement would: by
// account and date, with each amount under its source. What is in no row comes first, in full.
func (c *comparison) previewItems(t terminal, most int) {
	header := c.previewHeader()
	header.cells[1].text, header.cells[2].text = "date", "text"
	lines := []previewLine{header}
	at := new(cursor)
	var account string
	shown := 0
	for i := range c.where(c.isOpen) {
		if shown++; shown > most {
			break
		}
		c.move(at, i)
		line := at.previewLine()
		if at.Record == nil {
			text := at.column() + ": " + string(at.shown(at.In.First()).Text)
			t.hang(t.paint(faint, at.id())+"  ", red, text)
			t.note(line.note)
			continue
		}
		if own := at.item(compare.ItemAccount); own != account {
			account, line.above = own, "account "+own
		}
		lines = append(lines, at.asItem(line))
	}
	if len(lines) == 1 {
		return
	}
	if len(lines)-1 < min(shown, most) {
		t.WriteByte('\n')
	}
	t.differences(lines)
}

// item returns the cell of an item column, as the first source that has the row gives it.
func (at *cursor) item(name string) string {
	column := at.result.ItemColumn(name)
	if column < 0 {
		return ""
	}
	return visible(string(at.cell(at.Record.In.First(), column).Text))
}

func (at *cursor) asItem(line previewLine) previewLine {
	line.cells[1].text, line.cells[2].text = at.item(compare.ItemDate), at.item(compare.ItemText)
	amount := at.result.ItemColumn(compare.ItemAmount)
	if at.Kind != compare.KindRow {
		if at.Column != amount {
			line.cells[2].text = fmt.Sprintf("%s %s", visible(string(at.place().Text)), line.cells[2].text)
		}
		return line
	}
	for source := range at.result.Sources {
		cell := snippet{}
		if at.In.Has(source) {
			cell = snippet{text: orEmpty(at.item(compare.ItemAmount)), data: true, number: true}
		}
		line.cells[firstValue+source] = cell
	}
	return line
}
