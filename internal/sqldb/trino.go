package sqldb

import (
	"cmp"
	"context"
	"database/sql/driver"
	"fmt"
	"strings"
	_ "time/tzdata" // Trino and Oracle send zones by name, which Windows cannot look up

	"github.com/trinodb/trino-go-client/trino"

	"github.com/tieout-dev/tieout/internal/words"
)

var trinoDialect = Dialect{
	MaxParameters: 2000,
	connect:       connectTrino,
	quotes:        `""`,
	tables: `SELECT table_schema, table_name, IF(table_schema = current_schema, 1, 0) ` +
		`FROM information_schema.tables WHERE table_schema <> 'information_schema'`,
	userTables:    trinoUserTables,
	absentSchemas: trinoAbsentSchemas,
	quoted:        `U&'[^']*'`,
	comments:      flatComments,
	faults: map[string]fault{
		"' does not exist":      noTable,
		"401 Unauthorized":      badLogin,
		"Access Denied":         denied,
		"read-only transaction": writes,
		"exceeded maximum time": serverTimeout,
	},
	tls: tlsAdvice{
		absent: []string{"HTTP response to HTTPS", "tls: "},
		off:    "ssl=false",
		trust:  "add SSLCertPath=FILE to the URL, with the certificate of its authority",
	},
}

// trinoURL is the URL as the driver needs it.
func trinoURL(s settings) string {
	ssl := s.take("ssl")
	secret := s.password != "" || s.parameters["accessToken"] != ""
	securePort := strings.HasSuffix(s.host, ":443") || strings.HasSuffix(s.host, ":8443")
	s.user = cmp.Or(s.user, "tieout")
	if strings.EqualFold(ssl, "false") || ssl == "" && isLoopback(s.host) && !secret && !securePort {
		return s.url("http")
	}
	return s.url("https")
}

func connectTrino(ctx context.Context, s settings) (session, error) {
	config, err := trino.ParseDSN(trinoURL(s))
	if err != nil {
		return nil, err
	}
	config.TimeZone = "UTC"
	// A statement prepared explicitly travels in a header, which a batch of keys overflows.
	config.DisableExplicitPrepare = true
	// The driver would otherwise keep calling a closed port for two minutes.
	config.RequestRetryMaxAttempts = cmp.Or(config.RequestRetryMaxAttempts, new(5))
	connector, err := trino.NewConnector(config)
	if err != nil {
		return nil, err
	}
	inner, err := begin(ctx, connector, true)
	if err != nil {
		return nil, err
	}
	inner.amend = refuseFinerTimes
	return inner, nil
}

// finerItems matches an array of zoned times with over nine decimals. Items with no zone stay as they are sent.
var finerItems = words.Pattern(`^(ARRAY\()+TIME\w*\(1\d\) WITH`)

// refuseFinerTimes refuses the columns whose last digits the driver would drop.
func refuseFinerTimes(rows driver.Rows, columns []Column) error {
	for i, c := range columns {
		decimals, _, _ := rows.(driver.RowsColumnTypePrecisionScale).ColumnTypePrecisionScale(i)
		if strings.HasPrefix(c.Type, "TIME") && decimals > 9 || finerItems().MatchString(c.Type) {
			const format = "column %s is finer than a nanosecond, which the driver would cut off; cast it to VARCHAR in a query"
			return ownError{error: fmt.Errorf(format, words.Quote(c.Name))}
		}
	}
	return nil
}
