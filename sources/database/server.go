package database

import (
	"context"
	"database/sql/driver"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/table"
)

// Server is one connection to PostgreSQL or Trino that reaches several sources.
type Server struct {
	*sqldb.Conn
	Members []*Member
}

// Member is a table or query on a Server.
type Member struct {
	// From stands for its rows after FROM, and Names are its columns there, in quotes.
	From  string
	Names []string
	// Fields go with Names.
	Fields []Field

	source *Source
}

// Apart says why sources cannot be read by one statement.
type Apart struct {
	Reason string
	// Nearly is set if they are on one server that could have done it.
	Nearly bool
}

func (a *Apart) Error() string { return a.Reason }

// Together connects to the server that has all the sources, and learns their
// columns. It fails with *Apart if there is none.
func Together(ctx context.Context, sources []Options) (*Server, error) {
	lead, err := leader(sources)
	if err != nil {
		return nil, err
	}
	var timeout time.Duration
	for _, o := range sources {
		if timeout == 0 || o.Timeout != 0 && o.Timeout < timeout {
			timeout = o.Timeout
		}
	}
	server := &Server{}
	if server.Conn, err = sources[lead].Shared.Conn(sources[lead].URL, timeout); err != nil {
		return nil, err
	}
	for _, o := range sources {
		member, err := server.join(ctx, o)
		if err != nil {
			return nil, err
		}
		server.Members = append(server.Members, member)
	}
	return server, nil
}

// CheckTogether is the part of Together that needs no connection.
func CheckTogether(sources []Options) error {
	_, err := leader(sources)
	return err
}

// leader returns the source whose connection serves for all. A table can be named
// in full, but a query needs its own catalog and schema.
func leader(sources []Options) (int, error) {
	conns := make([]*sqldb.Conn, len(sources))
	for i, o := range sources {
		var err error
		if conns[i], err = o.Shared.Conn(o.URL, 0); err != nil {
			return 0, err
		}
	}
	lead := max(0, slices.IndexFunc(sources, func(o Options) bool { return o.Query != "" }))
	for _, conn := range conns {
		if conn.Dialect != sqldb.Postgres && conn.Dialect != sqldb.Trino || !conn.SameServer(conns[lead]) {
			return 0, &Apart{Reason: "the sources are not all on one PostgreSQL server or one Trino cluster"}
		}
	}
	for i, conn := range conns {
		if !conn.SameRights(conns[lead]) || sources[i].Query != "" && !conn.SameSession(conns[lead]) {
			return 0, &Apart{Reason: "the sources' URLs differ in their database, login or settings", Nearly: true}
		}
	}
	return lead, nil
}

func (s *Server) join(ctx context.Context, o Options) (*Member, error) {
	source, err := Connect(ctx, o)
	if err != nil {
		return nil, err
	}
	defer source.conn.Close()
	if err := source.learnKey(ctx); err != nil {
		return nil, err
	}
	m := &Member{From: source.from, source: source}
	for i, name := range table.DistinctNames(source.names) {
		if o.Query == "" {
			name = source.columns[i].Name
		}
		m.Names = append(m.Names, s.Dialect.Quote(name))
		m.Fields = append(m.Fields, fieldOf(s.Dialect, source.columns[i], m.Names[i]))
	}
	switch {
	case m.From == "":
		err = &Apart{Reason: "a source's query cannot stand inside another", Nearly: true}
	case o.Query != "":
		m.From += " (" + strings.Join(m.Names, ", ") + ")" // its own names may be missing or repeated
	case !source.conn.SameSession(s.Conn):
		m.From, err = source.conn.Qualified(ctx, m.From)
	}
	return m, err
}

// Empty returns a table with the member's columns and no rows.
func (m *Member) Empty() *table.Table { return m.source.shaped().table() }

// Texts runs a statement with a small result, and returns its cells. A null is empty.
func (s *Server) Texts(ctx context.Context, statement string) ([][]string, error) {
	return texts(ctx, s.Conn, statement)
}

func texts(ctx context.Context, conn *sqldb.Conn, statement string) ([][]string, error) {
	var texts [][]string
	rows := &collector{dialect: conn.Dialect, origin: table.Origin{File: conn.Name}}
	rows.keep = func(cells []table.Cell) bool {
		row := make([]string, len(cells))
		for i, cell := range cells {
			row[i] = string(cell.Bytes)
		}
		texts = append(texts, row)
		return false
	}
	err := conn.Query(ctx, statement, nil, rows)
	return texts, err
}

// FetchBySource runs a statement that selects a member's number, from 1, then the columns
// of every member, and then whole numbers. It returns each member's rows, and the
// whole numbers of the row that is no member's, if there is one.
func (s *Server) FetchBySource(ctx context.Context, statement string) ([]*table.Table, []int, error) {
	d := &dealer{starts: []int{1}}
	for i, m := range s.Members {
		d.hands = append(d.hands, m.source.shaped())
		d.starts = append(d.starts, d.starts[i]+len(m.Names))
	}
	err := s.Query(ctx, statement, nil, d)
	if err == nil {
		err = s.checkSnapshot(ctx)
	}
	tables := make([]*table.Table, len(d.hands))
	for i, hand := range d.hands {
		tables[i] = hand.table()
		if err != nil {
			_ = tables[i].Close() // it only frees temporary files
		}
	}
	return tables, d.numbers, err
}

// checkSnapshot fails if what the statements so far gave may not be the members' rows at one moment.
func (s *Server) checkSnapshot(ctx context.Context) error {
	late := s.Late()
	for _, m := range s.Members {
		if err := m.source.checkUnspoilt(ctx); err != nil {
			return err
		}
		late = late || m.source.conn.Late()
	}
	if late {
		return &Apart{Reason: "the connection that held the snapshot was lost", Nearly: true}
	}
	return nil
}

type dealer struct {
	hands []*collector
	// starts has the first column of each member, and then of the numbers.
	starts  []int
	numbers []int
}

func (*dealer) Columns([]sqldb.Column) error { return nil }

func (d *dealer) Text(row [][]byte) error {
	return deal(d, row, func(raw []byte) string { return string(raw) }, (*collector).Text)
}

func (d *dealer) Values(row []driver.Value) error {
	return deal(d, row, func(value driver.Value) string { return fmt.Sprint(value) }, (*collector).Values)
}

func deal[T any](d *dealer, row []T, text func(T) string, add func(*collector, []T) error) error {
	if member, _ := strconv.Atoi(text(row[0])); member > 0 {
		return add(d.hands[member-1], row[d.starts[member-1]:d.starts[member]])
	}
	for _, value := range row[d.starts[len(d.hands)]:] {
		n, _ := strconv.Atoi(text(value)) // a null counts nothing
		d.numbers = append(d.numbers, n)
	}
	return nil
}
