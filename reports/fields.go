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
	role role
}

// role says what a column is for, where a format treats that in a way of its own.
type role string

// The roles. The script of the HTML report knows them by these names.
const (
	// keyRole is a part of the key, or all of it as one text.
	keyRole role = "key"
	// dataRole is a cell of a source.
	dataRole role = "data"
	// referenceRole is an id or a line number, in which a search would find digits by chance.
	referenceRole role = "reference"
	// gapRole has numbers that sort by their size and share their decimals.
	gapRole role = "gap"
	// filterRole always gets a filter, however many values it has, and ageRole one by the least number of days.
	filterRole role = "filter"
	ageRole    role = "age"
)

func (f field) as(r role) field {
	f.role = r
	return f
}

// The fields that most tables of differences have.
var (
	idField         = textField("Difference id", (*cursor).id).as(referenceRole)
	occurrenceField = cellField("Occurrence", (*cursor).occurrence).as(referenceRole)
	columnField     = cellField("Column", (*cursor).place).as(filterRole)
	kindField       = textField("Kind", (*cursor).kind).as(filterRole)
	verdictField    = textField("Verdict", (*cursor).verdict).as(filterRole)
)

// sectionOf returns a section of the table that list makes with some fields.
func sectionOf(fields []field, list func([]field) output.Table, lead int) Section {
	s := Section{Table: list(fields), Lead: lead}
	for _, f := range fields {
		s.roles = append(s.roles, f.role)
	}
	s.withField = func(last field) output.Table { return list(append(slices.Clip(fields), last)) }
	return s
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

func cellField(name string, cell func(*cursor) output.Cell) field {
	return field{name: name, cell: cell}
}

func textField(name string, text func(*cursor) string) field {
	return cellField(name, func(at *cursor) output.Cell { return at.text(text(at)) })
}

// entryField is empty for a difference that no suppression covers.
func entryField(name string, cell func(*cursor) output.Cell) field {
	return cellField(name, func(at *cursor) output.Cell {
		if at.Entry == nil {
			return output.Cell{}
		}
		return cell(at)
	})
}

// tableHeading heads the column that names one of many tables.
const tableHeading = "Table"

// tableFields name the table, if there are many.
func (s *shape) tableFields(name string) []field {
	return when(s.stacked, textField(name, func(at *cursor) string { return at.of.tableName }).as(filterRole))
}

func (s *shape) keyFields() []field {
	if s.stacked {
		return []field{textField("Key", (*cursor).keyText).as(keyRole)}
	}
	return s.keyPartFields("")
}

func (s *shape) keyPartFields(prefix string) []field {
	var fields []field
	for part, name := range s.keyColumns {
		cell := func(at *cursor) output.Cell { return at.keyPart(part) }
		fields = append(fields, cellField(prefix+name, cell).as(keyRole))
	}
	return fields
}

// sourceCell gives the cell of one source.
type sourceCell func(at *cursor, source int) output.Cell

// sourceFields has a field per source. * in the pattern stands for its label.
func (s *shape) sourceFields(pattern string, r role, cell sourceCell) []field {
	return s.fieldsUnder(s.sourceLabels, pattern, r, cell)
}

// namedFields is sourceFields under the sources' names, which programs and jobs go by.
func (s *shape) namedFields(pattern string, r role, cell sourceCell) []field {
	return s.fieldsUnder(s.sourceNames, pattern, r, cell)
}

func (s *shape) fieldsUnder(headings []string, pattern string, r role, cell sourceCell) []field {
	var fields []field
	for source, name := range s.sourceNames {
		heading := strings.Replace(pattern, "*", headings[source], 1)
		f := cellField(heading, func(at *cursor) output.Cell { return cell(at, source) })
		if s.stacked {
			// A source that lacks a table is not among that one's.
			f.cell = func(at *cursor) output.Cell {
				if own := slices.Index(at.of.sourceNames, name); own >= 0 {
					return cell(at, own)
				}
				return output.Cell{}
			}
		}
		fields = append(fields, f.as(r))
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
