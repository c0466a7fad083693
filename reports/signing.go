package reports

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
)

// forSigning keeps the summary, lists what is open, and counts the rest.
func (c *comparison) forSigning(d *Document) []string {
	leftOut := c.alone().forSigning(d, c.picked)
	if m := c.Result.Matching; m != nil {
		if _, all := c.matchCounts(); all.Suggested > 0 {
			d.Appendices = append(d.Appendices, c.suggestions())
		}
	}
	d.Appendices = append(d.Appendices, Section{Table: c.everyColumn(), Lead: 1})
	return leftOut
}

// forSigning lists what is open in all the tables together.
func (w *whole) forSigning(d *Document) []string {
	index := slices.DeleteFunc(slices.Clone(d.Sections), func(s Section) bool { return !s.Index })
	d.Appendices = slices.DeleteFunc(d.Appendices, func(s Section) bool { return s.Name != patternsHeading })
	d.Appendices = append(d.Appendices, w.appendices(w.tables)...)
	leftOut := w.stack.forSigning(d, w.picked)
	d.Sections = append(d.Sections, index...)
	if len(d.Parts) > 0 {
		d.Parts = nil
		leftOut = append(leftOut, "the summaries of single tables")
	}
	return leftOut
}

// forSigning gives a document its sections. Explained differences are listed only if a filter asked for them.
func (s *stack) forSigning(d *Document, picked string) (leftOut []string) {
	r := s.ranking()
	fields := slices.Concat(s.ruledFields(), []field{rejectionField}, s.claimFields(), s.lineFields())
	fields = slices.Insert(fields, verdictPlace(fields), r.stakeFields()...)
	const open = "Open differences"
	d.Sections = r.sections(open, (*comparison).isOpen, fields)
	switch {
	case !s.has.explained:
	case picked != "" || s.share().filtered():
		d.Sections = append(d.Sections, r.sections("Explained differences", (*comparison).isExplained, fields)...)
	default:
		reasons, count := s.byReason("Explained differences, counted by reason", (*comparison).isExplained, true)
		d.Sections = append(d.Sections, Section{Table: reasons.table(), Lead: 1})
		leftOut = []string{words.Count(count, "explained difference") + ", which it counts by reason"}
	}
	if d.Sections == nil {
		d.Sections = []Section{{Table: output.TableOf(open, nil, nil)}}
	}
	if s.has.unpaired || s.has.rejected {
		leftOut = append(leftOut, "the other cells of unpaired and rejected rows")
	}
	return leftOut
}

// byReason counts the listed differences that pass a test by verdict and reason, and perhaps by author.
func (s *stack) byReason(name string, keep test, authors bool) (b Breakdown, total int) {
	fields := slices.Concat([]field{verdictField, textField("Reason", (*cursor).note)}, when(authors, s.noteFields()[0]))
	var reasons [][3]string
	counts := map[[3]string]int{}
	at := new(cursor)
	for c, i := range s.where(keep) {
		c.move(at, i)
		var reason [3]string
		for n, f := range fields {
			reason[n] = string(f.cell(at).Text)
		}
		if counts[reason] == 0 {
			reasons = append(reasons, reason)
		}
		counts[reason]++
		total++
	}
	slices.SortStableFunc(reasons, func(a, b [3]string) int { return counts[b] - counts[a] })
	b = Breakdown{Name: name, Columns: append(fieldNames(fields), "Differences")}
	for _, reason := range reasons {
		var row []output.Cell
		for _, text := range reason[:len(fields)] {
			row = append(row, output.TextCell(text))
		}
		b.Rows = append(b.Rows, append(row, countCell(counts[reason])))
	}
	return b, total
}
