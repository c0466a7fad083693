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
		if p.isText(c) || p.ownTolerance(c) {
			continue
		}
		reason := p.whyText(c, found.columns[c].merged)
		if reason == "" {
			continue
		}
		p.columns[c].Tolerance = nil
		for s := range p.sources {
			p.readings[s][c].Text = true
			p.readings[s][c].Spelling = table.Spelling{}
		}
		p.spellingNotes[c] = nil
		p.notes = append(p.notes, note.Inform("text-column", "column %s is compared as text, because %s",
			words.Quote(p.columns[c].Name), reason))
		changed = true
	}
	return changed
}

// whyText says why a column is text, given the kinds of value that were made equal in it, if it is.
func (p *plan) whyText(c int, merged kindSet) string {
	const declared = "every source stores it as text"
	column := &p.columns[c]
	numbers := merged.has(table.Number)
	switch {
	case column.Role == Ignored || column.In.Len() < 2:
		return ""
	case numbers && p.holdsCodes(c):
		return "it has codes such as 1.2.3 or V45.81"
	case !p.storedAsText(c) || p.statesSpelling(c):
		return ""
	case !p.hasSchemas(c):
		// JSON has no other way to hold a date, and amounts often come as strings.
		if numbers && column.Tolerance == nil {
			return declared
		}
	case numbers || merged.has(table.Date) || merged.has(table.Time) || !p.spelledAlike(c):
		return declared
	}
	return ""
}

// holdsCodes reports whether a column is one of codes. A rare one that some source lacks is a slip.
func (p *plan) holdsCodes(c int) bool {
	return p.everySurvey(c, (*spelling.Survey).HasCodes) || p.anySurvey(c, (*spelling.Survey).OfCodes)
}

// storedAsText reports whether every filled cell of a column has the type text, by its source's own word.
func (p *plan) storedAsText(c int) bool {
	neutral := table.TypeSet(0).With(table.TypeError).With(table.TypeList)
	for s := range p.columns[c].In.All() {
		source, at := &p.sources[s], p.at[s][c]
		if slices.Contains(source.Computed, at) ||
			source.Table.Columns[at].Types|neutral != neutral.With(table.TypeText) {
			return false
		}
	}
	return true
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
		if stated.Decimal != 0 && used.Decimal != 0 || stated.Dates != 0 && used.Dates != 0 {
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
