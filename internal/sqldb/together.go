package sqldb

import (
	"context"
	"maps"
	"slices"
	"strings"
)

// SameServer reports whether two connections go to one host and port.
func (c *Conn) SameServer(other *Conn) bool {
	return c.Dialect == other.Dialect && strings.EqualFold(c.settings.host, other.settings.host)
}

// SameSession reports whether a statement means the same on two connections.
func (c *Conn) SameSession(other *Conn) bool {
	return c.SameServer(other) && c.settings.equal(other.settings)
}

// SameRights reports whether two connections reach the same tables, by their Qualified names.
func (c *Conn) SameRights(other *Conn) bool {
	a := c.settings.clone()
	b := other.settings.clone()
	if c.Dialect == Trino {
		for _, s := range []*settings{&a, &b} {
			s.path = ""
			s.take("catalog")
			s.take("schema")
		}
	}
	if c.Dialect == Postgres && a.pooled { // where they see one snapshot, too
		a.take("search_path")
		b.take("search_path")
	}
	return c.SameServer(other) && a.equal(b)
}

func (s settings) equal(other settings) bool {
	return s.user == other.user && s.password == other.password && s.path == other.path &&
		maps.Equal(s.parameters, other.parameters)
}

// Qualified completes the quoted name of a PostgreSQL or Trino table with the schema, and
// the catalog, in which the connection finds it.
func (c *Conn) Qualified(ctx context.Context, quoted string) (string, error) {
	if c.Dialect == Postgres {
		rows, err := c.list(ctx, "SELECT (pg_identify_object('pg_class'::regclass, $1::text::regclass, 0)).identity", quoted)
		if err != nil {
			return "", err
		}
		return rows[0][0], nil
	}
	var current listing
	if err := c.Query(ctx, "SELECT current_catalog, current_schema", nil, &current); err != nil {
		return "", err
	}
	parts, _ := c.Dialect.splitName(quoted)
	missing := current[0][:max(0, 3-len(parts))]
	return c.Dialect.Quote(slices.Concat(missing, parts)...), nil
}

// Literal writes text as a string of PostgreSQL or Trino.
func (d *Dialect) Literal(text string) string {
	quoted := "'" + strings.ReplaceAll(text, "'", "''") + "'"
	if d == Postgres && strings.Contains(text, `\`) {
		// What a backslash means in any other string depends on a setting.
		return "E" + strings.ReplaceAll(quoted, `\`, `\\`)
	}
	return quoted
}

// Matches is the condition that a pattern matches all of a text, in PostgreSQL or Trino.
func (d *Dialect) Matches(text, pattern string) string {
	if d == Postgres {
		return "(" + text + " ~ " + d.pattern(`\A(?:`+pattern+`)\z`) + ")"
	}
	return "regexp_like(" + text + ", " + d.pattern(`\A(?:`+pattern+`)\z`) + ")"
}

// Replace replaces every match of a pattern in a text, in PostgreSQL or Trino. In with, $1 is a group.
func (d *Dialect) Replace(text, pattern, with string) string {
	if d == Postgres {
		with = strings.ReplaceAll(with, "$", `\`)
		return "regexp_replace(" + text + ", " + d.pattern(pattern) + ", " + d.Literal(with) + ", 'g')"
	}
	return "regexp_replace(" + text + ", " + d.pattern(pattern) + ", " + d.Literal(with) + ")"
}

// pattern writes a regular expression in which a dot matches a line end too. It may end with \z.
func (d *Dialect) pattern(pattern string) string {
	if d != Postgres {
		return d.Literal("(?s)" + pattern)
	}
	if start, anchored := strings.CutSuffix(pattern, `\z`); anchored {
		pattern = start + `\Z`
	}
	return d.Literal(pattern)
}
