package parquet

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
)

// entry is a value or a null of a column with lists. Its repetition level says in
// which list it is a new item, and its definition level how many lists it is in.
type entry struct {
	cell                   table.Cell
	repetition, definition uint32
}

var errStrayItem = damaged("a list continues that never began")

// gather reads the entries of one row.
func (c *column) gather() error {
	c.row, c.kept = c.row[:0], c.kept[:0]
	for {
		e := entry{repetition: c.repetitions[c.entry], definition: c.definitions[c.entry]}
		switch first := len(c.row) == 0; {
		case first && e.repetition > 0:
			return errStrayItem
		case !first && e.repetition == 0:
			return nil
		}
		if err := c.readEntry(&e.cell); err != nil {
			return err
		}
		start := len(c.kept)
		c.kept = append(c.kept, e.cell.Bytes...)
		e.cell.Bytes = c.kept[start:]
		c.row = append(c.row, e)
		if len(c.kept)+len(`"",`)*len(c.row) > table.MaxCellBytes {
			return table.ErrCellTooLarge
		}
		if c.finished() {
			return nil
		}
		if c.entry == c.entries {
			if err := c.nextPage(); err != nil {
				return err
			}
		}
	}
}

// listCell makes a cell of the gathered entries.
func (c *column) listCell(cell *table.Cell) error {
	c.list.Reset()
	for _, e := range c.row {
		if int(e.repetition) > c.list.Depth() {
			return errStrayItem
		}
		for c.list.Depth() > int(e.repetition) {
			c.list.Close()
		}
		c.addEntry(e)
		if c.list.Size() > table.MaxCellBytes {
			return table.ErrCellTooLarge
		}
	}
	*cell = c.list.Cell()
	if cell.Type == table.TypeList {
		cell.Format = c.grouping(c.list.Repeats())
	}
	return nil
}

// addEntry opens the lists that an entry starts, and adds it.
func (c *column) addEntry(e entry) {
	for depth := c.list.Depth(); depth < len(c.lists); depth++ {
		list := &c.lists[depth]
		ofValues := list.named == len(c.steps)
		empty := ofValues && e.definition == list.filled-1
		switch {
		case e.definition < list.filled && !empty:
			c.list.Add(table.Cell{})
			return
		case ofValues:
			c.list.Open()
		default:
			c.list.OpenRecords(c.inMatrix(depth))
		}
		if empty {
			c.list.Close()
			return
		}
	}
	c.list.Add(e.cell)
}

// inMatrix reports whether a list holds lists, or is held by one, with no record between them.
func (l *leaf) inMatrix(depth int) bool {
	named := l.lists[depth].named
	return depth > 0 && l.lists[depth-1].named == named || depth+1 < len(l.lists) && l.lists[depth+1].named == named
}

// grouping returns the Format of a list, given a bit for each depth that repeats in it.
func (c *column) grouping(repeats uint64) table.Format {
	if c.format == table.General || repeats != c.repeats {
		steps := slices.Clone(c.steps)
		for depth, list := range c.lists {
			if at := list.named - 1; repeats>>depth&1 != 0 && at >= 0 {
				steps[at] = c.steps[at] + table.RepeatMark
			}
		}
		c.format, c.repeats = table.FormatOf(strings.Join(steps, ".")), repeats
	}
	return c.format
}

// mapping is a map among a file's leaves. The first of its leaves is its key.
type mapping struct {
	from, to int
	level    uint32 // of repetition, at which each pair after the first starts
}

// mapSorter puts the pairs of a row's maps in the order of their keys, since a map has none of its own.
type mapSorter struct {
	order, starts []int
	sorted        []entry
}

// sort rearranges the gathered entries of each of a map's columns alike.
func (s *mapSorter) sort(columns []column, level uint32) error {
	keys := columns[0].row
	s.findPairs(keys, level)
	s.order = s.order[:0]
	for pair := range len(s.starts) - 1 {
		s.order = append(s.order, pair)
	}
	key := func(pair int) []byte { return keys[s.starts[pair]].cell.Bytes }
	// A map in a list occurs many times in a row, and each is sorted on its own.
	for first, next := 0, 1; first < len(s.order); next++ {
		if next == len(s.order) || keys[s.starts[next]].repetition < level {
			slices.SortStableFunc(s.order[first:next], func(a, b int) int { return bytes.Compare(key(a), key(b)) })
			first = next
		}
	}
	if slices.IsSorted(s.order) {
		return nil
	}
	for i := range columns {
		row := columns[i].row
		s.findPairs(row, level)
		if len(s.starts)-1 != len(s.order) {
			return damaged("a map's keys and values do not pair")
		}
		s.sorted = s.sorted[:0]
		for place, pair := range s.order {
			first := len(s.sorted)
			s.sorted = append(s.sorted, row[s.starts[pair]:s.starts[pair+1]]...)
			s.sorted[first].repetition = row[s.starts[place]].repetition
		}
		copy(row, s.sorted)
	}
	return nil
}

// findPairs sets starts to where each pair starts, and then where the last one ends.
func (s *mapSorter) findPairs(row []entry, level uint32) {
	s.starts = s.starts[:0]
	for at := range row {
		if row[at].repetition <= level {
			s.starts = append(s.starts, at)
		}
	}
	s.starts = append(s.starts, len(row))
}
