package reports

import (
	"bufio"
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/output"
)

// recordBytes is the room that whole records have in a page. Many more would keep it from opening.
const recordBytes = 128 << 20

// recordBook gathers the whole records that the rows of a page lead to, each once.
//
// A record is a line whose parts are separated by tabs: the number of its shape, the set of the sources
// that have it, and then the cells of each of those. A cell is a digit for its mark and then its text,
// or nothing if it is unmarked and written as the first source's.
type recordBook struct {
	shapes      []recordShape
	shapeNumber map[shapeKey]int
	numbers     map[*compare.Record]int
	room        int
	// lines are not written yet. The first has the number first.
	lines []byte
	first int
}

// recordShape names the sources and the columns of some records.
type recordShape struct {
	Sources []string       `json:"sources"`
	Columns []recordColumn `json:"columns"`
}

type recordColumn struct {
	Name string            `json:"name"`
	Role string            `json:"role"`
	In   compare.SourceSet `json:"in"`
}

// shapeKey tells shapes apart. A rejected row has the columns that it had at that step.
type shapeKey struct {
	of       *comparison
	rejected string
}

func newRecordBook(full bool) *recordBook {
	b := &recordBook{shapeNumber: map[shapeKey]int{}, numbers: map[*compare.Record]int{}, room: recordBytes}
	if full {
		b.room = math.MaxInt
	}
	return b
}

// number returns that of the cursor's record, which it adds if need be, or -1 if there is no room for it.
func (b *recordBook) number(at *cursor) output.Cell {
	if at.Record == nil {
		return output.Cell{}
	}
	n, known := b.numbers[at.Record]
	switch {
	case known:
	case b.room <= 0:
		n = -1
	default:
		n = len(b.numbers)
		b.numbers[at.Record] = n
		before := len(b.lines)
		b.add(at)
		b.room -= len(b.lines) - before
	}
	return at.integer(n)
}

func (b *recordBook) add(at *cursor) {
	b.lines = strconv.AppendInt(b.lines, int64(b.shape(at)), 10)
	b.lines = strconv.AppendInt(append(b.lines, '\t'), int64(at.Record.In), 10)
	if rejection := at.Record.Rejection; rejection != nil {
		for _, cell := range rejection.Cells() {
			b.addCell(cell.Bytes, output.Unmarked)
		}
	} else {
		b.addCells(at)
	}
	b.lines = append(b.lines, '\n')
}

func (b *recordBook) addCells(at *cursor) {
	record, rulings := at.Record, at.of.Outcome.Rulings
	at.locate(at.position, rulings)
	first := record.In.First()
	for source := range record.In.All() {
		for column := range at.result.Columns {
			if at.result.Columns[column].Item {
				continue
			}
			mark := output.Unmarked
			if i := at.byColumn[column] - 1; i >= 0 {
				mark = markOf(&at.result.Differences[i], rulings.At(i), source)
			}
			text := at.inspector.Cell(record, source, column).Bytes
			if source != first && mark == output.Unmarked && bytes.Equal(text, at.inspector.Cell(record, first, column).Bytes) {
				b.lines = append(b.lines, '\t')
			} else {
				b.addCell(text, mark)
			}
		}
	}
}

func (b *recordBook) addCell(text []byte, mark output.Mark) {
	b.lines = append(append(b.lines, '\t', '0'+byte(mark)), output.Visible(text)...)
}

func (b *recordBook) shape(at *cursor) int {
	key, rejection := shapeKey{of: at.of}, at.Record.Rejection
	if rejection != nil {
		key.rejected = at.names(at.In) + "\x00" + strings.Join(rejection.Columns, "\x00")
	}
	if n, known := b.shapeNumber[key]; known {
		return n
	}
	shape := recordShape{Sources: at.of.sourceLabels}
	if rejection != nil {
		for _, name := range rejection.Columns {
			shape.Columns = append(shape.Columns, recordColumn{Name: visible(name), Role: "rejected", In: at.In})
		}
	} else {
		for _, column := range at.result.Columns {
			if !column.Item {
				shape.Columns = append(shape.Columns, recordColumn{visible(column.Name), roleNames[column.Role], column.In})
			}
		}
	}
	b.shapeNumber[key] = len(b.shapes)
	b.shapes = append(b.shapes, shape)
	return len(b.shapes) - 1
}

// flush writes the records that have been added since it last did. The buffer keeps any error.
func (b *recordBook) flush(w *bufio.Writer) {
	_ = writeHTMLChunk(w, fmt.Sprintf(`class="records" data-first="%d"`, b.first), b.lines)
	b.lines = b.lines[:0]
	b.first = len(b.numbers)
}
