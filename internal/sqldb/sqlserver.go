package sqldb

import (
	"cmp"
	"context"
	"net"

	mssql "github.com/microsoft/go-mssqldb"
)

var sqlserverDialect = Dialect{
	MaxParameters: 2000,
	connect:       connectSQLServer,
	quotes:        "[]",
	marker:        "@p",
	tables: `SELECT TABLE_SCHEMA, TABLE_NAME, ` +
		`CASE WHEN TABLE_SCHEMA IN (SCHEMA_NAME(), 'dbo') THEN 1 ELSE 0 END FROM INFORMATION_SCHEMA.TABLES`,
	quoted:   `\[(?:[^\]]|\]\])*\]`,
	comments: nestingComments,
	// SQL Server has no read-only transaction, and needs no semicolon between
	// statements. These words are reserved, so no bare name is one of them.
	forbidden: `INSERT UPDATE DELETE MERGE TRUNCATE CREATE ALTER DROP GRANT REVOKE DENY EXEC EXECUTE
		COMMIT ROLLBACK BEGIN SAVE SET USE BACKUP RESTORE DBCC KILL SHUTDOWN RECONFIGURE CHECKPOINT
		BULK WRITETEXT UPDATETEXT SETUSER`,
	faults: map[string]fault{
		"Invalid object name":   noTable,
		"Cannot open database":  noDatabase,
		"Login failed":          badLogin,
		"login error":           badLogin,
		"permission was denied": denied,
		"Invalid TDS stream":    dropped,
	},
}

// sqlserverURL is the URL as the driver needs it.
func sqlserverURL(s settings) string {
	// These two would change how the driver decodes values.
	s.take("guid conversion")
	s.take("timezone")
	// To the driver a path is an instance. Given a port it ignores that, and would read the login's default database.
	if _, _, err := net.SplitHostPort(s.host); err == nil && s.path != "" {
		s.parameters["database"] = cmp.Or(s.take("database"), s.path)
		s.path = ""
	}
	// Left alone, it encrypts the login, without checking the certificate, and sends the rows in the clear.
	encrypt := s.take("encrypt")
	if encrypt == "" {
		encrypt = "true"
		s.parameters["trustservercertificate"] = cmp.Or(s.take("trustservercertificate"), "true")
	}
	s.parameters["encrypt"] = encrypt
	return s.url("sqlserver")
}

func connectSQLServer(ctx context.Context, s settings) (session, error) {
	connector, err := mssql.NewConnector(sqlserverURL(s))
	if err != nil {
		return nil, err
	}
	return asSession(begin(ctx, connector, false))
}
