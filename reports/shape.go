package reports

import "github.com/tieout-dev/tieout/compare"

// shape decides the columns of a table of differences.
type shape struct {
	// stacked is set for the differences of many tables. Their keys differ, so each is written as one text.
	stacked bool
	// keyColumns are otherwise those of the key, and wholeRows is set if that is all of them.
	keyColumns []string
	wholeRows  bool

	// sourceNames are for programs, and sourceLabels for people.
	sourceNames, sourceLabels []string
	// inSheets are the sources that have rows of a sheet, where others have lines.
	inSheets compare.SourceSet
	has      contents
}

// contents says what is among the listed differences, so that no table or column is there for nothing.
type contents struct {
	open, explained, unpaired, rejected, cells, stored, repeats, lapsed bool
	entries, evidence, unproved, doubts                                 bool
	owners, comments, ages                                              bool
}

func (has *contents) add(more contents) {
	has.open = has.open || more.open
	has.explained = has.explained || more.explained
	has.unpaired = has.unpaired || more.unpaired
	has.rejected = has.rejected || more.rejected
	has.cells = has.cells || more.cells
	has.stored = has.stored || more.stored
	has.repeats = has.repeats || more.repeats
	has.lapsed = has.lapsed || more.lapsed
	has.entries = has.entries || more.entries
	has.evidence = has.evidence || more.evidence
	has.unproved = has.unproved || more.unproved
	has.doubts = has.doubts || more.doubts
	has.owners = has.owners || more.owners
	has.comments = has.comments || more.comments
	has.ages = has.ages || more.ages
}

func shapeOf(r *compare.Result) shape {
	s := shape{wholeRows: r.WholeRows, sourceLabels: r.AllLabels()}
	for _, column := range r.Key {
		s.keyColumns = append(s.keyColumns, r.Columns[column].Name)
	}
	for i, source := range r.Sources {
		s.sourceNames = append(s.sourceNames, source.Name)
		if len(source.Origins) > 0 && source.Origins[0].Sheet != "" {
			s.inSheets |= 1 << i
		}
	}
	return s
}

// lead is how many of the first columns say which difference it is.
func (s *shape) lead() int {
	switch {
	case s.stacked:
		return 3
	case s.wholeRows:
		return 1
	}
	return 1 + len(s.keyColumns)
}
