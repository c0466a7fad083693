package matches

import (
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/matches"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/theme"
)

func (b *board) amount(amount match.Amount) string {
	return string(amount.Append(nil, b.Result.Matching.Decimals))
}

// item returns a row's text in one of the item columns, which the result may lack.
func (b *board) item(row matches.Row, name string) string {
	column := b.Result.ItemColumn(name)
	if column < 0 {
		return ""
	}
	return b.in.Plain(row.Record, row.Source, column)
}

// account names that of a row, if there are several.
func (b *board) account(row matches.Row) string {
	if m := b.Result.Matching; m == nil || len(m.Accounts) < 2 {
		return ""
	}
	return b.item(row, compare.ItemAccount)
}

// itemCells gives a list of items its headings, and returns what draws its rows.
// A narrow one has the selected row's account in its title, and short dates.
func (b *board) itemCells(table *grid.Table, list *grid.List, width int) func(matches.Row) []draw.Line {
	const wide = 72
	spared := len("20")
	if b.OneYear {
		spared = len("2006-")
	}
	table.Headings, table.Figures = grid.Headings("date", "", "text", "amount"), 1
	if b.Result.ItemColumn(compare.ItemDate) < 0 {
		table.Headings[0] = nil
	}
	if at, ok := list.Current(); ok && b.account(b.Open[at].Row()) != "" {
		if width < wide {
			table.Title = table.Title.Add(theme.Muted, " · "+b.account(b.Open[at].Row()))
		} else {
			table.Headings[1] = draw.Text(theme.Muted, "account")
		}
	}
	return func(row matches.Row) []draw.Line {
		date, account := b.item(row, compare.ItemDate), b.account(row)
		if width < wide {
			date, account = date[min(spared, len(date)):], ""
		}
		return []draw.Line{
			draw.Text(theme.Muted, date),
			draw.Text(theme.Muted, account),
			draw.Text(theme.Plain, b.item(row, compare.ItemText)),
			draw.Text(theme.Plain, b.item(row, compare.ItemAmount)),
		}
	}
}

// columnsOf returns a source's own columns, with the key first.
func (b *board) columnsOf(source int) []int {
	var key, rest []int
	for c, column := range b.Result.Columns {
		switch {
		case column.Item || !column.In.Has(source) || column.Role == compare.Ignored:
		case column.Role == compare.KeyPart:
			key = append(key, c)
		default:
			rest = append(rest, c)
		}
	}
	return append(key, rest...)
}

// recordCells is itemCells for records. It shows their key, and as many other columns as fit.
func (b *board) recordCells(table *grid.Table, source, width int) func(matches.Row) []draw.Line {
	const columnWidth = 14
	columns := b.columnsOf(source)
	columns = columns[:min(len(columns), max(2, len(b.Result.Key), width/columnWidth))]
	for _, c := range columns {
		table.Headings = append(table.Headings, draw.Text(theme.Muted, b.Result.Columns[c].Name))
	}
	return func(row matches.Row) (cells []draw.Line) {
		for _, c := range columns {
			cells = append(cells, draw.Data(b.in.Plain(row.Record, source, c)))
		}
		return cells
	}
}

// rowLines draws up to most rows as a table. In records, what differs from a given one is marked.
func (b *board) rowLines(rows []matches.Row, against *matches.Row, width, most int) (lines []draw.Line) {
	var table [][]draw.Line
	var widths grid.Widths
	for _, row := range rows[:min(most, len(rows))] {
		cells := []draw.Line{draw.Text(theme.Muted, b.Place(row))}
		if b.ByAmount() {
			for _, name := range []string{compare.ItemDate, compare.ItemAmount, compare.ItemText} {
				cells = append(cells, draw.Text(theme.Plain, b.item(row, name)))
			}
		} else {
			cells = append(cells, b.values(row, against, width))
		}
		table = append(table, cells)
		widths.Grow(cells)
	}
	widths = widths.Within(width)
	for _, cells := range table {
		const amount = 2
		if b.ByAmount() {
			cells[amount] = draw.Join(draw.Space(widths[amount]-cells[amount].Width()), cells[amount])
		}
		last := len(cells) - 1
		cells[last] = cells[last].Cut(max(1, widths[last]))
		lines = append(lines, widths.Row(cells))
	}
	return append(lines, andMore(len(rows)-most)...)
}

// values draws as many of a record's values as fill a width.
func (b *board) values(row matches.Row, against *matches.Row, width int) (line draw.Line) {
	for _, c := range b.columnsOf(row.Source) {
		text := b.in.Plain(row.Record, row.Source, c)
		if text == "" || line.Width() > width {
			continue
		}
		if line != nil {
			line = line.Add(theme.Border, " · ")
		}
		line = draw.Join(line, b.value(text, c, against))
	}
	return line
}

// value draws a cell, with the part marked in which it differs from a row's.
func (b *board) value(text string, column int, against *matches.Row) draw.Line {
	const most = 300
	value := draw.Value{Bytes: []byte(text)}
	if against != nil && b.Result.Columns[column].In.Has(against.Source) {
		if other := b.in.Plain(against.Record, against.Source, column); other != text {
			value = draw.Against(value.Bytes, []byte(other))
		}
	}
	return value.Excerpt(theme.Changed, most)
}

// fields draws a few rows side by side, with a line for each column.
func (b *board) fields(rows []matches.Row, width int) (lines []draw.Line) {
	const narrowest = 22
	rows = slices.DeleteFunc(slices.Clone(rows), func(row matches.Row) bool { return row.Record == nil })
	if len(rows) == 0 {
		return nil
	}
	more := len(rows) - max(2, width/narrowest-1)
	if more > 0 { // the last is of another source than the first
		rows = slices.Delete(rows, len(rows)-1-more, len(rows)-1)
	}
	table := [][]draw.Line{{nil}}
	for _, row := range rows {
		table[0] = append(table[0], draw.Text(theme.Strong, b.Place(row)))
	}
	for c, column := range b.Result.Columns {
		cells, filled := []draw.Line{draw.Text(theme.Muted, column.Name)}, false
		for _, row := range rows {
			var cell draw.Line
			if text := b.in.Plain(row.Record, row.Source, c); text != "" {
				against := &rows[0]
				if b.ByAmount() {
					against = nil
				}
				cell, filled = b.value(text, c, against), true
			}
			cells = append(cells, cell)
		}
		if filled && !column.Item {
			table = append(table, cells)
		}
	}
	var widths grid.Widths
	for _, cells := range table {
		widths.Grow(cells)
	}
	widths = widths.Within(width)
	for _, cells := range table {
		lines = append(lines, widths.Wrapped(cells)...)
	}
	if more > 0 {
		lines = append(lines, draw.Text(theme.Muted, "and "+words.Count(more, "more row")))
	}
	return lines
}
