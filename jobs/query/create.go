package query

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// create puts a relation in the database.
func (s *session) create(ctx context.Context, name string, r *relation) error {
	const mostColumns = 2000
	wanted := s.mentions.among(r.columns)
	if len(wanted) == 0 || len(wanted) > mostColumns {
		return fmt.Errorf("table %s has %s, and SQL takes from 1 to %s; name those that you need, or choose another run",
			words.Quote(name), words.Count(len(r.columns), "column"), words.Number(mostColumns))
	}
	r.kinds = append(r.kinds, make([]kinds, len(r.columns))...)
	quoted := sqldb.SQLite.Quote(name)
	names := distinctInAnyCase(r.columns)
	definitions := make([]string, len(wanted))
	for i, c := range wanted {
		definitions[i] = sqldb.SQLite.Quote(names[c]) + " " + r.kinds[c].declared()
	}
	columns := "(" + strings.Join(definitions, ", ") + ")"
	virtual := newVirtualTable(ctx, r, wanted, columns)
	module := virtual.offer()
	exact := !s.mentions.nested || !s.mentions.inexact
	if exact && !r.spilled && virtual.canIndex() {
		virtual.nested = s.mentions.nested
		s.offered = append(s.offered, virtual)
		_, err := s.conn.ExecContext(ctx, "PRAGMA query_only = 0; CREATE VIRTUAL TABLE "+quoted+" USING "+module)
		return err
	}
	// SQLite's own tables are slower, but it can index them by any collation, and on disk.
	const copyRows = `PRAGMA query_only = 0; CREATE VIRTUAL TABLE temp."@" USING %s;
		CREATE TABLE %s %s; INSERT INTO %[2]s SELECT * FROM temp."@"; DROP TABLE temp."@"`
	defer virtual.withdraw()
	_, err := s.conn.ExecContext(ctx, fmt.Sprintf(copyRows, module, quoted, columns))
	if err != nil && !errors.Is(err, ctx.Err()) {
		err = fmt.Errorf("cannot unpack table %s: %w; make room for temporary files, or set TMPDIR to another folder",
			words.Quote(name), scratch.Explain(err))
	}
	return err
}

// distinctInAnyCase numbers the names that SQL would take for repeats.
func distinctInAnyCase(names []string) []string {
	lower := make([]string, len(names))
	for i, name := range names {
		lower[i] = strings.ToLower(name)
	}
	distinct := table.DistinctNames(lower)
	for i, name := range names {
		distinct[i] = name + strings.TrimPrefix(distinct[i], lower[i])
	}
	return distinct
}
