package reports

import (
	"iter"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/output"
)

// field is a column of a table of differences.
type field struct {
	name string
	cell func(*cursor) output.Cell
}

// differences returns a table with a row for each of the given differences.
func (c *comparison) differences(name string, positions iter.Seq[int], fields []field) output.Table {
	return tableOf(name, fields, func(at *cursor, emit func() error) error {
		for i := range positions {
			c.move(at, i)
			if err := emit(); err != nil {
				return err
			}
		}
		return nil
	})
}

// tableOf returns a table that has a row wherever walk moves the cursor and emits.
func tableOf(name string, fields []field, walk func(at *cursor, emit func() error) error) output.Table {
	t := output.Table{Name: name, Columns: fieldNames(fields)}
	t.Rows = func(yield func([]output.Cell) error) error {
		at := new(cursor)
		row := make([]output.Cell, len(fields))
		return walk(at, func() error {
			for i := range fields {
				row[i] = fields[i].cell(at)
			}
			return yield(row)
		})
	}
	return t
}

func fieldNames(fields []field) []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.name
	}
	return names
}

func textField(name string, text func(*cursor) string) field {
	return field{name, func(at *cursor) output.Cell { return at.text(text(at)) }}
}

// entryField is empty for a difference that no suppression covers.
func entryField(name string, cell func(*cursor) output.Cell) field {
	return field{name, func(at *cursor) output.Cell {
		if at.Entry == nil {
			return output.Cell{}
		}
		return cell(at)
	}}
}

// tableHeading heads the column that names one of many tables.
const tableHeading = "Table"

// tableFields name the table, if there are many.
func (s *shape) tableFields(name string) []field {
	return when(s.stacked, textField(name, func(at *cursor) string { return at.of.tableName }))
}

func (s *shape) keyFields() []field {
	if s.stacked {
		return []field{textField("Key", (*cursor).keyText)}
	}
	return s.keyPartFields("")
}

func (s *shape) keyPartFields(prefix string) []field {
	var fields []field
	for part, name := range s.keyColumns {
		fields = append(fields, field{prefix + name, func(at *cursor) output.Cell { return at.keyPart(part) }})
	}
	return fields
}

// sourceFields has a field per source. * in the pattern stands for its label.
func (s *shape) sourceFields(pattern string, cell func(at *cursor, source int) output.Cell) []field {
	return s.fieldsUnder(s.sourceLabels, pattern, cell)
}

// namedFields is sourceFields under the sources' names, which programs and jobs go by.
func (s *shape) namedFields(pattern string, cell func(at *cursor, source int) output.Cell) []field {
	return s.fieldsUnder(s.sourceNames, pattern, cell)
}

func (s *shape) fieldsUnder(headings []string, pattern string, cell func(at *cursor, source int) output.Cell) []field {
	var fields []field
	for source, name := range s.sourceNames {
		heading := strings.Replace(pattern, "*", headings[source], 1)
		f := field{heading, func(at *cursor) output.Cell { return cell(at, source) }}
		if s.stacked {
			// A source that lacks a table is not among that one's.
			f.cell = func(at *cursor) output.Cell {
				if own := slices.Index(at.of.sourceNames, name); own >= 0 {
					return cell(at, own)
				}
				return output.Cell{}
			}
		}
		fields = append(fields, f)
	}
	return fields
}

// when keeps fields only if there is something to put in them.
func when(needed bool, fields ...field) []field {
	if !needed {
		return nil
	}
	return fields
}
