package reports

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/suppress"
)

// sections are the tables of a comparison. Differences and Explained between
// them list each difference once; the others are further views.
func (c *comparison) sections() []Section {
	sections := c.alone().sections()
	sections = append(sections, c.matchSections()...)
	if c.has.cells {
		sections = append(sections, Section{Table: c.sideBySide(), Lead: c.lead() - 1, SheetOnly: true})
	}
	return append(sections, Section{Table: c.everyColumn(), Lead: 1})
}

func (s *stack) sections() []Section {
	open := s.editable(s.openFields(), s.listing("Differences", (*comparison).isOpen))
	open.Starts = s.starts((*comparison).isOpen)
	sections := []Section{open}
	if s.has.doubts {
		sections = append(sections, s.editable(s.doubtFields(), s.listing("To investigate", (*comparison).isInDoubt)))
	}
	sections = append(sections, s.wholeRowSections()...)
	explained := sectionOf(s.explainedFields(), s.listing("Explained", (*comparison).isExplained), s.lead())
	explained.SheetOnly = !s.has.explained
	explained.Starts = s.starts((*comparison).isExplained)
	return append(sections, explained)
}

func (s *stack) wholeRowSections() []Section {
	sections := []Section{s.editable(s.unpairedFields(), s.unpairedRows)}
	sections[0].SheetOnly = !s.has.unpaired
	if s.has.rejected {
		rejected := s.listing("Rejected rows", ofKind(compare.KindRejected))
		sections = append(sections, s.editable(s.rejectedFields(), rejected))
	}
	return sections
}

// idFields say which row it is, in a table that shows all of it.
func (s *shape) idFields() []field {
	return slices.Concat(
		s.tableFields(tableHeading),
		[]field{idField},
		when(!s.wholeRows, s.keyFields()...),
	)
}

// briefFields say what a difference is.
func (s *shape) briefFields() []field {
	return slices.Concat(
		s.tableFields(tableHeading),
		[]field{idField},
		s.keyFields(),
		when(s.has.repeats, occurrenceField),
		[]field{columnField, kindField},
		s.sourceFields("*", dataRole, (*cursor).shown),
		[]field{cellField(s.gapName(), (*cursor).gap).as(gapRole)},
		when(s.has.stored, textField("Stored as", (*cursor).stored)),
		when(len(s.sourceNames) > 2,
			textField("Outliers", func(at *cursor) string { return at.labels(at.Outliers) }).as(filterRole)),
		[]field{verdictField},
	)
}

func (at *cursor) place() output.Cell {
	switch at.Kind {
	case compare.KindRejected:
		return at.remark(rejectedRow)
	case compare.KindRow:
		if at.Duplicate {
			return at.remark(duplicateRow)
		}
		return at.remark(wholeRow)
	}
	return at.text(at.column())
}

func (s *shape) gapName() string {
	switch {
	case len(s.sourceNames) == 2:
		return fmt.Sprintf("Gap (%s - %s)", s.sourceLabels[1], s.sourceLabels[0])
	case s.stacked:
		return "Gap" // it has a sign in a table that only two sources have
	}
	return "Gap (max - min)"
}

func (s *shape) lineFields() []field {
	fields := s.sourceFields("* line", referenceRole, (*cursor).line)
	for source := range s.inSheets.All() {
		fields[source].name = s.sourceLabels[source] + " row"
	}
	return fields
}

// ruledFields say what a difference is, and why. An import looks for Reason right after Verdict.
func (s *shape) ruledFields() []field {
	return slices.Concat(s.briefFields(), []field{textField("Reason", (*cursor).note)}, s.followUpFields(), s.ageFields())
}

func (s *shape) lapsedFields() []field {
	return when(s.has.lapsed, textField("Earlier note", (*cursor).previous))
}

func (s *shape) claimFields() []field {
	return append(when(s.has.unproved, textField("No evidence for", (*cursor).claim)), s.lapsedFields()...)
}

func (s *shape) evidenceFields() []field { return when(s.has.evidence, s.findingFields()[:2]...) }

func (s *shape) openFields() []field {
	return slices.Concat(s.ruledFields(), s.lapsedFields(), s.lineFields())
}

func (s *shape) doubtFields() []field {
	return slices.Concat(s.ruledFields(), s.claimFields(), when(s.has.entries, s.noteFields()[:2]...), s.lineFields())
}

func (s *shape) explainedFields() []field {
	return slices.Concat(
		s.ruledFields(),
		s.noteFields()[:1],
		when(s.has.entries, s.noteFields()[1:]...),
		s.evidenceFields(),
		s.lineFields(),
	)
}

// fullFields are for a table of both open and explained differences.
func (s *shape) fullFields() []field {
	return slices.Concat(
		s.ruledFields(),
		s.claimFields(),
		when(s.has.entries, s.noteFields()...),
		s.evidenceFields(),
		s.lineFields(),
	)
}

func (s *stack) unpairedFields() []field {
	fields := append(s.idFields(),
		textField("Found in", func(at *cursor) string { return at.of.sourceLabels[at.source] }).as(filterRole),
		cellField("Line", func(at *cursor) output.Cell { return at.line(at.source) }).as(referenceRole),
		cellField("Missing from", (*cursor).absence).as(filterRole),
		verdictField,
		textField("Reason", (*cursor).note))
	fields = append(fields, s.followUpFields()...)
	if s.stacked {
		return append(fields, textField("Row", (*cursor).rowText).as(dataRole))
	}
	r := s.tables[0].Result
	for i, column := range r.Columns {
		if r.WholeRows || column.Role != compare.KeyPart && !s.tables[0].inItemColumns(&column) {
			f := cellField(column.Name, func(at *cursor) output.Cell { return at.cell(at.source, i) }).as(dataRole)
			if r.WholeRows && slices.Contains(r.Key, i) {
				f.role = keyRole
			}
			fields = append(fields, f)
		}
	}
	return fields
}

// rowText is the filled cells of one source's row, outside the key.
func (at *cursor) rowText() string {
	var parts []string
	for i, column := range at.result.Columns {
		if text := at.cell(at.source, i).Text; len(text) > 0 && column.Role != compare.KeyPart {
			parts = append(parts, column.Name+"="+string(text))
		}
	}
	return strings.Join(parts, ", ")
}

// unpairedRows has the whole of each row that a source lacks, once for each source that has it.
func (s *stack) unpairedRows(fields []field) output.Table {
	return tableOf("Unpaired rows", fields, func(at *cursor, emit func() error) error {
		for c, i := range s.where(ofKind(compare.KindRow)) {
			c.move(at, i)
			for source := range at.In.All() {
				at.source = source
				if err := emit(); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// sideBySide has a line for each row with a differing cell. Each column that
// differs anywhere is there once for each source.
func (c *comparison) sideBySide() output.Table {
	r := c.Result
	fields := append(c.keyFields(), when(c.has.repeats, occurrenceField)...)
	for column, counts := range r.Columns {
		for source := range counts.In.All() {
			if counts.Cells.Different > 0 {
				name := fmt.Sprintf("%s (%s)", counts.Name, r.Sources[source].Label())
				fields = append(fields, cellField(name, func(at *cursor) output.Cell { return c.beside(at, source, column) }))
			}
		}
	}
	return tableOf("Side by side", fields, func(at *cursor, emit func() error) error {
		var last *compare.Record
		for i := range c.where(func(i int) bool { return r.Differences[i].Kind.OfCell() }) {
			if r.Differences[i].Record == last {
				continue
			}
			last = r.Differences[i].Record
			c.move(at, i)
			at.locate(i, c.Outcome.Rulings)
			if err := emit(); err != nil {
				return err
			}
		}
		return nil
	})
}

// locate notes where each difference of the record is, given the position of one.
// A filter hides none of them: an unmarked cell would look equal.
func (at *cursor) locate(i int, rulings *suppress.Rulings) {
	all := at.result.Differences
	for i > 0 && all[i-1].Record == at.Record {
		i--
	}
	at.byColumn = append(at.byColumn[:0], make([]int, len(at.result.Columns))...)
	for ; i < len(all) && all[i].Record == at.Record; i++ {
		// Of a cell's differences, one that is open must show.
		if all[i].Kind.OfCell() && (!at.result.SharesCell(i) || !rulings.At(at.byColumn[all[i].Column]-1).Open()) {
			at.byColumn[all[i].Column] = i + 1
		}
	}
}

func (c *comparison) beside(at *cursor, source, column int) output.Cell {
	if i := at.byColumn[column] - 1; i >= 0 {
		at.Difference, at.Ruling = &c.Result.Differences[i], c.Outcome.Rulings.At(i)
		return at.shown(source)
	}
	if !at.Record.In.Has(source) {
		return at.remark(at.Record.Differences()[0].Presence(source))
	}
	return at.cell(source, column)
}

// data is every listed difference, under the names that the JSON result has when it is flattened.
func (s *stack) data() output.Table {
	share := s.share()
	shareText := share.String()
	return s.listing("Differences", everyOne)(slices.Concat(
		s.plainDataFields(),
		[]field{
			entryField("author", (*cursor).author),
			entryField("suppression", func(at *cursor) output.Cell { return at.text(at.Entry.ID) }),
			textField("previous", (*cursor).previous),
			textField("rule", (*cursor).rule),
			textField("evidence", (*cursor).evidence),
			textField("evidence_from", (*cursor).evidenceFrom),
			textField("source", func(at *cursor) string {
				if at.Kind != compare.KindRejected {
					return ""
				}
				return at.names(at.In)
			}),
			textField("message", (*cursor).rejection),
		},
		when(s.has.owners || s.has.comments, textField("owner", (*cursor).owner), textField("comments", (*cursor).comments)),
		when(share.filtered(), textField("filtered", func(*cursor) string { return shareText })),
	))
}

// plainDataFields are those of data that say what a difference is, and its verdict.
func (s *shape) plainDataFields() []field {
	return slices.Concat(
		s.tableFields("table"),
		[]field{textField("id", (*cursor).id), textField("kind", (*cursor).kind)},
		s.keyPartFields("key."),
		when(s.stacked,
			textField("key_columns", func(at *cursor) string { return compare.KeyText(at.of.keyColumns) }),
			textField("key", (*cursor).keyText)),
		[]field{cellField("occurrence", (*cursor).occurrence), textField("column", (*cursor).column)},
		s.namedFields("values.*", dataRole, (*cursor).value),
		[]field{
			cellField("gap", (*cursor).gap),
			textField("stored", (*cursor).stored),
			textField("outliers", (*cursor).outliers),
			textField("missing_from", (*cursor).missingFrom),
			textField("verdict", (*cursor).verdict),
			textField("open", func(at *cursor) string { return strconv.FormatBool(at.Open()) }),
			textField("reason", (*cursor).reason),
		},
	)
}
