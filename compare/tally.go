package compare

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// tally is what judging found.
type tally struct {
	_ table.Pad
	// everywhere counts the aligned rows that all sources have, and partial the
	// others, by the sources that have them.
	everywhere    int
	partial       map[SourceSet]int
	differentRows int
	repeatedKeys  int
	// surplus counts the copies of keys after their first in a source.
	surplus counts
	columns []columnTally
	records []*Record
	doubt   *doubt
	// split counts the rows in all sources whose cells were compared one by one.
	split int
	// overflow holds the records that did not fit in memory, if any did not.
	overflow *recordStore

	// held are the rows that wait for matching.
	held []*Record
	// grouped counts the rows in matches that are no pairs, and groups those of them that have both sources.
	grouped [2]int
	groups  int
	// amounts counts the matches and the open rows, as cells of the item amount.
	amounts  CellCounts
	matching *Matching
	// misread is set if matching met an amount or a date that is none in its spelling so far.
	misread    bool
	matchNotes []note.Note
}

type columnTally struct {
	CellCounts
	// mergesKeys is set when one source has two spellings of one key value.
	mergesKeys bool
	// merged has the kinds of value that agreed although they were written differently.
	merged kindSet
	// mergedText is set if such numbers were stored as text by all their sources.
	mergedText bool
	// routine has the kinds of value that a worker need only count, if the respelling shows them to be equal.
	routine    kindSet
	respelling table.Respelling
	// localInRecord is set when a row with a difference has a local spelling in the column.
	localInRecord bool
	// droppedCurrency is set when an amount with a currency agreed with a bare number.
	droppedCurrency bool
	// storedApart counts key cells whose type or format differs between workbooks.
	storedApart int
}

func newTally(p *plan) *tally {
	return &tally{partial: map[SourceSet]int{}, columns: table.Apart[columnTally](len(p.columns))}
}

func (t *tally) add(other *tally) {
	t.everywhere += other.everywhere
	t.differentRows += other.differentRows
	t.repeatedKeys += other.repeatedKeys
	for s, n := range other.surplus {
		t.surplus[s] += n
	}
	t.split += other.split
	t.held = append(t.held, other.held...)
	t.grouped[0] += other.grouped[0]
	t.grouped[1] += other.grouped[1]
	t.groups += other.groups
	t.amounts.Add(other.amounts)
	t.doubt = earlier(t.doubt, other.doubt)
	t.keep(other.records)
	for present, n := range other.partial {
		t.partial[present] += n
	}
	for c, counts := range other.columns {
		column := &t.columns[c]
		column.Add(counts.CellCounts)
		column.mergesKeys = column.mergesKeys || counts.mergesKeys
		column.merged |= counts.merged
		column.mergedText = column.mergedText || counts.mergedText
		column.localInRecord = column.localInRecord || counts.localInRecord
		column.droppedCurrency = column.droppedCurrency || counts.droppedCurrency
		column.storedApart += counts.storedApart
	}
}

// keep adds some records. Their list is on disk once any of them are.
func (t *tally) keep(records []*Record) {
	if t.overflow != nil {
		t.overflow.anchor(records)
	}
	if t.records == nil {
		t.records = records
		return
	}
	t.records = scratch.Concat(t.overflow.onDisk(), t.records, records)
}

// startOverflow has the records from now on go to disk.
func (t *tally) startOverflow() {
	if t.overflow == nil {
		t.overflow = newDiskStore()
		t.overflow.anchor(t.records)
	}
}

// result turns a finished pass into the result.
func (p *plan) result(t *tally) *Result {
	r := &Result{
		Columns:     p.columns,
		Key:         p.key,
		KeyFound:    len(p.options.Key) == 0 && !p.itemised(),
		Matching:    t.matching,
		KeyDeclared: p.declaredBy != 0,
		WholeRows:   p.wholeRows,
		Rows:        RowCounts{Different: t.differentRows},
		idScope:     p.options.IDScope,
		readings:    p.readings,
		views:       p.views,
		overflow:    t.overflow,
	}
	r.orderByName()
	for _, source := range p.sources {
		summary := SourceSummary{Name: source.Name, Zone: source.Zone}
		for _, part := range source.Table.Parts {
			summary.Origins = append(summary.Origins, part.Origin)
		}
		if source.Steps != nil {
			summary.Steps = source.Steps()
		}
		r.Sources = append(r.Sources, summary)
		r.Notes = append(r.Notes, note.AllAbout(source.Name, source.Table.AllNotes())...)
	}

	r.Notes = append(r.Notes, p.alignmentNotes(t)...)

	for c := range r.Columns {
		r.Columns[c].Cells = t.columns[c].CellCounts
	}
	r.countRows(p.all, t.everywhere)
	for present, n := range t.partial {
		r.countRows(present, n)
	}
	r.countGroups(t)
	r.addMissingTable(p.options.Lacking)
	p.checkBooks(r)
	p.checkRows(r)
	p.compareOutside(r)
	if p.options.Strict {
		p.compareLayout(r)
	}
	for c, column := range r.Columns {
		r.Cells.Add(column.Cells)
		if column.Role == Compared && column.In != p.all {
			r.Differences = append(r.Differences, Difference{Kind: KindColumn, Column: c, In: column.In})
		}
	}
	p.addRejected(r, t)
	r.listDifferences(t.records)
	return r
}

// countRows counts n aligned rows, and their cells, that the given sources have.
func (r *Result) countRows(present SourceSet, n int) {
	if present.Len() > 1 {
		r.Rows.Paired += n
	} else {
		r.Sources[present.First()].Only += n
	}
	for s := range r.Sources {
		if present.Has(s) {
			r.Sources[s].Rows += n
		} else {
			r.Sources[s].Missing += n
		}
	}
	for c := range r.Columns {
		column := &r.Columns[c]
		holders := (present & column.In).Len()
		if column.Role == Compared && holders > 1 {
			column.Cells.Compared += n
		}
		if column.Role == Compared && holders > 0 && holders < len(r.Sources) {
			column.Cells.Uncompared += n
		}
	}
}

// countGroups counts the rows of the matches that are no pairs. One with both sources counts as a pair.
func (r *Result) countGroups(t *tally) {
	r.Rows.Paired += t.groups
	for s, n := range t.grouped {
		if n > 0 {
			r.Sources[s].Rows += n
		}
	}
}

func (p *plan) alignmentNotes(t *tally) []note.Note {
	notes := slices.Concat(p.notesOnSpelling(t), p.notesOnDroppedCurrencies(t), p.notes, t.matchNotes)
	for _, c := range p.textKeys {
		notes = append(notes, note.Inform("text-key", "key column %s is compared as text, because "+
			"a source has keys that differ only in spelling, as 1.1 and 1.10 do", words.Quote(p.columns[c].Name)))
	}
	if n := t.repeatedKeys; n > 0 && !p.wholeRows {
		notes = append(notes, note.Warn("repeated-keys", "%s %s repeated; identical rows were paired first, "+
			"and the rest by fewest differing cells, then by nearness", words.Count(n, "key"), words.Pick(n, "is", "are")))
	}
	for _, c := range p.key {
		if n := t.columns[c].storedApart; n > 0 {
			notes = append(notes, note.Warn("key-storage", "key column %s has another type or number format in %s; "+
				"keys pair by value", words.Quote(p.columns[c].Name), words.Count(n, "row")))
		}
	}
	return notes
}
