package sqldb

import (
	"context"

	mssql "github.com/microsoft/go-mssqldb"
)

var sqlserverDialect = Dialect{
	MaxParameters: 2000,
	connect:       connectSQLServer,
	quotes:        "[]",
	marker:        "@p",
	tables:        `SELECT TABLE_SCHEMA, TABLE_NAME, CASE WHEN TABLE_SCHEMA IN (SCHEMA_NAME(), 'dbo') THEN 1 ELSE 0 END FROM INFORMATION_SCHEMA.TABLES`,
	quoted:        `\[(?:[^\]]|\]\])*\]`,
	comments:      nestingComments,
	// SQL Server has no read-only transaction, and needs no semicolon between
	// statements. These words are reserved, so no bare name is one of them.
	forbidden: `INSERT UPDATE DELETE MERGE TRUNCATE CREATE ALTER DROP GRANT REVOKE DENY EXEC EXECUTE COMMIT ROLLBACK BEGIN SAVE
		SET USE BACKUP RESTORE DBCC KILL SHUTDOWN RECONFIGURE CHECKPOINT BULK WRITETEXT UPDATETEXT SETUSER`,
	faults: map[string]fault{
		"Invalid object name": noTable, "Cannot open database": noDatabase, "Login failed": badLogin, "login error": badLogin,
		"permission was denied": denied, "Invalid TDS stream": dropped,
	},
}

func connectSQLServer(ctx context.Context, s settings) (session, error) {
	// These two would change how the driver decodes values.
	s.take("guid conversion")
	s.take("timezone")
	connector, err := mssql.NewConnector(s.url("sqlserver"))
	if err != nil {
		return nil, err
	}
	return opened(begin(ctx, connector, false))
}
