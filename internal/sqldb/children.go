package sqldb

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
)

// checkChildren refuses to empty a table if the server would pass that on to others.
func (t *Transaction) checkChildren(ctx context.Context, target *target) error {
	children, err := t.conn.children(ctx, target.quoted)
	if err != nil || len(children) == 0 {
		return err
	}
	slices.Sort(children)
	return fmt.Errorf(
		"%s: replacing the rows of the table %s would also delete or change rows of %s, which depend on them; "+
			"write to a table of its own, and merge from that",
		t.conn.Name,
		words.Quote(target.Table),
		words.QuoteAll(slices.Compact(children)),
	)
}

// children returns the other tables that inherit from a table, or have a foreign
// key to it with ON DELETE CASCADE, SET NULL or SET DEFAULT.
func (c *Conn) children(ctx context.Context, quoted string) ([]string, error) {
	if c.Dialect == Postgres {
		const query = `WITH emptied AS (` + postgresLocked + ` AND mode = 'RowExclusiveLock' AND relation IS NOT NULL)
			SELECT conrelid::regclass::text FROM pg_constraint WHERE contype = 'f' AND confdeltype IN ('c', 'n', 'd')
				AND confrelid IN (TABLE emptied) AND conrelid NOT IN (TABLE emptied)
			UNION SELECT oid::regclass::text FROM pg_inherits JOIN pg_class ON oid = inhrelid
				WHERE inhparent IN (TABLE emptied) AND NOT relispartition`
		rows, err := c.afterPlanning(ctx, "DELETE FROM "+quoted, query)
		return slices.Concat(rows...), err
	}
	tables, err := c.namedTables(ctx, "FROM "+quoted, nil)
	if err != nil {
		return nil, err
	}
	var children []string
	for _, full := range tables {
		rows, err := c.referring(ctx, full)
		if err != nil {
			return nil, err
		}
		children = append(children, slices.Concat(rows...)...)
	}
	return children, nil
}

// referring lists the children of the table with a full name.
func (c *Conn) referring(ctx context.Context, full string) (listing, error) {
	const passesOn = " IN ('CASCADE', 'SET NULL', 'SET DEFAULT')"
	_, parts := c.Dialect.splitName(full)
	switch c.Dialect {
	case MySQL:
		return c.list(ctx, `SELECT table_name FROM information_schema.referential_constraints
			WHERE unique_constraint_schema = ? AND referenced_table_name = ? AND delete_rule`+passesOn+`
			AND (constraint_schema, table_name) <> (unique_constraint_schema, referenced_table_name)`, parts[0], parts[1])
	case SQLServer:
		database := c.Dialect.Quote(parts[0])
		return c.list(ctx, strings.ReplaceAll(`SELECT child.name FROM DB.sys.foreign_keys k
			JOIN DB.sys.objects child ON child.object_id = k.parent_object_id
			WHERE k.referenced_object_id = OBJECT_ID(@p1) AND k.parent_object_id <> k.referenced_object_id
			AND k.delete_referential_action <> 0`, "DB.", database+"."), full)
	}
	return c.list(ctx, `SELECT child.name FROM sqlite_master child, pragma_foreign_key_list(child.name) k
		WHERE child.type = 'table' AND k."table" = ?1 COLLATE NOCASE AND child.name <> ?1 AND k.on_delete`+passesOn, parts[0])
}

// empty deletes the rows of a table.
func (t *Transaction) empty(ctx context.Context, target *target) error {
	statement := "DELETE FROM " + target.quoted
	if t.conn.Dialect != MySQL {
		return t.run(ctx, statement)
	}
	// MySQL hides the keys of tables that the login has no rights on. So the server may
	// first object to the deletion, which is then done again in a way that passes nothing on.
	return t.runAll(ctx,
		"SAVEPOINT tieout", statement, "ROLLBACK TO SAVEPOINT tieout",
		"SET foreign_key_checks = 0", statement, "SET foreign_key_checks = DEFAULT")
}
