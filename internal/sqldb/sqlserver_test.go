package sqldb

import (
	"strings"
	"testing"

	"github.com/microsoft/go-mssqldb/msdsn"
)

func TestEveryNameForSQLServersDatabaseIsHeeded(t *testing.T) {
	for _, rest := range []string{
		"?databaseName=prod",
		"?Initial Catalog=prod",
		"?initial+catalog=prod&Trust Server Certificate=false",
		"/prod?port=1433",
		"/prod?instanceName=one",
	} {
		_, s := settingsOf(t, "sqlserver://u:pw@db.invalid"+rest)
		if config, err := msdsn.Parse(sqlserverURL(s)); err != nil || config.Database != "prod" {
			t.Errorf("%s: the database is %q: %v", rest, config.Database, err)
		}
	}
	for rest, want := range map[string]string{
		"?databse=prod":                   `would ignore the parameter "databse"`,
		"?database=prod&databaseName=uat": "two values for database",
		"?database=":                      "is empty",
		"?password=a&ZZ=b":                `would ignore the parameter "***"`,
	} {
		if _, err := New("sqlserver://db.invalid"+rest, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", rest, err, want)
		}
	}
}

func TestSQLServerIsToldTheOrderOfWrittenDates(t *testing.T) {
	// A user's query keeps the meaning that it has in the server's own client.
	for writable, want := range map[bool]string{true: "SET DATEFORMAT ymd", false: ""} {
		connector, err := sqlserverConnector(
			settings{host: "db.invalid", parameters: map[string]string{}, writable: writable},
		)
		must(t, err)
		if connector.SessionInitSQL != want {
			t.Errorf("got %q, want %q", connector.SessionInitSQL, want)
		}
	}
}
