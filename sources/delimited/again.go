package delimited

import (
	"bytes"
	"sync"

	"github.com/tieout-dev/tieout/internal/table"
)

// plainStretches remembers those in which every line was a sound row. A later
// pass need only find their line ends, which takes a fraction of the time.
type plainStretches struct {
	// ends has a boundary by the from and to of each.
	ends sync.Map
}

// cutOnce is cut, with less work for a stretch that it has done before.
func (r *rows) cutOnce(from, to int, block *table.Block) (end boundary, done bool) {
	stretch := [2]int{from, to}
	if known, found := r.plain.ends.Load(stretch); found {
		end = known.(boundary)
		// Lines that end in a lone CR are not found.
		if cutLines(r.text[from:end.at], block); len(block.Rows) == end.line {
			return end, true
		}
	}
	end, done = r.cut(from, to, block)
	if done && len(block.Rows) == end.line {
		r.plain.ends.Store(stretch, end)
	}
	return end, done
}

// cutLines fills a block with a row for each line of a text.
func cutLines(text []byte, block *table.Block) {
	rows := block.Rows[:0]
	for start := 0; start < len(text); {
		end := len(text)
		if n := bytes.IndexByte(text[start:], '\n'); n >= 0 {
			end = start + n
		}
		next := end + 1
		if end > start && text[end-1] == '\r' {
			end--
		}
		rows = append(rows, table.Span{Start: uint32(start), End: uint32(end), Line: uint32(len(rows))})
		start = next
	}
	block.Data, block.Rows = text, rows
}
