package sqldb

import (
	"context"
	"database/sql/driver"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// target is a table as the server has it, or will.
type target struct {
	*Load
	// parts are those of its name, as the server reads them.
	parts  []string
	quoted string
	// columns are quoted, and go with the fields. There are none if it is missing.
	columns []string
	// slots describe those columns, unless the table is new and so made to fit.
	slots  []slot
	ledger ledger
}

// described receives the columns of a result that has no rows.
type described []Column

func (d *described) Columns(columns []Column) error { *d = columns; return nil }
func (*described) Text([][]byte) error              { return nil }
func (*described) Values([]driver.Value) error      { return nil }

// find looks at the table of a load, and refuses one that is not safe to write.
func (t *Transaction) find(ctx context.Context, load *Load, into *target) error {
	c := t.conn
	_, folded := c.Dialect.splitName(load.Table)
	*into = target{Load: load, parts: folded, quoted: c.Dialect.Quote(folded...)}
	var columns described
	switch err := c.Query(ctx, "SELECT * FROM "+into.quoted+" WHERE 1 = 0", nil, &columns); {
	case hasFault(err, noTable):
		return nil
	case err != nil:
		return err
	case !load.Replace && !load.Append:
		return fmt.Errorf("%s: the table %s exists; say what becomes of its rows with --mode replace or --mode append",
			c.Name, words.Quote(load.Table))
	}
	if err := into.match(c.Dialect, columns); err != nil {
		return fmt.Errorf("%s: table %s: %w", c.Name, words.Quote(load.Table), err)
	}
	if err := t.declare(ctx, into); err != nil {
		return err
	}
	if err := t.checkRollback(ctx, into); err != nil || !load.Replace {
		return err
	}
	return t.checkChildren(ctx, into)
}

// inSchema is the condition on MySQL's information_schema for the arguments that schemaAndName returns.
const inSchema = "table_schema = COALESCE(NULLIF(?, ''), DATABASE()) AND table_name = ?"

func (t *target) schemaAndName() []any {
	last := len(t.parts) - 1
	return []any{strings.Join(t.parts[:last], "."), t.parts[last]}
}

// checkRollback refuses a MySQL table whose engine ignores transactions.
func (t *Transaction) checkRollback(ctx context.Context, target *target) error {
	if t.conn.Dialect != MySQL {
		return nil
	}
	const query = `SELECT engine FROM information_schema.tables JOIN information_schema.engines USING (engine)
		WHERE transactions <> 'YES' AND ` + inSchema
	engines, err := t.conn.list(ctx, query, target.schemaAndName()...)
	if err == nil && len(engines) > 0 {
		err = fmt.Errorf("%s: the table %s uses the engine %s, which cannot undo a write that fails; convert it to InnoDB",
			t.conn.Name, words.Quote(target.Table), engines[0][0])
	}
	return err
}

// declare completes the slots with what a query hides: some types, and where a null becomes a number or a time.
func (t *Transaction) declare(ctx context.Context, target *target) (err error) {
	var declared listing
	switch t.conn.Dialect {
	case SQLite:
		const query = `SELECT name, upper(type), upper(type) = 'INTEGER' AND pk = 1 AND max(pk) OVER () = 1
			FROM pragma_table_info(?)`
		declared, err = t.conn.list(ctx, query, target.parts[len(target.parts)-1])
	case MySQL:
		const query = `SELECT column_name, upper(data_type), is_nullable = 'NO' FROM information_schema.columns WHERE `
		declared, err = t.conn.list(ctx, query+inSchema, target.schemaAndName()...)
	}
	for i := range target.slots {
		s := &target.slots[i]
		if at := slices.IndexFunc(declared, func(row []string) bool { return row[0] == s.Name }); at >= 0 {
			s.Type, s.fillsNull = declared[at][1], declared[at][2] == "1"
		}
		s.holds = s.dialect.holding(s.Column)
	}
	return err
}

// match finds the column of each field.
func (t *target) match(d *Dialect, columns described) error {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	wanted := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		wanted[i] = field.Name
	}
	for i, at := range table.MatchNames(names, wanted) {
		field := t.Fields[i]
		if at < 0 {
			return fmt.Errorf("it has no column %s; add one, or drop the table to have it created anew", words.Quote(field.Name))
		}
		t.columns = append(t.columns, d.Quote(columns[at].Name))
		t.slots = append(t.slots, slot{Column: columns[at], dialect: d, kind: field.Kind, unconfirmed: map[uint64]struct{}{}})
	}
	return nil
}

// parameter returns what the server is to get for a cell of a column.
func (t *target) parameter(column int, cell Cell, parser *table.Parser) (any, error) {
	if t.slots == nil {
		return cell.parameter(t.Fields[column].Kind), nil
	}
	return t.slots[column].fit(cell, parser)
}

func (t *target) insert(d *Dialect, values int) string {
	statement := []byte("INSERT INTO " + t.quoted + " (" + strings.Join(t.columns, ", ") + ") VALUES (")
	for n := range values {
		column := n % len(t.columns)
		if n > 0 && column == 0 {
			statement = append(statement, "), ("...)
		} else if n > 0 {
			statement = append(statement, ", "...)
		}
		statement = append(statement, d.Placeholder(n+1)...)
		if d == Postgres && t.slots != nil && t.slots[column].Type == "MONEY" && t.slots[column].holds == numbers {
			statement = append(statement, "::numeric"...) // or the server's locale says what a point means
		}
	}
	return string(statement) + ")"
}
