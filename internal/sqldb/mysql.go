package sqldb

import (
	"context"
	"database/sql/driver"
	"reflect"
	"strings"

	"github.com/go-sql-driver/mysql"
)

var mysqlDialect = Dialect{
	MaxParameters: 65535,
	connect:       connectMySQL,
	quotes:        "``",
	tables: `SELECT table_schema, table_name, COALESCE(table_schema = DATABASE(), 0) FROM information_schema.tables
		WHERE table_schema NOT IN ('information_schema', 'performance_schema', 'mysql', 'sys')`,
	quoted: `'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|` + "`[^`]*`" + `|/\*M?!\d*`,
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
		"Error 1317":         serverTimeout,
		"Error 1969":         serverTimeout,
		"Error 3024":         serverTimeout,
	},
}

// A server's own sql_select_limit would silently cut a table short.
const mysqlSettings = "SET time_zone = '+00:00', sql_select_limit = 18446744073709551615, " +
	"character_set_results = utf8mb4"

// mysqlSession always prepares its statements: the text protocol rounds a FLOAT to six digits.
type mysqlSession struct {
	*driverSession
	connector driver.Connector
	id        string
}

func connectMySQL(ctx context.Context, s settings) (session, error) {
	network, address := "tcp", s.host
	if socket := s.take("socket"); socket != "" {
		network, address = "unix", socket
	}
	if s.parameters["tls"] == "" && network == "tcp" {
		s.parameters["tls"] = "preferred"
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
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	inner, err := begin(ctx, connector, !s.writable, mysqlSettings)
	if err != nil {
		return nil, err
	}
	inner.amend = amendMySQL
	var id listing
	if err := inner.query(ctx, "SELECT CONNECTION_ID()", nil, &id); err != nil {
		return inner, err
	}
	return &mysqlSession{inner, connector, id[0][0]}, nil
}

// amendMySQL reads the width of a BIT column from the driver's own record of
// it. No method gives it, and it tells a boolean from a number.
func amendMySQL(rows driver.Rows, columns []Column) {
	for i := range columns {
		columns[i].Type = strings.TrimPrefix(columns[i].Type, "UNSIGNED ")
		if columns[i].Type == "BIT" {
			field := reflect.ValueOf(rows).Elem().FieldByName("rs").FieldByName("columns").Index(i)
			columns[i].Precision = int(field.FieldByName("length").Uint())
		}
	}
}

func (s *mysqlSession) query(ctx context.Context, statement string, args []any, to Receiver) error {
	err := s.driverSession.query(ctx, statement, args, to)
	if ctx.Err() != nil {
		s.kill()
	}
	return err
}

// kill stops the running query. The driver only hangs up, which the server does
// not notice until it has rows to send.
func (s *mysqlSession) kill() {
	ctx, cancel := context.WithTimeout(context.Background(), cancelGrace)
	defer cancel()
	if conn, err := s.connector.Connect(ctx); err == nil {
		_, _ = conn.(driver.ExecerContext).ExecContext(ctx, "KILL "+s.id, nil)
		_ = conn.Close()
	}
}
