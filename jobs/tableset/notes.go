package tableset

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/words"
)

// OwnNotes returns what the analyst should know of the whole, and of no one table.
func (s *Set) OwnNotes() []note.Note {
	if r := s.One(); r != nil {
		return r.AllNotes()
	}
	return slices.Concat(s.approvals.Notes(), s.Request.Notes, s.Notes)
}

const (
	// mostOfACause is how many of the tables' notes of one kind are all told.
	mostOfACause = 6
	// examplesOfACause is how many are told if there are more. The rest are counted.
	examplesOfACause = 2
)

// AllNotes returns the whole's notes, and then the tables', each under the names of the tables that have it.
func (s *Set) AllNotes() []note.Note {
	notes := s.OwnNotes()
	if s.One() != nil {
		return notes
	}
	notes = append(notes, s.listNotes()...)
	var causes []note.Cause
	byCause := map[note.Cause][]*sharedNote{}
	for _, n := range s.sharedNotes() {
		if byCause[n.Cause] == nil {
			causes = append(causes, n.Cause)
		}
		byCause[n.Cause] = append(byCause[n.Cause], n)
	}
	for _, cause := range causes {
		alike := byCause[cause]
		if len(alike) <= mostOfACause {
			notes = appendTold(notes, alike)
		} else {
			notes = append(appendTold(notes, alike[:examplesOfACause]), countOf(alike[examplesOfACause:]))
		}
	}
	return notes
}

// sharedNote is a note, and the tables that have it.
type sharedNote struct {
	note.Note
	tables []string
}

// sharedNotes joins the notes that differ only in their table, and in their place there.
func (s *Set) sharedNotes() []*sharedNote {
	var all []*sharedNote
	known := map[[2]string]*sharedNote{}
	for _, t := range s.Tables {
		if t.Review == nil {
			continue
		}
		for _, n := range t.Review.AllNotes() {
			said := [2]string{n.Source, n.Text}
			shared := known[said]
			if shared == nil {
				shared = &sharedNote{Note: n}
				known[said] = shared
				all = append(all, shared)
			}
			if shared.Place != n.Place {
				shared.Place = n.Source
			}
			shared.tables = append(shared.tables, t.Name)
		}
	}
	return all
}

func appendTold(notes []note.Note, shared []*sharedNote) []note.Note {
	for _, n := range shared {
		place := Name(slices.Compact(n.tables))
		if n.Place != "" {
			place += ": " + n.Place
		}
		notes = append(notes, n.At(place))
	}
	return notes
}

// countOf stands for notes of one cause, and is as severe as the worst of them.
func countOf(untold []*sharedNote) note.Note {
	const text = "%s more like that; a report, or --format json, has each table's notes"
	n := note.Inform(untold[0].Cause, text, words.Number(len(untold)))
	var tables []string
	for _, shared := range untold {
		tables = append(tables, shared.tables...)
		if shared.Severity == note.Warning {
			n.Severity = note.Warning
		}
	}
	slices.Sort(tables)
	return n.At(Name(slices.Compact(tables)))
}

// Name names some tables in a few words: "table orders", "tables a, b, c and 9 more".
func Name(tables []string) string {
	const most = 4
	if len(tables) > most {
		tables = append(slices.Clone(tables[:most-1]), words.Number(len(tables)-most+1)+" more")
	}
	return words.Pick(len(tables), "table ", "tables ") + words.List(tables)
}
