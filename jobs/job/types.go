package job

import (
	"fmt"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// typedColumns returns the columns that the overrides give a type.
func (o Overrides) typedColumns() ([]compare.ColumnOptions, error) {
	var columns []compare.ColumnOptions
	for _, name := range o.Text {
		columns = append(columns, compare.ColumnOptions{Name: name, Text: true})
	}
	for _, text := range o.Types {
		at := strings.LastIndexByte(text, '=')
		if at <= 0 {
			return nil, fmt.Errorf("--type: %s names no column; give COLUMN=TYPE, such as paid=boolean", words.Quote(text))
		}
		column := compare.ColumnOptions{Name: text[:at]}
		if err := column.SetType(text[at+1:]); err != nil {
			return nil, fmt.Errorf("--type: %w", err)
		}
		for _, earlier := range columns {
			if table.SameName(earlier.Name, column.Name) && earlier.Type() != column.Type() {
				return nil, fmt.Errorf("column %s is given two types; give it one --type or --text", words.Quote(column.Name))
			}
		}
		columns = append(columns, column)
	}
	return columns, nil
}

// SetType gives a column one of table.TypeNames, and takes away a tolerance that the type has no room for.
func SetType(column, name string) Edit {
	return func(top *yamlfile.Node) {
		var options compare.ColumnOptions
		_ = options.SetType(name) // an unknown one is no type
		SetColumn(column, "type", options.Type())(top)
		if !options.TakesTolerance() {
			SetColumn(column, "tolerance", "")(top)
		}
	}
}

// SetZone sets the time zone of a source. The empty one removes it.
func SetZone(source string, zone table.Zone) Edit {
	var values []string
	if zone != "" {
		values = []string{string(zone)}
	}
	return SetReading([]string{source}, Values{"timezone": values})
}

// Together makes one edit of several.
func Together(edits ...Edit) Edit {
	return func(top *yamlfile.Node) {
		for _, edit := range edits {
			edit(top)
		}
	}
}
