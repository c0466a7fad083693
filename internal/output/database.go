package output

import (
	"bytes"
	"context"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/table"
)

func (d *batchDatabase) prepare(ctx context.Context) (*sqldb.Transaction, error) {
	loads := make([]sqldb.Load, len(d.tables))
	for i, t := range d.tables {
		surveys := make([]survey, len(t.rows.Columns))
		err := t.rows.Each(ctx, func(row []Cell) error {
			for c := range row {
				surveys[c].add(&row[c])
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		load := &loads[i]
		*load = sqldb.Load{Table: t.name, Replace: t.mode == Replace, Append: t.mode == Append}
		for c, name := range distinct(t.rows.Columns) {
			load.Fields = append(load.Fields, surveys[c].field(name))
		}
		load.Rows = func(yield func([]any) error) error {
			values := make([]any, len(surveys))
			return t.rows.Each(ctx, func(row []Cell) error {
				for c := range row {
					values[c] = parameter(&row[c], load.Fields[c].Kind)
				}
				return yield(values)
			})
		}
	}
	return sqldb.Write(ctx, d.url, loads)
}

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

// parameter returns a cell as text, which the server converts without a float in between.
func parameter(cell *Cell, kind sqldb.Kind) any {
	switch {
	case cell.Null() || cell.Value.Kind == table.Empty && kind != sqldb.Text:
		return nil
	case kind == sqldb.Text:
		return string(cell.Text)
	case kind == sqldb.Bool:
		return bytes.EqualFold(cell.Value.Text, []byte("true"))
	case kind == sqldb.Number && !bytes.ContainsAny(cell.Text, "eE"):
		return string(bytes.TrimSpace(cell.Text)) // with the zeros of 1.50
	}
	return string(cell.Value.Text)
}
