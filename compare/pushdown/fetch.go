package pushdown

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/sqldb"
)

// fetchStatement selects what database.Server.FetchBySource takes: the rows of every key
// class that is not discarded, and one row that counts the classes that are. Being
// one statement, it cannot count a row that it did not compare.
func (p *Plan) fetchStatement() string {
	var selected, joined []string
	for s, member := range p.server.Members {
		selected = append(selected, numbered(fmt.Sprintf("r.s%d_", s+1), len(member.Names))...)
	}
	for _, class := range numbered("k", len(p.key)) {
		joined = append(joined, fmt.Sprintf("r.%s = c.%[1]s", class))
	}
	// PostgreSQL never runs a full join as a nested loop, however few rows it expects.
	join, only := "RIGHT JOIN", ""
	if p.sql == sqldb.Postgres {
		join, only = "FULL JOIN", "\nWHERE coalesce(c.classes, 0) > 0"
	}
	counts := append([]string{"c.classes"}, numbered("c.respelled", len(p.respellable()))...)
	columns := []string{
		"CASE WHEN c.k1 IS NULL THEN 0 ELSE r.source END AS source",
		strings.Join(selected, ", "),
		strings.Join(counts, ", "),
	}
	on := strings.Join(joined, " AND ")
	from := fmt.Sprintf("%s r\n%s %s c ON %s", nested(p.everyRow()), join, nested(p.classes()), on)
	return selecting(columns, from) + only
}

// everyRow selects the rows of all sources with their key classes. Each source
// has columns of its own, so no value is converted to another's type.
func (p *Plan) everyRow() string {
	var branches []string
	for s, member := range p.server.Members {
		selected := append([]string{fmt.Sprintf("%d AS source", s+1)}, p.keyClasses(s)...)
		for other, owner := range p.server.Members {
			values := slices.Repeat([]string{"NULL"}, len(owner.Names))
			for i := range values {
				if other == s {
					values[i] = owner.Names[i]
				} else if s == 0 && other > 1 && p.sql == sqldb.Postgres {
					// It settles types pair by pair, and would make text of two nulls.
					values[i] = fmt.Sprintf("(SELECT %s FROM %s LIMIT 0)", owner.Names[i], owner.From)
				}
				values[i] += fmt.Sprintf(" AS s%d_%d", other+1, i+1)
			}
			selected = append(selected, strings.Join(values, ", "))
		}
		branches = append(branches, selecting(selected, member.From))
	}
	return strings.Join(branches, "\nUNION ALL\n")
}

// classes selects each key class that must be fetched, and one row with a null class for all the others.
func (p *Plan) classes() string {
	n := len(p.sources)
	keys := numbered("k", len(p.key))
	groups := p.groups()
	respellable := p.respellable()
	var branches []string
	for s, member := range p.server.Members {
		selected := append([]string{fmt.Sprintf("%d AS source_bit", uint64(1)<<s)}, p.keyClasses(s)...)
		for i, group := range groups {
			selected = append(selected, fmt.Sprintf("%s AS digest%d", p.digest(group, s), i+1))
		}
		for i, c := range respellable {
			length := "CAST(NULL AS INTEGER)"
			if c.In.Has(s) {
				length = "length(" + c.fields[s].Text + ")"
			}
			selected = append(selected, fmt.Sprintf("%s AS length%d", length, i+1))
		}
		branches = append(branches, selecting(selected, member.From))
	}

	// Only one of each of n powers of two adds up to n ones.
	identical := fmt.Sprintf("count(*) = %d AND sum(source_bit) = %d", n, uint64(1)<<n-1)
	for _, digest := range numbered("digest", len(groups)) {
		identical += fmt.Sprintf(" AND min(%s) = max(%[1]s)", digest)
	}
	judged := append(slices.Clone(keys), identical+" AS identical")
	outer := []string{}
	for _, key := range keys {
		outer = append(outer, fmt.Sprintf("CASE WHEN NOT identical THEN %s END AS %[1]s", key))
	}
	outer = append(outer, "count(*) AS classes")
	for i := range respellable {
		// Two ways to write one value differ in their zeros, and so in length.
		judged = append(judged, fmt.Sprintf("min(length%d) < max(length%[1]d) AS respelled%[1]d", i+1))
		outer = append(outer, fmt.Sprintf("count(*) FILTER (WHERE respelled%d) AS respelled%[1]d", i+1))
	}
	byKey := "\nGROUP BY " + strings.Join(numbered("", len(keys)), ", ")
	digests := strings.Join(branches, "\nUNION ALL\n")
	judgements := selecting(judged, nested(digests)+" digested") + byKey
	return selecting(outer, nested(judgements)+" judged") + byKey
}

func (p *Plan) keyClasses(source int) (classes []string) {
	for i, c := range p.key {
		classes = append(classes, fmt.Sprintf("%s AS k%d", p.keyClass(c, source), i+1))
	}
	return classes
}

// groups divides the columns by the sources that have them.
func (p *Plan) groups() (groups [][]*column) {
	at := map[compare.SourceSet]int{}
	for _, c := range slices.Concat(p.key, p.checked) {
		if _, known := at[c.In]; !known {
			at[c.In] = len(groups)
			groups = append(groups, nil)
		}
		groups[at[c.In]] = append(groups[at[c.In]], c)
	}
	return groups
}

func (p *Plan) respellable() []*column {
	return slices.DeleteFunc(slices.Clone(p.checked), func(c *column) bool { return !c.byValue })
}

// digest is the SHA-256 of a source's cells in a group, written so that no two
// lists of cells give the same text. It is null if the source lacks them.
func (p *Plan) digest(group []*column, source int) string {
	if !group[0].In.Has(source) {
		if p.sql == sqldb.Postgres {
			return "NULL::text"
		}
		return "NULL"
	}
	var cells []string
	for _, c := range group {
		field := c.fields[source]
		cell := field.Stored
		if c.byValue {
			cell = field.Shortest
		} else if c.mixed {
			cell = field.Text
		}
		cells = append(cells, cell)
	}
	cells = append(cells, p.doubt(group, source)...)
	if p.sql == sqldb.Postgres {
		row := strings.Join(cells, ", ")
		return fmt.Sprintf(`encode(sha256(convert_to(ROW(%s)::text, 'UTF8')), 'base64') COLLATE "C"`, row)
	}
	var arrays []string
	for some := range slices.Chunk(cells, batchSize) {
		arrays = append(arrays, "ARRAY["+strings.Join(some, ", ")+"]")
	}
	return fmt.Sprintf("sha256(to_utf8(json_format(CAST(%s AS JSON))))", strings.Join(arrays, " || "))
}

// doubt is one more cell for a group in which some text may not be what reading
// gives. Where it is not, the cell differs from every other source's.
func (p *Plan) doubt(group []*column, source int) []string {
	var needed bool
	exact := []string{"TRUE"}
	for _, c := range group {
		for s := range c.In.All() {
			if condition := c.fields[s].Exact; c.mixed && condition != "" {
				needed = true
				if s == source {
					exact = append(exact, condition)
				}
			}
		}
	}
	if !needed {
		return nil
	}
	return []string{fmt.Sprintf("CASE WHEN NOT (%s) THEN 'only in %d' END", strings.Join(exact, " AND "), source+1)}
}

func selecting(values []string, from string) string {
	return "SELECT " + strings.Join(values, ",\n  ") + "\nFROM " + from
}

// nested does not indent, since a user's query may hold a string of several lines.
func nested(statement string) string { return "(\n" + statement + "\n)" }

func numbered(prefix string, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprint(prefix, i+1)
	}
	return names
}
