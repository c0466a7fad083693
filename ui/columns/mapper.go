package columns

import (
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare/mapping"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/picker"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// Mapper is the dialog for sources that have no column name in common. It maps
// the columns of the later sources to those of the first.
type Mapper struct {
	dialog.Base
	// Chosen is given the renames, by source, and closes the dialog once they are saved.
	Chosen func([][]mapping.Match)
	// Match is called if the rows are to be matched instead, and Cancelled if it is left.
	Match, Cancelled func()

	host     screen.Host
	unmapped *review.Unmapped
	rows     []mappedColumn
	list     grid.List
	// problem says why enter did nothing, until the next change.
	problem string
}

// mappedColumn is a column of a later source, and the first source's that it is taken for.
type mappedColumn struct {
	source   int
	from, to *mapping.Column
	// suggested is the match that was proposed for it, if any.
	suggested mapping.Match
}

func (c *mappedColumn) asSuggested() bool { return c.to != nil && c.to.Name == c.suggested.To }

// NewMapper returns the dialog, with the suggestions filled in.
func NewMapper(host screen.Host, u *review.Unmapped) *Mapper {
	m := &Mapper{host: host, unmapped: u}
	for s := 1; s < len(u.Sources); s++ {
		var mapped, rest []mappedColumn
		for _, column := range u.Sources[s].Columns {
			row := mappedColumn{source: s, from: column}
			isOwn := func(match mapping.Match) bool { return match.From == column.Name }
			if at := slices.IndexFunc(u.Sources[s].Matches, isOwn); at >= 0 {
				row.suggested = u.Sources[s].Matches[at]
				row.to = u.Sources[0].Column(row.suggested.To)
			}
			switch {
			case u.Sources[0].Column(column.Name) != nil:
			case row.to != nil:
				mapped = append(mapped, row)
			default:
				rest = append(rest, row)
			}
		}
		m.rows = slices.Concat(m.rows, mapped, rest)
	}
	positions := make([]int, len(m.rows))
	for i := range positions {
		positions[i] = i
	}
	m.list.SetRows(positions, 0)
	return m
}

func (m *Mapper) name(source int) string { return m.unmapped.Job.Sources[source].Name }

func (m *Mapper) current() *mappedColumn { return &m.rows[m.list.Cursor()] }

// Keys implements dialog.Dialog.
func (m *Mapper) Keys() []keys.Group {
	return []keys.Group{{Title: "Mapping columns", Bindings: []keys.Binding{
		{Keys: "enter", Help: "Save the mapping in the job, and compare", Hint: "save and compare", Do: m.compare},
		{Keys: "P", Help: "Pair the rows by matching, with no mapping", Hint: "match instead", Do: m.Match},
		{Keys: "m right space", Help: "Choose the column that it is", Hint: "choose", Do: m.choose},
		{Keys: "x backspace", Help: "Map it to none", Hint: "unmap", Do: func() { m.set(nil) }},
		{Keys: "esc q", Help: "Leave", Hint: "leave", Do: m.leave},
	}}, m.list.Movement()}
}

// Click selects the column on a line of the dialog.
func (m *Mapper) Click(y int) { m.list.Click(y) }

func (m *Mapper) leave() {
	m.Close()
	m.Cancelled()
}

// holder returns the column of the current source that is mapped to one of the first, or nil.
func (m *Mapper) holder(to *mapping.Column) *mappedColumn {
	at := slices.IndexFunc(m.rows, func(c mappedColumn) bool { return c.to == to && c.source == m.current().source })
	if at < 0 {
		return nil
	}
	return &m.rows[at]
}

// set maps the current column, in the place of any other of its source.
func (m *Mapper) set(to *mapping.Column) {
	if other := m.holder(to); other != nil {
		other.to = nil
	}
	m.current().to = to
	m.problem = ""
	m.list.Refit()
}

func (m *Mapper) choose() {
	row := m.current()
	var free, taken []picker.Item
	for _, column := range m.unmapped.Sources[0].Columns {
		item := picker.Item{Label: column.Name, Note: briefly(column), On: column == row.to}
		item.Choose = func() { m.set(column) }
		switch other := m.holder(column); {
		case m.unmapped.Sources[row.source].Column(column.Name) != nil:
		case other == nil || other == row:
			item.Group = "free"
			free = append(free, item)
		default:
			item.Group = "taken"
			taken = append(taken, item)
		}
	}
	menu := picker.New("Which column of "+m.name(0)+" is "+words.Quote(row.from.Name)+"?", append(free, taken...))
	menu.About = []draw.Line{draw.Text(theme.Muted, "It holds ").Add(theme.Plain, examples(row.from))}
	m.host.Open(menu)
}

func (m *Mapper) compare() {
	renames := make([][]mapping.Match, len(m.unmapped.Sources))
	for _, row := range m.rows {
		if row.to != nil {
			renames[row.source] = append(renames[row.source], mapping.Match{From: row.from.Name, To: row.to.Name})
		}
	}
	if !m.unmapped.Aligns(renames) {
		m.problem = "Rows cannot be paired until all the sources share a column; m maps one."
		return
	}
	m.Chosen(renames)
}

func examples(c *mapping.Column) string {
	if len(c.Examples) == 0 {
		return "(empty)"
	}
	return strings.Join(c.Examples, " · ")
}

// briefly is examples for where a name must stay in view beside them.
func briefly(c *mapping.Column) string {
	const most = 36
	if text := []rune(examples(c)); len(text) > most {
		return string(text[:most-1]) + "…"
	}
	return examples(c)
}
