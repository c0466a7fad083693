package sqldb

import (
	"context"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
)

// namedTables returns the tables that a statement names, and those that their definitions
// name, for servers that will not list them. Each full name is under its lower case.
func (c *Conn) namedTables(ctx context.Context, statement string, another *Conn) (map[string]string, error) {
	found := map[string]string{}
	for waiting := c.Dialect.mentions(statement); len(waiting) > 0; waiting = waiting[1:] {
		full, definition, err := c.define(ctx, waiting[0])
		if err != nil {
			return nil, err
		}
		if _, seen := found[strings.ToLower(full)]; seen || full == "" {
			continue
		}
		found[strings.ToLower(full)] = full
		if definition == "" && another != nil {
			if _, definition, err = another.define(ctx, full); err != nil {
				return nil, err
			}
		}
		waiting = append(waiting, c.Dialect.mentions(definition)...)
	}
	return found, nil
}

// define returns the full name of a table, if it has one, and its SQL if it is a view that the login may look into.
func (c *Conn) define(ctx context.Context, name string) (full, definition string, err error) {
	_, parts := c.Dialect.splitName(name)
	if len(parts) == 0 {
		return "", "", nil
	}
	last := len(parts) - 1
	var rows listing
	switch c.Dialect {
	case MySQL:
		const query = `SELECT s, n, COALESCE((SELECT view_definition FROM information_schema.views
			WHERE table_schema = COALESCE(NULLIF(?, ''), DATABASE()) AND table_name = ? LIMIT 1), '')
			FROM (SELECT COALESCE(NULLIF(?, ''), DATABASE(), '') AS s, ? AS n) named`
		schema := strings.Join(parts[:last], ".")
		rows, err = c.list(ctx, query, schema, parts[last], schema, parts[last])
	case SQLServer:
		const query = `SELECT d, OBJECT_SCHEMA_NAME(id, DB_ID(d)), OBJECT_NAME(id, DB_ID(d)),
			COALESCE((SELECT 'FROM ' + base_object_name FROM sys.synonyms WHERE object_id = id), OBJECT_DEFINITION(id), '')
			FROM (SELECT OBJECT_ID(@p1), DB_NAME(DB_ID(COALESCE(PARSENAME(@p1, 3), DB_NAME())))) named (id, d)
			WHERE id IS NOT NULL`
		rows, err = c.list(ctx, query, name)
	default:
		const query = `SELECT name, CASE type WHEN 'view' THEN sql ELSE '' END FROM sqlite_master
			WHERE type IN ('table', 'view') AND name = ? COLLATE NOCASE`
		rows, err = c.list(ctx, query, parts[last])
	}
	if err != nil || len(rows) == 0 {
		return "", "", err
	}
	row := rows[0]
	return c.Dialect.Quote(row[:len(row)-1]...), row[len(row)-1], nil
}

var (
	// beforeTables are the words that a table follows, and afterTables those that end a list of tables.
	beforeTables = []string{"FROM", "JOIN", "STRAIGHT_JOIN", "APPLY", "TABLE"}
	afterTables  = []string{"SELECT", "WITH", "VALUES", "WHERE", "GROUP", "HAVING", "WINDOW", "ORDER", "LIMIT"}
	nameStart    = words.Pattern("^[\\pL\\w\"'`\\[#]")
)

// mentions returns the names that stand in a query where a table can, as they are written.
func (d *Dialect) mentions(query string) (names []string) {
	tokens := d.tokens(query)
	text := func(i int) string { return query[tokens[i].start:tokens[i].end] }
	// listing says, for each open parenthesis, whether a comma comes before another table.
	listing := []bool{false}
	expected := false
	for i := 0; i < len(tokens); i++ {
		word, depth := strings.ToUpper(text(i)), len(listing)-1
		switch {
		case word == "(":
			listing = append(listing, expected)
		case word == ")":
			listing, expected = listing[:max(1, depth)], false
		case word == ",":
			expected = listing[depth]
		case slices.Contains(beforeTables, word):
			listing[depth], expected = true, true
		case slices.Contains(afterTables, word):
			listing[depth], expected = false, false
		case expected:
			name := text(i)
			for i+1 < len(tokens) && continuesName(text(i), text(i+1), tokens[i].end == tokens[i+1].start) {
				i++
				name += text(i)
			}
			names = append(names, name)
			expected = false
		}
	}
	return names
}

// continuesName joins the parts of a name, and the pieces of one that starts with a digit.
func continuesName(last, next string, touching bool) bool {
	digits := last[0] >= '0' && last[0] <= '9'
	return last == "." || next == "." || digits && touching && nameStart().MatchString(next)
}
