package sqldb

import (
	"bytes"
	"context"
	"database/sql/driver"
	"fmt"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/table"
)

// expect notes a text that only reading it back can show to be unchanged. Servers
// respell a UUID or JSON, match an enum in any case, and write ? for what a code page lacks.
func (s *slot) expect(text []byte) {
	beyondASCII := func(r rune) bool { return r > unicode.MaxASCII }
	if s.holds == unknown || s.holds == narrowTexts && bytes.ContainsFunc(text, beyondASCII) {
		s.unconfirmed[hashText(text)] = struct{}{}
	}
}

func hashText(text []byte) uint64 { return xxh3.Hash(bytes.TrimSpace(text)) }

// confirmer receives the values of a slot's column.
type confirmer struct{ *slot }

func (confirmer) Columns([]Column) error { return nil }

func (c confirmer) Text(row [][]byte) error {
	delete(c.unconfirmed, hashText(row[0]))
	return nil
}

func (c confirmer) Values(row []driver.Value) error {
	text, ok := row[0].([]byte)
	if !ok {
		text = fmt.Append(nil, row[0])
	}
	return c.Text([][]byte{text})
}

// readBack fails if the table lacks a text that was just written to a column.
func (t *Transaction) readBack(ctx context.Context, target *target, column int) error {
	s := &target.slots[column]
	if len(s.unconfirmed) == 0 {
		return nil
	}
	selected := target.columns[column]
	if s.dialect == SQLServer {
		selected = "CAST(" + selected + " AS nvarchar(max))"
	}
	if s.Type == "UNIQUEIDENTIFIER" {
		selected = "LOWER(" + selected + ")" // as tieout reads it
	}
	err := t.conn.Query(ctx, "SELECT "+selected+" FROM "+target.quoted, nil, confirmer{s})
	if err != nil || len(s.unconfirmed) == 0 {
		return err
	}
	number := 0
	return target.Rows(func(row []Cell) error {
		number++
		cell := row[column]
		if _, lost := s.unconfirmed[hashText(cell.Text)]; lost && len(cell.Text) > 0 {
			return t.refuse(target, column, number, s.misfit(cell, table.Value{}))
		}
		return nil
	})
}
