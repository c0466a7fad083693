package reports

import (
	"context"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/suppress"
)

// A report for an outside party is built here from what it may show. It takes nothing from the
// ordinary report, so that what is added to that one cannot reach them unseen.

// ForOutside reports whether the report on a verdict is for an outside party. tieout's own
// verdicts name no cause, so their reports are lists of work.
func ForOutside(verdict string) bool {
	return !slices.Contains([]string{suppress.Divergent, suppress.NoProof, suppress.Investigating}, verdict)
}

func (l *arranger) outside() bool { return !l.Internal && slices.ContainsFunc(l.wanted, ForOutside) }

// outsideDocument returns the summary and the forms for programs. The layout adds the list.
func (l *arranger) outsideDocument() *Document {
	items := l.share().listed
	fields := append(l.plainDataFields(), textField("message", (*cursor).rejection))
	d := &Document{
		Title:     "Differences: " + strings.Join(l.wanted, ", "),
		Subtitle:  subtitle(l.set.AsOf, nil),
		Facts:     l.outsideFacts(items),
		Notes:     slices.DeleteFunc(slices.Clone(l.notes), func(n note.Note) bool { return n.Cause != unknownVerdict }),
		Data:      l.listing("Differences", everyOne)(fields),
		Totals:    []output.Total{countTotal("items", items)},
		writeJSON: l.writeOutsideJSON,
	}
	if l.set.Err() != nil {
		d.Totals = append(d.Totals, output.Total{Name: "incomplete", Value: boolCell(true)})
	}
	d.Checks = func() []Check {
		check := Check{Name: d.Title, Details: d.Sections[len(d.Sections)-1].Table}
		if items > 0 {
			check.Failure = words.Count(items, "difference")
		}
		if l.set.Err() != nil {
			return []Check{check, {Name: "every table can be compared", Error: incomplete}}
		}
		return []Check{check}
	}
	// Columns may have been chosen to keep the reasons back.
	if len(l.Columns) == 0 {
		d.complete = func(context.Context) error {
			d.Causes = l.outsideReasons()
			return nil
		}
	}
	d.forSigning = func(d *Document) []string {
		if items > 0 {
			d.Sections = l.ranking().sections("Differences", everyOne, l.outsideFields())
		}
		return nil
	}
	return d
}

const incomplete = "Not every table could be compared, so there may be more."

func (l *arranger) outsideFacts(items int) []Fact {
	facts := []Fact{{"Listed", words.Count(items, "difference")}}
	if r := l.set.One(); r != nil && !r.Result.Itemised() && len(l.Columns) == 0 {
		facts = append(facts, Fact{"Key", strings.Join(r.Result.KeyNames(), ", ")})
	}
	if l.set.Err() != nil {
		facts = append(facts, Fact{"Incomplete", incomplete})
	}
	return filled(facts)
}

func (l *arranger) outsideReasons() *Breakdown {
	b, total := l.byReason("Reasons", everyOne, false)
	if total == 0 {
		return nil
	}
	if n := len(b.Rows); n > mostGroups {
		b.Rows = b.Rows[:mostGroups]
		b.Footnotes = []string{"These are the commonest of " + words.Count(n, "reason") + "."}
	}
	return &b
}

// outsideFields say what each item is, why it is theirs, and where to find it.
func (s *shape) outsideFields() []field {
	fields := s.briefFields()
	for i, f := range fields {
		if f.role == dataRole {
			fields[i].cell = func(at *cursor) output.Cell { return unsettled(f.cell(at)) }
		}
	}
	lines := s.lineFields()
	for i, f := range s.sourceFields("", referenceRole, (*cursor).lineWithoutFolder) {
		lines[i].cell = f.cell
	}
	reason := []field{textField("Reason", (*cursor).note)}
	return slices.Concat(fields, reason, when(s.has.rejected, rejectionField), lines)
}

// unsettled marks a value as one that differs. That we have explained it settles nothing for them.
func unsettled(cell output.Cell) output.Cell {
	if cell.Mark == output.Explained {
		cell.Mark = output.Differs
	}
	return cell
}

// lineWithoutFolder is line, which names no more of a file than its own name.
func (at *cursor) lineWithoutFolder(source int) output.Cell {
	cell := at.line(source)
	switch {
	case len(cell.Text) == 0 || len(cell.Value.Text) > 0:
		return cell
	case at.aside() != nil:
		place := at.aside().Places[source]
		return at.text(rowPlace(place.Origin, place.Line, ""))
	}
	return at.text(placeOf(at.Record, source))
}
