// Package pushdown has PostgreSQL or Trino discard the rows that are identical in
// all sources. Package compare judges the rest, and gets the answer that it would
// have got from every row.
//
// SQL never decides that two things differ, or that two keys are equal. It sorts
// rows into classes of keys that might be equal, and drops a class only if it has
// one row from each source and these have the same bytes. A census of each source
// then stands in for the dropped rows wherever all rows count: in spellings and totals.
package pushdown

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/database"
)

// Source is a member of the server as the comparison sees it.
type Source struct {
	// Source has the columns after any renaming, and no rows.
	compare.Source
	// From gives the member's column behind each of those.
	From []int
	// Nulls are the texts that it writes for an empty cell.
	Nulls []string
}

// Plan is the SQL for one comparison.
type Plan struct {
	server  *database.Server
	sql     *sqldb.Dialect
	sources []Source
	options compare.Options
	// nulls are those of all the sources.
	nulls        []string
	zones        []table.Zone
	key, checked []*column
}

// column is one that at least two sources have, and that is not ignored.
type column struct {
	compare.Correspondence
	number int
	// fields and places go by source. A source that lacks the column has no field.
	fields []*database.Field
	places []int
	// mixed is set if the sources store it in different ways.
	mixed bool
	// byValue is set if its cells are identical even when they are respelled.
	byValue bool
	// loose is set for a key column whose numbers and dates SQL cannot tell apart.
	loose bool
}

// New plans a comparison of the server's members. It fails with compare.Unproven
// if the server could not be trusted to get it right.
func New(server *database.Server, sources []Source, options compare.Options) (*Plan, error) {
	p := &Plan{server: server, sql: server.Dialect, sources: sources, options: options}
	var headings []compare.Source
	for s, source := range sources {
		headings = append(headings, source.Source)
		for _, null := range source.Nulls {
			p.nulls = append(p.nulls, strings.TrimSpace(null))
		}
		for i, field := range server.Members[s].Fields {
			if field.Storage == "" {
				name := server.Members[s].Names[i]
				return nil, unproven("column %s has a type (%s) that tieout cannot compare in SQL", name, field.Declared)
			}
		}
	}
	p.zones = compare.Zones(headings)
	if len(p.zones) > 1 {
		return nil, unproven("the sources have different time zones, so that the same time is not the same instant")
	}
	columns, err := compare.Correspond(headings, options)
	if err != nil {
		return nil, err
	}
	for number, correspondence := range columns {
		if correspondence.Role == compare.Ignored || correspondence.In.Len() < 2 {
			continue
		}
		c := p.newColumn(number, correspondence)
		if err := p.admit(c); err != nil {
			return nil, err
		}
		if c.Role == compare.KeyPart {
			p.key = append(p.key, c)
		} else {
			p.checked = append(p.checked, c)
		}
	}
	return p, nil
}

func unproven(format string, values ...any) error {
	return compare.Unproven(words.Printable(fmt.Sprintf(format, values...)))
}

func (p *Plan) newColumn(number int, correspondence compare.Correspondence) *column {
	c := &column{
		Correspondence: correspondence,
		number:         number,
		fields:         make([]*database.Field, len(p.sources)),
		places:         make([]int, len(p.sources)),
	}
	oneType, scaled := true, false
	for s := range c.In.All() {
		c.places[s] = p.sources[s].From[c.At[s]]
		c.fields[s] = &p.server.Members[s].Fields[c.places[s]]
		first := c.fields[c.In.First()]
		c.mixed = c.mixed || c.fields[s].Storage != first.Storage
		oneType = oneType && c.fields[s].Type == first.Type
		scaled = scaled || c.fields[s].Scaled
	}
	kind := c.fields[c.In.First()].Type
	// A null such as 0 is one only as it is written, and so is a key that turns out to be text.
	c.byValue = oneType && (kind == table.TypeNumber || kind == table.TypeDate) && (c.mixed || scaled) &&
		c.Role == compare.Compared && !c.Text && !p.options.Strict && len(nullsHeld(p.nulls, c.fields[c.In.First()])) == 0
	return c
}

// admit refuses a column whose cells SQL cannot write, if anything depends on them.
func (p *Plan) admit(c *column) error {
	name := words.Quote(c.Name)
	isKey := c.Role == compare.KeyPart
	for s := range c.In.All() {
		field := c.fields[s]
		sameNulls := table.NullsOf(p.sources[s].Nulls) == table.NullsOf(p.sources[c.In.First()].Nulls)
		switch {
		case isKey && (field.Text == "" || field.Exact != "" && len(nullsHeld(p.nulls, field)) > 0):
			return unproven("key column %s has a type (%s) that tieout cannot align in SQL", name, field.Declared)
		case field.Text != "":
		case c.mixed:
			return unproven("column %s has a type (%s) that SQL cannot compare with the other sources'", name, field.Declared)
		case !sameNulls:
			return unproven("the sources have different nulls, which SQL cannot find in column %s", name)
		}
	}
	return p.admitConversion(c)
}

// nullsHeld returns the nulls that could be usual cells of a typed field.
func nullsHeld(nulls []string, field *database.Field) []string {
	return slices.DeleteFunc(slices.Clone(nulls), func(null string) bool { return !field.Holds([]byte(null)) })
}

// Explain returns the statements that Run sends when it finds nothing unusual.
func (p *Plan) Explain() string {
	var text strings.Builder
	show := func(comment, statement string) { fmt.Fprintf(&text, "-- %s\n%s;\n\n", comment, statement) }
	if p.sql == sqldb.Postgres {
		show("Compiling these expressions takes longer than it saves.", withoutJIT)
	}
	for s, source := range p.sources {
		c := p.newCensus(s)
		show(fmt.Sprintf("Source %s: its rows, and its typed cells.", source.Name), c.typedStatement())
		for _, batch := range c.batches() {
			show(fmt.Sprintf("Source %s: how its text is spelled.", source.Name), c.textStatement(batch))
		}
	}
	show("The rows that are not identical in all sources, and a count of those that are.", p.fetchStatement())
	shown := strings.TrimSuffix(text.String(), "\n")
	for _, member := range p.server.Members {
		shown = sqldb.HideQuoted(shown, member.From)
	}
	return shown
}

const withoutJIT = "SELECT set_config('jit', 'off', true)"

// Run returns the rows of each member that were not discarded, with its census.
func (p *Plan) Run(ctx context.Context) ([]*table.Table, *compare.Discarded, error) {
	discarded := &compare.Discarded{Engine: "trino", Respelled: map[int]int{}}
	if p.sql == sqldb.Postgres {
		discarded.Engine = "postgres"
		if _, err := p.server.Texts(ctx, withoutJIT); err != nil {
			return nil, nil, err
		}
	}
	censuses := make([]*table.Census, len(p.sources))
	for s := range censuses {
		var err error
		if censuses[s], err = p.newCensus(s).take(ctx); err != nil {
			return nil, nil, err
		}
	}
	for _, c := range p.key {
		if err := c.judgeKey(censuses, p.zones != nil); err != nil {
			return nil, nil, err
		}
	}
	tables, counts, err := p.server.FetchBySource(ctx, p.fetchStatement())
	if err != nil {
		return nil, nil, err
	}
	if len(counts) > 0 {
		discarded.Rows = counts[0]
		for i, c := range p.respellable() {
			discarded.Respelled[c.number] = counts[1+i]
		}
	}
	discarded.Examples = p.examples(censuses)
	for s, t := range tables {
		if err == nil {
			err = attach(ctx, t, censuses[s], discarded.Rows)
		}
	}
	if err != nil {
		for _, t := range tables {
			_ = t.Close() // it only frees temporary files
		}
	}
	return tables, discarded, err
}

// attach gives a table its census, if the two account for the same rows. They may
// not where the server has no snapshots, or a query gives other rows each time.
func attach(ctx context.Context, t *table.Table, census *table.Census, discarded int) error {
	fetched := 0
	err := t.Scan(ctx, 1, func(_, _ int, block *table.Block) error {
		fetched += len(block.Rows)
		return nil
	})
	if err == nil && discarded+fetched != census.Rows {
		return unproven("%s changed between two statements", t.Parts[0].Origin)
	}
	t.Census = census
	for c, figures := range census.Columns {
		for _, figure := range figures {
			if !figure.InList && len(figure.Cell.Bytes) > 0 {
				t.Columns[c].Types = t.Columns[c].Types.With(figure.Cell.Type)
			}
		}
	}
	return err
}

// examples picks from the censuses the kinds of cell that every source may have,
// since only those can be in a discarded row.
func (p *Plan) examples(censuses []*table.Census) map[int][][]table.Cell {
	examples := map[int][][]table.Cell{}
	for _, c := range slices.Concat(p.key, p.checked) {
		holders := map[string]compare.SourceSet{}
		for s := range c.In.All() {
			for _, figure := range censuses[s].Columns[c.places[s]] {
				holders[figure.Class] |= 1 << s
			}
		}
		for s := range c.In.All() {
			for _, figure := range censuses[s].Columns[c.places[s]] {
				held := holders[figure.Class]
				if held.First() != s {
					continue
				}
				if cells := c.inEverySource(figure.Cell, held); cells != nil {
					examples[c.number] = append(examples[c.number], cells)
				}
			}
		}
	}
	return examples
}

// inEverySource returns a cell's bytes as each source would store them, or nil if one has no such cell.
func (c *column) inEverySource(cell table.Cell, holders compare.SourceSet) (cells []table.Cell) {
	for s := range c.In.All() {
		if !holders.Has(s) && (!c.mixed || !c.fields[s].Holds(cell.Bytes)) {
			return nil
		}
		cells = append(cells, cell)
		if c.mixed {
			cells[len(cells)-1].Type = c.fields[s].Cell(string(cell.Bytes)).Type
		}
	}
	return cells
}
