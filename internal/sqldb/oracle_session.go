package sqldb

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"
	"unicode"

	ora "github.com/sijms/go-ora/v2"
	"github.com/sijms/go-ora/v2/converters"

	"github.com/tieout-dev/tieout/internal/words"
)

// oracleSession makes up for the driver's faults, or refuses what they would spoil.
type oracleSession struct {
	session
	line *hangUpDialer
	// zone is DBTIMEZONE.
	zone string
	// charset is the database's, unless that is Unicode or the URL names another.
	charset converters.IStringConverter
}

var startsWithSelect = words.Pattern(`(?i)^(SELECT|WITH)\b`)

func (s *oracleSession) query(ctx context.Context, statement string, args []any, to Receiver) error {
	if s.charset != nil && s.charset.Decode(s.charset.Encode(statement)) != statement {
		return ownError{error: errors.New(
			"the query holds a character that the database's character set lacks; write it with UNISTR")}
	}
	// The driver fetches no rows for a statement that starts in any other way.
	if !startsWithSelect().MatchString(statement) {
		statement = "SELECT * FROM (" + statement + ")"
	}
	// The driver heeds ctx only until the first rows. Before that, it needs a moment to tell the server.
	defer context.AfterFunc(ctx, func() { time.AfterFunc(cancelGrace/3, s.line.hangUp) })()
	return s.session.query(ctx, statement, national(args), oracleReceiver{to, s.zone})
}

// national sends text as NVARCHAR2 if any is not ASCII, which the database's own character
// set might turn into question marks. One list may not mix the two.
func national(args []any) []any {
	foreign := func(arg any) bool {
		text, _ := arg.(string)
		return strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
	}
	if !slices.ContainsFunc(args, foreign) {
		return args
	}
	args = slices.Clone(args)
	for i, arg := range args {
		if text, is := arg.(string); is {
			args[i] = ora.NVarChar(text)
		}
	}
	return args
}

// oracleReceiver refuses the columns that the driver misreads.
type oracleReceiver struct {
	Receiver
	zone string
}

func (r oracleReceiver) Columns(columns []Column) error {
	inUTC := slices.Contains([]string{"+00:00", "-00:00", "UTC", "GMT"}, strings.ToUpper(r.zone))
	for _, c := range columns {
		switch {
		case strings.HasSuffix(c.Type, "XMLTYPE"):
			const format = "column %s: Oracle's driver can misread an XMLTYPE or an object as NULL; " +
				"select it as text in a query, as with XMLSERIALIZE"
			return ownError{error: fmt.Errorf(format, words.Quote(c.Name))}
		case strings.Contains(c.Type, "LTZ") && !inUTC:
			const format = "column %s: Oracle's driver shifts a TIMESTAMP WITH LOCAL TIME ZONE by the database's zone, %s; " +
				"cast it to TIMESTAMP WITH TIME ZONE in a query"
			return ownError{error: fmt.Errorf(format, words.Quote(c.Name), r.zone)}
		}
	}
	return r.Receiver.Columns(columns)
}

// strictCharset decodes bytes that a character set lacks as invalid UTF-8, which no reader
// accepts. The driver makes question marks of them all, so that Müller would equal Möller.
type strictCharset struct{ converters.IStringConverter }

func (c strictCharset) Clone() converters.IStringConverter { return c }

func (c strictCharset) Decode(stored []byte) string {
	text := c.IStringConverter.Decode(stored)
	if !bytes.Equal(c.Encode(text), stored) {
		return text + "\xff"
	}
	return text
}

// hangUpDialer remembers the connection that it made last.
type hangUpDialer struct{ conn net.Conn }

func (d *hangUpDialer) DialContext(ctx context.Context, network, address string) (conn net.Conn, err error) {
	if conn, err = new(net.Dialer).DialContext(ctx, network, address); err == nil {
		d.conn = conn
	}
	return conn, err
}

func (d *hangUpDialer) hangUp() { _ = d.conn.Close() }
