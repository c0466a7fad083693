package compare

import (
	"encoding/binary"
	"encoding/hex"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/table"
)

// Inspector reads the records of a result. It keeps the last one split, so going
// through differences in order is cheap. The bytes it returns are valid until it
// is asked about another record. Each goroutine needs its own.
type Inspector struct {
	result    *Result
	record    *Record
	splitters []table.Splitter
	cells     [][]table.Cell // by source; nil until needed
	parser    table.Parser
	buf       []byte
}

// Inspect returns a new Inspector.
func (r *Result) Inspect() *Inspector {
	return &Inspector{result: r, splitters: make([]table.Splitter, len(r.Sources)), cells: make([][]table.Cell, len(r.Sources))}
}

// Cell returns a cell as its source wrote it, or an empty one if the source
// lacks the row or the column.
func (in *Inspector) Cell(record *Record, source, column int) table.Cell {
	if record != in.record {
		in.record = record
		clear(in.cells)
		in.parser.Reset()
	}
	row := &record.rows[source]
	if row.view == nil {
		return table.Cell{}
	}
	if in.cells[source] == nil {
		in.cells[source] = in.splitters[source].Split(row.view.all, row.bytes)
	}
	return in.cells[source][column]
}

// Value returns what a cell means.
func (in *Inspector) Value(record *Record, source, column int) table.Value {
	cell := in.Cell(record, source, column)
	return in.parser.Value(&in.result.readings[source][column], cell)
}

// KeyValue returns a record's value in a column of the key. It is in its plain
// spelling, so it does not depend on which sources have the row.
func (in *Inspector) KeyValue(record *Record, column int) table.Value {
	source := 0
	for !record.Has(source) {
		source++
	}
	return in.Value(record, source, column)
}

// Key returns the parts of a record's key.
func (in *Inspector) Key(record *Record) []string {
	parts := make([]string, len(in.result.Key))
	for i, column := range in.result.Key {
		parts[i] = string(in.KeyValue(record, column).Text)
	}
	return parts
}

// Gap returns how far the value of a cell in one source is above that in
// another, with its sign, if both are numbers.
func (in *Inspector) Gap(record *Record, column, from, to int) (string, bool) {
	return table.Gap(in.Value(record, from, column), in.Value(record, to, column))
}

// ID returns the name of a difference. It depends only on the key, the column,
// the kind and the occurrence, so it is the same in every run.
func (in *Inspector) ID(d *Difference) string {
	in.buf = append(in.buf[:0], d.Kind.String()...)
	if d.Column >= 0 {
		in.buf = appendSized(in.buf, in.result.Columns[d.Column].folded)
	}
	if d.Record != nil {
		for _, column := range in.result.keyByName {
			value := in.KeyValue(d.Record, column)
			in.buf = appendSized(in.buf, value.Text)
			if len(value.Text) == 0 && value.Kind == table.Text {
				in.buf = append(in.buf, 0xff) // not null
			}
		}
		in.buf = binary.AppendUvarint(in.buf, uint64(max(1, d.Record.Occurrence)))
	}
	var sum [8]byte
	binary.BigEndian.PutUint64(sum[:], xxh3.Hash(in.buf))
	return hex.EncodeToString(sum[:])
}

func appendSized[T string | []byte](dst []byte, text T) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(text))), text...)
}
