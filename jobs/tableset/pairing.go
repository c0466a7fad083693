package tableset

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/bucket"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/sources"
)

// group is the members that are one table. No two are of one source.
type group struct {
	name    string
	members []*member
}

func (g *group) isTable() bool { return g.members[0].NoTable == "" }

func (g *group) isView() bool {
	return !slices.ContainsFunc(g.members, func(m *member) bool { return !m.View })
}

// isApartFrom reports whether no source has both.
func (g *group) isApartFrom(other *group) bool {
	return !clash(slices.Concat(g.members, other.members))
}

func (g *group) pair() *job.Pair {
	p := &job.Pair{Name: g.name, Locations: map[string]*sources.Location{}}
	for _, m := range g.members {
		location := m.Location
		if location.NoTable != "" {
			location.NoTable = g.name
		}
		p.Locations[m.of.source.Name] = &location
	}
	return p
}

// pairUp returns the tables of all the sources, in the order of their names.
func pairUp(held holdings) []*group {
	var all []*member
	for _, h := range held {
		all = append(all, h.members...)
	}
	agreeOnTables(all)
	agreeOnBytes(all)
	keepDates(all)
	groups := joinLeftovers(split(all, 0), len(held))
	sortGroups(groups)
	makeUnique(groups)
	sortGroups(groups)
	return groups
}

func sortGroups(groups []*group) {
	slices.SortStableFunc(groups, func(a, b *group) int { return ByName(a.name, b.name) })
}

// agreeOnTables takes a file that reads like prose for a table, if only other sources have one of its name:
// people.txt, with a name on each line, beside people.csv.
func agreeOnTables(all []*member) {
	tables := map[string][]*member{}
	for _, m := range all {
		if m.NoTable == "" {
			tables[m.key(0)] = append(tables[m.key(0)], m)
		}
	}
	for _, m := range all {
		if m.NoTable == "" || sources.Stem(m.NoTable) == m.NoTable {
			continue
		}
		asTable := *m
		asTable.NoTable = ""
		alike := tables[asTable.key(0)]
		isRival := func(other *member) bool {
			return other.of == m.of || other.key(withExtension) == asTable.key(withExtension) && !other.flat
		}
		if alike != nil && !slices.ContainsFunc(alike, isRival) {
			m.NoTable = ""
		}
	}
}

// agreeOnBytes has a file compared by its bytes in every source, if in one it is no table.
func agreeOnBytes(all []*member) {
	noTables := map[string]bool{}
	for _, m := range all {
		if m.NoTable != "" {
			noTables[squash(m.spell(0))] = true
		}
	}
	for _, m := range all {
		isFile := m.of.shape != sources.Plain && !m.Parts && m.Sheet+m.Table == "" && m.Fault == nil
		if len(noTables) > 0 && isFile && noTables[squash(m.spell(withExtension))] {
			m.NoTable = m.spell(withExtension)
		}
	}
}

// split groups members by their names with some details. Where that makes one
// of two tables of a source, it goes on with a detail that tells them apart.
func split(members []*member, d detail) (groups []*group) {
	for _, alike := range bucket.By(members, func(m *member) string { return m.key(d) }) {
		if !clash(alike) {
			groups = append(groups, &group{name: nameOf(alike, d), members: alike})
		} else if more := tellingDetail(alike, d); more != 0 {
			groups = append(groups, split(alike, d|more)...)
		} else {
			for _, m := range alike {
				groups = append(groups, &group{name: m.spell(d), members: []*member{m}})
			}
		}
	}
	return groups
}

func bySource(members []*member) [][]*member {
	return bucket.By(members, func(m *member) string { return m.of.source.Name })
}

// clash reports whether two members are of one source.
func clash(members []*member) bool { return len(bySource(members)) < len(members) }

// tellingDetail returns the first further one in which two members of a source differ, or 0.
func tellingDetail(members []*member, d detail) detail {
	for more := detail(1); more < pastDetails; more <<= 1 {
		for _, own := range bySource(members) {
			if len(bucket.By(own, func(m *member) string { return m.key(d | more) })) > 1 {
				return more
			}
		}
	}
	return 0
}

// nameOf chooses among their spellings, in a way that does not depend on the order of the sources.
func nameOf(members []*member, d detail) string {
	if at := slices.IndexFunc(members, func(m *member) bool { return m.alias != "" }); at >= 0 {
		return members[at].alias
	}
	return slices.MinFunc(spellings(members, d), plainer)
}

// joinLeftovers pairs the tables that some of n sources lack, where one has a schema for the
// other's folder, or has no way to say what leads to it: sales/orders with sales.orders, or with orders.
func joinLeftovers(groups []*group, n int) []*group {
	leftovers := func() []*group {
		return slices.DeleteFunc(slices.Clone(groups), func(g *group) bool {
			return len(g.members) == 0 || len(g.members) == n || !g.isTable()
		})
	}
	join := func(kept, other *group) {
		if kept.isApartFrom(other) {
			kept.members = append(kept.members, other.members...)
			other.members = nil
		}
	}
	fullName := func(g *group) string { return squash(strings.ReplaceAll(g.name, ".", "/")) }
	for _, alike := range bucket.By(leftovers(), fullName) {
		slices.SortStableFunc(alike, func(a, b *group) int { return plainer(a.name, b.name) })
		for _, other := range alike[1:] {
			join(alike[0], other)
		}
	}
	for _, alike := range bucket.By(leftovers(), func(g *group) string { return squash(g.members[0].leaf()) }) {
		if flat := slices.IndexFunc(alike, (*group).isFlat); len(alike) == 2 && flat >= 0 {
			join(alike[flat], alike[1-flat])
		}
	}
	for _, alike := range underOtherSchemas(leftovers()) {
		if _, name := alike[0].fileSchema(); !clash(membersOf(alike)) {
			alike[0].name = name
			for _, other := range alike[1:] {
				join(alike[0], other)
			}
		}
	}
	return slices.DeleteFunc(groups, func(g *group) bool { return len(g.members) == 0 })
}

func membersOf(groups []*group) (members []*member) {
	for _, g := range groups {
		members = append(members, g.members...)
	}
	return members
}

// fileSchema cuts the name of a file such as sales.orders in two. Other tables have no such schema.
func (g *group) fileSchema() (schema, name string) {
	leaf := g.members[0].leaf()
	schema, found := strings.CutSuffix(g.name, "."+leaf)
	if !found || strings.ContainsAny(schema, "./") || g.members[0].flat {
		return "", g.name
	}
	return schema, leaf
}

// underOtherSchemas returns together the tables whose names differ only by a schema in that of a file.
// What comes before a dot is taken for one against a bare name, or if several files have it.
func underOtherSchemas(groups []*group) [][]*group {
	files := map[string]int{}
	for _, g := range groups {
		schema, _ := g.fileSchema()
		files[schema]++
	}
	isBare := func(g *group) bool {
		schema, _ := g.fileSchema()
		return schema == ""
	}
	isDoubtful := func(g *group) bool {
		schema, _ := g.fileSchema()
		return files[schema] == 1
	}
	buckets := bucket.By(groups, func(g *group) string {
		_, name := g.fileSchema()
		return squash(name)
	})
	buckets = slices.DeleteFunc(buckets, func(alike []*group) bool {
		return len(alike) == 1 || !slices.ContainsFunc(alike, isBare) && slices.ContainsFunc(alike, isDoubtful)
	})
	for _, alike := range buckets {
		slices.SortStableFunc(alike, func(a, b *group) int { return plainer(a.name, b.name) })
	}
	return buckets
}

// isFlat reports whether it has a bare name, in sources that have no folders.
func (g *group) isFlat() bool {
	return squash(g.name) == squash(g.members[0].leaf()) &&
		!slices.ContainsFunc(g.members, func(m *member) bool { return !m.flat })
}

// makeUnique numbers the names that fold alike, since ids and suppressions go by that form.
func makeUnique(groups []*group) {
	taken := map[string]bool{}
	for _, g := range groups {
		g.name = cmp.Or(strings.TrimSpace(words.Printable(g.name)), "(unnamed)")
		taken[table.FoldName(g.name)] = true
	}
	for _, alike := range bucket.By(groups, func(g *group) string { return table.FoldName(g.name) }) {
		n := 1
		for _, g := range alike[1:] {
			for name := g.name; taken[table.FoldName(g.name)]; {
				n++
				g.name = fmt.Sprintf("%s (%d)", name, n)
			}
			taken[table.FoldName(g.name)] = true
		}
	}
}
