package expect

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// kind is what a figure tells of a delivery.
type kind string

const (
	rows      kind = "rows"
	rowsRead  kind = "rows_read"
	files     kind = "files"
	stale     kind = "stale"
	staleDays kind = "stale_days"
	// date is the as-of date, which only the previous run's needs a name for.
	date    kind = "date"
	total   kind = "total"
	outside kind = "outside"
)

// The parts of a line or a value outside the table.
const (
	partDate  = "date"
	partCount = "count"
	partCells = "cells"
)

// figure is what a name in a check stands for.
type figure struct {
	kind kind
	// of is the column of a total, or the name of what lies outside the table, and part may be a part of that.
	of, part string
	previous bool
}

// key is the same however the name is spelt, and on any day. Runs keep their figures by it.
func (f figure) key() string {
	switch f.kind {
	case total:
		return "total." + table.FoldName(f.of)
	case outside:
		return strings.TrimSuffix(table.FoldName(f.of)+"."+f.part, ".")
	}
	return string(f.kind)
}

var outsideName = words.Pattern(`^((title|page title|trailer)( \d+)?$|first row$|/|(opening|closing) balance\b)`)

func parseFigure(name string) (figure, error) {
	var f figure
	rest := name
	if first, after, _ := strings.Cut(name, "."); table.SameName(first, "previous") {
		f.previous, rest = true, after
	}
	plain := []kind{rows, rowsRead, files, stale, staleDays}
	if f.previous {
		plain = append(plain, date)
	}
	if at := slices.IndexFunc(plain, func(k kind) bool { return table.SameName(string(k), rest) }); at >= 0 {
		f.kind = plain[at]
		return f, nil
	}
	if first, column, _ := strings.Cut(rest, "."); table.SameName(first, string(total)) && column != "" {
		f.kind, f.of = total, column
		return f, nil
	}
	f.kind, f.of = outside, rest
	if at := strings.LastIndexByte(rest, '.'); at > 0 {
		if part := strings.ToLower(rest[at+1:]); part == partDate || part == partCount || part == partCells {
			f.of, f.part = rest[:at], part
		}
	}
	if !outsideName().MatchString(table.FoldName(f.of)) {
		return f, unknownName(name, rest)
	}
	return f, nil
}

func unknownName(name, rest string) error {
	known := []string{"rows", "rows_read", "files", "stale", "stale_days", "title.date", "trailer.count"}
	remedy := "it can use rows, total.COLUMN, previous.rows, title.date, trailer.count, stale, " +
		"or the path of a value outside the table"
	if nearest, found := words.Nearest(rest, known); found {
		remedy = "did you mean " + words.Quote(strings.TrimSuffix(name, rest)+nearest) + "?"
	}
	return fmt.Errorf("a check knows no %s; %s", words.Quote(name), remedy)
}

// value is a figure of one delivery.
type value struct {
	cell table.Cell
	// reading is nil for the plain one.
	reading *table.Reading
	// lack, if set, says why there is none.
	lack string
	// remark is shown after it.
	remark string
}

func lacking(format string, args ...any) value { return value{lack: fmt.Sprintf(format, args...)} }

func plainValue(text string) value { return value{cell: table.Cell{Bytes: []byte(text)}} }

// stored returns the value in the plain spelling.
func (v value) stored() string {
	if v.reading == nil {
		return string(v.cell.Bytes)
	}
	return string(new(table.Parser).Plain(v.reading, v.cell).Bytes)
}

func storedValue(text string) value {
	v := plainValue(text)
	if strings.HasPrefix(text, "[") && json.Valid(v.cell.Bytes) {
		v.cell.Type = table.TypeList
	}
	return v
}
