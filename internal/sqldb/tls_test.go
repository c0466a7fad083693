package sqldb

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/microsoft/go-mssqldb/msdsn"
	"github.com/sijms/go-ora/v2/configurations"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func settingsOf(t *testing.T, url string) (*Dialect, settings) {
	t.Helper()
	c, err := New(url, 0)
	must(t, err)
	return c.Dialect, c.settings
}

// mayGoInTheClear asks the configuration that the driver gets. It connects to nothing.
func mayGoInTheClear(t *testing.T, url string) bool {
	switch dialect, s := settingsOf(t, url); dialect {
	case Postgres:
		config, err := postgresConfig(s)
		must(t, err)
		return config.TLSConfig == nil ||
			slices.ContainsFunc(config.Fallbacks, func(f *pgconn.FallbackConfig) bool { return f.TLSConfig == nil })
	case MySQL:
		config, err := mysqlConfig(s)
		must(t, err)
		return config.TLS == nil || config.AllowFallbackToPlaintext
	case SQLServer:
		config, err := msdsn.Parse(sqlserverURL(s))
		must(t, err)
		return config.Encryption != msdsn.EncryptionRequired
	case Oracle:
		config, err := configurations.ParseConfig(oracleURL(s))
		must(t, err)
		return !config.SSL
	default:
		return !strings.HasPrefix(trinoURL(s), "https:")
	}
}

func TestOnlyLoopbackOrTheURLDoesWithoutTLS(t *testing.T) {
	t.Setenv("PGSSLMODE", "")
	t.Setenv("PGHOST", "db.invalid")
	for url, want := range map[string]bool{
		"postgres://db.invalid/x":                     false,
		"postgres:///x":                               false,
		"postgres://localhost/x?host=db.invalid":      false,
		"postgres://a.invalid,b.invalid/x":            false,
		"postgres://localhost.invalid/x":              false,
		"postgres://db.invalid/x?sslmode=prefer":      true,
		"postgres://db.invalid/x?sslmode=disable":     true,
		"postgres://localhost/x":                      true,
		"postgres://[::1]:5432/x":                     true,
		"postgres:///x?host=/run/postgresql":          true,
		"mysql://db.invalid/x":                        false,
		"mysql://127.0.0.1.invalid:3306/x":            false,
		"mysql://db.invalid/x?tls=false":              true,
		"mysql://127.0.0.1:3306/x":                    true,
		"mysql://db.invalid/x?socket=/run/mysql":      true,
		"sqlserver://db.invalid":                      false,
		"sqlserver://db.invalid?encrypt=disable":      true,
		"oracle://u:p@db.invalid/x":                   false,
		"oracle://u:p@db.invalid/x?ssl=yes":           false,
		"oracle://u:p@localhost/x?server=b.invalid:1": false,
		"oracle://u:p@db.invalid/x?SSL=false":         true,
		"oracle://u:p@localhost/x":                    true,
		"trino://db.invalid:8080/x":                   false,
		"trino://localhost:8080/x?ssl=yes":            false,
		"trino://u:p@localhost:8080/x":                false,
		"trino://db.invalid:8080/x?ssl=false":         true,
		"trino://localhost:8080/x":                    true,
	} {
		if got := mayGoInTheClear(t, url); got != want {
			t.Errorf("%s may go in the clear: got %t", url, got)
		}
	}
	t.Setenv("PGSSLMODE", "prefer")
	if !mayGoInTheClear(t, "postgres://db.invalid/x") {
		t.Error("PGSSLMODE was overruled")
	}
}

// acceptsAnyCertificate is like mayGoInTheClear. The other drivers check unless they are told not to.
func acceptsAnyCertificate(t *testing.T, url string) bool {
	switch dialect, s := settingsOf(t, url); dialect {
	case Postgres:
		config, err := postgresConfig(s)
		must(t, err)
		lax := func(f *pgconn.FallbackConfig) bool { return f.TLSConfig != nil && f.TLSConfig.InsecureSkipVerify }
		return config.TLSConfig.InsecureSkipVerify || slices.ContainsFunc(config.Fallbacks, lax)
	case MySQL:
		config, err := mysqlConfig(s)
		must(t, err)
		return config.TLS.InsecureSkipVerify
	default:
		config, err := msdsn.Parse(sqlserverURL(s))
		must(t, err)
		return config.TLSConfig.InsecureSkipVerify
	}
}

func TestARemoteHostMustProveItsName(t *testing.T) {
	t.Setenv("PGSSLMODE", "")
	for url, want := range map[string]bool{
		"postgres://db.invalid/x":                            false,
		"postgres://a.invalid,b.invalid/x":                   false,
		"postgres://db.invalid/x?sslmode=require":            true,
		"postgres://localhost/x":                             true,
		"mysql://db.invalid/x":                               false,
		"mysql://db.invalid/x?tls=skip-verify":               true,
		"mysql://localhost/x":                                true,
		"sqlserver://db.invalid":                             false,
		"sqlserver://db.invalid?TrustServerCertificate=true": true,
		"sqlserver://localhost":                              true,
	} {
		if got := acceptsAnyCertificate(t, url); got != want {
			t.Errorf("%s accepts any certificate: got %t", url, got)
		}
	}
}

func TestARefusalOfTLSSaysWhatToAdd(t *testing.T) {
	plain := httptest.NewServer(http.NotFoundHandler())
	defer plain.Close()
	unknown := httptest.NewUnstartedServer(http.NotFoundHandler())
	unknown.Config.ErrorLog = log.New(io.Discard, "", 0)
	unknown.StartTLS()
	defer unknown.Close()
	cases := map[string]string{
		"trino://" + plain.Listener.Addr().String() + "?ssl=true":           "add ssl=false",
		"trino://" + unknown.Listener.Addr().String() + "?ssl=true":         "add SSLCertPath=",
		"oracle://u:pw@" + plain.Listener.Addr().String() + "/x?ssl=true":   "add ssl=false",
		"oracle://u:pw@" + unknown.Listener.Addr().String() + "/x?ssl=true": "add wallet=",
	}
	// The servers that .ci/databases starts have no TLS.
	for variable, c := range map[string]struct{ demand, want string }{
		"TIEOUT_TEST_POSTGRES": {"sslmode=require", "add sslmode=disable"},
		"TIEOUT_TEST_MYSQL":    {"tls=skip-verify", "add tls=false"},
	} {
		if server, err := url.Parse(os.Getenv(variable)); err == nil && server.Host != "" {
			server.RawQuery = c.demand
			cases[server.String()] = c.want
		}
	}
	for url, want := range cases {
		c, err := New(url, 0)
		must(t, err)
		err = c.Query(t.Context(), "SELECT 1", nil, new(listing))
		c.Close()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", c.Name, err, want)
		}
	}
}
