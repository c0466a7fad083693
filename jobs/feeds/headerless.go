package feeds

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// nameByPosition gives each source without a header the names of the first source that has one,
// if they have as many columns. Its letters would otherwise pair with nothing.
func nameByPosition(opened []*Source) {
	at := slices.IndexFunc(opened, func(s *Source) bool { return !s.lacksHeader() })
	if at < 0 {
		return
	}
	names := opened[at].Table.Names()
	for _, source := range opened {
		t := source.Table
		sharesName := slices.ContainsFunc(table.MatchNames(names, t.Names()), func(place int) bool { return place >= 0 })
		if !source.lacksHeader() || source.pipeline != nil || len(t.Columns) != len(names) || sharesName {
			continue
		}
		for i, name := range names {
			t.Columns[i].Name = name
		}
		const format = "%s has no header, so its columns are taken to be those of %s, in their order: %s"
		t.Notes = append(
			t.Notes,
			note.Inform("named-by-position", format, source.Name, opened[at].Name, words.QuoteAll(names)),
		)
	}
}

// lacksHeader reports whether the source has letters for names, as it was told or was found to.
func (s *Source) lacksHeader() bool {
	return s.definition.Options.Layout.NoHeader ||
		slices.ContainsFunc(s.Table.Notes, func(n note.Note) bool { return n.Cause == "no-header" })
}
