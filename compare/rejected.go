package compare

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// Rejection is a row that a source's rules found faulty.
type Rejection struct {
	Place   table.Place
	Message string
	// Columns and Cells are the row as it was then, in the plain spelling. The
	// names are those that the columns would have had in the end.
	Columns []string
	Cells   []table.Cell
}

// appendContents appends the message and the filled cells, in an order that does
// not depend on the columns'.
func (r *Rejection) appendContents(dst []byte, columns []Column) []byte {
	var parts [][]byte
	var parser table.Parser
	for i, cell := range r.Cells {
		name := table.FoldName(r.Columns[i])
		ignored := slices.ContainsFunc(columns, func(c Column) bool { return c.Role == Ignored && c.folded == name })
		if !ignored && !cell.Blank() {
			parts = append(parts, appendSized(appendSized(nil, name), parser.Value(&table.Reading{}, cell).Text))
		}
	}
	slices.SortFunc(parts, bytes.Compare)
	return append(appendSized(dst, r.Message), bytes.Join(parts, nil)...)
}

// rejectedBy orders rejected rows after the aligned rows of their key.
func (r *Record) rejectedBy() int {
	if r.Rejection == nil {
		return -1
	}
	return r.In.First()
}

// rejectedRecords makes a record of each rejected row, with the cells that belong
// to the result's columns, and counts them.
func (p *plan) rejectedRecords(r *Result) []*Record {
	var records []*Record
	w := newWorker(p, nil, 0)
	for s, source := range p.sources {
		if source.Rejected == nil {
			continue
		}
		rejections := source.Rejected()
		first := len(records)
		r.Sources[s].Rejected = len(rejections)
		var v *view
		for i := range rejections {
			rejection := &rejections[i]
			if i == 0 || rejection.Place.Origin != v.origin || !slices.Equal(rejection.Columns, rejections[i-1].Columns) {
				v = p.rejectedView(s, rejection)
			}
			w.rows[s] = row{view: v, bytes: table.Pack(rejection.Cells), line: rejection.Place.Line}
			w.keys = w.appendKey(w.keys[:0], v, w.rows[s].bytes)
			record := w.store.save(w.rows, 1<<s, w.keys, 0, []Difference{{Kind: KindRejected, Column: -1, In: 1 << s}})
			record.Rejection = rejection
			records = append(records, record)
		}
		p.numberOccurrences(records[first:])
	}
	return records
}

func (p *plan) rejectedView(source int, rejection *Rejection) *view {
	part := &table.Part{Fields: table.MatchNames(rejection.Columns, columnNames(p.columns))}
	return &view{source: source, origin: rejection.Place.Origin, key: part.Project(p.key), all: part.ProjectAll()}
}

// numberOccurrences tells apart one source's rejected rows that have the same key.
func (p *plan) numberOccurrences(records []*Record) {
	slices.SortStableFunc(records, func(a, b *Record) int { return bytes.Compare(a.key, b.key) })
	for len(records) > 0 {
		n := 1
		for n < len(records) && bytes.Equal(records[n].key, records[0].key) {
			n++
		}
		same := records[:n]
		if n > 1 {
			contents := make(map[*Record]string, n)
			for _, record := range same {
				contents[record] = string(record.Rejection.appendContents(nil, p.columns))
			}
			slices.SortStableFunc(same, func(a, b *Record) int { return cmp.Compare(contents[a], contents[b]) })
			for i, record := range same {
				record.Occurrence = i + 1
			}
		}
		records = records[n:]
	}
}
