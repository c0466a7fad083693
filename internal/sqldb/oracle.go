package sqldb

import (
	"context"
	"net"
	"strings"

	ora "github.com/sijms/go-ora/v2"
)

var oracleDialect = Dialect{
	MaxParameters: 1000,
	connect:       connectOracle,
	quotes:        `""`,
	fold:          strings.ToUpper,
	marker:        ":",
	tables: `SELECT owner, object_name, ` +
		`CASE WHEN owner = SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA') THEN 1 ELSE 0 END FROM all_objects
		WHERE object_type IN ('TABLE', 'VIEW') AND owner NOT IN ('SYS', 'SYSTEM')`,
	quoted:   `[nN]?[qQ]'(?:\[.*?\]|\{.*?\}|\(.*?\)|<.*?>|!.*?!|#.*?#|\|.*?\||~.*?~)'`,
	comments: flatComments,
	faults: map[string]fault{
		"ORA-00942": noTable,
		"ORA-12514": noDatabase,
		"ORA-01017": badLogin,
		"ORA-28000": badLogin,
		"ORA-01031": denied,
		"ORA-01456": writes,
		"ORA-14551": writes,
		"ORA-03113": dropped,
		"ORA-03135": dropped,
		"ORA-00028": dropped,
	},
}

func connectOracle(ctx context.Context, s settings) (session, error) {
	if _, _, err := net.SplitHostPort(s.host); err != nil {
		s.host += ":1521"
	}
	// The driver places a DATE in this zone, where a change of clocks could move it.
	s.take("server location")
	s.parameters["SERVER LOCATION"] = "UTC"
	// The driver refuses to start a read-only transaction, but the server can.
	return asSession(begin(
		ctx,
		ora.NewConnector(s.url("oracle")),
		false,
		"ALTER SESSION SET TIME_ZONE = '+00:00' NLS_NUMERIC_CHARACTERS = '.,' NLS_SORT = BINARY",
		"SET TRANSACTION READ ONLY",
	))
}
