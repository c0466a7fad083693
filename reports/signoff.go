package reports

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/signoff"
)

// SignOff returns the document of a sign-off, which needs no other to be understood.
func SignOff(ctx context.Context, h *history.History, s *signoff.SignOff, now signoff.Status) (*Document, error) {
	void := now.Void
	runs, err := readSigned(ctx, h, s, len(void) > 0)
	if err != nil {
		return nil, err
	}
	days := signedDays(h, s)
	d := &Document{
		Title:      "Sign-off: " + s.Job,
		Subtitle:   signOffSubtitle(s),
		Headline:   signOffHeadline(s, void, runs.open),
		Breakdowns: []Breakdown{days},
		Sections:   runs.sections(),
		Data:       days.table(),
		Totals:     signOffTotals(s, void),
	}
	for _, reason := range void[:min(len(void), mostGroups)] {
		d.Facts = append(d.Facts, Fact{"Void", reason})
	}
	if len(void) > mostGroups {
		d.Facts = append(d.Facts, Fact{"Void", "the section " + voidHeading + " has all " + words.Number(len(void))})
		d.Sections = append(d.Sections, Section{Table: linesTable(voidHeading, "Change", void)})
	}
	d.Facts = filled(slices.Concat(d.Facts, stampFacts(s), runs.sourceFacts(), runs.facts(), dayFacts(s), []Fact{
		{"Since then", now.Since},
		{"Record", "SHA-256 " + s.Digest()},
		{"Log", logFact(s)},
		{"Checked", "This is how it stood at " + moment(now.At) + ". A later change can void it."},
		{"Limits", "This shows what was compared, what came of it, and who put their name to that. " +
			"It does not show that the sources are true or complete."},
	}))
	if len(runs.verdicts) > 0 {
		d.Causes = runs.byVerdict()
	}
	if reruns := signedReruns(s); reruns != nil {
		columns := []string{"Date", "Run", "Recorded", "By", "Outcome"}
		d.Sections = append(d.Sections, Section{Table: output.TableOf("Days that were run again", columns, reruns), Lead: 2})
	}
	d.Appendices = runs.jobs(s)
	return d, nil
}

const voidHeading = "What voids it"

func linesTable(name, heading string, lines []string) output.Table {
	rows := make([][]output.Cell, len(lines))
	for i, line := range lines {
		rows[i] = []output.Cell{output.TextCell(line)}
	}
	return output.TableOf(name, []string{heading}, rows)
}

func logFact(s *signoff.SignOff) string {
	if s.Log == "" {
		return ""
	}
	return fmt.Sprintf("it then ended with entry %d, whose hash starts with %s", s.LastEntry, audit.ShortHash(s.Log))
}

func signOffSubtitle(s *signoff.SignOff) string {
	if s.Number == 0 {
		return "A draft, for " + s.Subject()
	}
	return fmt.Sprintf("Number %d, for %s", s.Number, s.Subject())
}

func signOffHeadline(s *signoff.SignOff, void []string, open int) Headline {
	state := s.State(void)
	h := Headline{Word: strings.ToUpper(string(state)), Text: s.Standing(void), Failed: state != signoff.Signed}
	if state == signoff.Void {
		h.Text = strings.TrimPrefix(h.Text, "void, because ")
	} else if open > 0 && !s.OfStreak() {
		h.Text += ", with " + words.Count(open, "difference") + " open"
	}
	return h
}

// moment is in UTC, since the document is read elsewhere.
func moment(at time.Time) string { return at.UTC().Format("2006-01-02 15:04 UTC") }

func stampFacts(s *signoff.SignOff) []Fact {
	facts := []Fact{{"Prepared by", describeStamp(s.Prepared)}, {"Reviewed by", describeStamp(s.Reviewed)}}
	proof := "A name is only a claim: the job lists no approvers' keys, " +
		"so anyone who can write to its folder can give any."
	if roster, _ := s.Approvers(); len(roster) > 0 {
		proof = "Each name needs an SSH signature by a key that the job lists for it. " +
			"That shows who held the key; the name itself is only the job's claim."
	}
	return append(facts, Fact{"Names", proof})
}

func describeStamp(stamp *signoff.Stamp) string {
	if stamp == nil {
		return "nobody yet"
	}
	text := stamp.By + ", " + moment(stamp.At)
	if key := stamp.Signature.Fingerprint(); key != "" {
		text += ", with the key " + key
	}
	if stamp.Remark != "" {
		text += ": " + stamp.Remark
	}
	return text
}

func dayFacts(s *signoff.SignOff) (facts []Fact) {
	if s.OfStreak() {
		var holidays []string
		for _, day := range s.Days {
			if day.Off == history.Holiday {
				holidays = append(holidays, day.Date.Format(time.DateOnly))
			}
		}
		if holidays == nil {
			holidays = []string{"none"}
		}
		facts = []Fact{
			{"Gate", fmt.Sprintf("passed, with %s of the %d needed", words.Count(s.Clean, "clean day"), s.Needed)},
			{"Holidays", words.List(holidays)},
		}
	}
	for _, caveat := range s.Caveats {
		facts = append(facts, Fact(caveat))
	}
	return facts
}

func signedDays(h *history.History, s *signoff.SignOff) Breakdown {
	b := Breakdown{Name: "Days", Columns: []string{"Date", "Day", "Run", "Open", "Explained", "Paired", "Overall", "Note"}}
	for _, day := range s.Days {
		figures := make([]output.Cell, 5)
		if day.Run != nil {
			figures[0] = integerCell(day.Run.ID)
			if run := day.Find(h); run != nil && run.Damage == nil {
				figures = runFigures(run)
			}
		}
		row := slices.Concat([]output.Cell{dateCell(day.Date), standingCell(day.Standing)}, figures)
		b.Rows = append(b.Rows, append(row, output.TextCell(strings.Join(day.Remarks, "; "))))
	}
	return b
}

func signedReruns(s *signoff.SignOff) (rows [][]output.Cell) {
	text := output.TextCell
	for _, day := range s.Days {
		if day.Earlier == nil {
			continue
		}
		for _, run := range append(slices.Clip(day.Earlier), *day.Run) {
			rows = append(rows, []output.Cell{
				dateCell(day.Date), integerCell(run.ID), text(moment(run.Recorded)), text(run.Author), text(run.Outcome),
			})
		}
	}
	return rows
}

var signOffColumns = []string{"sign_off", "state", "of", "prepared_by", "reviewed_by", "void_because"}

func signOffRow(s *signoff.SignOff, void []string) []output.Cell {
	text := output.TextCell
	name := func(stamp *signoff.Stamp) output.Cell {
		if stamp == nil {
			return output.Cell{}
		}
		return text(stamp.By)
	}
	return []output.Cell{
		integerCell(s.Number),
		text(string(s.State(void))),
		text(s.Subject()),
		name(s.Prepared),
		name(s.Reviewed),
		text(strings.Join(void, "; ")),
	}
}

func signOffTotals(s *signoff.SignOff, void []string) (totals []output.Total) {
	for i, cell := range signOffRow(s, void) {
		totals = append(totals, output.Total{Name: signOffColumns[i], Value: cell})
	}
	return append(totals, output.Total{Name: "record", Value: output.TextCell(s.Digest())})
}

// SignOffs lists those of a job, and how each stands.
func SignOffs(b *signoff.Book) *Document {
	var rows [][]output.Cell
	for _, s := range b.All {
		rows = append(rows, signOffRow(s, b.Void(s)))
	}
	return ofHistory(b.History, output.TableOf("Sign-offs", signOffColumns, rows), history.Period{}, nil)
}

// SignOffFacts say how the latest sign-off of a date stands, if there is one.
func SignOffFacts(ctx context.Context, h *history.History, date time.Time) []Fact {
	return filled([]Fact{{"Sign-off", signoff.OfDate(ctx, h, date)}})
}

func (r *signedRuns) byVerdict() *Breakdown {
	var groups []group
	for _, verdict := range slices.Sorted(maps.Keys(r.verdicts)) {
		groups = append(groups, group{verdict, *r.verdicts[verdict]})
	}
	b := breakdown("Differences by verdict, over all the days", "Verdict", largestFirst(groups), len(groups))
	return &b
}
