package database

import (
	"context"
	"database/sql/driver"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/table"
)

// spellings gives, for a value, the unusual ways in which a text column stores
// it: " A1" for A1, "1.0" for 1, a decomposed é. Seeking those too misses no row,
// and still lets the server use an index, which trimming the column would not.
type spellings map[string][]any

// Text may be unusual if it has anything but printable ASCII, has padding, or
// starts like a number, date or time that can be written in several ways.
const (
	unusualRegexp = `[^ -~]|^[ .-]|[ ]$|^[0-9].*[.:]|^[0-9]+[eE][-+]|` +
		`^[12][0-9]{3}.*([T;].*[0-9]{4}|[0-9]{2}[-_][0-9]{2}[-_][0-9]{2})`
	unusualGlobs = `*[^ -~]*|[-. ]*|*[ ]|[0-9]*[.:]*|[0-9]*[eE][-+]*|` +
		`[12][0-9][0-9][0-9]*[T;]*[0-9][0-9][0-9][0-9]*|[12][0-9][0-9][0-9]*[0-9][0-9][-_][0-9][0-9][-_][0-9][0-9]*`
)

// unusual is the test for a column's unusual values.
func unusual(dialect *sqldb.Dialect, name string) string {
	anyGlob := func(format, wildcard string) string {
		var tests []string
		for glob := range strings.SplitSeq(strings.ReplaceAll(unusualGlobs, "*", wildcard), "|") {
			tests = append(tests, fmt.Sprintf(format, name, glob))
		}
		return strings.Join(tests, " OR ")
	}
	switch dialect {
	case sqldb.Postgres:
		return fmt.Sprintf(`%s::text COLLATE "C" ~ '%s'`, name, unusualRegexp)
	case sqldb.MySQL:
		return fmt.Sprintf(`CONVERT(%s USING utf8mb4) COLLATE utf8mb4_bin REGEXP '%s'`, name, unusualRegexp)
	case sqldb.SQLServer:
		// On a varchar, the collation would first make question marks of what its code page lacks.
		return anyGlob(`CAST(%s AS NVARCHAR(MAX)) COLLATE Latin1_General_BIN2 LIKE N'%s'`, "%")
	case sqldb.SQLite:
		// GLOB stops at a NUL, which instr does not.
		return fmt.Sprintf(`typeof(%[1]s) IN ('real', 'blob') OR typeof(%[1]s) = 'text' AND (instr(%[1]s, char(0)) OR %s)`,
			name, anyGlob(`%s GLOB '%s'`, "*"))
	case sqldb.Trino:
		name = "CAST(" + name + " AS VARCHAR)"
	}
	return fmt.Sprintf(`REGEXP_LIKE(%s, '%s')`, name, unusualRegexp)
}

// spellingsOf asks the server for a column's spellings, the first time they are needed.
func (s *Source) spellingsOf(ctx context.Context, field int) (spellings, error) {
	c := &s.columns[field]
	if known, ok := s.spellings[field]; ok || c.kind != text && c.kind != padded && c.kind != dynamic {
		return known, nil
	}
	// DISTINCT is no help: a collation would merge values that are not equal.
	name := s.conn.Dialect.Quote(c.Name)
	found := &spellingCollector{column: c, found: spellings{}}
	query := fmt.Sprintf("SELECT %s FROM %s WHERE %s", name, s.from, unusual(s.conn.Dialect, name))
	err := s.conn.Query(ctx, query, nil, found)
	if err != nil {
		return nil, err
	}
	s.spellings[field] = found.found
	return found.found, nil
}

type spellingCollector struct {
	speller
	column *column
	parser table.Parser
	found  spellings
}

func (*spellingCollector) Columns([]sqldb.Column) error { return nil }

func (c *spellingCollector) Text(row [][]byte) error {
	return c.Values([]driver.Value{row[0]})
}

func (c *spellingCollector) Values(row []driver.Value) error {
	stored := row[0]
	if raw, ok := stored.([]byte); ok && c.column.kind != dynamic {
		stored = string(raw)
	} else if ok {
		stored = append([]byte{}, raw...)
	}
	c.buf = c.buf[:0]
	c.parser.Reset()
	// Text that cannot be read equals no key.
	if cell, err := c.fromValue(c.column, stored); err == nil {
		value := string(c.parser.Value(&loosest, cell).Text)
		if !slices.ContainsFunc(c.found[value], func(known any) bool { return reflect.DeepEqual(known, stored) }) {
			c.found[value] = append(c.found[value], stored)
		}
	}
	return nil
}
