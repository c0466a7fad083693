package reports

import (
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/approval"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/suppress"
)

// Approvals returns some of what needs approval in a job. uses is nil if the sources were not compared.
func Approvals(j *job.Job, tally audit.Tally, items []*audit.Item, uses map[*suppress.Entry]suppress.Use) *Document {
	text := output.TextCell
	var brief, full [][]output.Cell
	for _, item := range items {
		var covers output.Cell
		if use, counted := uses[item.Entry]; counted {
			covers = integerCell(use.Hits)
		}
		row := []output.Cell{
			text(item.ID), text(item.Kind), text(item.About), text(item.Says), covers, text(item.Reason), text(item.By),
		}
		brief = append(brief, append(slices.Clone(row), text(item.Brief())))
		stamp := approval.Stamp{}
		if item.Stamp != nil {
			stamp = *item.Stamp
		}
		full = append(full, append(
			row,
			dateCell(item.Date),
			text(item.Terms),
			text(strings.Join(item.Changed, "\n")),
			text(
				item.State.String(),
			),
			text(item.Brief()),
			text(stamp.By),
			dateCell(stamp.Date),
			text(stamp.Signature.Fingerprint()),
			text(item.Fingerprint()),
		))
	}
	shared := []string{"id", "kind", "about", "says", "covers", "reason", "author"}
	d := OfTable(output.TableOf("Decisions", append(slices.Clone(shared), "state"), brief))
	d.Title = "Approvals: " + j.Name()
	d.Facts = []Fact{{"In all", tally.Summary()}}
	d.Data = output.TableOf("Decisions", append(shared,
		"date", "terms", "lines", "state", "standing", "decided_by", "decided_on", "key", "fingerprint"), full)
	d.Sections[0].Sheet = &d.Data
	d.Sections[0].roles = []role{referenceRole}
	d.count("waiting", tally.Waiting)
	d.count("rejected", tally.Rejected)
	d.count("approved", tally.Approved)
	if len(items) > 0 && items[0].Changed != nil {
		var lines []string
		for _, line := range items[0].Changed {
			lines = append(lines, line[:1]+" "+line[1:])
		}
		d.Sections = append(d.Sections, linesSection("The change of the job", "Lines taken out (-) and put in (+)", lines))
	}
	return d
}

// approvalFact is empty for a job that requires none.
func approvalFact(t audit.Tally) Fact { return Fact{"Approval", t.Summary()} }

func (j *jsonDraft) approvals(t audit.Tally) {
	if t.Required {
		const form = `"approval": {"approved": %d, "waiting": %d, "rejected": %d, "signed": %t}`
		j.line(form, t.Approved, t.Waiting, t.Rejected, t.Signed)
	}
}
