package compare

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/spelling"
)

// learnTextColumns has a column of codes, or of declared text, compared as text,
// and reports whether there was any. It waits until reading by value has changed
// an outcome, so that rules can go on using the numbers and dates of the others.
func (p *plan) learnTextColumns(found *tally) (changed bool) {
	for c := range p.columns {
		if p.isText(c) || p.ownTolerance(c) || p.hasType(c) {
			continue
		}
		reason := p.whyText(c, &found.columns[c])
		if reason == "" {
			continue
		}
		p.columns[c].Tolerance = nil
		for s := range p.sources {
			p.readings[s][c].Text = true
			p.readings[s][c].Spelling = p.readings[s][c].Spelling.OfText()
		}
		p.spellingNotes[c] = nil
		p.notes = append(p.notes, note.Inform("text-column", "column %s is compared as text, because %s",
			words.Quote(p.columns[c].Name), reason))
		changed = true
	}
	return changed
}

// hasType reports whether the user has said what a column's values are. Of a list's items, nothing is said.
func (p *plan) hasType(c int) bool {
	as := p.readings[0][c].As
	return as != table.AsFound && as != table.AsList
}

// whyText says why a column is text, given what was made equal in it, if it is.
func (p *plan) whyText(c int, counts *columnTally) string {
	const declared = "every source stores it as text"
	column := &p.columns[c]
	numbers := counts.merged.has(table.Number)
	moments := counts.merged.has(table.Date) || counts.merged.has(table.Time)
	switch {
	case column.Role == Ignored || column.In.Len() < 2:
		return ""
	case numbers && p.holdsCodes(c):
		return "it has codes such as 1.2.3 or V45.81"
	case p.computed(c) || p.statesSpelling(c):
		return ""
	case p.hasSchemas(c) && p.storedAsText(c) && (numbers || moments && p.zones == nil || !p.spelledAlike(c)):
		return declared
	case !column.Tolerance.AppliesTo(table.Number) && (counts.mergedText || numbers && p.storedAsText(c)):
		// Only numbers, as JSON has no other way to hold a date. Amounts too come as strings, which a tolerance shows.
		return declared
	}
	return ""
}

// holdsCodes reports whether a column is one of codes. A rare one that some source lacks is a slip.
func (p *plan) holdsCodes(c int) bool {
	return p.everySurvey(c, (*spelling.Survey).HasCodes) || p.anySurvey(c, (*spelling.Survey).OfCodes)
}

// storedAsText reports whether every filled cell of a column has the type text.
func (p *plan) storedAsText(c int) bool {
	neutral := table.TypeSet(0).With(table.TypeError).With(table.TypeList)
	for s := range p.columns[c].In.All() {
		if p.sources[s].Table.Columns[p.at[s][c]].Types|neutral != neutral.With(table.TypeText) {
			return false
		}
	}
	return true
}

// allText reports whether the cells at a position of w.cells all have the type text.
func (w *worker) allText(i int, in SourceSet) bool {
	for ; in != 0; in &= in - 1 {
		if w.cells[in.First()][i].Type != table.TypeText {
			return false
		}
	}
	return true
}

// computed reports whether a rule made the column in some source.
func (p *plan) computed(c int) bool {
	for s := range p.columns[c].In.All() {
		if slices.Contains(p.sources[s].Computed, p.at[s][c]) {
			return true
		}
	}
	return false
}

// hasSchemas reports whether a column comes only from databases and Parquet files.
func (p *plan) hasSchemas(c int) bool {
	for s := range p.columns[c].In.All() {
		if !p.sources[s].Table.KeepsNull {
			return false
		}
	}
	return true
}

// statesSpelling reports whether the user has said how the column's text spells numbers or dates.
func (p *plan) statesSpelling(c int) bool {
	for s := range p.columns[c].In.All() {
		stated := p.sources[s].Table.Columns[p.at[s][c]].Reading.Spelling
		used := p.readings[s][c].Spelling
		if stated.Decimal != 0 && used.Decimal != 0 || stated.Dates != 0 && used.Dates != 0 || used.Negative != 0 {
			return true
		}
	}
	return false
}

func (p *plan) spelledAlike(c int) bool {
	in := p.columns[c].In
	for s := range in.All() {
		if p.readings[s][c].Spelling != p.readings[in.First()][c].Spelling {
			return false
		}
	}
	return true
}
