package sqldb

import (
	"context"
	"net"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	ora "github.com/sijms/go-ora/v2"
	"github.com/sijms/go-ora/v2/converters"
)

// notingSession stands for the driver. It keeps what is sent, and then answers as it is told to.
type notingSession struct {
	statement string
	args      []any
	answer    func(Receiver) error
}

func (s *notingSession) query(_ context.Context, statement string, args []any, to Receiver) error {
	s.statement, s.args = statement, args
	if s.answer == nil {
		return nil
	}
	return s.answer(to)
}

func (*notingSession) close() {}

func TestWhatOracleIsSent(t *testing.T) {
	for _, c := range []struct {
		statement, want string
		args, wantArgs  []any
	}{
		{"select :1, :2", "select :1, :2", []any{"a", int64(1)}, []any{"a", int64(1)}},
		{"WITH :1, :2", "WITH :1, :2", []any{"a", "Жук"}, []any{ora.NVarChar("a"), ora.NVarChar("Жук")}},
		{"((select 1) minus (select 2))", "SELECT * FROM (((select 1) minus (select 2)))", nil, nil},
		{"( select 1)", "SELECT * FROM (( select 1))", nil, nil},
	} {
		sent := &notingSession{}
		must(t, (&oracleSession{session: sent}).query(t.Context(), c.statement, c.args, new(listing)))
		if sent.statement != c.want || !slices.Equal(sent.args, c.wantArgs) {
			t.Errorf("%s: sent %s with %#v", c.statement, sent.statement, sent.args)
		}
	}
}

func TestWhatOraclesDriverMisreadsIsRefused(t *testing.T) {
	for _, c := range []struct {
		kind       ora.TNSType
		zone, want string
	}{
		{ora.XMLType, "+00:00", "XMLSERIALIZE"},
		{ora.TimeStampLTZ_DTY, "+01:00", "cast it"},
		{ora.TimeStampeLTZ, "Europe/London", "cast it"},
		{ora.TimeStampLTZ_DTY, "+00:00", ""},
		{ora.TimeStampTZ_DTY, "+01:00", ""},
	} {
		columns := []Column{{Name: "A", Type: strings.ToUpper(c.kind.String())}}
		driver := &notingSession{answer: func(to Receiver) error { return to.Columns(columns) }}
		err := (&oracleSession{session: driver, zone: c.zone}).query(t.Context(), "SELECT a", nil, new(listing))
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s in %s: got %v, want %q", c.kind, c.zone, err, c.want)
		}
	}
}

func TestOraclesCharacterSetLosesNothing(t *testing.T) {
	const us7ascii, we8mswin1252 = 1, 178
	ascii := strictCharset{converters.NewStringConverter(us7ascii)}.Clone()
	western := strictCharset{converters.NewStringConverter(we8mswin1252)}
	if got := ascii.Decode([]byte("M\xfcller")); utf8.ValidString(got) {
		t.Errorf("Müller passes as %q", got)
	}
	if got := ascii.Decode([]byte("why? ")) + western.Decode([]byte("M\xfcller")); got != "why? Müller" {
		t.Errorf("got %q", got)
	}
	s := &oracleSession{session: &notingSession{}, charset: western}
	must(t, s.query(t.Context(), "SELECT 'ü'", nil, new(listing)))
	if s.query(t.Context(), "SELECT N'Ж'", nil, new(listing)) == nil {
		t.Error("a query was sent with a question mark for Ж")
	}
}

func TestAnOracleFetchEndsWithItsContext(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer silent.Close() //nolint:errcheck // nothing was written
	line := &hangUpDialer{}
	conn, err := line.DialContext(t.Context(), "tcp", silent.Addr().String())
	must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	fetching := &notingSession{answer: func(Receiver) error {
		cancel()
		_, err := conn.Read(make([]byte, 1))
		return err
	}}
	if (&oracleSession{session: fetching, line: line}).query(ctx, "SELECT 1", nil, new(listing)) == nil {
		t.Error("the fetch succeeded")
	}
}
