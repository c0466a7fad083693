// Package sqldb connects to databases, and knows their dialects.
//
// A connection can only read, unless Write made it. Its session is in UTC, and no error that leaves
// the package holds a password.
package sqldb

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

const (
	defaultConnectTimeout = 15 * time.Second
	// cancelGrace is how long a server gets to stop a query before we hang up.
	cancelGrace = 3 * time.Second
)

// Column describes a column of a result.
type Column struct {
	Name string
	// Type is the server's name for it, in upper case and without a size. For a
	// PostgreSQL array it is the type of the elements.
	Type string
	// Separator divides the elements of a PostgreSQL array, and is otherwise 0.
	Separator byte
	// Precision and Scale are those of a decimal or of money. Precision is also the width of
	// a bit field, and Scale the decimals of a second. Both are 0 where the driver does not say.
	Precision, Scale int
	// Declared is Type with whatever the server tells of its size, as in VARCHAR(20).
	Declared string
}

// Receiver is given a result. A row is only valid during its call, and a null is nil.
type Receiver interface {
	Columns([]Column) error
	// Text receives a row from PostgreSQL, as the bytes that the server sent.
	Text(row [][]byte) error
	// Values receives a row from any other server.
	Values(row []driver.Value) error
}

// session is one connection, inside a transaction that is never committed.
type session interface {
	query(ctx context.Context, statement string, args []any, to Receiver) error
	close()
}

// Conn is a connection to one database. It is not for concurrent use.
type Conn struct {
	Dialect *Dialect
	// Name is the URL without its secrets.
	Name string

	settings                settings
	scrubber                *strings.Replacer
	timeout, connectTimeout time.Duration
	session                 session // nil until the first query, and after a failed one

	// shared, if set, has the sessions that run its statements.
	shared *sessions
	late   bool
}

// New checks a URL, and returns a Conn that connects when it is first used. A
// timeout other than 0 bounds each query, with the reading of its rows.
func New(url string, timeout time.Duration) (*Conn, error) {
	c := &Conn{
		Name:           Redact(url),
		timeout:        timeout,
		connectTimeout: min(defaultConnectTimeout, cmp.Or(timeout, defaultConnectTimeout)),
	}
	if path, ok := SQLitePath(url); ok {
		c.Dialect = SQLite
		c.settings = settings{path: path}
		c.scrubber = strings.NewReplacer()
		return c, nil
	}
	a, err := parse(url)
	c.Dialect = dialectOf(a.scheme)
	if c.Dialect == nil {
		err = errors.New(
			"this is not a database URL; start it with postgres://, mysql://, sqlite:, sqlserver://, oracle:// or trino://",
		)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Name, err)
	}
	c.settings = a.settings()
	c.scrubber = a.scrubber()
	if text := c.settings.take("connect_timeout"); text != "" {
		seconds, err := strconv.ParseUint(text, 10, 16)
		if err != nil || seconds == 0 {
			return nil, fmt.Errorf("%s: connect_timeout is not a number of seconds; write it like connect_timeout=60", c.Name)
		}
		c.connectTimeout = time.Duration(seconds) * time.Second
	}
	if c.Dialect == SQLServer {
		if err := c.renameForSQLServer(); err != nil {
			return nil, fmt.Errorf("%s: %w", c.Name, err)
		}
	}
	return c, nil
}

// Query runs a statement and streams its result. Pass a user's text through
// Dialect.Statement first. When ctx ends, the server is told to stop.
func (c *Conn) Query(ctx context.Context, statement string, args []any, to Receiver) error {
	if c.shared != nil {
		return c.shared.query(ctx, c, statement, args, to)
	}
	if c.session == nil {
		if err := c.connect(ctx); err != nil {
			return err
		}
	}
	limited := ctx
	if c.timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, c.timeout)
		defer cancel()
	}
	err := c.run(limited, statement, args, markingReceiver{to})
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil:
		return fmt.Errorf("%s: the query did not finish within %s, and was cancelled; raise the timeout or narrow the query",
			c.Name, c.timeout)
	}
	return c.explain(err, false)
}

func (c *Conn) run(ctx context.Context, statement string, args []any, to Receiver) error {
	running := c.session
	c.session = nil
	query := func() error { return running.query(ctx, statement, args, to) }
	if settles, ok := running.(settler); ok && c.settings.pooled {
		return c.runAndSettle(ctx, settles, query)
	}
	// A failed session may be mid-result or mid-cancel, so it is never used again.
	err := await(ctx, cancelGrace, query, running.close)
	if err == nil {
		c.session = running
	}
	return err
}

func (c *Conn) connect(ctx context.Context) error {
	// Some drivers keep this context for the whole transaction, so only a
	// failure to connect may end it.
	lasting, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, abort)()
	defer time.AfterFunc(c.connectTimeout, abort).Stop()
	var opened session
	err := await(lasting, 0, func() (err error) {
		opened, err = c.Dialect.connect(lasting, c.settings.clone())
		return err
	}, func() {
		if opened != nil {
			opened.close()
		}
	})
	switch {
	case err == nil:
		c.session = opened
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case lasting.Err() != nil:
		const remedy = "check the host, the port and any VPN or firewall, or add connect_timeout=SECONDS to the URL"
		return fmt.Errorf("%s: the server did not answer within %s; %s", c.Name, c.connectTimeout, remedy)
	}
	return c.explain(err, true)
}

// await runs work, and then cleanUp unless it succeeded in time. Not every
// driver heeds ctx in every call, so one that stays stuck past grace is left behind.
func await(ctx context.Context, grace time.Duration, work func() error, cleanUp func()) error {
	done := make(chan error, 1)
	go func() {
		err := recovering(work)
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			_ = recovering(func() error { cleanUp(); return nil })
		}
		done <- err
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(grace):
		return ctx.Err()
	}
}

// recovering is needed because drivers panic on types and packets that they do not know.
func recovering(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the driver failed: %v", cause)
		}
	}()
	return work()
}

// Close ends the transaction and the connection. Nothing was written, so
// nothing can fail that matters.
func (c *Conn) Close() {
	if idle := c.session; idle != nil {
		c.session = nil
		hangUp(idle)
	}
}

func hangUp(idle session) {
	over, cancel := context.WithCancel(context.Background())
	cancel()
	_ = await(over, cancelGrace, over.Err, idle.close)
}
