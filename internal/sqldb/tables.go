package sqldb

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
)

// Listed is a table or a view of the user's.
type Listed struct {
	// Table is what to give Conn.Table: it has its schema, and quotes, where it needs them.
	Table string
	// Schema and Name are as the catalogue has them.
	Schema, Name string
	// View is set if it has no rows of its own.
	View bool
	// Size is about how many bytes it has, or 0 if the catalogue does not say.
	Size int64
}

// Tables lists the tables and views in the schemas that the URL selects or, if it selects none,
// in all that are not the system's. They are in the order of their schemas and names.
func (c *Conn) Tables(ctx context.Context) ([]Listed, error) {
	if err := c.checkSchemas(ctx); err != nil {
		return nil, err
	}
	rows, err := c.list(ctx, c.Dialect.userTables)
	if err != nil {
		return nil, err
	}
	var tables []Listed
	for _, row := range rows {
		t := Listed{Table: c.Dialect.spell(row[1]), Schema: row[0], Name: row[1], View: row[3] == "1"}
		if row[2] != "1" {
			t.Table = c.Dialect.spell(t.Schema) + "." + t.Table
		}
		t.Size, _ = strconv.ParseInt(row[4], 10, 64) // a null is no estimate
		if t.Name != Ledger {
			tables = append(tables, t)
		}
	}
	slices.SortFunc(tables, func(a, b Listed) int {
		return cmp.Or(strings.Compare(a.Schema, b.Schema), strings.Compare(a.Name, b.Name))
	})
	return tables, nil
}

var plainName = words.Pattern(`^[\pL_][\pL\w]*$`)

// spell writes a part of a name so that splitName reads it back, with quotes only if it needs them.
func (d *Dialect) spell(part string) string {
	if plainName().MatchString(part) && (d.fold == nil || d.fold(part) == part) {
		return part
	}
	return d.Quote(part)
}

// checkSchemas refuses a URL that selects a schema that is not there, which would pass for one without tables.
func (c *Conn) checkSchemas(ctx context.Context) error {
	if c.Dialect.absentSchemas == "" {
		return nil
	}
	rows, err := c.list(ctx, c.Dialect.absentSchemas)
	if err != nil || len(rows) == 0 {
		return err
	}
	return fmt.Errorf("%s: there is no schema %s that this login may use; check its name, and the login's rights",
		c.Name, words.Quote(rows[0][0]))
}

// A search_path selects schemas only if the client gave it. A default of the server's or the role's leaves none out.
const (
	postgresGivenPath = `pg_settings WHERE name = 'search_path' AND source = 'client'`

	postgresAbsentSchemas = `SELECT given
		FROM (SELECT (regexp_matches(setting, '(?:"[^"]*")+|[^,\s]+', 'g'))[1] AS given FROM ` + postgresGivenPath + `) path
		WHERE given NOT IN ('$user', '"$user"', 'pg_temp') AND NOT EXISTS (SELECT FROM unnest(current_schemas(true)) found
			WHERE lower(given) = found OR given = '"' || replace(found, '"', '""') || '"')`

	postgresUserTables = `WITH schemas AS (SELECT oid, nspname FROM pg_namespace
			WHERE nspname !~ '^pg_' AND nspname <> 'information_schema'
			AND (nspname = ANY (current_schemas(false)) OR NOT EXISTS (SELECT FROM ` + postgresGivenPath + `)))
		SELECT nspname, relname, pg_table_is_visible(c.oid)::int, (relkind = 'v')::int,
			greatest(relpages, 0) * current_setting('block_size')::bigint
		FROM pg_class c JOIN schemas ON schemas.oid = relnamespace
		WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT (relispartition AND EXISTS (
			SELECT FROM pg_inherits JOIN pg_class parent ON parent.oid = inhparent
			WHERE inhrelid = c.oid AND parent.relnamespace IN (SELECT oid FROM schemas)))`
)

// The server looks only into the one database if a branch asks for nothing else.
const (
	mysqlTableColumns = `table_type = 'VIEW', data_length FROM information_schema.tables
		WHERE table_type NOT IN ('SEQUENCE', 'TEMPORARY', 'SYSTEM VIEW')`

	mysqlUserTables = `SELECT table_schema, table_name, 1, ` + mysqlTableColumns + ` AND table_schema = DATABASE()
		UNION ALL SELECT table_schema, table_name, 0, ` + mysqlTableColumns + ` AND DATABASE() IS NULL
		AND table_schema NOT IN ('information_schema', 'performance_schema', 'mysql', 'sys')`
)

// A virtual table stands for its shadow tables.
const sqliteUserTables = `SELECT schema, name, 1, type = 'view', 0 FROM pragma_table_list
	WHERE schema = 'main' AND type <> 'shadow' AND name NOT LIKE 'sqlite\_%' ESCAPE '\'`

const sqlserverUserTables = `SELECT SCHEMA_NAME(schema_id), name, CASE WHEN schema_id = SCHEMA_ID() THEN 1 ELSE 0 END,
		CASE WHEN type = 'V' THEN 1 ELSE 0 END, 0
	FROM sys.objects WHERE type IN ('U', 'ET', 'V') AND is_ms_shipped = 0`

// Left out are the recycle bin, and the tables in which Oracle keeps parts of other tables and of indexes.
const oracleUserTables = `SELECT owner, table_name, 1, 0, num_rows * avg_row_len FROM all_all_tables
	WHERE owner = SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA') AND dropped = 'NO' AND nested = 'NO' AND secondary = 'N'
		AND NVL(iot_type, 'IOT') = 'IOT'
	UNION ALL SELECT owner, view_name, 1, 1, 0 FROM all_views WHERE owner = SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')`

const (
	trinoAbsentSchemas = `SELECT current_schema WHERE current_schema IS NOT NULL
		AND lower(current_schema) NOT IN (SELECT schema_name FROM information_schema.schemata)`

	trinoUserTables = `SELECT table_schema, table_name, IF(current_schema IS NULL, 0, 1), IF(table_type = 'VIEW', 1, 0), 0
		FROM information_schema.tables
		WHERE table_schema <> 'information_schema' AND (current_schema IS NULL OR table_schema = lower(current_schema))`
)
