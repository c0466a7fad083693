package compare

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/tieout-dev/tieout/internal/a1"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/spelling"
)

// plan is what is settled before rows are read: which columns correspond, the
// role of each, and how each source's cells become values.
type plan struct {
	sources []Source
	options Options
	all     SourceSet
	// typed are the workbooks whose types and formats are compared: none, or several.
	typed SourceSet
	// formulas are the same, if their formulas are compared too. unreadable is set if
	// one could not be decoded, so that no two cells are known to be equal by their bytes.
	formulas   SourceSet
	unreadable bool
	// zones are the different ones that the sources have.
	zones []table.Zone

	columns  []Column
	at       [][]int           // by source and column: its place in the table, or -1
	readings [][]table.Reading // by source and column

	// ignoredOutside are the ignored names that are no columns.
	ignoredOutside []string

	key       []int
	wholeRows bool
	// guessed is set until a pass confirms a guessed key, and declaredBy has the source of a declared one.
	guessed    *keyGuess
	declaredBy SourceSet
	textKeys   []int // key columns that turned out to need comparing as text
	notes      []note.Note

	// matching is set if the rows that no key pairs are matched.
	matching *matchPlan
	// currencyColumns are the amounts, by source and column, that are matched only in their own currency.
	currencyColumns [][2]int

	surveys       []*spelling.Survey // by source
	spellingNotes [][]note.Note      // by column

	// recased are the columns in which a pass has met true against True.
	recased []int

	// Set by prepare.
	sightings  []sighting // by column
	checks     []check
	alignments []alignment
	views      [][]*view // by source and part
	// unchecked are the key and ignored columns that every source has.
	unchecked []int
	// judged are the checked columns, and then those. judgesAll is set if every
	// source has just these, and judging a row leaves them in the worker's cells.
	judged    []int
	judgesAll bool
	// alike has a bit for each of the first 64 checks that is. keyPlaces has those of the key
	// among the judged columns, if there are two sources and identical cells there prove one key.
	alike, keyPlaces uint64
	// watched has the places of the checks that are.
	watched []int
	// sampled marks the columns that some source has not surveyed whole.
	sampled []bool
	// keyKinds has the kinds of value that each part of the key has held.
	keyKinds []atomic.Uint32
	// settled are the readings with each undecided spelling taken one way, and the other.
	settled [2][][]table.Reading
	// doubtfulKey are the key columns that are undecided in some sources only.
	doubtfulKey []int
}

// check is a column whose cells are judged.
type check struct {
	column int
	in     SourceSet
	// alike is set when all sources read the column the same way. Only then do
	// equal bytes prove equal values.
	alike bool
	// stored is set when a cell's type and format matter as well as its bytes.
	stored bool
	// booleans is set when some source has typed booleans in the column.
	booleans bool
	// zoned is set when its timestamps are placed by their sources' zones.
	zoned bool
	// lists is set when some source has lists in it.
	lists bool
	// undecided is set when some source has two possible spellings.
	undecided bool
	// sampled is set when its spelling is a guess, and watched if even its identical cells are then looked at.
	sampled, watched bool
	tolerance        *table.Tolerance
	// alignment is set if another column pairs the items of its lists.
	alignment *alignment
}

// view is how the engine reads the rows of one part of one source.
type view struct {
	source, part int
	origin       table.Origin
	// The projections onto the key, the checked columns, those and then the unchecked ones, and all columns.
	key, checked, judged, all *table.Projection
	usualKeys                 table.UsualKeys
	// Rows of one shape are identical if their bytes are.
	shape int
	// frame is set if its formulas are compared.
	frame *a1.Frame
	// carried is the day of the run that first had its rows, if that is an earlier one.
	carried string
	// rejected names the fields of its rows, if those are rejected ones.
	rejected []string
}

// row is one source's row. It has no view if the source lacks it.
type row struct {
	view  *view
	bytes []byte
	line  int
}

// set copies the fields one by one, which avoids a slow copy through the stack.
func (r *row) set(other *row) { r.view, r.bytes, r.line = other.view, other.bytes, other.line }

func newPlan(sources []Source, options Options) (*plan, error) {
	p := &plan{sources: withColumns(sources, options), options: options, all: allSources(len(sources))}
	p.zones = Zones(sources)
	for s, source := range sources {
		if source.Table.Workbook && !options.ValuesOnly {
			p.typed |= 1 << s
		}
	}
	if p.typed.Len() < 2 {
		p.typed = 0
	}
	if options.ComparesFormulas() {
		p.formulas = p.typed
		p.unreadable = p.typed != 0 && slices.ContainsFunc(sources, hasUnreadableFormulas)
	}
	p.matchColumns()
	for _, step := range []func() error{p.applyKey, p.applyIgnore, p.applyColumnOptions, p.applyGroups} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// withColumns gives a feed that has no records, and so cannot show its columns,
// those of the other sources.
func withColumns(sources []Source, options Options) []Source {
	var names []string
	// The feeds' own order and spelling come before those of rules.
	for _, partial := range []bool{false, true} {
		for _, source := range sources {
			for i, at := range table.MatchNames(names, source.Table.Names()) {
				if at < 0 && source.Partial == partial {
					names = append(names, source.Table.Columns[i].Name)
				}
			}
		}
	}
	if names == nil {
		names = slices.Concat(options.Key, options.Ignore)
		for _, column := range options.Columns {
			names = append(names, column.Name)
		}
	}
	sources = slices.Clone(sources)
	for s, source := range sources {
		if t := source.Table; (len(t.Columns) == 0 || source.Partial) && t.Size() == 0 {
			sources[s].Table, sources[s].Computed = emptyWith(t, names), nil
		}
	}
	return sources
}

// emptyWith returns a table with some columns, and all else that one without rows has.
func emptyWith(t *table.Table, names []string) *table.Table {
	empty := new(table.Spool).Table(t.Parts[0].Origin, names)
	empty.Notes, empty.Outside = t.Notes, t.Outside
	layout := &empty.Parts[0].Layout
	for _, part := range t.Parts {
		layout.Loose = append(layout.Loose, part.Layout.Loose...)
	}
	return empty
}

// matchColumns unites the columns of all sources by name.
func (p *plan) matchColumns() {
	var names []string
	p.at = make([][]int, len(p.sources))
	for s, source := range p.sources {
		own := source.Table.Names()
		p.at[s] = slices.Repeat([]int{-1}, len(names))
		for i, c := range table.MatchNames(names, own) {
			if c < 0 {
				names = append(names, own[i])
				p.at[s] = append(p.at[s], i)
			} else {
				p.at[s][c] = i
			}
		}
	}
	for _, name := range table.DistinctNames(names) {
		p.columns = append(p.columns, Column{Name: name, Tolerance: p.options.Tolerance})
	}
	folded := make([]string, len(names))
	for c, name := range names {
		folded[c] = table.FoldName(name)
	}
	for c, name := range table.DistinctNames(folded) {
		p.columns[c].folded = name
	}

	for s := range p.sources {
		p.at[s] = append(p.at[s], slices.Repeat([]int{-1}, len(names)-len(p.at[s]))...)
		p.readings = append(p.readings, make([]table.Reading, len(names)))
		for c, at := range p.at[s] {
			if at >= 0 {
				p.columns[c].In |= 1 << s
				p.readings[s][c].Nulls = p.sources[s].Table.Columns[at].Reading.Nulls
			}
		}
	}
	p.keepEmptyApart()
}

// find returns the column that the user named, for the given purpose.
func (p *plan) find(name, purpose string) (int, error) {
	names := columnNames(p.columns)
	c := table.FindName(names, name)
	if c < 0 {
		return 0, fmt.Errorf("no source has a column %s %s; %s", words.Quote(name), purpose, words.Suggest(name, names))
	}
	return c, nil
}

func (p *plan) applyKey() error {
	names := columnNames(p.columns)
	for _, name := range p.options.Key {
		c := table.FindName(names, name)
		for s, source := range p.sources {
			if c < 0 || !p.columns[c].In.Has(s) {
				return ColumnError{fmt.Errorf("%s: there is no key column %s; %s",
					source.Table.Parts[0].Origin, words.Quote(name), words.Suggest(name, source.Table.Names()))}
			}
		}
		if !slices.Contains(p.key, c) {
			p.addToKey(c)
		}
	}
	return nil
}

func (p *plan) addToKey(c int) {
	p.key = append(p.key, c)
	p.columns[c].Tolerance = nil
	if !p.wholeRows {
		p.columns[c].Role = KeyPart
	}
	// A key is hashed before its partner is known, so if any source has typed
	// booleans in the column, all read "TRUE" as one.
	if p.types(c).Has(table.TypeBool) {
		for s := range p.sources {
			p.readings[s][c].Booleans = true
		}
	}
}

func (p *plan) itemised() bool { return p.matching != nil && p.matching.itemised }

func (p *plan) isText(c int) bool { return p.readings[0][c].Text }

// types returns the types of a column's cells, over all sources.
func (p *plan) types(c int) table.TypeSet {
	var types table.TypeSet
	for s := range p.columns[c].In.All() {
		types |= p.sources[s].Table.Columns[p.at[s][c]].Types
	}
	return types
}

func (p *plan) applyIgnore() error {
	for _, name := range p.options.Ignore {
		c, err := p.find(name, "to ignore")
		if err != nil && p.namesOutside(name) {
			p.ignoredOutside = append(p.ignoredOutside, name)
			continue
		}
		if err != nil {
			return err
		}
		if p.columns[c].Role == KeyPart {
			return fmt.Errorf("column %s is both in the key and ignored; take it out of one", words.Quote(name))
		}
		p.columns[c].Role = Ignored
		p.columns[c].Tolerance = nil
	}
	return nil
}

// prepare derives the checks and views, once the key and readings are set.
func (p *plan) prepare() {
	for _, c := range p.key {
		p.readSerials(c)
	}
	p.prepareDoubts()
	p.sightings = table.Apart[sighting](len(p.columns))
	p.checks = nil
	p.unchecked = nil
	p.watched = nil
	p.sampled = make([]bool, len(p.columns))
	p.keyKinds = table.Apart[atomic.Uint32](len(p.key))
	var checked, every []int
	for c, column := range p.columns {
		every = append(every, c)
		p.sampled[c] = !p.everySurvey(c, (*spelling.Survey).Whole)
		if column.Role != Compared && column.In == p.all {
			p.unchecked = append(p.unchecked, c)
		}
		if column.Role != Compared || column.In.Len() < 2 {
			continue
		}
		first := &p.readings[column.In.First()][c]
		check := check{column: c, in: column.In, tolerance: column.Tolerance}
		check.alike = len(p.zones) < 2 && !p.unreadable
		check.zoned = p.zones != nil && first.Clock == ""
		check.lists = p.types(c).Has(table.TypeList)
		check.stored = p.typed != 0 || check.lists || first.EmptyText || first.Spelling != table.Spelling{}
		check.booleans = p.types(c).Has(table.TypeBool)
		for s := range column.In.All() {
			check.alike = check.alike && p.readings[s][c] == *first
			check.undecided = check.undecided || p.readings[s][c].Spelling.Undecided()
		}
		check.sampled = p.sampled[c]
		check.watched = check.sampled && p.anySurvey(c, (*spelling.Survey).HasPoints)
		if check.watched {
			p.watched = append(p.watched, len(p.checks))
		}
		p.checks = append(p.checks, check)
		checked = append(checked, c)
	}
	p.prepareGroups(checked)
	p.judged = slices.Concat(checked, p.unchecked)
	p.preparePlaces()
	p.judgesAll = p.typed == 0 && !slices.ContainsFunc(p.columns, func(c Column) bool { return c.In != p.all })

	var shapes []*view
	p.views = make([][]*view, len(p.sources))
	for s, source := range p.sources {
		for number, part := range source.Table.Parts {
			v := &view{
				source:  s,
				part:    number,
				origin:  part.Origin,
				key:     p.project(s, part, p.key),
				checked: p.project(s, part, checked),
				judged:  p.project(s, part, p.judged),
				all:     p.project(s, part, every),
			}
			v.usualKeys = table.NewUsualKeys(v.key, p.keyReadings(s))
			if p.formulas.Has(s) {
				v.frame = p.frame(s, part)
			}
			v.shape = slices.IndexFunc(shapes, func(other *view) bool {
				return v.key.Same(other.key) && v.judged.Same(other.judged) && p.readAlike(s, other.source)
			})
			if v.shape < 0 {
				v.shape = len(shapes)
				shapes = append(shapes, v)
			}
			p.views[s] = append(p.views[s], v)
		}
	}
}

func (p *plan) keyReadings(source int) []table.Reading {
	readings := make([]table.Reading, len(p.key))
	for i, c := range p.key {
		readings[i] = p.readings[source][c]
	}
	return readings
}

// readAlike reports whether two sources read every column that matters the same way.
func (p *plan) readAlike(a, b int) bool {
	return p.readAlikeIn(p.columnsWhere(func(c int) bool { return p.columns[c].Role != Ignored }), a, b)
}

func (p *plan) readAlikeIn(columns []int, a, b int) bool {
	if p.unreadable || len(p.zones) > 1 && p.sources[a].Zone != p.sources[b].Zone {
		return false
	}
	return !slices.ContainsFunc(columns, func(c int) bool { return p.readings[a][c] != p.readings[b][c] })
}

// project returns the projection of a source's part onto some of the plan's columns.
func (p *plan) project(source int, part *table.Part, columns []int) *table.Projection {
	return part.Project(p.placesOf(source, columns))
}

// placesOf returns where a source's table has some of the plan's columns.
func (p *plan) placesOf(source int, columns []int) []int {
	own := make([]int, len(columns))
	for i, c := range columns {
		own[i] = p.at[source][c]
	}
	return own
}
