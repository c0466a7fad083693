package sources

import (
	"context"
	"strings"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/sources/database"
)

const sqliteMagic = "SQLite format 3\x00"

// IsURL reports whether a source is given by a URL and not a path. A misspelt
// scheme counts, so that the password after it is never printed as a file's name.
func IsURL(source string) bool {
	scheme, _, found := strings.Cut(source, "://")
	return sqldb.IsURL(source) || found && len(scheme) > 1 && !strings.ContainsAny(scheme, `/\`)
}

// Database returns the options for reading from the database at a URL.
func (o *Options) Database(url string) database.Options {
	options := database.Options{URL: url, Table: o.Table, Query: o.Query, Timeout: o.Timeout}
	if o.Shelf != nil {
		options.Shared = &o.Shelf.databases
	}
	return options
}

func (r *reader) readDatabase(ctx context.Context, url string) error {
	t, err := database.Read(ctx, r.options.Database(url))
	if err != nil {
		return err
	}
	if path, ok := sqldb.SQLitePath(url); ok {
		t.Parts[0].Origin.Container = path
	}
	return r.add(ctx, t, DatabaseKind)
}
