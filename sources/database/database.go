// Package database reads a table or a query as a source, whole or by batches of keys.
package database

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/table"
)

// Options say what to read. Exactly one of Table and Query is set.
type Options struct {
	URL, Table, Query string
	// Timeout bounds each query, with the reading of its rows. 0 is no limit.
	Timeout time.Duration
	// Shared, if set, has the connections to use.
	Shared *Shared
}

// Read returns every row of a table or query.
func Read(ctx context.Context, o Options) (*table.Table, error) {
	r, err := open(ctx, o)
	if err != nil {
		return nil, err
	}
	defer r.conn.Close()
	if err := r.learnKey(ctx); err != nil {
		return nil, err
	}
	rows := r.collector()
	if err := r.conn.Query(ctx, r.all, nil, rows); err != nil {
		return nil, err
	}
	if err := r.checkUnspoilt(ctx); err != nil {
		return nil, err
	}
	t := rows.table()
	t.Notes = append(t.Notes, r.snapshotNotes()...)
	return t, nil
}

// relation is a table or a query, and the connection to its database.
type relation struct {
	conn   *sqldb.Conn
	origin table.Origin
	// all selects every row, and from stands for them after FROM.
	all, from string
	isTable   bool
	// key is the primary key of a table, once it has been learnt.
	key []string
}

func open(ctx context.Context, o Options) (*relation, error) {
	conn, err := o.Shared.Conn(o.URL, o.Timeout)
	if err != nil {
		return nil, err
	}
	hasTable := strings.TrimSpace(o.Table) != ""
	switch {
	case hasTable && o.Query != "":
		return nil, fmt.Errorf("%s: there is both a table and a query; give only one", conn.Name)
	case hasTable:
		name, err := conn.Table(ctx, o.Table)
		if err != nil {
			conn.Close()
			return nil, err
		}
		origin := table.Origin{File: conn.Name, Sheet: o.Table}
		return &relation{conn: conn, origin: origin, all: "SELECT * FROM " + name, from: name, isTable: true}, nil
	case o.Query == "":
		return nil, fmt.Errorf("%s: there is nothing to read; give --table NAME or --query SQL, or table: or query: in a job",
			conn.Name)
	}
	query, err := conn.Dialect.Statement(o.Query)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", conn.Name, err)
	}
	origin := table.Origin{File: conn.Name, Sheet: "query"}
	return &relation{conn: conn, origin: origin, all: query, from: "(" + query + ") tieout_query"}, nil
}

func (r *relation) learnKey(ctx context.Context) (err error) {
	if r.isTable && r.from != "" {
		r.key, err = r.conn.PrimaryKey(ctx, r.from)
	}
	return err
}

func (r *relation) collector() *collector {
	return &collector{dialect: r.conn.Dialect, origin: r.origin, key: r.key}
}
