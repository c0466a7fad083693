package sources

import (
	"bytes"
	"context"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/input"
	"github.com/tieout-dev/tieout/sources/statement"
)

// statementsIn returns the reader of a format of bank statement.
func statementsIn(format statement.Format) func(*reader, context.Context, *input.File) (*table.Table, error) {
	return func(r *reader, ctx context.Context, file *input.File) (*table.Table, error) {
		t, statements, err := format.Read(ctx, statement.File{
			Text:     bytes.TrimPrefix(file.Bytes, []byte(input.BOM)),
			Origin:   table.Origin{File: file.Name},
			Progress: r.progress,
			Release:  file.Release,
		})
		r.all.Statements = append(r.all.Statements, statements...)
		return t, err
	}
}

// addBalances gives a source those of its statements, once all its files have been read.
func (o *Opened) addBalances() {
	outside, notes := statement.Balances(o.Statements)
	o.Outside = append(o.Outside, outside...)
	o.Notes = append(o.Notes, notes...)
}
