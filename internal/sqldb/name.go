package sqldb

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
)

// Table finds the table or view that a user named, and returns its quoted name.
// The name means what it would in the server's own SQL. Where that is nothing,
// it means the one table that differs from it only in letter case.
func (c *Conn) Table(ctx context.Context, name string) (string, error) {
	typed, folded := c.Dialect.splitName(name)
	quoted := c.Dialect.Quote(folded...)
	err := c.Query(ctx, "SELECT * FROM "+quoted+" WHERE 1 = 0", nil, new(listing))
	var f *failure
	if !errors.As(err, &f) || f.fault > noDatabase {
		return quoted, err
	}
	var all listing
	if c.Query(ctx, c.Dialect.tables, nil, &all) != nil {
		return "", err
	}
	exact, loose, known := all.find(c.Dialect, strings.Join(typed, "."))
	switch {
	case len(exact) == 1 && exact[0] != quoted:
		return exact[0], nil
	case len(loose) == 1 && loose[0] != quoted:
		return loose[0], nil
	case len(loose) > 1:
		return "", fmt.Errorf("%s: the table %s could be %s; write one of these",
			c.Name, words.Quote(name), words.Printable(strings.Join(loose, " or ")))
	case f.fault == noTable && len(loose) == 0 && len(known) > 0 && len(typed) < 3:
		return "", fmt.Errorf("%s: there is no table %s; %s", c.Name, words.Quote(name), words.Suggest(name, known))
	}
	return "", err
}

var namePart = words.Pattern(`^\s*("(?:[^"]|"")+"|` + "`(?:[^`]|``)+`" + `|\[(?:[^\]]|\]\])+\]|[^.]+?)\s*(?:\.|$)`)

// splitName divides a name at the dots outside quotes. It returns the parts as
// typed, and as the server would read them.
func (d *Dialect) splitName(name string) (typed, folded []string) {
	for rest := name; rest != ""; {
		found := namePart().FindStringSubmatch(rest)
		if found == nil {
			return []string{name}, []string{name}
		}
		part, read := found[1], found[1]
		if last := len(part) - 1; last > 1 && slices.Contains([]string{`""`, "``", "[]"}, part[:1]+part[last:]) {
			part = strings.ReplaceAll(part[1:last], part[last:]+part[last:], part[last:])
			read = part
		} else if d.fold != nil {
			read = d.fold(part)
		}
		typed = append(typed, part)
		folded = append(folded, read)
		rest = rest[len(found[0]):]
	}
	return typed, folded
}

// listing receives a small result as text.
type listing [][]string

func (*listing) Columns([]Column) error { return nil }

func (l *listing) Text(row [][]byte) error {
	values := make([]driver.Value, len(row))
	for i := range row {
		values[i] = row[i]
	}
	return l.Values(values)
}

func (l *listing) Values(row []driver.Value) error {
	texts := make([]string, len(row))
	for i, value := range row {
		if bytes, ok := value.([]byte); ok {
			value = string(bytes)
		}
		texts[i] = fmt.Sprint(value)
	}
	*l = append(*l, texts)
	return nil
}

// find looks for a name in the result of Dialect.tables. It returns the quoted
// tables that have the name exactly and in any case, and all names.
func (l *listing) find(d *Dialect, wanted string) (exact, loose, known []string) {
	for _, row := range *l {
		schema, name, nearby := row[0], row[1], row[2] == "1"
		names := []string{schema + "." + name}
		if nearby {
			names = append(names, name)
		}
		if slices.Contains(names, wanted) {
			exact = append(exact, d.Quote(schema, name))
		}
		if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) }) {
			loose = append(loose, d.Quote(schema, name))
		}
		if strings.Contains(wanted, ".") {
			names = names[:1]
		}
		known = append(known, names[len(names)-1])
	}
	slices.Sort(known)
	return exact, loose, known
}
