// Package sources opens a source, whatever its format, as a table.
package sources

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/delimited"
	"github.com/tieout-dev/tieout/sources/input"
)

// Opened is an open source.
type Opened struct {
	*table.Table
	// Sheets are the filled sheets of a workbook that has several, if none was named.
	Sheets []string
}

// Open reads the files as one table, with their columns united by name.
func Open(ctx context.Context, paths []string, options Options, progress *table.Progress) (*Opened, error) {
	all := &Opened{Table: &table.Table{Workbook: true}}
	for _, path := range paths {
		var one *Opened
		err := table.Guard(func() (err error) {
			one, err = openFile(ctx, path, options, progress)
			return err
		})
		if err != nil {
			_ = all.Close()
			return nil, err
		}
		all.append(one)
	}
	for c := range all.Columns {
		all.Columns[c].Reading = table.Reading{Spelling: options.Spelling, Nulls: table.NullsOf(options.Nulls)}
	}
	return all, nil
}

func (o *Opened) append(other *Opened) {
	places := table.MatchNames(o.Names(), other.Names())
	for i, column := range other.Columns {
		if places[i] < 0 {
			places[i], o.Columns = len(o.Columns), append(o.Columns, column)
		}
		o.Columns[places[i]].Types |= column.Types
	}
	for _, part := range other.Parts {
		fields := slices.Repeat([]int{-1}, len(o.Columns))
		for i, place := range places {
			fields[place] = part.Fields[i]
		}
		part.Fields = fields
	}
	for _, part := range o.Parts {
		part.Fields = append(part.Fields, slices.Repeat([]int{-1}, len(o.Columns)-len(part.Fields))...)
	}
	o.Parts = append(o.Parts, other.Parts...)
	o.Notes = append(o.Notes, other.Notes...)
	o.Workbook = o.Workbook && other.Workbook
	if o.Sheets == nil {
		o.Sheets = other.Sheets
	}
}

func openFile(ctx context.Context, path string, options Options, progress *table.Progress) (*Opened, error) {
	file, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	if isWorkbook(file) {
		defer file.Close()
		return readWorkbook(ctx, file, options, progress)
	}
	encoding, err := input.Encoding(options.Encoding)
	if err != nil {
		file.Close()
		return nil, err
	}
	if file, err = file.Decoded(encoding); err != nil {
		return nil, err
	}
	t, err := delimited.Open(ctx, file, options.Separator, options.Layout)
	if err != nil {
		file.Close()
		return nil, err
	}
	return &Opened{Table: t}, nil
}

// isWorkbook goes by the first bytes, and by the name so that a damaged
// workbook is not taken for text.
func isWorkbook(file *input.File) bool {
	head := file.Head(4)
	extension := strings.ToLower(filepath.Ext(file.Name))
	return bytes.Equal(head, []byte("PK\x03\x04")) || bytes.Equal(head, []byte("\xd0\xcf\x11\xe0")) || extension == ".xlsx" || extension == ".xlsm"
}
