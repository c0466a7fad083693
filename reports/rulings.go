package reports

import (
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/suppress"
)

func (at *cursor) reason() string      { return at.Reason() }
func (at *cursor) author() output.Cell { return at.text(at.Entry.Hands()) }

// note is the reason for a verdict, but not one that a rule failed to prove.
func (at *cursor) note() string {
	if at.Verdict() == suppress.NoProof {
		return ""
	}
	return at.Reason()
}

// previous is the note of a suppression that no longer applies, or does not yet.
func (at *cursor) previous() string {
	if held := at.Held; held != nil {
		return held.Verdict + ": " + held.Reason + " (" + held.Standing().Describe() + ")"
	}
	if at.Lapsed == nil {
		return ""
	}
	return at.Lapsed.Verdict + ": " + at.Lapsed.Reason
}

func (at *cursor) rejection() string {
	if at.Kind != compare.KindRejected {
		return ""
	}
	return at.Record.Rejection.Message()
}

func (at *cursor) rule() string {
	if at.Finding == nil {
		return ""
	}
	return at.Finding.Rule
}

// claim is the cause that a rule looked for evidence of, in vain.
func (at *cursor) claim() string {
	if at.Finding == nil || at.Finding.Verdict != suppress.NoProof {
		return ""
	}
	return strings.TrimSuffix(at.Finding.Rule+": "+at.Finding.Reason, ": ")
}

func (at *cursor) evidence() string {
	if at.Finding == nil {
		return ""
	}
	return joinFields(at.Finding.Evidence)
}

func (at *cursor) evidenceFrom() string {
	if at.Finding == nil {
		return ""
	}
	return at.Finding.EvidenceFrom
}

func joinFields(fields []suppress.Field) string {
	parts := make([]string, len(fields))
	for i, field := range fields {
		parts[i] = field.Name + "=" + field.Text
	}
	return strings.Join(parts, ", ")
}

// noteFields say who explained a difference, and for how long.
func (s *shape) noteFields() []field {
	return []field{
		cellField("Author", func(at *cursor) output.Cell {
			switch {
			case at.Entry != nil:
				return at.author()
			case at.Finding != nil:
				return at.remark("job rule")
			}
			return output.Cell{}
		}),
		entryField("Date", func(at *cursor) output.Cell { return dateCell(at.Entry.Date) }),
		entryField("Expires", func(at *cursor) output.Cell { return dateCell(at.Entry.Expires) }),
	}
}

// findingFields say what a verdict rule found. The evidence comes first.
func (s *shape) findingFields() []field {
	return []field{
		textField("Evidence", (*cursor).evidence),
		textField("Evidence at", (*cursor).evidenceFrom).as(referenceRole),
		textField("Rule", (*cursor).rule),
	}
}

// stamp is what an import needs in order to pin the values that the report shows.
func (at *cursor) stamp() output.Cell {
	target := suppress.TargetOf(at.result, at.inspector, at.Difference, suppress.Pinned).In(at.of.tableName)
	verdict := at.Verdict()
	if verdict == suppress.Divergent || verdict == suppress.NoProof {
		verdict = ""
	}
	shown := suppress.Shown{Verdict: verdict, Reason: at.note(), Owner: at.Owner(), Comments: len(at.Comments())}
	start := len(at.buf)
	at.buf = suppress.AppendStamp(at.buf, &target, shown)
	return output.Cell{Text: at.buf[start:]}
}

// editable returns a section that, in a workbook, people may type verdicts, reasons, owners and comments into.
func (s *stack) editable(fields []field, table func([]field) output.Table) Section {
	sheet := table(append(s.withBlanks(fields), cellField(suppress.StampHeading, (*cursor).stamp)))
	sheet.Hidden = 1
	if len(s.tables) > 0 {
		r := s.tables[0].Review
		sheet.DropDown = &output.DropDown{Column: verdictPlace(fields), Values: r.Verdicts(), Only: r.Job.Allowed != nil}
	}
	section := sectionOf(fields, table, s.lead())
	section.Sheet = &sheet
	return section
}
