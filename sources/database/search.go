package database

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// search is a WHERE clause that every row of a batch of keys passes. Each column
// is tested on its own, and leaving a column out is always safe.
type search struct {
	dialect    *sqldb.Dialect
	conditions []string
	args       []any
	// hopeless is set when a column cannot hold its part of any key.
	hopeless bool
}

// searchable reports whether the server can be asked for a value in a column.
func (s *Source) searchable(field int) bool {
	c := s.columns[field]
	others := slices.Delete(slices.Clone(s.columns), field, field+1)
	repeated := slices.ContainsFunc(others, func(o column) bool { return o.Name == c.Name })
	return s.from != "" && !repeated && c.Separator == 0 &&
		slices.Contains([]kind{dynamic, text, padded, integer, decimal, date, timestamp, instant, uuid}, c.kind)
}

func (s *Source) search(ctx context.Context, fields []int, batch []key) (*search, error) {
	found := &search{dialect: s.conn.Dialect}
	for part, field := range fields {
		if !s.searchable(field) {
			continue
		}
		stored, err := s.spellingsOf(ctx, field)
		if err != nil {
			return nil, err
		}
		found.add(&s.columns[field], stored, batch, part)
	}
	return found, nil
}

// add tests a column against one part of each key.
func (s *search) add(c *column, stored spellings, batch []key, part int) {
	var args []any
	seen := map[string]bool{}
	for _, k := range batch {
		value := k.parts[part]
		if seen[string(value.Text)] {
			continue
		}
		seen[string(value.Text)] = true
		if c.cannotSeek(value) {
			return
		}
		args = append(args, s.parameters(c, value)...)
		args = append(args, stored[string(value.Text)]...)
	}
	var tests []string
	if len(args) > 0 {
		tests = append(tests, s.oneOf(c, args))
	}
	if seen[""] {
		tests = append(tests, s.dialect.Quote(c.Name)+" IS NULL")
	}
	s.hopeless = s.hopeless || tests == nil
	s.conditions = append(s.conditions, "("+strings.Join(tests, " OR ")+")")
}

var (
	oddMoment = words.Pattern(`^-?(infinity$|\d{4,}-\d\d-\d\d)`)
	plainUUID = words.Pattern(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
)

// cannotSeek reports whether the column may hold a value that no parameter stands for.
func (c *column) cannotSeek(value table.Value) bool {
	const maxDigits = 65 // beyond this, some servers refuse a number
	switch c.kind {
	case dynamic, text, padded:
		return value.Kind == table.Bool // in any mix of cases
	case decimal:
		return value.Kind == table.Number && len(value.Text) > maxDigits ||
			slices.Contains([]string{"NaN", "Infinity", "-Infinity"}, string(value.Text))
	case date, timestamp, instant:
		return oddMoment().Match(value.Text) && (value.Kind != table.Date || string(value.Text[:4]) == "0000")
	}
	return false
}

// parameters returns a value in the column's own type, or nothing if the column cannot hold it.
func (s *search) parameters(c *column, value table.Value) (args []any) {
	written := string(value.Text)
	whole, err := strconv.ParseInt(written, 10, 64)
	if value.Kind == table.Number && err == nil && (c.kind == integer || c.kind == dynamic) {
		args = append(args, whole)
	}
	switch c.kind {
	case integer:
		unsigned, unsignedErr := strconv.ParseUint(written, 10, 64)
		if err != nil && unsignedErr == nil && s.dialect == sqldb.MySQL {
			args = append(args, unsigned)
		}
	case dynamic, text, padded:
		// Any other text is among the column's spellings if it is stored, and
		// might not be valid in the column's character set if it is not.
		if !strings.ContainsFunc(written, func(r rune) bool { return r < ' ' || r > '~' }) {
			args = append(args, written)
		}
	case decimal:
		if value.Kind == table.Number {
			args = append(args, written)
		}
	case uuid:
		if plainUUID().MatchString(written) {
			args = append(args, written)
		}
	case date, timestamp, instant:
		if value.Kind == table.Date && strings.HasSuffix(written, "Z") == (c.kind == instant) &&
			(c.kind != date || len(written) == len(time.DateOnly)) {
			args = append(args, s.moment(c, written))
		}
	}
	return args
}

// moment spells a date or a timestamp as the server reads it under any settings.
func (s *search) moment(c *column, written string) string {
	if c.kind == date {
		return written
	}
	written = strings.TrimSuffix(written, "Z")
	if len(written) == len(time.DateOnly) {
		written += "T00:00:00"
	}
	if s.dialect == sqldb.SQLServer {
		return written
	}
	return strings.Replace(written, "T", " ", 1)
}

// oneOf is the test that a column equals one of args.
func (s *search) oneOf(c *column, args []any) string {
	name := s.dialect.Quote(c.Name)
	if s.dialect == sqldb.Postgres {
		element := strings.ToLower(c.Type)
		switch c.kind {
		case text:
			name, element = name+"::text", "text"
		case integer:
			element = "int8"
		}
		s.args = append(s.args, args)
		return fmt.Sprintf("%s IN (SELECT unnest(%s::%s[]))", name, s.dialect.Placeholder(len(s.args)), element)
	}
	cast := s.cast(c)
	places := make([]string, len(args))
	for i, arg := range args {
		s.args = append(s.args, arg)
		places[i] = fmt.Sprintf(cast, s.dialect.Placeholder(len(s.args)))
	}
	return name + " IN (" + strings.Join(places, ",") + ")"
}

// cast is the format that turns a parameter into the column's type without ever failing.
func (s *search) cast(c *column) string {
	const oracleTimestamp = `TO_TIMESTAMP(%s, 'YYYY-MM-DD HH24:MI:SS.FF')`
	target := c.Type
	switch {
	case s.dialect == sqldb.Oracle && c.kind == timestamp:
		return oracleTimestamp
	case s.dialect == sqldb.Oracle && c.kind == instant:
		return "FROM_TZ(" + oracleTimestamp + ", '+00:00')"
	case s.dialect != sqldb.SQLServer && s.dialect != sqldb.Trino, c.kind == text, c.kind == padded, c.kind == integer:
		return "%s"
	case target == "DECIMAL":
		target = fmt.Sprintf("DECIMAL(%d, %d)", c.Precision, c.Scale)
	case s.dialect == sqldb.Trino:
		target = strings.Replace(target, "TIMESTAMP", "TIMESTAMP(9)", 1)
	}
	return "TRY_CAST(%s AS " + target + ")"
}
