package reports

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/suppress"
)

// sections are the tables of a comparison. Differences and Suppressed between
// them list each difference once; the others are further views.
func (c *comparison) sections() []Section {
	lead := 1 + len(c.Result.KeyNames())
	listing := func(name string, keep func(i int) bool) func([]field) output.Table {
		return func(fields []field) output.Table { return c.differences(name, c.where(keep), fields) }
	}
	sections := []Section{c.editable(c.openFields(), listing("Differences", c.isOpen))}
	if c.has.doubts {
		doubtful := func(i int) bool { return inDoubt(c.Outcome.Rulings[i]) }
		sections = append(sections, c.editable(c.doubtFields(), listing("To investigate", doubtful)))
	}
	sections = append(sections, c.wholeRowSections()...)
	isExplained := func(i int) bool { return !c.isOpen(i) }
	explained := c.differences("Suppressed", c.where(isExplained), c.explainedFields())
	sections = append(sections, Section{Table: explained, Lead: lead, SheetOnly: !c.has.explained})
	if c.has.cells {
		sections = append(sections, Section{Table: c.sideBySide(), Lead: lead - 1, SheetOnly: true})
	}
	return append(sections, Section{Table: c.everyColumn(), Lead: 1})
}

func (c *comparison) wholeRowSections() []Section {
	sections := []Section{c.editable(c.unpairedFields(), c.unpairedRows)}
	sections[0].SheetOnly = !c.has.unpaired
	if c.has.rejected {
		sections = append(sections, c.editable(c.rejectedFields(), c.rejectedRows))
	}
	return sections
}

// idFields say which row it is, in a table that shows all of it.
func (c *comparison) idFields() []field {
	return append([]field{textField("Difference id", (*cursor).id)}, when(!c.Result.WholeRows, c.keyFields("")...)...)
}

// briefFields say what a difference is.
func (c *comparison) briefFields() []field {
	return slices.Concat(
		[]field{textField("Difference id", (*cursor).id)},
		c.keyFields(""),
		when(c.has.repeats, field{"Occurrence", (*cursor).occurrence}),
		[]field{{"Column", (*cursor).place}, textField("Kind", (*cursor).kind)},
		c.sourceFields("*", (*cursor).shown),
		[]field{{c.gapName(), (*cursor).gap}},
		when(c.has.stored, textField("Stored as", (*cursor).stored)),
		when(len(c.Result.Sources) > 2, textField("Outliers", (*cursor).outliers)),
		[]field{textField("Verdict", (*cursor).verdict)},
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

func (c *comparison) gapName() string {
	if sources := c.Result.Sources; len(sources) == 2 {
		return fmt.Sprintf("Gap (%s - %s)", sources[1].Name, sources[0].Name)
	}
	return "Gap (max - min)"
}

func (c *comparison) lineFields() []field {
	fields := c.sourceFields("* line", (*cursor).line)
	for s, source := range c.Result.Sources {
		if len(source.Origins) > 0 && source.Origins[0].Sheet != "" {
			fields[s].name = source.Name + " row"
		}
	}
	return fields
}

// ruledFields say what a difference is, and why. An import looks for Reason right after Verdict.
func (c *comparison) ruledFields() []field {
	return append(c.briefFields(), textField("Reason", (*cursor).note))
}

func (c *comparison) lapsedFields() []field {
	return when(c.has.lapsed, textField("Earlier note", (*cursor).previous))
}

func (c *comparison) claimFields() []field {
	return append(when(c.has.unproved, textField("No evidence for", (*cursor).claim)), c.lapsedFields()...)
}

func (c *comparison) evidenceFields() []field { return when(c.has.evidence, c.findingFields()[:2]...) }

func (c *comparison) openFields() []field {
	return slices.Concat(c.ruledFields(), c.lapsedFields(), c.lineFields())
}

func (c *comparison) doubtFields() []field {
	return slices.Concat(c.ruledFields(), c.claimFields(), when(c.has.entries, c.noteFields()[:2]...), c.lineFields())
}

func (c *comparison) explainedFields() []field {
	return slices.Concat(
		c.ruledFields(),
		c.noteFields()[:1],
		when(c.has.entries, c.noteFields()[1:]...),
		c.evidenceFields(),
		c.lineFields(),
	)
}

// fullFields are for a table of both open and explained differences.
func (c *comparison) fullFields() []field {
	return slices.Concat(
		c.ruledFields(),
		c.claimFields(),
		when(c.has.entries, c.noteFields()...),
		c.evidenceFields(),
		c.lineFields(),
	)
}

func (c *comparison) unpairedFields() []field {
	r := c.Result
	fields := append(c.idFields(),
		textField("Found in", func(at *cursor) string { return r.Sources[at.source].Name }),
		field{"Line", func(at *cursor) output.Cell { return at.line(at.source) }},
		field{"Missing from", (*cursor).absence},
		textField("Verdict", (*cursor).verdict),
		textField("Reason", (*cursor).note))
	for i, column := range r.Columns {
		if r.WholeRows || column.Role != compare.KeyPart {
			fields = append(fields, field{column.Name, func(at *cursor) output.Cell { return at.cell(at.source, i) }})
		}
	}
	return fields
}

// unpairedRows has the whole of each row that a source lacks, once for each source that has it.
func (c *comparison) unpairedRows(fields []field) output.Table {
	return c.table("Unpaired rows", fields, func(at *cursor, emit func() error) error {
		for i := range c.ofKind(compare.KindRow) {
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
	fields := append(c.keyFields(""), when(c.has.repeats, field{"Occurrence", (*cursor).occurrence})...)
	for column, counts := range r.Columns {
		for source := range counts.In.All() {
			if counts.Cells.Different > 0 {
				name := fmt.Sprintf("%s (%s)", counts.Name, r.Sources[source].Name)
				fields = append(fields, field{name, func(at *cursor) output.Cell { return c.beside(at, source, column) }})
			}
		}
	}
	return c.table("Side by side", fields, func(at *cursor, emit func() error) error {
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
func (at *cursor) locate(i int, rulings []suppress.Ruling) {
	all := at.result.Differences
	for i > 0 && all[i-1].Record == at.Record {
		i--
	}
	at.byColumn = append(at.byColumn[:0], make([]int, len(at.result.Columns))...)
	for ; i < len(all) && all[i].Record == at.Record; i++ {
		// Of a cell's two differences, one that is open must show.
		if all[i].Kind.OfCell() && (!at.result.SharesCell(i) || !rulings[i-1].Open()) {
			at.byColumn[all[i].Column] = i + 1
		}
	}
}

func (c *comparison) beside(at *cursor, source, column int) output.Cell {
	if i := at.byColumn[column] - 1; i >= 0 {
		at.Difference, at.Ruling = &c.Result.Differences[i], c.Outcome.Rulings[i]
		return at.shown(source)
	}
	if !at.Record.In.Has(source) {
		return at.remark(at.Record.Differences()[0].Presence(source))
	}
	return at.cell(source, column)
}

// data is every listed difference, under the names that the JSON result has when it is flattened.
func (c *comparison) data() output.Table {
	share := c.share()
	return c.differences("Differences", c.listed(), slices.Concat(
		[]field{textField("id", (*cursor).id), textField("kind", (*cursor).kind)},
		c.keyFields("key."),
		[]field{{"occurrence", (*cursor).occurrence}, textField("column", (*cursor).column)},
		c.sourceFields("values.*", (*cursor).value),
		[]field{
			{"gap", (*cursor).gap},
			textField("stored", (*cursor).stored),
			textField("outliers", (*cursor).outliers),
			textField("missing_from", (*cursor).missingFrom),
			textField("verdict", (*cursor).verdict),
			textField("open", func(at *cursor) string { return strconv.FormatBool(at.Open()) }),
			textField("reason", (*cursor).reason),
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
		when(c.only != nil, textField("filtered", func(*cursor) string { return share })),
	))
}
