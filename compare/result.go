package compare

import (
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
)

// Result is everything a comparison found. It never changes.
type Result struct {
	Sources []SourceSummary
	// Columns are those of all the sources, in the order first seen.
	Columns []Column
	// Key holds the positions in Columns of the columns that aligned the rows.
	Key []int
	// KeyFound is set when the key was not given, and KeyDeclared if it is then a source's primary key.
	KeyFound, KeyDeclared bool
	// WholeRows is set when there was no key: Key is then every shared column.
	WholeRows bool
	// Pushdown is set when a database discarded the identical rows.
	Pushdown *Pushdown
	// Matching is set if the rows that no key pairs were matched.
	Matching *Matching
	// Filled counts, after pushdown, the cells that hold a value, by source and column. It is not stored.
	Filled [][]int

	Rows  RowCounts
	Cells CellCounts
	// Notes tell what reading and aligning skipped or assumed.
	Notes []note.Note
	// Differences are those of asides and whole columns, and then the rest by key and column.
	Differences []Difference
	// Records are the aligned rows that were kept, by key.
	Records []*Record

	idScope  string
	asides   []Aside
	views    [][]*view
	overflow *recordStore
	repeats  bool
	readings [][]table.Reading // by source and column
	// All columns, and those of the key, in an order that no source's layout affects.
	byName, keyByName []int
}

// Close removes the temporary file of a result that is larger than memory. Its
// differences and records may not be read afterwards.
func (r *Result) Close() { r.overflow.close() }

// HasRepeats reports whether any record has an Occurrence.
func (r *Result) HasRepeats() bool { return r.repeats }

// Role is the part that a column plays.
type Role uint8

// The roles of a column.
const (
	Compared Role = iota
	KeyPart
	Ignored
	// Matched is for a column that is not compared, because it served to match rows or only one source has it.
	Matched
)

// Column is one column, matched across the sources by name.
type Column struct {
	Name string
	Role Role
	// In are the sources that have it.
	In        SourceSet
	Tolerance *table.Tolerance
	Cells     CellCounts
	// Totals are the sums of a column of numbers, by source, if they were asked
	// for. A source that lacks the column has an empty one.
	Totals []table.Value
	// NotAdded counts, by source, the filled cells that the totals leave out, if there are any.
	NotAdded []int
	// Group names the repeating group that it is in, if any. Aligns is set if it pairs that group's items.
	Group  string
	Aligns bool
	// Item is set if no source has it, and it names the rows that were matched without a key.
	Item bool

	folded string // the name as it is matched
}

// Kind is what a difference is about.
type Kind uint8

// The kinds of difference. A cell has the first kind that applies. Only a difference
// in value may be followed by a second in the same cell, of type or format. One of
// its formula may follow any.
const (
	KindValue Kind = iota
	KindType
	KindFormat
	KindSpelling
	KindRow
	KindColumn
	KindRejected
	KindOutside
	KindCheck
	KindTable
	KindFormula
	KindLayout
)

// KindNames are the names of the kinds, in order.
var KindNames = []string{
	"value", "type", "format", "spelling", "row", "column", "rejected", "outside", "check", "table", "formula", "layout",
}

func (k Kind) String() string { return KindNames[k] }

// OfCell reports whether the kind is one of a cell, not of a whole row or column.
func (k Kind) OfCell() bool { return k <= KindSpelling || k == KindFormula }

// OfStorage reports whether the kind is about how a workbook stores a cell.
func (k Kind) OfStorage() bool { return k == KindType || k == KindFormat || k == KindFormula }

// SharesCell reports whether the difference at a position is not the first in its
// cell. What counts cells or adds up their gaps must pass over it.
func (r *Result) SharesCell(i int) bool {
	d := &r.Differences[i]
	return d.Kind.OfStorage() && i > 0 && r.Differences[i-1].Record == d.Record && r.Differences[i-1].Column == d.Column
}

// Difference is a cell that disagrees, a row or column that some source lacks,
// a rejected row, or an Aside. An Inspector gives its key, values and id.
type Difference struct {
	// Record is nil for a whole column and for an aside.
	Record *Record
	// Column is a position in Result.Columns, or -1 for a whole row or an aside.
	Column int
	Kind   Kind
	// Duplicate is set for a surplus copy of a key: a row that a source lacks, although it has the key.
	Duplicate bool
	// In are the sources that have the cell, row or column.
	In SourceSet
	// Outliers disagree with a strict majority, if there is one.
	Outliers SourceSet

	aside int32 // in Result.asides
}

// Presence says in a word whether a source has the row or column of a difference.
func (d *Difference) Presence(source int) string {
	switch {
	case d.Duplicate && d.In.Has(source):
		return "duplicate"
	case d.Duplicate:
		return "no such copy"
	case d.In.Has(source):
		return "present"
	}
	return "missing"
}

// Missing returns the sources that lack the cell, row or column of a difference.
func (r *Result) Missing(d *Difference) SourceSet {
	if d.Kind == KindRejected {
		return 0
	}
	if d.Kind.OfAside() {
		return r.Aside(d).Missing
	}
	return allSources(len(r.Sources)) &^ d.In
}

// Names returns the names of a set of sources.
func (r *Result) Names(set SourceSet) []string {
	names := []string{}
	for source := range set.All() {
		names = append(names, r.Sources[source].Name)
	}
	return names
}

// KeyNames returns the names of the key's columns; none if whole rows were compared.
func (r *Result) KeyNames() []string {
	names := []string{}
	if !r.WholeRows {
		for _, c := range r.Key {
			names = append(names, r.Columns[c].Name)
		}
	}
	return names
}

// ColumnNames returns the names of all the columns.
func (r *Result) ColumnNames() []string { return columnNames(r.Columns) }

func columnNames(columns []Column) []string {
	names := make([]string, len(columns))
	for c := range columns {
		names[c] = columns[c].Name
	}
	return names
}

// Unshared returns the columns of a source that some other source lacks.
func (r *Result) Unshared(source int) []string {
	names := []string{}
	for _, column := range r.Columns {
		if column.Role != Ignored && column.In.Has(source) && column.In.Len() < len(r.Sources) {
			names = append(names, column.Name)
		}
	}
	return names
}

// Empty reports whether no source had a row.
func (r *Result) Empty() bool {
	for _, source := range r.Sources {
		if source.Rows+source.Carried+source.Rejected > 0 {
			return false
		}
	}
	return true
}

// Reading returns how a source's cells in a column became values.
func (r *Result) Reading(source, column int) table.Reading { return r.readings[source][column] }

// orderByName sets the orders of columns that no source's layout affects.
func (r *Result) orderByName() {
	for c := range r.Columns {
		r.byName = append(r.byName, c)
	}
	byName := func(a, b int) int { return strings.Compare(r.Columns[a].folded, r.Columns[b].folded) }
	slices.SortFunc(r.byName, byName)
	r.keyByName = slices.SortedFunc(slices.Values(r.Key), byName)
}
