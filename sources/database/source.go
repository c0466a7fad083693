package database

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// batchSize is the most keys that one query seeks.
const batchSize = 5000

// Source is a table or query that is read by key. Any goroutine may use it, and
// calls take turns on its one connection.
type Source struct {
	*relation
	names   []string
	columns []column

	turn      sync.Mutex
	spellings map[int]spellings // by column
}

// Connect opens a table or query, and learns its columns.
func Connect(ctx context.Context, o Options) (*Source, error) {
	r, err := open(ctx, o)
	if err != nil {
		return nil, err
	}
	shape := r.collector()
	shape.keep = func([]table.Cell) bool { return false }
	err = r.conn.Query(ctx, "SELECT * FROM "+r.from+" WHERE 1 = 0", nil, shape)
	if sqldb.Refused(err) {
		// Not every query can stand inside another, such as one that repeats a name.
		r.from = ""
		err = r.conn.Query(ctx, r.all, nil, shape)
	}
	if err != nil {
		r.conn.Close()
		return nil, err
	}
	return &Source{relation: r, names: shape.names(), columns: shape.columns, spellings: map[int]spellings{}}, nil
}

// Columns returns the names of the columns.
func (s *Source) Columns() []string { return s.names }

// Close ends the connection. The tables that Matching returned stay valid.
func (s *Source) Close() error {
	s.turn.Lock()
	defer s.turn.Unlock()
	s.conn.Close()
	return nil
}

// Matching returns, once each, the rows whose columns equal one of the keys, and
// perhaps a few more. Cells are taken in their plain spelling, and letter case
// matters: to fold case or apply a local spelling, use Read.
//
// The server only narrows the search. Which rows stay is decided here, so no
// collation adds a row, and no row comes back with two batches.
func (s *Source) Matching(ctx context.Context, columns []string, keys [][]table.Value) (*table.Table, error) {
	fields := make([]int, len(columns))
	for i, name := range columns {
		fields[i] = table.FindName(s.names, name)
		if fields[i] < 0 {
			return nil, fmt.Errorf("%s: there is no column %s; %s", s.origin, words.Quote(name), words.Suggest(name, s.names))
		}
	}
	s.turn.Lock()
	defer s.turn.Unlock()
	rows := s.collector()
	rows.columns = s.columns
	size := min(batchSize, s.conn.Dialect.MaxParameters/max(1, len(fields)))
	if !slices.ContainsFunc(fields, s.searchable) {
		size = len(keys) // every query would read every row
	}
	for batch := range slices.Chunk(distinctKeys(keys), max(1, size)) {
		if err := s.fetch(ctx, fields, batch, rows); err != nil {
			return nil, err
		}
	}
	return rows.table(), nil
}

// fetch adds the rows for one batch of keys.
func (s *Source) fetch(ctx context.Context, fields []int, batch []key, rows *collector) error {
	search, err := s.search(ctx, fields, batch)
	switch {
	case err != nil || search.hopeless:
		return err
	case len(search.args) > s.conn.Dialect.MaxParameters && len(batch) > 1:
		// A key may take several parameters, one for each way it is stored.
		if err := s.fetch(ctx, fields, batch[:len(batch)/2], rows); err != nil {
			return err
		}
		return s.fetch(ctx, fields, batch[len(batch)/2:], rows)
	}
	wanted := make(map[string]bool, len(batch))
	for _, k := range batch {
		wanted[k.id] = true
	}
	var parser table.Parser
	var id []byte
	rows.keep = func(cells []table.Cell) bool {
		parser.Reset()
		id = id[:0]
		for _, field := range fields {
			id = appendPart(id, parser.Value(&loosest, cells[field]))
		}
		return wanted[string(id)]
	}
	if len(search.conditions) == 0 || len(search.args) > s.conn.Dialect.MaxParameters {
		return s.conn.Query(ctx, s.all, nil, rows)
	}
	return s.conn.Query(ctx, "SELECT * FROM "+s.from+" WHERE "+strings.Join(search.conditions, " AND "), search.args, rows)
}

// loosest finds equal whatever any reading does that keeps case and the plain spelling.
var loosest = table.Reading{Booleans: true}

// key is one of the caller's keys, in the loosest reading.
type key struct {
	id    string
	parts []table.Value
}

func distinctKeys(keys [][]table.Value) (distinct []key) {
	var parser table.Parser
	seen := make(map[string]bool, len(keys))
	for _, given := range keys {
		var id []byte
		parts := make([]table.Value, len(given))
		for i, part := range given {
			parts[i] = parser.Value(&loosest, table.Cell{Bytes: part.Text})
			id = appendPart(id, parts[i])
		}
		k := key{string(id), parts}
		if !seen[k.id] {
			seen[k.id] = true
			distinct = append(distinct, k)
		}
	}
	return distinct
}

func appendPart(id []byte, part table.Value) []byte {
	id = append(strconv.AppendInt(id, int64(len(part.Text)), 10), ':')
	return append(id, part.Text...)
}
