package tableset

import (
	"cmp"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources"
)

// detail is a set of the things that a name leaves out, until two tables of one source need them.
type detail uint8

const (
	withSchema detail = 1 << iota
	withDate
	withExtension
	withSpacing
	withCase
	// pastDetails follows the last.
	pastDetails
)

// spell returns the name of a table, with some details.
func (m *member) spell(d detail) string {
	if m.alias != "" {
		return m.alias
	}
	if m.NoTable != "" {
		d |= withExtension
	}
	if m.dated {
		d |= withDate
	}
	names := make([]string, len(m.Steps))
	for i, step := range m.Steps {
		names[i] = spellStep(step, d)
		if step.Kind == sources.TableStep && m.Far && d&withSchema != 0 {
			names[i] = m.Schema + "." + names[i]
		}
	}
	return strings.Join(names, "/")
}

func spellStep(step sources.Step, d detail) string {
	name, extension := step.Name, ""
	if step.Kind == sources.FileStep {
		name = sources.Stem(name)
		if d&withExtension != 0 {
			extension = step.Name[len(name):]
		} else {
			name = withoutUsualSchema(name)
		}
	}
	isOnDisk := step.Kind == sources.FileStep || step.Kind == sources.FolderStep
	if isOnDisk && d&withDate == 0 && !strings.Contains(name, "=") {
		name = undated(name)
	}
	return name + extension
}

// withoutUsualSchema drops from a file's name the schema that a server gives a table unless it is told another.
func withoutUsualSchema(name string) string {
	schema, rest, _ := strings.Cut(name, ".")
	if schema = strings.ToLower(schema); rest != "" && (schema == "dbo" || schema == "public") {
		return rest
	}
	return name
}

// key is alike for the tables that pair, when they are told apart by some details.
func (m *member) key(d detail) string {
	key := m.spell(d)
	switch {
	case d&withCase != 0:
	case d&withSpacing != 0:
		key = table.FoldName(key)
	default:
		key = squash(key)
	}
	if m.NoTable != "" {
		return "\x00" + key
	}
	return key
}

// squash makes one of order_items, Order Items and OrderItems.
func squash(name string) string { return strings.ReplaceAll(table.FoldName(name), " ", "") }

// plainer orders the spellings of a name, whichever sources have them: words apart first, and then lower case.
func plainer(a, b string) int {
	gaps := func(name string) int { return strings.Count(table.FoldName(name), " ") }
	return cmp.Or(gaps(b)-gaps(a), strings.Compare(b, a))
}
