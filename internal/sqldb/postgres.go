package sqldb

import (
	"context"
	"crypto/tls"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"
)

var postgresDialect = Dialect{
	MaxParameters: 65535,
	connect:       connectPostgres,
	quotes:        `""`,
	fold:          strings.ToLower,
	marker:        "$",
	tables: `SELECT nspname, relname, pg_table_is_visible(c.oid)::int ` +
		`FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
		WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND nspname NOT IN ('pg_catalog', 'information_schema')`,
	userTables:    postgresUserTables,
	absentSchemas: postgresAbsentSchemas,
	quoted:        `[eE]'(?:[^'\\]|\\.|'')*'|\$(?:[\pL_][\pL\w]*)?\$`,
	comments:      nestingComments,
	faults: map[string]fault{
		"SQLSTATE 42P01": noTable,
		"SQLSTATE 3D000": noDatabase,
		"SQLSTATE 28":    badLogin,
		"SQLSTATE 42501": denied,
		"SQLSTATE 25006": writes,
		"SQLSTATE 57P0":  dropped,
		"SQLSTATE 25P03": dropped,
		"conn closed":    dropped,
		"SQLSTATE 57014": serverTimeout,
		"SQLSTATE 22021": notUTF8,
	},
	tls: tlsAdvice{
		absent: []string{"server refused TLS"},
		off:    "sslmode=disable",
		trust:  "add sslrootcert=FILE to the URL, with the certificate of its authority, or sslmode=require to accept any",
	},
}

// The settings are local to the transaction, so that they pass through a
// connection pooler and leave nothing behind in it. All its statements see one snapshot.
const (
	postgresBegin    = `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;`
	postgresSettings = `SELECT set_config('TimeZone', 'UTC', true), set_config('DateStyle', 'ISO', true),
	set_config('IntervalStyle', 'postgres', true), set_config('extra_float_digits', '3', true), ` +
		`set_config('bytea_output', 'hex', true);`
)

// postgresSession uses the protocol layer alone, which hands out rows without copying them.
type postgresSession struct {
	conn  *pgconn.PgConn
	types map[uint32]Column
	// exported names its snapshot, if it is pooled and the server can share one.
	exported string
}

func postgresConfig(s settings) (*pgconn.Config, error) {
	config, err := pgconn.ParseConfig(s.url("postgres"))
	if err != nil {
		return nil, err
	}
	if s.parameters["sslmode"] == "" && os.Getenv("PGSSLMODE") == "" {
		config.Fallbacks = withoutDowngrades(config)
		verifyRemote(config.Host, config.TLSConfig)
		for _, attempt := range config.Fallbacks {
			verifyRemote(attempt.Host, attempt.TLSConfig)
		}
	}
	config.RuntimeParams["client_encoding"] = "UTF8"
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "tieout"
	}
	config.BuildContextWatcherHandler = func(conn *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.CancelRequestContextWatcherHandler{Conn: conn, DeadlineDelay: cancelGrace / 2}
	}
	return config, nil
}

// withoutDowngrades leaves out each attempt in the clear that follows one with TLS to the same remote
// host. Only the driver knows the hosts, which may come from the environment or a service file.
func withoutDowngrades(config *pgconn.Config) (kept []*pgconn.FallbackConfig) {
	previous := &pgconn.FallbackConfig{Host: config.Host, TLSConfig: config.TLSConfig}
	for _, attempt := range config.Fallbacks {
		downgrade := attempt.TLSConfig == nil && previous.TLSConfig != nil && attempt.Host == previous.Host
		if !downgrade || isLoopback(attempt.Host) {
			kept = append(kept, attempt)
		}
		previous = attempt
	}
	return kept
}

// verifyRemote has a remote host prove its name, or else anyone on the way could ask for the password.
func verifyRemote(host string, config *tls.Config) {
	if config != nil && !isLoopback(host) {
		config.InsecureSkipVerify = false
		config.ServerName = host
	}
}

func connectPostgres(ctx context.Context, s settings) (session, error) {
	config, err := postgresConfig(s)
	if err != nil {
		return nil, err
	}
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	opened := &postgresSession{conn: conn, types: map[uint32]Column{}}
	// Knowing the usual types saves a round trip for each.
	for oid, name := range map[uint32]string{
		16:   "BOOL",
		19:   "NAME",
		20:   "INT8",
		21:   "INT2",
		23:   "INT4",
		25:   "TEXT",
		701:  "FLOAT8",
		1042: "BPCHAR",
		1043: "VARCHAR",
		1082: "DATE",
		1114: "TIMESTAMP",
		1184: "TIMESTAMPTZ",
		1700: "NUMERIC",
	} {
		opened.types[oid] = Column{Type: name}
	}
	switch {
	case s.writable:
		return opened, conn.Exec(ctx, strings.Replace(postgresBegin, " READ ONLY", "", 1)+postgresSettings).Close()
	case s.pooled:
		return opened, opened.beginPooled(ctx, s.snapshot)
	}
	return opened, conn.Exec(ctx, postgresBegin+postgresSettings).Close()
}

// beginPooled starts a transaction in the named snapshot, or in a new one, and exports that in turn.
// So it can be joined for as long as any session lives.
func (s *postgresSession) beginPooled(ctx context.Context, snapshot string) error {
	begin := postgresBegin
	if snapshot != "" {
		begin += "SET TRANSACTION SNAPSHOT '" + strings.ReplaceAll(snapshot, "'", "''") + "';"
	}
	begin += postgresSettings
	// Pushdown cannot turn this off itself: its statements take turns on the sessions.
	const withoutJIT = `SELECT set_config(name, 'off', true) FROM pg_settings WHERE name = 'jit';`
	results, err := s.conn.Exec(ctx, begin+withoutJIT+"SELECT pg_export_snapshot();"+savepoint).ReadAll()
	if err != nil { // not every server that speaks the protocol can export
		return s.conn.Exec(ctx, "ROLLBACK;"+begin+savepoint).Close()
	}
	s.exported = string(results[len(results)-2].Rows[0][0])
	return nil
}

func (s *postgresSession) settle(ctx context.Context) error {
	return s.conn.Exec(ctx, backToSavepoint).Close()
}

func (s *postgresSession) query(ctx context.Context, statement string, args []any, to Receiver) error {
	// The name is left empty for connection poolers, which keep no named statements.
	described, err := s.conn.Prepare(ctx, "", statement, nil)
	if err != nil {
		return err
	}
	columns := make([]Column, len(described.Fields))
	for i, field := range described.Fields {
		if columns[i], err = s.columnType(ctx, field.DataTypeOID); err != nil {
			return err
		}
		columns[i].Name = field.Name
		columns[i].modify(int(field.TypeModifier))
		columns[i].Declared = declarePostgres(&columns[i], int(field.TypeModifier))
	}
	if err := to.Columns(columns); err != nil {
		return err
	}
	return s.stream(ctx, statement, args, to)
}

// modify applies a type modifier, which is negative where a column has none.
func (c *Column) modify(modifier int) {
	switch {
	case c.Type == "BIT":
		c.Precision = modifier
	case c.Type == "NUMERIC" && modifier >= 4:
		// The scale is the last 11 bits, and has a sign.
		c.Scale = int(int16(modifier-4) << 5 >> 5)
		c.Precision = (modifier - 4) >> 16
	case strings.HasPrefix(c.Type, "TIME"):
		c.Scale = modifier
		if modifier < 0 {
			c.Scale = 6
		}
	}
}

func (s *postgresSession) stream(ctx context.Context, statement string, args []any, to Receiver) error {
	texts := make([][]byte, len(args))
	for i, arg := range args {
		if arg != nil {
			texts[i] = postgresText(arg)
		}
	}
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	result := s.conn.ExecParams(ctx, statement, texts, nil, nil, nil)
	for result.NextRow() {
		if err := to.Text(result.Values()); err != nil {
			abandon()
			_, _ = result.Close()
			return err
		}
	}
	_, err := result.Close()
	return err
}

// postgresText writes a parameter. A slice is an array.
func postgresText(arg any) []byte {
	elements, isArray := arg.([]any)
	if !isArray {
		return fmt.Append([]byte{}, arg)
	}
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	quoted := make([]string, len(elements))
	for i, element := range elements {
		quoted[i] = `"` + escaper.Replace(fmt.Sprint(element)) + `"`
	}
	return []byte("{" + strings.Join(quoted, ",") + "}")
}

// postgresType describes a type: its name, its base if it is a domain, its
// element if it is an array, its separator in arrays, and the decimals of money.
const postgresType = `SELECT CASE typtype WHEN 'e' THEN 'enum' WHEN 'b' THEN typname ELSE 'other' END, typbasetype,
	CASE WHEN typoutput = 'array_out'::regproc THEN typelem ELSE 0::oid END, typdelim, ` +
	`length(split_part(0::money::numeric::text, '.', 2))
	FROM pg_type WHERE oid = $1`

func (s *postgresSession) columnType(ctx context.Context, oid uint32) (Column, error) {
	column, known := s.types[oid]
	if known {
		return column, nil
	}
	var found listing
	if err := s.stream(ctx, postgresType, []any{oid}, &found); err != nil || len(found) == 0 {
		return column, err
	}
	row := found[0]
	base, _ := strconv.ParseUint(row[1], 10, 32)
	element, _ := strconv.ParseUint(row[2], 10, 32)
	var err error
	switch {
	case base != 0:
		column, err = s.columnType(ctx, uint32(base))
	case element != 0:
		column, err = s.columnType(ctx, uint32(element))
		if column.Separator != 0 {
			column.Type = "OTHER" // the elements are arrays in a domain, and come as text
		}
		column.Separator = row[3][0]
	default:
		column.Type = strings.ToUpper(row[0])
		if column.Type == "MONEY" {
			column.Scale, err = strconv.Atoi(row[4])
		}
	}
	s.types[oid] = column
	return column, err
}

func (s *postgresSession) close() {
	ctx, cancel := context.WithTimeout(context.Background(), cancelGrace)
	defer cancel()
	_ = s.conn.Close(ctx)
}
