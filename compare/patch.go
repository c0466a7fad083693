package compare

import (
	"bytes"

	"github.com/tieout-dev/tieout/internal/table"
)

// patch is set in a record whose rows are the same bytes but for one cell, as most are. The first source's
// row is then whole, and each of the others is only its text of that cell. So the record takes
// less memory, and its cell is read without a search.
type patch struct {
	column int32
	// start and end say where the first row has the cell, which is not empty.
	start, end uint32
}

func (p patch) isSet() bool { return p.end > 0 }

// findPatch returns that of w.rows, which all sources have and whose every cell is in w.cells.
// If it is set, w.patched are the rows for the record.
func (w *worker) findPatch() patch {
	if len(w.unlike) != 1 {
		return patch{}
	}
	at, first := w.unlike[0], &w.rows[0]
	text := w.cells[0][at].Bytes
	start := cap(first.bytes) - cap(text)
	if len(text) == 0 || start < 0 || start+len(text) > len(first.bytes) || &first.bytes[start] != &text[0] {
		return patch{} // the cell is not in the row as it stands
	}
	before, after := first.bytes[:start], first.bytes[start+len(text):]
	for s := range w.rows {
		own, cell := &w.rows[s], &w.cells[s][at]
		plain := cell.Type == table.Untyped && cell.Format == table.General
		if !plain || own.view.shape != first.view.shape {
			return patch{}
		}
		if s > 0 && !w.split.spliced && !isJoined(own.bytes, before, cell.Bytes, after) {
			return patch{}
		}
		w.patched[s] = row{view: own.view, bytes: cell.Bytes, line: own.line}
	}
	w.patched[0].bytes = first.bytes
	return patch{int32(w.plan.judged[at]), uint32(start), uint32(start + len(text))}
}

func isJoined(whole, before, middle, after []byte) bool {
	end := len(before) + len(middle)
	return len(whole) == end+len(after) && bytes.Equal(whole[:len(before)], before) &&
		bytes.Equal(whole[len(before):end], middle) && bytes.Equal(whole[end:], after)
}

// cell returns a source's cell in the column of the patch, given what the record has of its row.
func (p patch) cell(source int, kept []byte) table.Cell {
	if source > 0 {
		return table.Cell{Bytes: kept}
	}
	return table.Cell{Bytes: kept[p.start:p.end]}
}

// wholeRow returns a source's row as it arrived. It may use the buffer for that.
func (r *Record) wholeRow(source int, buffer *[]byte) []byte {
	own, first := r.row(source).bytes, r.row(0).bytes
	if source == 0 || !r.patch.isSet() {
		return own
	}
	*buffer = append(append(append((*buffer)[:0], first[:r.patch.start]...), own...), first[r.patch.end:]...)
	return *buffer
}
