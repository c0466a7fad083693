package compare

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"io"
	"slices"

	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// Encode writes the whole result, for Decode to read in any later process.
func (r *Result) Encode(w io.Writer, annex Annex) error {
	e := encoder{views: map[*view]int{}}
	head, err := json.Marshal(e.head(r, annex))
	if err != nil {
		return err
	}
	if _, err := w.Write(table.AppendSized(nil, head)); err != nil {
		return err
	}
	for _, record := range r.Records {
		if _, err := w.Write(e.record(record)); err != nil {
			return err
		}
	}
	if r.Matching != nil {
		return e.writeMatching(w, r.Matching)
	}
	return nil
}

type encoder struct {
	views           map[*view]int
	formats         table.FormatList
	buf, row, whole []byte
}

func (e *encoder) head(r *Result, annex Annex) *storedHead {
	h := storeHead(r, annex)
	for _, record := range r.Records {
		for source := range record.In.All() {
			h.Bytes += int64(len(e.portable(record, source)))
			e.view(h, source, record.row(source).view)
		}
	}
	if r.Matching != nil {
		h.Matching = e.matchingHead(h, r.Matching)
	}
	h.Formats, h.Formulas = e.formats.Codes, e.formats.Formulas
	return h
}

// view returns the place of a view in the head, to which it is added if it is new.
func (e *encoder) view(h *storedHead, source int, of *view) int {
	if place, known := e.views[of]; known {
		return place
	}
	v := storedView{Source: source, Origin: of.origin, Carried: of.carried, Rejected: of.rejected}
	v.Separator, v.Fields = of.all.Layout()
	e.views[of] = len(h.Views)
	h.Views = append(h.Views, v)
	return e.views[of]
}

// portable returns a row's bytes with its formats numbered as in the head.
func (e *encoder) portable(record *Record, source int) []byte {
	row := record.wholeRow(source, &e.whole)
	if !record.row(source).view.all.Packed() {
		return row
	}
	return e.portablePacked(row)
}

func (e *encoder) portablePacked(row []byte) []byte {
	e.row = table.AppendReformatted(e.row[:0], row, e.formats.Number)
	return e.row
}

func (e *encoder) record(record *Record) []byte {
	out := appendNumbers(e.buf[:0], int(record.In), record.Occurrence, len(record.Differences()))
	out = table.AppendSized(out, record.key())
	for _, d := range record.Differences() {
		out = appendNumbers(out, d.Column+1, storedKind(d.Kind), int(d.In), int(d.Outliers))
	}
	for source := range record.In.All() {
		row := record.row(source)
		out = appendNumbers(out, e.views[row.view], row.line)
		out = table.AppendSized(out, e.portable(record, source))
	}
	if record.Rejection != nil {
		out = table.AppendSized(out, record.Rejection.Reason)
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
func Decode(from io.Reader) (*Result, Annex, error) {
	d := &decoder{from: bufio.NewReaderSize(from, 1<<16), store: &recordStore{}}
	text := d.sized(nil)
	if d.err == nil {
		d.err = json.Unmarshal(text, &d.head)
	}
	if d.err != nil {
		return nil, Annex{}, d.err
	}
	r := d.prepare()
	if scratch.Shares(workingFactor*d.head.Bytes) > 1 {
		d.store = newDiskStore()
		r.overflow = d.store
	}
	r.Differences = append(scratch.Array[Difference](d.store.disk, d.head.Differences)[:0], r.Differences...)
	r.Records = scratch.Array[*Record](d.store.disk, d.head.Records)
	for i := 0; i < len(r.Records) && d.err == nil; i++ {
		r.Records[i] = d.record(r)
		if d.err == nil {
			r.Records[i].place = uint32(i)
			d.err = d.store.disk.Err()
		}
	}
	if d.err == nil && d.head.Matching != nil {
		r.Matching = d.matching(r)
	}
	if d.err == nil {
		d.err = d.store.disk.Err()
	}
	if d.err != nil {
		r.Close()
		return nil, Annex{}, d.err
	}
	return r, d.head.annex(), nil
}

type decoder struct {
	from  *bufio.Reader
	err   error
	head  storedHead
	store *recordStore

	views    []*view
	formats  []table.Format
	rows     []row
	key, raw []byte
}

// prepare returns the result without its records.
func (d *decoder) prepare() *Result {
	r := d.head.result()
	r.views = make([][]*view, len(r.Sources))
	d.rows = make([]row, len(r.Sources))
	for _, v := range d.head.Views {
		part := table.Part{Separator: v.Separator, Fields: v.Fields}
		made := &view{
			source:   v.Source,
			origin:   v.Origin,
			carried:  v.Carried,
			rejected: v.Rejected,
			key:      part.Project(r.Key),
			all:      part.ProjectAll(),
		}
		d.views = append(d.views, made)
		r.views[v.Source] = append(r.views[v.Source], made)
	}
	for i, code := range d.head.Formats {
		d.formats = append(d.formats, table.FormatOf(code).WithFormula(d.head.Formulas[table.Format(i)]))
	}
	return r
}

func (d *decoder) record(r *Result) *Record {
	in := SourceSet(d.number())
	occurrence := d.number()
	found := d.number()
	start := len(r.Differences)
	d.key = d.sized(d.key)
	for range found {
		r.Differences = append(r.Differences, Difference{
			Column:   d.number() - 1,
			Kind:     storedKinds[d.number()],
			In:       SourceSet(d.number()),
			Outliers: SourceSet(d.number()),
		})
		if last := len(r.Differences) - 1; len(d.head.Duplicates) > 0 && d.head.Duplicates[0] == last {
			d.head.Duplicates = d.head.Duplicates[1:]
			r.Differences[last].Duplicate = true
			r.countDuplicate(r.Differences[last].In)
		}
	}
	for source := range in.All() {
		v := d.number()
		row := &d.rows[source]
		row.view = d.views[v]
		row.line = d.number()
		if row.view.all.Packed() {
			row.bytes = d.packed(row.bytes)
		} else {
			row.bytes = d.sized(row.bytes)
		}
	}
	var reason []byte
	if d.rows[in.First()].view.rejected != nil {
		reason = d.sized(nil)
	}
	if d.err != nil {
		return nil
	}
	record := d.store.save(&draft{d.rows, in, d.key, occurrence, r.Differences[start:], reason})
	copy(r.Differences[start:], record.Differences())
	r.repeats = r.repeats || occurrence > 0
	return record
}

// packed reads a packed row, and gives its formats this process's numbers.
func (d *decoder) packed(reuse []byte) []byte {
	if len(d.formats) == 0 {
		return d.sized(reuse)
	}
	d.raw = d.sized(d.raw)
	if d.err != nil {
		return nil
	}
	return table.AppendReformatted(reuse[:0], d.raw, func(f table.Format) table.Format { return d.formats[f] })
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
