package sqldb

import (
	"context"
	"slices"
	"strings"
)

// PrimaryKey returns the columns of a table's primary key, in its order. quoted
// is what Table returned. A view has none, and nor has a table whose key the
// server will not show.
func (c *Conn) PrimaryKey(ctx context.Context, quoted string) ([]string, error) {
	query, args := c.Dialect.primaryKey(quoted)
	if query == "" {
		return nil, nil
	}
	rows, err := c.list(ctx, query, args...)
	if hasFault(err, badQuery, denied, noTable) {
		return nil, nil
	}
	return slices.Concat(rows...), err
}

// primaryKey returns the query for the columns of a table's key, which is empty if the dialect has no keys.
func (d *Dialect) primaryKey(quoted string) (query string, args []any) {
	_, parts := d.splitName(quoted)
	parts = append([]string{"", ""}, parts...)
	database, schema, name := parts[len(parts)-3], parts[len(parts)-2], parts[len(parts)-1]
	switch d {
	case Postgres:
		return `SELECT attname::text FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)
			WHERE contype = 'p' AND conrelid = to_regclass($1::text) ORDER BY array_position(conkey, attnum)`, []any{quoted}
	case MySQL:
		return `SELECT column_name FROM information_schema.statistics
			WHERE table_schema = COALESCE(NULLIF(?, ''), DATABASE()) AND table_name = ? AND index_name = 'PRIMARY'
			ORDER BY seq_in_index`, []any{schema, name}
	case SQLite:
		return `SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk`, []any{name}
	case SQLServer:
		catalog := "sys."
		if database != "" {
			catalog = d.Quote(database) + ".sys."
		}
		return strings.ReplaceAll(`SELECT c.name FROM sys.indexes i
			JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id
			JOIN sys.columns c ON c.object_id = k.object_id AND c.column_id = k.column_id
			WHERE i.object_id = OBJECT_ID(@p1) AND i.is_primary_key = 1 AND k.key_ordinal > 0
			ORDER BY k.key_ordinal`, "sys.", catalog), []any{quoted}
	case Oracle:
		// To Oracle, empty text is null.
		return `SELECT c.column_name FROM all_constraints k
			JOIN all_cons_columns c ON c.owner = k.owner AND c.constraint_name = k.constraint_name
			WHERE k.constraint_type = 'P' AND k.owner = NVL(:1, SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA'))
			AND k.table_name = :2 ORDER BY c.position`, []any{schema, name}
	}
	return "", nil
}
