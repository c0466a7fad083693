package sqldb

import (
	"context"
	"database/sql/driver"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
)

var mysqlDialect = Dialect{
	MaxParameters: 65535,
	connect:       connectMySQL,
	quotes:        "``",
	tables: `SELECT table_schema, table_name, COALESCE(table_schema = DATABASE(), 0) FROM information_schema.tables
		WHERE table_schema NOT IN ('information_schema', 'performance_schema', 'mysql', 'sys')`,
	userTables: mysqlUserTables,
	quoted:     `'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|` + "`[^`]*`" + `|/\*M?!\d*`,
	// The server runs what stands in /*! */ and /*M! */, so those are no comments.
	comments: `--[ \t\r][^\n]*|--\n|--$|#[^\n]*|/\*\*/|/\*(?:[^!M]|M[^!]).*?\*/`,
	faults: map[string]fault{
		"Error 1146":         noTable,
		"Error 1049":         noDatabase,
		"Error 1045":         badLogin,
		"Error 1698":         badLogin,
		"Error 1044":         denied,
		"Error 1142":         denied,
		"Error 1792":         writes,
		"invalid connection": dropped,
		"Error 1927":         dropped,
		"Error 1053":         dropped,
		"Error 1412":         altered,
		"Error 1317":         serverTimeout,
		"Error 1969":         serverTimeout,
		"Error 3024":         serverTimeout,
	},
	tls: tlsAdvice{
		absent: []string{"server does not support TLS"},
		off:    "tls=false",
		trust:  "install the certificate of its authority, or add tls=skip-verify to the URL to accept any",
	},
}

// mysqlSettings overrule the server's own: an init_connect that sets other NAMES would garble
// the text that we send, and an sql_select_limit would silently cut a table short.
func mysqlSettings(collation string) string {
	if !strings.HasPrefix(collation, "utf8mb4_") {
		collation = "utf8mb4_general_ci"
	}
	return "SET NAMES utf8mb4 COLLATE " + collation + ", time_zone = '+00:00', sql_select_limit = 18446744073709551615"
}

// mysqlSession always prepares its statements: the text protocol rounds a FLOAT to six digits.
type mysqlSession struct {
	*driverSession
	connector driver.Connector
	id        string
}

func mysqlConfig(s settings) (*mysql.Config, error) {
	network, address := "tcp", s.host
	if socket := s.take("socket"); socket != "" {
		network, address = "unix", socket
	}
	if s.parameters["tls"] == "" && network == "tcp" {
		s.parameters["tls"] = "true"
		if isLoopback(address) {
			s.parameters["tls"] = "preferred"
		}
	}
	s.take("charset")
	config, err := mysql.ParseDSN(network + "(" + address + ")/" + s.query())
	if err != nil {
		return nil, err
	}
	config.User = s.user
	config.Passwd = s.password
	config.DBName = s.path
	config.ParseTime = false
	config.MultiStatements = false
	config.ColumnsWithAlias = false
	config.Logger = &mysql.NopLogger{}
	return config, nil
}

func connectMySQL(ctx context.Context, s settings) (session, error) {
	config, err := mysqlConfig(s)
	if err != nil {
		return nil, err
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	inner, err := begin(ctx, connector, !s.writable, mysqlSettings(config.Collation))
	if err != nil {
		return nil, err
	}
	inner.amend = amendMySQL
	var id listing
	if err := inner.query(ctx, "SELECT CONNECTION_ID()", nil, &id); err != nil {
		return inner, err
	}
	opened := &mysqlSession{inner, connector, id[0][0]}
	if !s.pooled {
		return opened, nil
	}
	inner.interrupt = func() { opened.kill("QUERY") }
	// The server's own level may be one that has no snapshot.
	return pooledMySQL{opened}, inner.exec(ctx, "ROLLBACK", "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
		"START TRANSACTION WITH CONSISTENT SNAPSHOT", savepoint)
}

// pooledMySQL has the server stop a query. The driver would hang up, and no other session can have the snapshot.
type pooledMySQL struct{ *mysqlSession }

func (s pooledMySQL) query(ctx context.Context, statement string, args []any, to Receiver) error {
	lasting, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	interrupted := make(chan struct{})
	prevent := context.AfterFunc(ctx, func() {
		defer close(interrupted)
		time.AfterFunc(cancelGrace/2, abort)
		s.interrupt()
	})
	err := s.mysqlSession.query(lasting, statement, args, to)
	if !prevent() {
		<-interrupted // or it might stop the next statement
	}
	return err
}

func (s pooledMySQL) settle(ctx context.Context) error { return s.exec(ctx, backToSavepoint) }

// computedBits is our name for a wide BIT that is not simply a table's column. MariaDB sends some
// as bytes and some as digits, and does not say which, so that 5 cannot be told from 53.
const computedBits = "COMPUTED BIT"

// amendMySQL reads the width and flags of a BIT column from the driver's own record
// of it. No method gives them, and the width tells a boolean from a number.
func amendMySQL(rows driver.Rows, columns []Column) error {
	for i := range columns {
		field := reflect.ValueOf(rows).Elem().FieldByName("rs").FieldByName("columns").Index(i)
		columns[i].Declared = declareMySQL(columns[i].Declared, field)
		columns[i].Type = strings.TrimPrefix(columns[i].Type, "UNSIGNED ")
		if columns[i].Type == "BIT" {
			columns[i].Precision = int(field.FieldByName("length").Uint())
			const binaryFlag = 0x80
			if field.FieldByName("flags").Uint()&binaryFlag != 0 && columns[i].Precision > 1 {
				columns[i].Type = computedBits
			}
		}
	}
	return nil
}

func (s *mysqlSession) query(ctx context.Context, statement string, args []any, to Receiver) error {
	first := &bitsReceiver{Receiver: to}
	err := s.driverSession.query(ctx, statement, args, first)
	if err == nil && first.unclear != nil {
		err = s.driverSession.query(ctx, castBits(statement, first.unclear), args, to)
	}
	if ctx.Err() != nil {
		s.kill("CONNECTION")
	}
	return err
}

// bitsReceiver passes a result on, unless it has computedBits.
type bitsReceiver struct {
	Receiver
	// unclear are the columns of a result that was held back.
	unclear []Column
}

func (r *bitsReceiver) Columns(columns []Column) error {
	if slices.ContainsFunc(columns, func(c Column) bool { return c.Type == computedBits }) {
		r.unclear = columns
		return nil
	}
	return r.Receiver.Columns(columns)
}

func (r *bitsReceiver) Values(row []driver.Value) error {
	if r.unclear != nil {
		return nil
	}
	return r.Receiver.Values(row)
}

// castBits returns a query that has numbers in the place of computedBits.
func castBits(query string, columns []Column) string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return reselect(query, names, func(i int, column string) string {
		if columns[i].Type == computedBits {
			return "CAST(" + column + " AS UNSIGNED)"
		}
		return column
	})
}

// kill stops the session's QUERY or its CONNECTION. The driver only hangs up, which
// the server does not notice until it has rows to send.
func (s *mysqlSession) kill(what string) {
	ctx, cancel := context.WithTimeout(context.Background(), cancelGrace)
	defer cancel()
	if conn, err := s.connector.Connect(ctx); err == nil {
		_, _ = conn.(driver.ExecerContext).ExecContext(ctx, "KILL "+what+" "+s.id, nil)
		_ = conn.Close()
	}
}
