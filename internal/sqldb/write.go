package sqldb

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Kind is what all the values of a field are.
type Kind uint8

// The kinds of field.
const (
	Text Kind = iota
	Number
	Date
	Timestamp
	Instant
	Bool
)

// Field is a column to be written.
type Field struct {
	Name string
	Kind Kind
	// Whole and Places are the most digits before and after a number's point.
	Whole, Places int
}

// Load is rows for one table, which is created if it is missing.
type Load struct {
	Table string
	// Replace deletes the rows of a table that exists, and Append keeps them. With neither, it is refused.
	Replace, Append bool
	Fields          []Field
	// Rows yields a string, a bool or nil for each field.
	Rows func(yield func(row []any) error) error
}

// columnType returns the type of a new column. Numbers get all the room there is,
// so that tomorrow's fit too.
func (d *Dialect) columnType(f Field) string {
	var types [Bool + 1]string
	switch d {
	case Postgres:
		return [...]string{"text", "numeric", "date", "timestamp", "timestamptz", "boolean"}[f.Kind]
	case MySQL:
		types = [...]string{"longtext", "decimal(65, 30)", "date", "datetime(6)", "varchar(40)", "boolean"}
		if f.Whole > 35 || f.Places > 30 {
			return types[Text]
		}
	case SQLServer:
		types = [...]string{"nvarchar(max)", "decimal(38, 14)", "date", "datetime2", "datetimeoffset", "bit"}
		if f.Whole > 24 || f.Places > 14 {
			return types[Text]
		}
	default:
		// SQLite would keep a decimal as a float.
		types = [...]string{"text", "text", "date", "text", "text", "boolean"}
	}
	return types[f.Kind]
}

// Transaction holds rows that are written, and not yet visible to anyone else.
type Transaction struct {
	conn *Conn
	// created are the tables that a rollback would leave behind.
	created []string
}

// Write loads tables of the database at a URL, in one transaction. Commit or not, close it.
func Write(ctx context.Context, url string, loads []Load) (*Transaction, error) {
	c, err := New(url, 0)
	if err != nil {
		return nil, err
	}
	if c.Dialect == Oracle || c.Dialect == Trino {
		return nil, fmt.Errorf(
			"%s: tieout writes only to PostgreSQL, MySQL, SQLite and SQL Server; write a Parquet or CSV file, and load that",
			c.Name)
	}
	c.settings.writable = true
	t := &Transaction{conn: c}
	if err := t.write(ctx, loads); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// target is a table as the server has it, or will.
type target struct {
	*Load
	quoted string
	// columns are quoted, and go with the fields. There are none if it is missing.
	columns []string
	// existing describes those columns, unless the table is new and so made to fit.
	existing []Column
}

func (t *Transaction) write(ctx context.Context, loads []Load) error {
	// Looking for a table that is missing ends the session, so all looking comes first.
	targets := make([]target, len(loads))
	for i := range loads {
		if err := t.find(ctx, &loads[i], &targets[i]); err != nil {
			return err
		}
		if slices.ContainsFunc(targets[:i], func(other target) bool { return other.quoted == targets[i].quoted }) {
			return fmt.Errorf("%s: two outputs go to the table %s; rename one", t.conn.Name, words.Quote(loads[i].Table))
		}
	}
	for i := range targets {
		if err := t.create(ctx, &targets[i]); err != nil {
			return err
		}
	}
	for i := range targets {
		if err := t.fill(ctx, &targets[i]); err != nil {
			return err
		}
	}
	return nil
}

func (t *Transaction) run(ctx context.Context, statement string, args ...any) error {
	return t.conn.Query(ctx, statement, args, new(listing))
}

// described receives the columns of a result that has no rows.
type described []Column

func (d *described) Columns(columns []Column) error { *d = columns; return nil }
func (*described) Text([][]byte) error              { return nil }
func (*described) Values([]driver.Value) error      { return nil }

func (t *Transaction) find(ctx context.Context, load *Load, into *target) error {
	c := t.conn
	_, folded := c.Dialect.splitName(load.Table)
	*into = target{Load: load, quoted: c.Dialect.Quote(folded...)}
	var columns described
	err := c.Query(ctx, "SELECT * FROM "+into.quoted+" WHERE 1 = 0", nil, &columns)
	var f *failure
	if errors.As(err, &f) && f.fault == noTable {
		return nil
	}
	if err == nil && !load.Replace && !load.Append {
		return fmt.Errorf("%s: the table %s exists; say what becomes of its rows with --mode replace or --mode append",
			c.Name, words.Quote(load.Table))
	}
	if err == nil {
		err = t.checkRollback(ctx, load.Table, folded)
	}
	if err == nil && c.Dialect == SQLite {
		err = t.declareTypes(ctx, folded[len(folded)-1], columns)
	}
	if err != nil {
		return err
	}
	if err := into.match(c.Dialect, columns); err != nil {
		return fmt.Errorf("%s: table %s: %w", c.Name, words.Quote(load.Table), err)
	}
	return nil
}

// checkRollback refuses a MySQL table whose engine ignores transactions.
func (t *Transaction) checkRollback(ctx context.Context, name string, parts []string) error {
	if t.conn.Dialect != MySQL {
		return nil
	}
	var engines listing
	schema := strings.Join(parts[:len(parts)-1], ".")
	const query = `SELECT engine FROM information_schema.tables JOIN information_schema.engines USING (engine)
		WHERE table_schema = COALESCE(NULLIF(?, ''), DATABASE()) AND table_name = ? AND transactions <> 'YES'`
	err := t.conn.Query(ctx, query, []any{schema, parts[len(parts)-1]}, &engines)
	if err == nil && len(engines) > 0 {
		err = fmt.Errorf("%s: the table %s uses the engine %s, which cannot undo a write that fails; convert it to InnoDB",
			t.conn.Name, words.Quote(name), engines[0][0])
	}
	return err
}

// declareTypes adds the types of an SQLite table's columns, which a query hides.
func (t *Transaction) declareTypes(ctx context.Context, name string, columns described) error {
	var declared listing
	err := t.conn.Query(ctx, "SELECT name, upper(type) FROM pragma_table_info(?)", []any{name}, &declared)
	for _, row := range declared {
		if at := slices.IndexFunc(columns, func(c Column) bool { return c.Name == row[0] }); at >= 0 {
			columns[at].Type = row[1]
		}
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
		t.existing = append(t.existing, columns[at])
	}
	return nil
}

func (t *Transaction) create(ctx context.Context, target *target) error {
	if target.columns != nil {
		return nil
	}
	d := t.conn.Dialect
	definitions := make([]string, len(target.Fields))
	for i, field := range target.Fields {
		target.columns = append(target.columns, d.Quote(field.Name))
		definitions[i] = target.columns[i] + " " + d.columnType(field)
	}
	statement := fmt.Sprintf("CREATE TABLE %s (%s)", target.quoted, strings.Join(definitions, ", "))
	if d != MySQL {
		return t.run(ctx, statement)
	}
	// MySQL commits a new table by itself, which ends the transaction. The next statement starts another.
	err := t.run(ctx, statement+" ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin")
	t.conn.Close()
	if err == nil {
		t.created = append(t.created, target.quoted)
	}
	return err
}

func (t *Transaction) fill(ctx context.Context, target *target) error {
	var err error
	if t.conn.Dialect == MySQL { // or it would cut a long text short
		err = t.run(ctx, "SET sql_mode = 'STRICT_ALL_TABLES'")
	}
	if err == nil && target.Replace {
		err = t.run(ctx, "DELETE FROM "+target.quoted)
	}
	if err != nil {
		return err
	}
	const mostValues, mostBytes = 1000, 1 << 20
	var values []any
	size := 0
	flush := func() error {
		if len(values) == 0 {
			return nil
		}
		err := t.run(ctx, target.insert(t.conn.Dialect, len(values)), values...)
		values = values[:0]
		size = 0
		return err
	}
	err = target.Rows(func(row []any) error {
		for i, value := range row {
			text, _ := value.(string)
			size += len(text)
			if target.existing != nil && t.conn.Dialect.rounds(target.existing[i], text) {
				return fmt.Errorf(
					"%s: table %s: column %s is too coarse for %s, and would round it; widen it, or round the values in a rule",
					t.conn.Name, words.Quote(target.Table), words.Quote(target.existing[i].Name), words.Quote(text))
			}
		}
		values = append(values, row...)
		if len(values)+len(row) > mostValues || size > mostBytes {
			return flush()
		}
		return nil
	})
	if err != nil {
		return err
	}
	return flush()
}

func (t *target) insert(d *Dialect, values int) string {
	statement := []byte("INSERT INTO " + t.quoted + " (" + strings.Join(t.columns, ", ") + ") VALUES (")
	for n := range values {
		if n > 0 && n%len(t.columns) == 0 {
			statement = append(statement, "), ("...)
		} else if n > 0 {
			statement = append(statement, ", "...)
		}
		statement = append(statement, d.Placeholder(n+1)...)
	}
	return string(statement) + ")"
}

// Commit makes the rows visible.
func (t *Transaction) Commit(ctx context.Context) error {
	err := t.run(ctx, commit)
	if err == nil {
		t.created = nil
	}
	return err
}

// Close undoes whatever was not committed.
func (t *Transaction) Close() {
	t.conn.Close()
	for _, quoted := range t.created {
		ctx, cancel := context.WithTimeout(context.Background(), t.conn.connectTimeout)
		_ = t.run(ctx, "DROP TABLE "+quoted) // at worst an empty table is left
		cancel()
	}
	t.conn.Close()
}
