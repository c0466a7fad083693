package sqldb

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"maps"
	"net"
	"slices"
	"strconv"
	"strings"

	mssql "github.com/microsoft/go-mssqldb"

	"github.com/tieout-dev/tieout/internal/words"
)

var sqlserverDialect = Dialect{
	MaxParameters: 2000,
	connect:       connectSQLServer,
	quotes:        "[]",
	marker:        "@p",
	tables: `SELECT TABLE_SCHEMA, TABLE_NAME, ` +
		`CASE WHEN TABLE_SCHEMA IN (SCHEMA_NAME(), 'dbo') THEN 1 ELSE 0 END FROM INFORMATION_SCHEMA.TABLES`,
	userTables: sqlserverUserTables,
	quoted:     `\[(?:[^\]]|\]\])*\]`,
	comments:   nestingComments,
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
	tls: tlsAdvice{
		absent: []string{"does not support encryption", "TLS Handshake failed"},
		off:    "encrypt=disable",
		trust: "add certificate=FILE.pem to the URL, with the certificate of its authority, " +
			"or trustservercertificate=true to accept any",
	},
}

// sqlserverParameters are the names that the driver reads, each with those that ADO.NET, JDBC and ODBC have for it.
const sqlserverParameters = `database=databasename=initialcatalog=dbname, user id=uid=username, password=pwd,
	port=portnumber, instance=instancename, app name=app=applicationname, workstation id=wsid,
	connection timeout=connecttimeout=timeout, dial timeout, keepalive, packet size, protocol, pipe, log,
	encrypt, trustservercertificate, certificate, servercertificate, hostnameincertificate, tlsmin, epa enabled,
	applicationintent, failoverpartner, failoverport, failoverpartnerspn, multisubnetfailover, disableretry,
	serverspn, authenticator, change password, notraceid, guid conversion, timezone,
	columnencryption=columnencryptionsetting`

// renameForSQLServer gives parameters the names that the driver reads. It ignores
// any other, and so might read the login's default database in the place of the one meant.
func (c *Conn) renameForSQLServer() error {
	squeeze := strings.NewReplacer(" ", "", "_", "", "-", "").Replace
	known := map[string]string{}
	for entry := range strings.SplitSeq(sqlserverParameters, ",") {
		names := strings.Split(strings.TrimSpace(entry), "=")
		for _, name := range names {
			known[squeeze(name)] = names[0]
		}
	}
	renamed := map[string]string{}
	for _, typed := range slices.Sorted(maps.Keys(c.settings.parameters)) {
		value := c.settings.parameters[typed]
		name := known[squeeze(strings.ToLower(typed))]
		earlier, repeated := renamed[name]
		switch {
		case name == "":
			return fmt.Errorf("SQL Server's driver would ignore the parameter %s; correct or remove it",
				words.Quote(c.scrubber.Replace(typed)))
		case repeated && earlier != value:
			return fmt.Errorf("the URL gives two values for %s; keep one", name)
		case name == "database" && value == "":
			return errors.New("the name of the database is empty; give one, or remove the parameter")
		}
		renamed[name] = value
	}
	c.settings.parameters = renamed
	return nil
}

// sqlserverURL is the URL as the driver needs it.
func sqlserverURL(s settings) string {
	// These two would change how the driver decodes values.
	s.take("guid conversion")
	s.take("timezone")
	// To the driver a path is an instance. Given a port it ignores that, and would read the login's default database.
	_, _, err := net.SplitHostPort(s.host)
	instance := s.take("instance")
	if (err == nil || s.parameters["port"] != "" || instance != "") && s.path != "" {
		s.parameters["database"] = cmp.Or(s.take("database"), s.path)
		s.path = ""
	}
	s.path = cmp.Or(instance, s.path)
	// Left alone, it encrypts the login, without checking the certificate, and sends the rows in the clear.
	encrypt := s.take("encrypt")
	if encrypt == "" {
		encrypt = "true"
		local := isLoopback(s.host)
		s.parameters["trustservercertificate"] = cmp.Or(s.take("trustservercertificate"), strconv.FormatBool(local))
	}
	s.parameters["encrypt"] = encrypt
	return s.url("sqlserver")
}

func sqlserverConnector(s settings) (*mssql.Connector, error) {
	connector, err := mssql.NewConnector(sqlserverURL(s))
	if err == nil && s.writable {
		// Under a British or German login, a datetime would take 2024-02-03 for 2 March.
		connector.SessionInitSQL = "SET DATEFORMAT ymd"
	}
	return connector, err
}

func connectSQLServer(ctx context.Context, s settings) (session, error) {
	connector, err := sqlserverConnector(s)
	if err != nil {
		return nil, err
	}
	opened, err := begin(ctx, connector, false)
	if err != nil || !s.pooled {
		return asSession(opened, err)
	}
	return opened, beginSQLServerSnapshot(ctx, opened)
}

// beginSQLServerSnapshot starts the session's transaction anew as a snapshot, if the database allows those.
func beginSQLServerSnapshot(ctx context.Context, s *driverSession) error {
	var allowing listing
	const query = "SELECT name FROM sys.databases WHERE name = DB_NAME() AND snapshot_isolation_state = 1"
	if err := s.query(ctx, query, nil, &allowing); err != nil || len(allowing) == 0 {
		return err
	}
	if err := s.tx.Rollback(); err != nil {
		return err
	}
	options := driver.TxOptions{Isolation: driver.IsolationLevel(sql.LevelSnapshot)}
	tx, err := s.conn.(driver.ConnBeginTx).BeginTx(ctx, options)
	if err == nil {
		s.tx = tx
	}
	return err
}
