package compare

import (
	"maps"
	"slices"

	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/words"
)

// MatchKeepOffer ends the note that says what --match found.
const MatchKeepOffer = "; tieout init --match writes this into a job"

// notes tells what matching assumed, and what it could not do.
func (s *stage) notes() (notes []note.Note) {
	if o := &s.options.Match; o.On() && o.Rules == nil {
		var names []string
		for _, side := range s.sides {
			names = append(names, side.Name)
		}
		notes = append(notes, note.Inform("match-found", "%s%s", s.matching.rules.Describe(names), MatchKeepOffer))
	}
	for source, rows := range s.found.Unread {
		if len(rows) == 0 {
			continue
		}
		first := s.row(rows[0])
		const format = "the amount is no number, or has over %d digits or %d decimals, so the row cannot be matched; " +
			"%s %s like that"
		unread := note.Warn("unread-amounts", format, match.WholeDigits, match.Places,
			words.Count(len(rows), "row"), words.Pick(len(rows), "is", "are"))
		notes = append(notes, unread.At(first.view.origin.At(first.line)).About(s.sides[source].Name))
	}
	for source, n := range s.found.Undated {
		if n > 0 {
			const format = "%s no date in %s, and without one only a reference can match a row"
			name := s.sides[source].Name
			rows := words.Count(n, "open row") + words.Pick(n, " has", " have")
			notes = append(notes, note.Warn("undated", format, rows, words.Quote(s.matching.rules.Of(name).Date)).About(name))
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(s.found.CutShort)) {
		const format = "the pass %s was cut short for %s with too many candidates, and confirmed nothing on that search"
		notes = append(notes, note.Warn("match-cut-short", format, kind, words.Count(s.found.CutShort[kind], "row")))
	}
	if lone := s.loneColumns(); lone != nil && !s.matching.rules.ByAmount() {
		const format = "only one source has %s, so %s not compared; a rename rule pairs columns"
		they := words.Pick(len(lone), "it is", "they are")
		notes = append(notes, note.Warn("match-lone-columns", format, words.QuoteAll(lone), they))
	}
	return notes
}

func (s *stage) loneColumns() (names []string) {
	for _, column := range s.columns {
		if column.Role == Matched && column.In.Len() == 1 {
			names = append(names, column.Name)
		}
	}
	return names
}
