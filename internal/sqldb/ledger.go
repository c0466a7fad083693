package sqldb

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
)

// Ledger is the table that lists the days that were appended to those beside it. It
// changes in the same transaction as they do, so no crash sets the two apart.
const Ledger = "tieout_appends"

const ledgerColumns = "(table_name varchar(128) NOT NULL, job varchar(255) NOT NULL, as_of varchar(10) NOT NULL, " +
	"digest varchar(32) NOT NULL, PRIMARY KEY (table_name, job, as_of))"

// Delivery names rows that are to be appended only once.
type Delivery struct {
	// Job says where they come from, and Day is its as-of date.
	Job, Day string
	// Digest is the same for the same rows.
	Digest string
}

// ledger is the Ledger of one target.
type ledger struct {
	quoted string
	exists bool
	// table is the target's name in it.
	table string
}

// findLedger looks in the target's own schema, which is the same for every login.
func (t *Transaction) findLedger(ctx context.Context, target *target) error {
	c := t.conn
	last := len(target.parts) - 1
	schema := target.parts[:last]
	query := map[*Dialect]string{
		Postgres: `SELECT COALESCE((SELECT nspname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
			WHERE c.oid = to_regclass($1)), current_schema())`,
		SQLServer: "SELECT COALESCE(OBJECT_SCHEMA_NAME(OBJECT_ID(@p1)), SCHEMA_NAME())",
	}[c.Dialect]
	if last == 0 && query != "" {
		rows, err := c.list(ctx, query, target.quoted)
		if err != nil {
			return err
		}
		schema = rows[0]
	}
	l := &target.ledger
	l.quoted = c.Dialect.Quote(slices.Concat(schema, []string{Ledger})...)
	l.table = target.parts[last]
	if c.Dialect == SQLite {
		l.table = strings.ToLower(l.table)
	}
	err := t.run(ctx, "SELECT 1 FROM "+l.quoted+" WHERE 1 = 0")
	l.exists = err == nil
	if hasFault(err, noTable, denied) {
		return nil // an append finds out when it tries to create it
	}
	return err
}

// createLedgers creates those that the appends need.
func (t *Transaction) createLedgers(ctx context.Context, targets []target) error {
	var created []string
	for i := range targets {
		l := &targets[i].ledger
		if l.exists || targets[i].Once == nil {
			continue
		}
		if !slices.Contains(created, l.quoted) {
			if err := t.createTable(ctx, l.quoted+" "+ledgerColumns); err != nil {
				t.overtaken = Refused(err)
				return fmt.Errorf("%w (to append each day only once, tieout must select, insert and delete in a table of its own, "+
					"which an administrator can make with CREATE TABLE %s %s)", err, l.quoted, ledgerColumns)
			}
		}
		created = append(created, l.quoted)
		l.exists = true
	}
	return nil
}

// enter adds the target's delivery to its ledger, and reports whether it is new.
func (t *Transaction) enter(ctx context.Context, target *target) (fresh bool, err error) {
	l, once, mark := target.ledger, target.Once, t.conn.Dialect.Placeholder
	if !l.exists {
		return true, nil
	}
	// A table that is new or was emptied holds no day, whatever the ledger says.
	ofTable := l.quoted + " WHERE table_name = " + mark(1)
	rows, err := t.conn.list(ctx, "SELECT job, as_of, digest FROM "+ofTable, l.table)
	if err != nil {
		return false, err
	}
	if len(rows) > 0 {
		filled, err := t.conn.list(ctx, "SELECT 1 FROM (SELECT 1 AS one) one WHERE EXISTS (SELECT 1 FROM "+target.quoted+")")
		if err == nil && len(filled) == 0 {
			rows, err = nil, t.run(ctx, "DELETE FROM "+ofTable, l.table)
		}
		if err != nil {
			return false, err
		}
	}
	if once == nil {
		return true, nil
	}
	at := slices.IndexFunc(rows, func(row []string) bool { return row[0] == once.Job && row[1] == once.Day })
	switch {
	case at < 0:
		insert := fmt.Sprintf("INSERT INTO %s VALUES (%s, %s, %s, %s)", l.quoted, mark(1), mark(2), mark(3), mark(4))
		err := t.run(ctx, insert, l.table, once.Job, once.Day, once.Digest)
		t.overtaken = Refused(err)
		return true, err
	case rows[at][2] == once.Digest:
		return false, nil
	}
	return false, fmt.Errorf(
		"%s: the table %s already has other rows as of %s, and appending these would double that day; "+
			"delete those rows and that day's line in the table %s, and publish again, or give the right date with --as-of",
		t.conn.Name,
		words.Quote(target.Table),
		once.Day,
		Ledger,
	)
}
