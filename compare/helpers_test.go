package compare_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/delimited"
	"github.com/tieout-dev/tieout/sources/grid"
	"github.com/tieout-dev/tieout/sources/input"
)

// failer is a testing.T or a rapid.T.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// sheet is a source as a test writes it. Its first row is the header.
type sheet struct {
	name string
	rows [][]string
	// packed has it stored as the readers of other formats do, and not as CSV.
	packed bool
}

func parse(name, text string) sheet {
	s := sheet{name: name}
	for line := range strings.SplitSeq(text, "\n") {
		s.rows = append(s.rows, strings.Split(line, "|"))
	}
	return s
}

func (s sheet) source(t failer) compare.Source {
	t.Helper()
	if s.packed {
		var spool table.Spool
		for i, row := range s.rows[1:] {
			cells := make([]table.Cell, len(row))
			for c, text := range row {
				cells[c].Bytes = []byte(text)
			}
			if err := spool.Add(i+2, cells); err != nil {
				t.Fatalf("%v", err)
			}
		}
		return compare.Source{Name: s.name, Table: spool.Table(table.Origin{File: s.name}, s.rows[0])}
	}
	var text bytes.Buffer
	if err := csv.NewWriter(&text).WriteAll(s.rows); err != nil {
		t.Fatalf("%v", err)
	}
	file := &input.File{Name: s.name, Bytes: text.Bytes()}
	opened, err := delimited.Dialect{Separator: ","}.Open(context.Background(), file, grid.Options{HeaderRow: 1})
	if err != nil {
		t.Fatalf("%v", err)
	}
	return compare.Source{Name: s.name, Table: opened}
}

func try(t failer, options compare.Options, sheets ...sheet) (*compare.Result, error) {
	t.Helper()
	var sources []compare.Source
	for _, s := range sheets {
		sources = append(sources, s.source(t))
	}
	return compare.Run(context.Background(), sources, options, nil)
}

func run(t failer, options compare.Options, sheets ...sheet) *compare.Result {
	t.Helper()
	result, err := try(t, options, sheets...)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return result
}

func tolerance(t failer, text string) *table.Tolerance {
	t.Helper()
	parsed, err := table.ParseTolerance(text)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return parsed
}

func keyed(columns ...string) compare.Options { return compare.Options{Key: columns} }

// describe returns a line per difference, which does not depend on the order of the sources.
func describe(r *compare.Result) []string {
	lines, in := []string{}, r.Inspect()
	sorted := func(names []string) string { return strings.Join(slices.Sorted(slices.Values(names)), ",") }
	for i := range r.Differences {
		d := &r.Differences[i]
		line := d.Kind.String()
		if d.Record != nil {
			line += " " + strings.Join(in.Key(d.Record), "/")
		}
		if d.Column >= 0 {
			line += " " + r.Columns[d.Column].Name
		}
		if !d.Kind.OfCell() {
			lines = append(lines, line+" not in "+sorted(r.Names(r.Missing(d))))
			continue
		}
		var values []string
		for s := range d.In.All() {
			values = append(values, fmt.Sprintf("%s=%s", r.Sources[s].Name, in.Cell(d.Record, s, d.Column).Bytes))
		}
		line += " " + sorted(values)
		if d.Outliers != 0 {
			line += " outlier " + sorted(r.Names(d.Outliers))
		}
		lines = append(lines, line)
	}
	return lines
}
