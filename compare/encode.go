package compare

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// encodedHead is all of a result but its records, which follow it. Histories hold
// it as JSON, so a field of Result that is renamed must keep its old name there.
type encodedHead struct {
	Result   Result
	Folded   []string
	Readings [][]table.Reading
	Views    []encodedView
	// Formats are the codes of the number formats in the records.
	Formats              []string
	Records, Differences int
	// Bytes is the size of the records' rows.
	Bytes int64
}

type encodedView struct {
	Source    int
	Origin    table.Origin
	Separator string
	Fields    []int
	// Rejected names the fields of rejected rows.
	Rejected []string
}

// Reading returns how a source's cells in a column became values.
func (r *Result) Reading(source, column int) table.Reading { return r.readings[source][column] }

// Encode writes the whole result, for Decode to read in any later process.
func (r *Result) Encode(w io.Writer) error {
	e := encoder{views: map[*view]int{}}
	head, err := json.Marshal(e.head(r))
	if err == nil {
		_, err = w.Write(appendSized(nil, head))
	}
	for i := 0; i < len(r.Records) && err == nil; i++ {
		_, err = w.Write(e.record(r.Records[i]))
	}
	return err
}

type encoder struct {
	views    map[*view]int
	formats  table.FormatList
	buf, row []byte
}

func (e *encoder) head(r *Result) *encodedHead {
	h := &encodedHead{Result: *r, Readings: r.readings, Records: len(r.Records), Differences: len(r.Differences)}
	h.Result.Records = nil
	if n := slices.IndexFunc(r.Differences, func(d Difference) bool { return d.Record != nil }); n >= 0 {
		h.Result.Differences = r.Differences[:n]
	}
	for _, column := range r.Columns {
		h.Folded = append(h.Folded, column.folded)
	}
	for _, record := range r.Records {
		for source := range record.In.All() {
			row := &record.rows[source]
			h.Bytes += int64(len(e.portable(row)))
			if _, known := e.views[row.view]; known {
				continue
			}
			v := encodedView{Source: source, Origin: row.view.origin}
			if v.Separator, v.Fields = row.view.all.Layout(); record.Rejection != nil {
				v.Rejected = append([]string{}, record.Rejection.Columns...)
			}
			e.views[row.view], h.Views = len(h.Views), append(h.Views, v)
		}
	}
	h.Formats = e.formats.Codes
	return h
}

// portable returns a row's bytes with its formats numbered as in the head.
func (e *encoder) portable(row *row) []byte {
	if !row.view.all.Packed() {
		return row.bytes
	}
	e.row = table.AppendReformatted(e.row[:0], row.bytes, e.formats.Number)
	return e.row
}

func (e *encoder) record(record *Record) []byte {
	out := appendSized(appendNumbers(e.buf[:0], int(record.In), record.Occurrence, len(record.differences)), record.key)
	for _, d := range record.differences {
		out = appendNumbers(out, d.Column+1, int(d.Kind), int(d.In), int(d.Outliers))
	}
	for source := range record.In.All() {
		row := &record.rows[source]
		out = appendSized(appendNumbers(out, e.views[row.view], row.line), e.portable(row))
	}
	if record.Rejection != nil {
		out = appendSized(out, record.Rejection.Message)
	}
	e.buf = out
	return out
}

func appendNumbers(dst []byte, numbers ...int) []byte {
	for _, n := range numbers {
		dst = binary.AppendUvarint(dst, uint64(n))
	}
	return dst
}

// Decode reads what Encode wrote. It trusts the bytes, so r must check them.
func Decode(from io.Reader) (*Result, error) {
	d := &decoder{from: bufio.NewReaderSize(from, 1<<16), store: &recordStore{}}
	if text := d.sized(nil); d.err == nil {
		d.err = json.Unmarshal(text, &d.head)
	}
	if d.err != nil {
		return nil, d.err
	}
	r := d.prepare()
	if scratch.Shares(workingFactor*d.head.Bytes) > 1 {
		d.store = newDiskStore()
		r.overflow = d.store
	}
	r.Differences = append(allocate[Difference](d.store.disk, d.head.Differences)[:0], r.Differences...)
	r.Records = make([]*Record, d.head.Records)
	for i := 0; i < len(r.Records) && d.err == nil; i++ {
		if r.Records[i] = d.record(r); d.err == nil {
			r.Records[i].place = i
		}
	}
	if d.err == nil && r.overflow != nil {
		d.err = r.overflow.disk.err
	}
	if d.err != nil {
		r.Close()
		return nil, d.err
	}
	return r, nil
}

type decoder struct {
	from  *bufio.Reader
	err   error
	head  encodedHead
	store *recordStore

	views    []*view
	formats  []table.Format
	rows     []row
	key, raw []byte
}

// prepare returns the result without its records.
func (d *decoder) prepare() *Result {
	r := d.head.Result
	r.readings, r.views, d.rows = d.head.Readings, make([][]*view, len(r.Sources)), make([]row, len(r.Sources))
	for c := range r.Columns {
		r.Columns[c].folded = d.head.Folded[c]
	}
	r.orderByName()
	for _, v := range d.head.Views {
		part := table.Part{Separator: v.Separator, Fields: v.Fields}
		made := &view{source: v.Source, origin: v.Origin, key: part.Project(r.Key), all: part.ProjectAll()}
		d.views, r.views[v.Source] = append(d.views, made), append(r.views[v.Source], made)
	}
	for _, code := range d.head.Formats {
		d.formats = append(d.formats, table.FormatOf(code))
	}
	return &r
}

// orderByName sets the orders of columns that no source's layout affects.
func (r *Result) orderByName() {
	for c := range r.Columns {
		r.byName = append(r.byName, c)
	}
	byName := func(a, b int) int { return strings.Compare(r.Columns[a].folded, r.Columns[b].folded) }
	slices.SortFunc(r.byName, byName)
	r.keyByName = slices.SortedFunc(slices.Values(r.Key), byName)
}

func (d *decoder) record(r *Result) *Record {
	in, occurrence, found, start := SourceSet(d.number()), d.number(), d.number(), len(r.Differences)
	d.key = d.sized(d.key)
	for range found {
		r.Differences = append(r.Differences, Difference{Column: d.number() - 1, Kind: Kind(d.number()), In: SourceSet(d.number()), Outliers: SourceSet(d.number())})
	}
	var rejected []string
	for source := range in.All() {
		v, row := d.number(), &d.rows[source]
		row.view, row.line, rejected = d.views[v], d.number(), d.head.Views[v].Rejected
		if len(d.formats) == 0 || !row.view.all.Packed() {
			row.bytes = d.sized(row.bytes)
		} else if d.raw = d.sized(d.raw); d.err == nil {
			row.bytes = table.AppendReformatted(row.bytes[:0], d.raw, func(f table.Format) table.Format { return d.formats[f] })
		}
	}
	if d.err != nil {
		return nil
	}
	record := d.store.save(d.rows, in, d.key, occurrence, nil)
	record.differences = slices.Clip(r.Differences[start:])
	for i := range record.differences {
		record.differences[i].Record = record
	}
	if rejected != nil {
		record = d.rejected(record, rejected)
	}
	return record
}

// rejected completes the record of a rejected row. It is moved to the heap, where
// the garbage collector sees its Rejection.
func (d *decoder) rejected(stored *Record, columns []string) *Record {
	record, row := *stored, stored.rows[stored.In.First()]
	part := table.Part{Fields: table.MatchNames(columns, columns)}
	record.Rejection = &Rejection{
		Place: table.Place{Origin: row.view.origin, Line: row.line}, Message: string(d.sized(nil)),
		Columns: columns, Cells: new(table.Splitter).Split(part.ProjectAll(), row.bytes),
	}
	record.differences[0].Record = &record
	return &record
}

// number and sized read nothing once there is an error.
func (d *decoder) number() int {
	var n uint64
	if d.err == nil {
		n, d.err = binary.ReadUvarint(d.from)
	}
	if d.err != nil {
		return 0
	}
	return int(n)
}

func (d *decoder) sized(reuse []byte) []byte {
	n := d.number()
	text := slices.Grow(reuse[:0], n)[:n]
	if d.err == nil {
		_, d.err = io.ReadFull(d.from, text)
	}
	return text
}
