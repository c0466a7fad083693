package reports

import (
	"iter"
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
	return c.table(name, fields, func(at *cursor, emit func() error) error {
		for i := range positions {
			c.move(at, i)
			if err := emit(); err != nil {
				return err
			}
		}
		return nil
	})
}

// table returns a table that has a row wherever walk moves the cursor and emits.
func (c *comparison) table(name string, fields []field, walk func(at *cursor, emit func() error) error) output.Table {
	t := output.Table{Name: name, Columns: fieldNames(fields)}
	t.Rows = func(yield func([]output.Cell) error) error {
		at := c.cursor()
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

func (c *comparison) keyFields(prefix string) []field {
	var fields []field
	for part, column := range c.Result.Key {
		name := prefix + c.Result.Columns[column].Name
		fields = append(fields, field{name, func(at *cursor) output.Cell { return at.keyPart(part) }})
	}
	return fields
}

// sourceFields has a field per source. * in the pattern stands for its name.
func (c *comparison) sourceFields(pattern string, cell func(at *cursor, source int) output.Cell) []field {
	var fields []field
	for s, source := range c.Result.Sources {
		name := strings.Replace(pattern, "*", source.Name, 1)
		fields = append(fields, field{name, func(at *cursor) output.Cell { return cell(at, s) }})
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
