package query

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// relation is a table on its way into the database.
type relation struct {
	columns []string
	spool   table.Spool
	kinds   []kinds
	cells   []table.Cell
}

// kinds is what a column holds. A long number is one that a float would change.
type kinds struct {
	numbers, long, others bool
}

func (k kinds) numeric() bool { return k.numbers && !k.long && !k.others }

func (k kinds) declared() string {
	switch {
	case k.numeric():
		return "NUMERIC"
	case k.numbers:
		return "TEXT COLLATE " + byValue
	}
	return "TEXT"
}

// addValues adds a row, which may be shorter than the final list of columns.
func (r *relation) addValues(values []table.Value) error {
	r.cells = r.cells[:0]
	for c, value := range values {
		if c == len(r.kinds) {
			r.kinds = append(r.kinds, kinds{})
		}
		k := &r.kinds[c]
		switch value.Kind {
		case table.Empty:
		case table.Number:
			k.numbers = true
			k.long = k.long || !fitsMachine(value.Text)
		default:
			k.others = true
		}
		r.cells = append(r.cells, table.Cell{Bytes: value.Text})
	}
	return r.spool.Add(1, r.cells)
}

// extend moves the rows of another relation to the end.
func (r *relation) extend(other *relation) {
	r.spool.Extend(&other.spool, 0)
	for c, theirs := range other.kinds {
		if c == len(r.kinds) {
			r.kinds = append(r.kinds, kinds{})
		}
		k := &r.kinds[c]
		k.numbers = k.numbers || theirs.numbers
		k.long = k.long || theirs.long
		k.others = k.others || theirs.others
	}
}

// number is a decimal in the plain spelling, or empty.
type number string

// add adds a row of texts, numbers and booleans.
func (r *relation) add(row ...any) error {
	values := make([]table.Value, len(row))
	for i, value := range row {
		kind, text := table.Number, ""
		switch value := value.(type) {
		case string:
			kind, text = table.Text, value
		case number:
			text = string(value)
		case bool:
			text = "0"
			if value {
				text = "1"
			}
		case table.Value:
			kind, text = value.Kind, string(value.Text)
		default:
			text = fmt.Sprint(value)
		}
		if text != "" {
			values[i] = table.Value{Kind: kind, Text: []byte(text)}
		}
	}
	return r.addValues(values)
}

func fitsMachine(number []byte) bool {
	if len(number) <= floatDigits {
		return true
	}
	if _, err := strconv.ParseInt(string(number), 10, 64); err == nil {
		return true
	}
	const longest = 300 // within the range of a float
	digits := bytes.TrimLeft(bytes.ReplaceAll(number, []byte("."), nil), "-0")
	return len(digits) <= floatDigits && len(number) < longest
}

// create puts a relation in the database.
func (s *session) create(ctx context.Context, name string, r *relation) error {
	const mostColumns = 2000
	wanted := s.mentions.among(r.columns)
	if len(wanted) == 0 || len(wanted) > mostColumns {
		return fmt.Errorf("table %s has %s, and SQL takes from 1 to %s; name those that you need, or choose another run",
			words.Quote(name), words.Count(len(r.columns), "column"), words.Number(mostColumns))
	}
	r.kinds = append(r.kinds, make([]kinds, len(r.columns))...)
	quoted := sqldb.SQLite.Quote(name)
	names := distinctInAnyCase(r.columns)
	definitions := make([]string, len(wanted))
	for i, c := range wanted {
		definitions[i] = sqldb.SQLite.Quote(names[c]) + " " + r.kinds[c].declared()
	}
	begin := fmt.Sprintf("PRAGMA query_only = 0; CREATE TABLE %s (%s); BEGIN", quoted, strings.Join(definitions, ", "))
	if _, err := s.conn.ExecContext(ctx, begin); err != nil {
		return err
	}
	err := s.insert(ctx, quoted, r, wanted)
	if err == nil {
		_, err = s.conn.ExecContext(ctx, "COMMIT")
	}
	if err != nil && !errors.Is(err, ctx.Err()) {
		err = fmt.Errorf("cannot unpack table %s: %w; make room for temporary files, or set TMPDIR to another folder",
			words.Quote(name), scratch.Explain(err))
	}
	return err
}

// insert fills a table with some columns of a relation. One core makes the values ready for the other.
func (s *session) insert(ctx context.Context, quoted string, r *relation, wanted []int) error {
	const mostValues, ahead = 240, 256
	statement := func(values int) string {
		row := ",(" + strings.Repeat(",?", len(wanted))[1:] + ")"
		return "INSERT INTO " + quoted + " VALUES " + strings.Repeat(row, values/len(wanted))[1:]
	}
	size := max(1, mostValues/len(wanted)) * len(wanted)
	full, err := s.conn.PrepareContext(ctx, statement(size))
	if err != nil {
		return err
	}
	defer full.Close() //nolint:errcheck // the database is temporary
	batches := make(chan []any, ahead)
	return parallel.Together(ctx, 2, func(ctx context.Context, worker int) (err error) {
		if worker == 0 {
			defer close(batches)
			return r.sendBatches(ctx, wanted, size, batches)
		}
		for batch := range batches {
			if len(batch) == size {
				_, err = full.Exec(batch...)
			} else if len(batch) > 0 {
				_, err = s.conn.ExecContext(ctx, statement(len(batch)), batch...)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// sendBatches sends the values of some columns, row after row. All but the last batch have the size.
func (r *relation) sendBatches(ctx context.Context, wanted []int, size int, batches chan<- []any) error {
	batch := make([]any, 0, size)
	send := func() error {
		select {
		case batches <- batch:
			batch = make([]any, 0, size)
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	t := r.spool.Table(table.Origin{}, r.columns)
	projection := t.Parts[0].Project(wanted)
	var splitter table.Splitter
	err := t.Scan(ctx, 1, func(_, _ int, block *table.Block) error {
		defer r.spool.Release(block)
		for _, span := range block.Rows {
			for i, cell := range splitter.Split(projection, block.Row(span)) {
				batch = append(batch, parameter(cell.Bytes, r.kinds[wanted[i]]))
			}
			if len(batch) < size {
				continue
			}
			if err := send(); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return send()
}

func parameter(text []byte, k kinds) any {
	if len(text) == 0 {
		return nil
	}
	if !k.numeric() {
		return string(text)
	}
	// A failure of ParseInt is slow.
	if bytes.IndexByte(text, '.') < 0 {
		if whole, err := strconv.ParseInt(string(text), 10, 64); err == nil {
			return whole
		}
	}
	nearest, _ := strconv.ParseFloat(string(text), 64) // it is a plain decimal
	return nearest
}

// distinctInAnyCase numbers the names that SQL would take for repeats.
func distinctInAnyCase(names []string) []string {
	lower := make([]string, len(names))
	for i, name := range names {
		lower[i] = strings.ToLower(name)
	}
	distinct := table.DistinctNames(lower)
	for i, name := range names {
		distinct[i] = name + strings.TrimPrefix(distinct[i], lower[i])
	}
	return distinct
}
