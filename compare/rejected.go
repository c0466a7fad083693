package compare

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// Rejection is a row that a source's rules found faulty.
type Rejection struct {
	Place table.Place
	// Reason is the text of its Message.
	Reason []byte
	// Columns and Row are the row as it was then, packed and in the plain spelling. The
	// names are those that the columns would have had in the end.
	Columns []string
	Row     []byte
}

// Message says what was wrong. Unlike the rejection, it outlasts the result.
func (r *Rejection) Message() string { return string(r.Reason) }

// Cells returns those of the row, one for each of its columns.
func (r *Rejection) Cells() []table.Cell { return table.Unpack(r.Row, len(r.Columns)) }

// appendContents appends the message and the filled cells, in an order that does
// not depend on the columns'.
func (r *Rejection) appendContents(dst []byte, columns []Column) []byte {
	var parts [][]byte
	var parser table.Parser
	for i, cell := range r.Cells() {
		name := table.FoldName(r.Columns[i])
		ignored := slices.ContainsFunc(columns, func(c Column) bool { return c.Role == Ignored && c.folded == name })
		if !ignored && !cell.Blank() {
			parts = append(parts, table.AppendSized(table.AppendSized(nil, name), parser.Value(&table.Reading{}, cell).Text))
		}
	}
	slices.SortFunc(parts, bytes.Compare)
	return append(table.AppendSized(dst, r.Reason), bytes.Join(parts, nil)...)
}

// rejectedBy orders rejected rows after the aligned rows of their key.
func (r *Record) rejectedBy() int {
	if r.Rejection == nil {
		return -1
	}
	return r.In.First()
}

// addRejected adds a record of each rejected row, with the cells that belong to the result's
// columns, and counts those. A failure to move them to disk is left in t.overflow.
func (p *plan) addRejected(r *Result, t *tally) {
	const bytesPerMove, perRecord = 8 << 20, 400
	w := newWorker(p, nil, 0)
	for s, source := range p.sources {
		if source.Rejected == nil {
			continue
		}
		first := len(t.records)
		var latest []*Record
		size := 0
		found := []Difference{{Kind: KindRejected, Column: -1, In: 1 << s}}
		var v *view
		for rejection := range source.Rejected {
			if v == nil || rejection.Place.Origin != v.origin || !slices.Equal(rejection.Columns, v.rejected) {
				v = p.rejectedView(s, rejection)
			}
			w.rows[s] = row{view: v, bytes: rejection.Row, line: rejection.Place.Line}
			w.keys = w.appendKey(w.keys[:0], v, rejection.Row)
			// Until they are numbered, their occurrences keep their order.
			occurrence := len(t.records) + len(latest)
			latest = append(latest, w.store.save(&draft{w.rows, 1 << s, w.keys, occurrence, found, rejection.Reason}))
			size += perRecord + len(rejection.Row) + len(rejection.Reason)
			if size > bytesPerMove {
				t.moveToDisk(latest)
				t.keep(latest)
				latest, size = nil, 0
			}
		}
		t.moveToDisk(latest)
		t.keep(latest)
		r.Sources[s].Rejected = len(t.records) - first
		p.numberOccurrences(t.records[first:], t.overflow)
	}
	r.overflow = t.overflow
}

func (p *plan) rejectedView(source int, rejection *Rejection) *view {
	part := &table.Part{Fields: table.MatchNames(rejection.Columns, columnNames(p.columns))}
	v := &view{source: source, origin: rejection.Place.Origin, key: part.Project(p.key), all: part.ProjectAll()}
	v.rejected = append([]string{}, rejection.Columns...)
	return v
}

// numberOccurrences tells apart one source's rejected rows that have the same key, and puts them all in order.
func (p *plan) numberOccurrences(records []*Record, overflow *recordStore) {
	const many = 1000
	inMemory := new(recordStore)
	overflow = cmp.Or(overflow, inMemory)
	putInOrder(records, records, overflow.disk)
	for same := range byKeys(records) {
		switch {
		case len(same) == 1:
			same[0].Occurrence = 0
		case len(same) > many:
			p.numberByContents(same, overflow)
		default:
			p.numberByContents(same, inMemory)
		}
	}
}

// numberByContents sorts some records of one key by stand-ins, which have their contents for keys.
func (p *plan) numberByContents(same []*Record, store *recordStore) {
	standIns := make([]*Record, len(same))
	var contents []byte
	for i, record := range same {
		contents = record.Rejection.appendContents(contents[:0], p.columns)
		standIns[i] = store.save(&draft{key: contents, occurrence: i})
	}
	putInOrder(same, standIns, store.disk)
	for i, record := range same {
		record.Occurrence = i + 1
	}
}
