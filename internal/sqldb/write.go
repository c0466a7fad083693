package sqldb

import (
	"context"
	"fmt"
	"slices"
	"strconv"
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
	// Once, if set, keeps the rows from being appended a second time.
	Once *Delivery
	// Rows yields a cell for each field. It may be called more than once.
	Rows func(yield func(row []Cell) error) error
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
	// Repeated names the tables that were left as they were, because they have their delivery already.
	Repeated []string

	conn *Conn
	// created are the tables that a rollback would leave behind.
	created []string
	// overtaken is set if the server objected to a step of an append that another run may have taken first.
	overtaken bool
}

// Write loads tables of the database at a URL, in one transaction. Commit or not, close it.
func Write(ctx context.Context, url string, loads []Load) (*Transaction, error) {
	c, err := New(url, 0)
	if err != nil {
		return nil, err
	}
	if !c.Dialect.writable() {
		return nil, fmt.Errorf(
			"%s: tieout writes only to PostgreSQL, MySQL, SQLite and SQL Server; write a Parquet or CSV file, and load that",
			c.Name)
	}
	c.settings.writable = true
	// Another run may be first to create the table, to create the ledger, and to enter the day.
	const mostTries = 4
	t := &Transaction{conn: c}
	err = t.write(ctx, loads)
	for try := 1; err != nil && t.overtaken && try < mostTries; try++ {
		t.overtaken, t.Repeated = false, nil
		err = t.write(ctx, loads) // the failure ended the session, and so undid the rest
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

func (d *Dialect) writable() bool { return d != Oracle && d != Trino }

func (t *Transaction) write(ctx context.Context, loads []Load) error {
	// Looking for a table that is missing ends the session, so all looking comes first.
	targets := make([]target, len(loads))
	for i := range loads {
		if err := t.find(ctx, &loads[i], &targets[i]); err != nil {
			return err
		}
		if err := t.findLedger(ctx, &targets[i]); err != nil {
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
	if err := t.createLedgers(ctx, targets); err != nil {
		return err
	}
	for i := range targets {
		if err := t.load(ctx, &targets[i]); err != nil {
			return err
		}
	}
	return nil
}

func (t *Transaction) run(ctx context.Context, statement string, args ...any) error {
	return t.conn.Query(ctx, statement, args, new(listing))
}

func (t *Transaction) runAll(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if err := t.run(ctx, statement); err != nil {
			return err
		}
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
	err := t.createTable(ctx, target.quoted+" ("+strings.Join(definitions, ", ")+")")
	t.overtaken = target.Once != nil && Refused(err)
	if err == nil && d == MySQL {
		t.created = append(t.created, target.quoted)
	}
	return err
}

func (t *Transaction) createTable(ctx context.Context, definition string) error {
	if t.conn.Dialect != MySQL {
		return t.run(ctx, "CREATE TABLE "+definition)
	}
	// MySQL commits a new table by itself, which ends the transaction. The next statement starts another.
	defer t.conn.Close()
	return t.run(ctx, "CREATE TABLE "+definition+" ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin")
}

// load leaves a table with the rows that it is to have.
func (t *Transaction) load(ctx context.Context, target *target) error {
	if t.conn.Dialect == MySQL { // or it would cut a long text short, and put a number of its own for a 0
		if err := t.run(ctx, "SET sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO'"); err != nil {
			return err
		}
	}
	if target.Replace {
		if err := t.empty(ctx, target); err != nil {
			return err
		}
	}
	fresh, err := t.enter(ctx, target)
	if err != nil {
		return err
	}
	if !fresh {
		t.Repeated = append(t.Repeated, target.Table)
		return nil
	}
	if err := t.fill(ctx, target); err != nil {
		return err
	}
	for column := range target.slots {
		if err := t.readBack(ctx, target, column); err != nil {
			return err
		}
	}
	return nil
}

func (t *Transaction) fill(ctx context.Context, target *target) error {
	const mostValues, mostBytes = 1000, 1 << 20
	var values []any
	var parser table.Parser
	size, number := 0, 0
	flush := func() error {
		if len(values) == 0 {
			return nil
		}
		err := t.run(ctx, target.insert(t.conn.Dialect, len(values)), values...)
		values = values[:0]
		size = 0
		return err
	}
	err := target.Rows(func(row []Cell) error {
		number++
		parser.Reset()
		for column, cell := range row {
			value, err := target.parameter(column, cell, &parser)
			if err != nil {
				return t.refuse(target, column, number, err)
			}
			values = append(values, value)
			size += len(cell.Text)
		}
		if len(values)+len(row) > mostValues || size > mostBytes {
			return flush()
		}
		return nil
	})
	if err == nil {
		err = flush()
	}
	if err == nil && target.Replace && t.conn.Dialect == SQLite {
		err = t.checkKept(ctx, target, number)
	}
	return err
}

// checkKept fails if SQLite has dropped rows without a word, as ON CONFLICT REPLACE or IGNORE lets it.
func (t *Transaction) checkKept(ctx context.Context, target *target, written int) error {
	var kept listing
	if err := t.conn.Query(ctx, "SELECT count(*) FROM "+target.quoted, nil, &kept); err != nil {
		return err
	}
	if kept[0][0] != strconv.Itoa(written) {
		return fmt.Errorf("%s: table %s would hold %s of the %s; look for an ON CONFLICT clause or a trigger of its own",
			t.conn.Name, words.Quote(target.Table), kept[0][0], words.Count(written, "row"))
	}
	return nil
}

// refuse gives its place to the reason why a column cannot take a row's value.
func (t *Transaction) refuse(target *target, column, row int, why error) error {
	return fmt.Errorf("%s: table %s: row %d: column %s %w",
		t.conn.Name, words.Quote(target.Table), row, words.Quote(target.slots[column].Name), why)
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
