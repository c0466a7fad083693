package sqldb

import (
	"context"
	"net"
	"slices"
	"strconv"
	"strings"

	ora "github.com/sijms/go-ora/v2"
	"github.com/sijms/go-ora/v2/converters"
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
	userTables: oracleUserTables,
	quoted:     `[nN]?[qQ]'(?:\[.*?\]|\{.*?\}|\(.*?\)|<.*?>|!.*?!|#.*?#|\|.*?\||~.*?~)'`,
	comments:   flatComments,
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
	tls: tlsAdvice{
		// A listener without TLS just hangs up.
		absent: []string{"tls: ", "EOF", "connection reset"},
		off:    "ssl=false",
		trust:  "add wallet=FOLDER to the URL, with a wallet that has the certificate of its authority",
	},
}

// oracleURL is the URL as the driver needs it.
func oracleURL(s settings) string {
	if _, _, err := net.SplitHostPort(s.host); err != nil {
		s.host += ":1521"
	}
	// The driver places a DATE in this zone, where a change of clocks could move it.
	s.take("server location")
	s.parameters["SERVER LOCATION"] = "UTC"
	local := isLoopback(s.host) && isLoopback(s.get("server")) || s.get("unix socket") != ""
	// A descriptor names its own protocol, and Oracle's own encryption takes the place of TLS.
	settled := s.get("connstr") != "" || strings.EqualFold(s.get("encryption"), "required")
	// The driver takes any word that it does not know for false.
	ssl := strings.ToLower(s.take("ssl"))
	if ssl == "" && !local && !settled || !slices.Contains([]string{"", "false", "disable", "disabled"}, ssl) {
		s.parameters["SSL"] = "true"
	}
	return s.url("oracle")
}

func connectOracle(ctx context.Context, s settings) (session, error) {
	opened, err := openOracle(ctx, s.clone(), nil)
	if err != nil {
		return nil, err
	}
	var facts listing
	if err := opened.query(ctx, "SELECT DBTIMEZONE, NLS_CHARSET_ID('CHAR_CS') FROM DUAL", nil, &facts); err != nil {
		return opened, err
	}
	const utf8, al32utf8 = 871, 873
	id, _ := strconv.Atoi(facts[0][1])
	charset := converters.NewStringConverter(id)
	if charset != nil && id != utf8 && id != al32utf8 && s.get("charset")+s.get("client charset") == "" {
		// The driver takes a converter only before it connects.
		opened.close()
		if opened, err = openOracle(ctx, s, strictCharset{charset}); err != nil {
			return nil, err
		}
	}
	opened.zone = facts[0][0]
	return opened, nil
}

func openOracle(ctx context.Context, s settings, charset converters.IStringConverter) (*oracleSession, error) {
	opened := &oracleSession{line: &hangUpDialer{}, charset: charset}
	connector := ora.NewConnector(oracleURL(s)).(*ora.OracleConnector)
	connector.Dialer(opened.line)
	ora.SetStringConverter(connector, charset, nil)
	// The driver refuses to start a read-only transaction, but the server can.
	var err error
	opened.session, err = asSession(begin(
		ctx,
		connector,
		false,
		"ALTER SESSION SET TIME_ZONE = '+00:00' NLS_NUMERIC_CHARACTERS = '.,' NLS_SORT = BINARY",
		"SET TRANSACTION READ ONLY",
	))
	return opened, err
}
