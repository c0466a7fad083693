package output

import (
	"context"
	"encoding/binary"
	"fmt"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/table"
)

// Destination is a table of the database at a URL.
type Destination struct {
	URL, Table string
	Mode       Mode
	// Origin names what the rows are of, and AsOf is their date. Each origin appends a date only once.
	Origin string
	AsOf   time.Time
}

func (d Destination) String() string { return fmt.Sprintf("%s[%s]", sqldb.Redact(d.URL), d.Table) }

func (d *batchDatabase) prepare(ctx context.Context) (*sqldb.Transaction, error) {
	loads := make([]sqldb.Load, len(d.tables))
	for i, t := range d.tables {
		var err error
		if loads[i], err = t.load(ctx); err != nil {
			return nil, err
		}
	}
	return sqldb.Write(ctx, d.url, loads)
}

// load goes through the rows once to describe them.
func (t batchTable) load(ctx context.Context) (sqldb.Load, error) {
	load := sqldb.Load{Table: t.Table, Replace: t.Mode == Replace, Append: t.Mode == Append}
	surveys := make([]survey, len(t.rows.Columns))
	var sum digest
	err := t.rows.Each(ctx, func(row []Cell) error {
		for c := range row {
			surveys[c].add(&row[c])
		}
		if load.Append {
			sum.add(row)
		}
		return nil
	})
	if sum.rows > 0 {
		load.Once = &sqldb.Delivery{Job: t.Origin, Day: t.AsOf.Format(time.DateOnly), Digest: sum.String()}
	}
	for c, name := range distinct(t.rows.Columns) {
		load.Fields = append(load.Fields, surveys[c].field(name))
	}
	load.Rows = func(yield func([]sqldb.Cell) error) error {
		cells := make([]sqldb.Cell, len(surveys))
		return t.rows.Each(ctx, func(row []Cell) error {
			for c := range row {
				cells[c] = sqldb.Cell{Text: row[c].Text, Value: row[c].Value}
			}
			return yield(cells)
		})
	}
	return load, err
}

// digest is the same for the same rows in any order. Databases keep it, so it may not change.
type digest struct {
	rows      int
	high, low uint64
	row       []byte
}

func (d *digest) add(row []Cell) {
	d.row = d.row[:0]
	for i := range row {
		text := row[i].Value.Text
		if row[i].Kind() == table.Text {
			text = row[i].Text
		}
		d.row = append(binary.AppendUvarint(d.row, uint64(len(text))), text...)
	}
	hash := xxh3.Hash128(d.row)
	d.rows++
	d.high += hash.Hi
	d.low += hash.Lo
}

func (d *digest) String() string { return fmt.Sprintf("%016x%016x", d.high, d.low) }

// field returns the kind of column that holds every cell exactly.
func (s *survey) field(name string) sqldb.Field {
	field := sqldb.Field{Name: name, Kind: sqldb.Text}
	switch {
	case !s.typed() || s.nanos:
	case s.kind == table.Bool:
		field.Kind = sqldb.Bool
	case s.kind == table.Number:
		field.Kind = sqldb.Number
		field.Whole = s.whole
		field.Places = s.places
	case s.instant:
		field.Kind = sqldb.Instant
	case s.timed:
		field.Kind = sqldb.Timestamp
	default:
		field.Kind = sqldb.Date
	}
	return field
}
