package compare

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/optional"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// GroupOptions declare a repeating group: the columns whose names start with its own, as call.date does with call.
type GroupOptions struct {
	Name string
	// By is the field that pairs its items. Without one, they pair by position.
	By string
	// Optional is set if it is declared for many tables, and so need not be in this one.
	Optional *optional.Setting
}

// InGroup reports whether a column's name puts it in a group.
func InGroup(column, group string) bool {
	return isBelow(table.FoldName(column), table.FoldName(group))
}

func isBelow(path, above string) bool {
	rest, found := strings.CutPrefix(path, above)
	return found && (rest == "" || rest[0] == '.')
}

// GroupsIn returns the declared groups that some columns can be aligned in.
func (o *Options) GroupsIn(names []string) []GroupOptions {
	return slices.DeleteFunc(slices.Clone(o.Groups), func(g GroupOptions) bool {
		if g.By != "" {
			return g.byIn(names) < 0
		}
		return !slices.ContainsFunc(names, func(name string) bool { return InGroup(name, g.Name) })
	})
}

// byIn returns the position of the column that By names, in short or in full, or -1.
func (g GroupOptions) byIn(names []string) int {
	if c := table.FindName(names, g.Name+"."+g.By); c >= 0 {
		return c
	}
	if InGroup(g.By, g.Name) {
		return table.FindName(names, g.By)
	}
	return -1
}

// Unit returns the columns that stand or fall with one: those of its group, or itself.
func (r *Result) Unit(column int) []int { return unitOf(r.Columns, column) }

func unitOf(columns []Column, column int) []int {
	group := columns[column].Group
	if group == "" {
		return []int{column}
	}
	var unit []int
	for c := range columns {
		if columns[c].Group == group {
			unit = append(unit, c)
		}
	}
	return unit
}

// applyGroups marks the columns of what repeats in any source, and of what the options declare.
func (p *plan) applyGroups() error {
	members := map[string][]int{}
	for s, source := range p.sources {
		for c, at := range p.at[s] {
			if at >= 0 && source.Table.Columns[at].Group != "" {
				name := groupName(&source.Table.Columns[at])
				members[name] = append(members[name], c)
			}
		}
	}
	// A group sorts before those inside it, and so gives them its name.
	for _, name := range slices.Sorted(maps.Keys(members)) {
		p.unite(name, members[name])
	}
	for _, group := range p.options.Groups {
		if err := p.declare(group); err != nil {
			return fmt.Errorf("group %s: %w", words.Quote(group.Name), err)
		}
	}
	return nil
}

// prepareGroups sets the alignments, once the key and the checked columns are known.
func (p *plan) prepareGroups(checked []int) {
	// With a field in the key, each item is a row and its fields are columns like any other.
	for _, key := range p.key {
		for _, c := range unitOf(p.columns, key) {
			p.columns[c].Group = ""
			p.columns[c].Aligns = false
		}
	}
	p.alignments = alignmentsOf(p.columns, func(c int) int { return slices.Index(checked, c) })
	for i := range p.alignments {
		for _, place := range p.alignments[i].places[1:] {
			p.checks[place].alignment = &p.alignments[i]
			p.checks[place].alike = false // equal lists may belong to other items
		}
	}
}

// groupName follows a column that was renamed, as from Schedule.Dt to call.date.
func groupName(column *table.Column) string {
	steps := strings.Split(column.Name, ".")
	if InGroup(column.Name, column.Group) || len(steps) == 1 {
		return column.Group
	}
	depth := min(strings.Count(column.Group, ".")+1, len(steps)-1)
	return strings.Join(steps[:depth], ".")
}

// unite makes one group of some columns, of those named after it, and of any group that they are in.
func (p *plan) unite(name string, members []int) {
	folded := table.FoldName(name)
	for c := range p.columns {
		if isBelow(p.columns[c].folded, folded) {
			members = append(members, c)
		}
	}
	if at := slices.IndexFunc(members, func(c int) bool { return p.columns[c].Group != "" }); at >= 0 {
		name = p.columns[members[at]].Group
	}
	for _, member := range members {
		if p.columns[member].Group == name {
			continue
		}
		for _, c := range unitOf(p.columns, member) {
			p.columns[c].Group = name
		}
	}
}

func (p *plan) declare(group GroupOptions) error {
	names := columnNames(p.columns)
	fields := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !InGroup(name, group.Name) })
	if len(fields) == 0 {
		if !slices.ContainsFunc(p.sources, func(s Source) bool { return s.Table.Size() > 0 }) {
			return nil // feeds without rows cannot show their columns
		}
		return fmt.Errorf("no source has a column that starts with %s; %s",
			words.Quote(group.Name+"."), words.Suggest(group.Name, names))
	}
	if group.By != "" {
		by := group.byIn(names)
		if by < 0 {
			return fmt.Errorf("it has no field %s to align by; %s",
				words.Quote(group.By), words.Suggest(group.Name+"."+group.By, fields))
		}
		column := &p.columns[by]
		switch {
		case column.Role == Ignored:
			return fmt.Errorf("column %s is ignored, so it cannot align the items; compare it", words.Quote(column.Name))
		case column.Group != "" && column.folded != table.FoldName(column.Group) && nests(column.Group, group.Name):
			return fmt.Errorf("what repeats around %s is %s; name that as the group, or explode it first",
				words.Quote(column.Name), words.Quote(column.Group))
		}
		column.Aligns = true
	}
	p.unite(group.Name, nil)
	return nil
}

// nests reports whether one of two groups is inside the other.
func nests(a, b string) bool { return InGroup(a, b) != InGroup(b, a) }
