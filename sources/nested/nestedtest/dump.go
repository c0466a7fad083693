// Package nestedtest spells out tables for the tests of the feed readers.
package nestedtest

import (
	"context"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
)

// Row is a row's line, and a cell for each column.
type Row struct {
	Line  int
	Cells []table.Cell
}

// Rows returns the rows of a table that is all in memory.
func Rows(t *table.Table) []Row {
	all := make([]int, len(t.Columns))
	for i := range all {
		all[i] = i
	}
	var rows []Row
	_ = t.Scan(context.Background(), 1, func(_, part int, block *table.Block) error {
		for _, span := range block.Rows {
			cells := new(table.Splitter).Split(t.Parts[part].Project(all), block.Row(span))
			rows = append(rows, Row{block.Line + int(span.Line), cells})
		}
		return nil
	})
	return rows
}

// Outside gives what lies outside a table, sorted, as in "/f/a=1 /f/b=2", or else the error.
func Outside(t *table.Table, err error) string {
	if err != nil {
		return err.Error()
	}
	var values []string
	for _, value := range t.Outside {
		if !value.LeftOut {
			values = append(values, value.Name+"="+value.Cells[0])
		}
	}
	slices.Sort(values)
	return strings.Join(values, " ")
}

// Dump gives a table's header and rows, as in "a|b / 1|2", or else the error.
func Dump(t *table.Table, err error) string {
	if err != nil {
		return err.Error()
	}
	lines := []string{strings.Join(t.Names(), "|")}
	for _, row := range Rows(t) {
		var texts []string
		for _, cell := range row.Cells {
			texts = append(texts, string(cell.Bytes))
		}
		lines = append(lines, strings.Join(texts, "|"))
	}
	return strings.Join(lines, " / ")
}
