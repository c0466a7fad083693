package sqldb

import (
	"context"
	"fmt"
	"strconv"
	"strings"
)

// Dialect is what differs between kinds of server.
type Dialect struct {
	// MaxParameters is how many parameters one statement may have. It also
	// keeps a list within the length that the server allows after IN.
	MaxParameters int

	connect func(context.Context, settings) (session, error)
	// quotes are the marks before and after a name.
	quotes string
	// fold is what the server does to a name that has no quotes, if it matters.
	fold func(string) string
	// marker comes before a parameter's number. Without one, parameters are "?".
	marker string
	// tables lists each table's schema and name, and 1 if the name alone finds it.
	tables string
	// userTables lists the same of those that the URL selects, then 1 for a view, and its size in bytes.
	userTables string
	// absentSchemas, if it is set, lists the schemas that the URL selects in vain.
	absentSchemas string
	// quoted matches the strings and quoted names that standard SQL lacks, and
	// comments the comments.
	quoted, comments string
	// forbidden are the words that a query may not hold, beyond INTO.
	forbidden string
	// faults gives the meaning of phrases in the driver's errors.
	faults map[string]fault
	tls    tlsAdvice
}

// The dialects.
var (
	Postgres  = &postgresDialect
	MySQL     = &mysqlDialect
	SQLite    = &sqliteDialect
	SQLServer = &sqlserverDialect
	Oracle    = &oracleDialect
	Trino     = &trinoDialect
)

func dialectOf(scheme string) *Dialect {
	return map[string]*Dialect{
		"postgres":   Postgres,
		"postgresql": Postgres,
		"mysql":      MySQL,
		"mariadb":    MySQL,
		"sqlserver":  SQLServer,
		"oracle":     Oracle,
		"trino":      Trino,
	}[strings.ToLower(scheme)]
}

// Quote writes the parts of a name so that the server takes each exactly as given.
func (d *Dialect) Quote(parts ...string) string {
	before, after := d.quotes[:1], d.quotes[1:]
	quoted := make([]string, len(parts))
	for i, part := range parts {
		quoted[i] = before + strings.ReplaceAll(part, after, after+after) + after
	}
	return strings.Join(quoted, ".")
}

// reselect returns a query of MySQL or SQLite with the named columns of another. expression
// is given each one's number, and what stands for it there.
func reselect(query string, names []string, expression func(i int, column string) string) string {
	var inner, outer []string
	for i, name := range names {
		inner = append(inner, "c"+strconv.Itoa(i))
		outer = append(outer, expression(i, inner[i])+" AS `"+strings.ReplaceAll(name, "`", "``")+"`")
	}
	return fmt.Sprintf("WITH tieout_rows(%s) AS (%s) SELECT %s FROM tieout_rows",
		strings.Join(inner, ","), query, strings.Join(outer, ","))
}

// Placeholder stands for a statement's nth parameter, counting from 1.
func (d *Dialect) Placeholder(n int) string {
	if d.marker == "" {
		return "?"
	}
	return d.marker + strconv.Itoa(n)
}
