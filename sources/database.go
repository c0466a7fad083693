package sources

import (
	"context"
	"fmt"
	"strings"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/words"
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
	options := database.Options{URL: url, Table: strings.Join(o.Tables(), ","), Query: o.Query, Timeout: o.Timeout}
	if o.Shelf != nil && !o.Shelf.forOne {
		options.Shared = &o.Shelf.databases
	}
	return options
}

func (r *reader) readDatabase(ctx context.Context, url string) error {
	if len(r.options.MoreTables) > 0 {
		return fmt.Errorf("%s: the tables %s are named, and one is needed here; name one",
			sqldb.Redact(url), words.QuoteAll(r.options.Tables()))
	}
	read := database.Read
	if r.options.CountOnly {
		read = database.Count
	}
	t, err := read(ctx, r.options.Database(url))
	if err != nil {
		return err
	}
	if path, ok := sqldb.SQLitePath(url); ok {
		t.Parts[0].Origin.Container = path
	}
	return r.add(ctx, t, DatabaseKind)
}
