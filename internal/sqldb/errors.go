package sqldb

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
)

// fault is a kind of failure that has its own remedy.
type fault uint8

const (
	badQuery fault = iota
	noTable
	noDatabase
	badLogin
	denied
	writes
	unreachable
	dropped
	serverTimeout
	notUTF8
	locked
	altered
)

type explanation struct{ cause, remedy string }

var advice = [...]explanation{
	badQuery:      {"the query failed", "check it in the database's own client"},
	noTable:       {"a table is missing", "check its name and schema"},
	noDatabase:    {"the database cannot be opened", "check that the URL names a sound database"},
	badLogin:      {"the login was refused", "check the user and the password, and write a % in a password as %25"},
	denied:        {"permission was denied", "ask for the right to select from this table"},
	writes:        {"the query tries to write, and sources are only read", "give a query that only selects"},
	unreachable:   {"cannot connect", "check the host, the port and the TLS settings, and that the server is running"},
	dropped:       {"the connection was lost before the last row", "check the server and the network, and run again"},
	serverTimeout: {"the server stopped the query", "narrow the query, or raise the server's limit"},
	locked:        {"another program is writing to the database", "run again when it has finished"},
	altered:       {"the table was changed after the snapshot began", "run again"},
	notUTF8:       {"the stored text is not valid UTF-8", "correct it, or convert the column in a query"},
}

// failure is a driver's error, explained. It does not wrap the original, whose
// text may hold a password.
type failure struct {
	fault fault
	text  string
}

func (f *failure) Error() string { return f.text }

// Refused reports whether err is the server's objection to a statement, as
// opposed to trouble with the connection.
func Refused(err error) bool {
	var f *failure
	return errors.As(err, &f) && f.fault == badQuery
}

// ownError marks an error of ours, which already has its cause and remedy.
type ownError struct {
	error
	placed bool // it names the source too
}

func (c *Conn) explain(err error, connecting bool) error {
	var ours ownError
	if errors.As(err, &ours) {
		if ours.placed {
			return ours.error
		}
		return fmt.Errorf("%s: %w", c.Name, ours.error)
	}
	kind := c.Dialect.classify(err, connecting)
	said := words.Printable(strings.Join(strings.Fields(c.scrubber.Replace(err.Error())), " "))
	said = strings.TrimSuffix(said, ".")
	if !connecting {
		said = HideSecrets(said) // it may quote a query that logs in elsewhere
	}
	why := advice[kind]
	if aboutTLS, is := c.Dialect.tls.explain(err); is && kind == unreachable {
		why = aboutTLS
	}
	text := fmt.Sprintf("%s: %s: %s; %s", c.Name, why.cause, said, why.remedy)
	return &failure{fault: kind, text: text}
}

func (d *Dialect) classify(err error, connecting bool) fault {
	kind := badQuery
	for phrase, meaning := range d.faults {
		if strings.Contains(err.Error(), phrase) {
			kind = max(kind, meaning)
		}
	}
	var network net.Error
	switch {
	case connecting && (kind == badQuery || kind == dropped):
		return unreachable
	case errors.As(err, &network),
		errors.Is(err, io.EOF),
		errors.Is(err, io.ErrUnexpectedEOF),
		errors.Is(err, driver.ErrBadConn):
		return dropped
	}
	return kind
}

// markingReceiver keeps a receiver's errors apart from the driver's.
type markingReceiver struct{ to Receiver }

func (r markingReceiver) Columns(columns []Column) error  { return placed(r.to.Columns(columns)) }
func (r markingReceiver) Text(row [][]byte) error         { return placed(r.to.Text(row)) }
func (r markingReceiver) Values(row []driver.Value) error { return placed(r.to.Values(row)) }

func placed(err error) error {
	if err == nil {
		return nil
	}
	return ownError{error: err, placed: true}
}
