package expect

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/grid"
)

// margins are what a source has outside its table.
type margins struct {
	lines []table.Outside
	// spell decides how the source writes a cell.
	spell func(table.Cell) table.Spelling
}

// byFile returns, for each file that has any, the lines with a name. That of a group stands for all its lines.
func (m margins) byFile(name string) (files [][]table.Outside) {
	folded := table.FoldName(name)
	places := map[table.Origin]int{}
	for _, line := range m.lines {
		inGroup := line.Group == folded && !strings.HasPrefix(folded, "/")
		if line.Unread || line.LeftOut || !inGroup && table.FoldName(line.Name) != folded {
			continue
		}
		at, known := places[line.Place.Origin]
		if !known {
			at = len(files)
			places[line.Place.Origin] = at
			files = append(files, nil)
		}
		files[at] = append(files[at], line)
	}
	return files
}

func (m margins) value(f figure) value {
	files := m.byFile(f.of)
	name := words.Quote(strings.ReplaceAll(f.of, "_", " "))
	if strings.HasPrefix(f.of, "/") {
		name = words.Quote(f.of)
	}
	if files == nil {
		return lacking("there is no %s outside the table", name)
	}
	if f.part == partCount {
		return countOf(files, name)
	}
	var cells []table.Cell
	for _, lines := range files {
		cell := m.partOf(lines, f.part)
		if cell.Blank() {
			return lacking("%s has no %s", name, cmp.Or(f.part, "value"))
		}
		if !slices.ContainsFunc(cells, func(other table.Cell) bool { return bytes.Equal(other.Bytes, cell.Bytes) }) {
			cells = append(cells, cell)
		}
	}
	if len(cells) > 1 {
		return lacking("its files differ in %s: %s and %s", name,
			words.Quote(string(cells[0].Bytes)), words.Quote(string(cells[1].Bytes)))
	}
	if f.part == partCells {
		return value{cell: cells[0]}
	}
	v := value{cell: cells[0], reading: &table.Reading{Spelling: m.spell(cells[0])}}
	if new(table.Parser).Ambiguous(*v.reading, v.cell) {
		v.remark = "which can be read in two ways; give the source a date_order or a decimal_comma"
	}
	return v
}

// partOf returns a part of the lines of one file, or all their text. It is blank if they lack it.
func (m margins) partOf(lines []table.Outside, part string) table.Cell {
	var texts []string
	var cells []table.Cell
	for _, line := range lines {
		texts = append(texts, strings.Join(line.Cells, " | "))
		for _, cell := range line.Cells {
			cells = append(cells, m.plain(table.Cell{Bytes: []byte(cell)}))
		}
	}
	text := strings.Join(texts, "\n")
	switch part {
	case partCells:
		return formula.List(cells)
	case partDate:
		dates, _ := datesIn(text)
		text = append(dates, "")[0]
	}
	return table.Cell{Bytes: []byte(text)}
}

// plain respells a cell by itself, since those of one line have nothing in common.
func (m margins) plain(cell table.Cell) table.Cell {
	return new(table.Parser).Plain(&table.Reading{Spelling: m.spell(cell)}, cell)
}

var compactDate = words.Pattern(`^(\d{4})(\d\d)(\d\d)`)

// datesIn returns the dates in a text as they are written, but 20270131 as 2027-01-31,
// and whether it has a time of day.
func datesIn(text string) (dates []string, timed bool) {
	for _, span := range words.FindDates(text) {
		found := text[span[0]:span[1]]
		switch parts := compactDate().FindStringSubmatch(found); {
		case parts != nil:
			dates = append(dates, strings.Join(parts[1:], "-"))
			timed = timed || len(found) > len(parts[0])
		case strings.Contains(found, ":"):
			timed = true
		default:
			dates = append(dates, found)
		}
	}
	return dates, timed
}

// countOf adds up the counts that some files state.
func countOf(files [][]table.Outside, name string) value {
	sum := 0
	for _, lines := range files {
		count, stated := 0, false
		for i := 0; i < len(lines) && !stated; i++ {
			count, stated = grid.StatedCount(lines[i].Cells)
		}
		if !stated {
			return lacking("%s states no count", name)
		}
		sum += count
	}
	return plainValue(strconv.Itoa(sum))
}
