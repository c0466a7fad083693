package compare

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/table"
)

// Inspector reads the records of a result. It keeps the last one split, so going
// through differences in order is cheap. The bytes it returns are valid until it
// is asked about another record. Each goroutine needs its own.
type Inspector struct {
	result *Result
	record *Record
	rows   []readRow // by source
	parser table.Parser
	buf    []byte
	// alignments give a group's items in the order in which they were compared.
	alignments []alignment
	// warmed is where the records that were last brought into the cache end.
	warmed int
}

// readRow is what has been read of one source's row. Most readers want only
// the key and the cell that differs, so the first few are picked out one by one.
type readRow struct {
	row
	picks   int
	columns [3]int
	picked  [3]table.Cell
	// cells is nil until the row has been split.
	cells    []table.Cell
	splitter table.Splitter
}

// Inspect returns a new Inspector.
func (r *Result) Inspect() *Inspector {
	return &Inspector{
		result:     r,
		rows:       make([]readRow, len(r.Sources)),
		alignments: alignmentsOf(r.Columns, func(column int) int { return column }),
	}
}

// Cell returns a cell as its source wrote it, or an empty one if the source
// lacks the row or the column. A typed number shows its currency where that counts.
func (in *Inspector) Cell(record *Record, source, column int) table.Cell {
	cell := in.stored(record, source, column)
	if cell.Format != table.General {
		if amount, ok := in.parser.WithKeptCurrency(&in.result.readings[source][column], cell); ok {
			cell.Bytes = amount
		}
	}
	return cell
}

// stored is Cell for a parser to read.
func (in *Inspector) stored(record *Record, source, column int) table.Cell {
	if record != in.record {
		in.enter(record)
	}
	if patch := record.patch; patch.isSet() {
		if column == int(patch.column) {
			return patch.cell(source, in.rows[source].bytes)
		}
		source = 0
	}
	read := &in.rows[source]
	if read.cells != nil {
		return read.cells[column]
	}
	for i := range read.picks {
		if read.columns[i] == column {
			return read.picked[i]
		}
	}
	if read.view == nil {
		return table.Cell{}
	}
	if read.picks < len(read.picked) && len(in.alignments) == 0 {
		if cell, ok := read.view.all.Pick(read.bytes, column); ok {
			read.columns[read.picks] = column
			read.picked[read.picks] = cell
			read.picks++
			return cell
		}
	}
	read.cells = read.splitter.Split(read.view.all, read.bytes)
	for i := range in.alignments {
		in.alignments[i].sort(read.cells, in.result.readings[source])
	}
	return read.cells[column]
}

func (in *Inspector) enter(record *Record) {
	if place := int(record.place); place >= in.warmed && in.record != nil && place-int(in.record.place) < warmRun/4 {
		in.warm(place)
	}
	in.record = record
	for s := range in.rows {
		record.read(s, &in.rows[s].row)
		in.rows[s].picks = 0
		in.rows[s].cells = nil
	}
	in.parser.Reset()
}

const warmRun = 32

// warm brings the next records into the cache together. They lie in the order
// they were found, so going through them by key misses it at every step.
func (in *Inspector) warm(from int) {
	records := in.result.Records
	in.warmed = min(from+warmRun, len(records))
	records = records[min(from, in.warmed):in.warmed]
	warmRecords(records)
}

// Value returns what a cell means.
func (in *Inspector) Value(record *Record, source, column int) table.Value {
	cell := in.stored(record, source, column)
	return in.parser.Value(&in.result.readings[source][column], cell)
}

// PlainCell returns a cell that means the same without its source's spelling: as
// it was written, if that will do.
func (in *Inspector) PlainCell(record *Record, source, column int) table.Cell {
	cell := in.stored(record, source, column)
	return in.parser.Plain(&in.result.readings[source][column], cell)
}

// Plain returns the trimmed text of PlainCell.
func (in *Inspector) Plain(record *Record, source, column int) string {
	return string(bytes.TrimSpace(in.PlainCell(record, source, column).Bytes))
}

// Holds reports whether a cell has the value that plain text stands for.
func (in *Inspector) Holds(record *Record, source, column int, plain string) bool {
	// Without its type, the cell's own text may mean something else.
	if in.Plain(record, source, column) == plain {
		return true
	}
	value := in.Value(record, source, column)
	other := in.plainValue(source, column, plain)
	if value.Kind == table.Bool {
		other = other.AsBool()
	}
	return bytes.Equal(value.Text, other.Text)
}

func (in *Inspector) plainValue(source, column int, plain string) table.Value {
	reading := in.result.readings[source][column].Plain()
	return in.parser.Value(&reading, table.Cell{Bytes: []byte(plain)})
}

// Contents returns a fingerprint of the values in a source's row, ignored columns aside.
func (in *Inspector) Contents(record *Record, source int) string {
	if record.Rejection != nil {
		in.buf = record.Rejection.appendContents(in.buf[:0], in.result.Columns)
		return string(appendHex(nil, in.fingerprint()))
	}
	in.buf = in.buf[:0]
	for _, column := range in.result.byName {
		own := &in.result.Columns[column]
		if value := in.Value(record, source, column); len(value.Text) > 0 && own.Role != Ignored && !own.Item {
			in.buf = table.AppendSized(table.AppendSized(in.buf, own.folded), value.Text)
		}
	}
	return string(appendHex(nil, in.fingerprint()))
}

// Agree reports whether two sources have the same value in a cell.
func (in *Inspector) Agree(record *Record, column, a, b int) bool {
	return in.parser.AllEqual([]table.Value{in.Compared(record, a, column), in.Compared(record, b, column)})
}

// AgreeWithinTolerance is Agree, but allows the column's tolerance.
func (in *Inspector) AgreeWithinTolerance(record *Record, column, a, b int) bool {
	values := []table.Value{in.Compared(record, a, column), in.Compared(record, b, column)}
	return in.parser.AllEqual(values) || in.result.Columns[column].Tolerance.Allows(values)
}

// ID returns the name of a difference. It depends only on the key, the column,
// the kind, the occurrence and the IDScope, so it is the same in every run.
func (in *Inspector) ID(d *Difference) string {
	var id [16]byte
	return string(in.AppendID(id[:0], d))
}

// AppendID appends what ID returns.
func (in *Inspector) AppendID(dst []byte, d *Difference) []byte { return appendHex(dst, in.Number(d)) }

// Number is the id of a difference as a number.
func (in *Inspector) Number(d *Difference) uint64 {
	in.buf = append(in.buf[:0], d.Kind.String()...)
	if d.Column >= 0 {
		in.buf = table.AppendSized(in.buf, in.result.Columns[d.Column].folded)
	}
	if aside := in.result.Aside(d); aside != nil {
		in.buf = table.AppendSized(in.buf, aside.Name)
	}
	if d.Record != nil {
		for _, column := range in.result.keyByName {
			value := in.Value(d.Record, d.Record.In.First(), column)
			in.buf = table.AppendSized(in.buf, value.Text)
			if len(value.Text) == 0 && value.Kind == table.Text {
				in.buf = append(in.buf, 0xff) // not null
			}
		}
		in.buf = binary.AppendUvarint(in.buf, uint64(max(1, d.Record.Occurrence)))
	}
	if d.Kind == KindRejected {
		in.buf = append(in.buf, in.result.Sources[d.In.First()].Name...)
	}
	if scope := in.result.idScope; scope != "" {
		in.buf = table.AppendSized(in.buf, scope)
	}
	return in.fingerprint()
}

// fingerprint hashes in.buf. Suppression lists store the results, so what is
// hashed, and how, must not change.
func (in *Inspector) fingerprint() uint64 { return xxh3.Hash(in.buf) }

func appendHex(dst []byte, n uint64) []byte {
	var sum [8]byte
	binary.BigEndian.PutUint64(sum[:], n)
	return hex.AppendEncode(dst, sum[:])
}
