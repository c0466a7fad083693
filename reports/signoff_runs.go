package reports

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/signoff"
	"github.com/tieout-dev/tieout/jobs/store"
	"github.com/tieout-dev/tieout/suppress"
)

// signedRuns is what the runs of a sign-off hold, as the rows of its document. Each starts with a date and a table.
type signedRuns struct {
	sources, settings, unexplained, explanations, others [][]output.Cell
	many                                                 bool

	// rows has those of each source on all the days, and places where it was read.
	rows   map[string]int
	places map[string][]string
	names  []string

	open     int
	verdicts map[string]*tally
	// said has, by label and then by text, the number of tables and days that a setting held for.
	said  map[string]map[string]int
	count int
	// texts are the versions of the job, in order.
	texts []jobVersion
}

type jobVersion struct {
	text []byte
	from time.Time
}

// readSigned passes over a run that is gone or damaged, as it may be if the sign-off is void.
func readSigned(ctx context.Context, h *history.History, s *signoff.SignOff, void bool) (*signedRuns, error) {
	r := &signedRuns{
		rows:     map[string]int{},
		places:   map[string][]string{},
		verdicts: map[string]*tally{},
		said:     map[string]map[string]int{},
	}
	sealer := &store.Sealer{Reader: h.Stored()}
	for _, day := range s.Sealed() {
		if void && day.CheckSeal(ctx, h, sealer) != nil {
			continue
		}
		if err := r.add(ctx, h, day.Find(h)); err != nil {
			return nil, err
		}
	}
	return r, ctx.Err()
}

func (r *signedRuns) add(ctx context.Context, h *history.History, run *history.Run) error {
	text, err := h.JobText(ctx, run)
	if err != nil {
		return err
	}
	if n := len(r.texts); n == 0 || !bytes.Equal(r.texts[n-1].text, text) {
		r.texts = append(r.texts, jobVersion{text, run.Date})
	}
	relied, err := signoff.ReliedOn(ctx, h, run, nil)
	if err != nil {
		return err
	}
	r.open += run.Open
	for _, source := range run.Sources {
		if _, known := r.rows[source.Name]; !known {
			r.names = append(r.names, source.Name)
		}
		r.rows[source.Name] += source.Rows
	}
	if run.Tables != nil {
		r.many = true
		skipped, _, err := h.AnnexOf(ctx, run)
		if err != nil {
			return err
		}
		for _, name := range skipped {
			r.settings = append(r.settings, signedRow(run.Date, name, "", "skipped, so not compared", ""))
		}
	}
	suppressions := map[string]audit.Decision{}
	for _, d := range relied {
		if d.List == suppress.List.Field {
			suppressions[d.ID] = d
		} else {
			r.others = append(r.others, signedRow(run.Date, "", d.Noun+" "+d.ID, d.About, d.Says, d.Reason, d.By, d.Approval))
		}
	}
	return signoff.EachTable(ctx, h, run, func(t *signoff.Table) error {
		if t.Loaded == nil {
			r.settings = append(r.settings, signedRow(run.Date, t.Run.Table, "", "not compared: "+t.Run.Error, ""))
			return nil
		}
		r.addSources(t)
		r.addSettings(t)
		r.addVerdicts(t, suppressions)
		return nil
	})
}

func signedRow(date time.Time, texts ...string) []output.Cell {
	row := []output.Cell{dateCell(date)}
	for _, text := range texts {
		row = append(row, output.TextCell(text))
	}
	return row
}

// addSources has a row for each file of each source, and of each reference table.
func (r *signedRuns) addSources(t *signoff.Table) {
	counts := map[string][]output.Cell{}
	for _, source := range t.Sources {
		counts[source.Name] = []output.Cell{
			countCell(source.Rows), countCell(source.FilteredOut()), countCell(source.Rejected),
		}
	}
	add := func(source, path, sum string) {
		row := append(signedRow(t.Run.Date, t.Run.Table, source), make([]output.Cell, 3)...)
		copy(row[3:], counts[source])
		delete(counts, source)
		r.sources = append(r.sources, append(row, output.TextCell(path), output.TextCell(sum)))
	}
	for _, input := range t.Run.Inputs {
		r.places[input.Source] = append(r.places[input.Source], input.Path)
		add(input.Source, input.Path, cmp.Or(input.SHA256, "no file"))
	}
	for _, source := range t.Run.Sources {
		if counts[source.Name] != nil {
			add(source.Name, "made of other sources", "")
		}
	}
}

func (r *signedRuns) sourceFacts() (facts []Fact) {
	for _, name := range r.names {
		text := words.Count(r.rows[name], "row") + " in all"
		switch places := slices.Compact(slices.Sorted(slices.Values(r.places[name]))); len(places) {
		case 0:
		case 1:
			text += ", from " + places[0]
		default:
			text += ", from " + places[0] + " and " + words.Count(len(places)-1, "other")
		}
		facts = append(facts, Fact{"Source " + name, text})
	}
	return facts
}

func (r *signedRuns) addSettings(t *signoff.Table) {
	if t.Lone() {
		missing := "missing from " + words.List(t.Run.MissingFrom)
		r.settings = append(r.settings, signedRow(t.Run.Date, t.Run.Table, "", missing, ""))
		return
	}
	c := &comparison{Review: &review.Review{Comparison: &reconcile.Comparison{Job: t.Job, Result: t.Result}}}
	facts := append(c.settingFacts(),
		Fact{"Read with", strings.Join(t.Job.Narrowings(), ", ")},
		Fact{"Filtered out", countOrNothing(c.filteredOut(), "row")},
		Fact{"Given", strings.Join(t.Run.Overrides, " ")})
	ignored := &facts[slices.IndexFunc(facts, func(f Fact) bool { return f.Label == "Ignored" })]
	ignored.Text = strings.TrimPrefix(strings.Join(append([]string{ignored.Text}, ignoredBesides(t)...), ", "), ", ")
	r.count++
	r.note(Fact{"Key", c.keyFact()})
	var terms []string
	for _, fact := range filled(facts) {
		r.note(fact)
		terms = append(terms, fact.Label+": "+fact.Text)
	}
	passed := cmp.Or(strings.Join(terms, "; "), "nothing")
	r.settings = append(r.settings, signedRow(t.Run.Date, t.Run.Table, c.keyFact(), passed, cellsFact(t.Cells)))
}

// ignoredBesides names what a job ignored that is no column.
func ignoredBesides(t *signoff.Table) []string {
	names := slices.DeleteFunc(slices.Clone(t.Job.Compare.Ignore), func(name string) bool {
		// One that is for many tables may be a column of another.
		return table.FindName(t.ColumnNames(), name) >= 0 || t.Run.Table != "" && !t.MayNameAside(name)
	})
	if t.Job.Compare.ValuesOnly {
		names = append(names, "the types and number formats of cells")
	}
	return names
}

func countOrNothing(n int, noun string) string {
	if n == 0 {
		return ""
	}
	return words.Count(n, noun)
}

func (r *signedRuns) note(fact Fact) {
	if r.said[fact.Label] == nil {
		r.said[fact.Label] = map[string]int{}
	}
	r.said[fact.Label][fact.Text]++
}

// facts sum up the settings. Where they are not the same throughout, they point to the section that has them.
func (r *signedRuns) facts() (facts []Fact) {
	always := []string{"Key", "Ignored", "Tolerance"}
	for _, label := range append(always, "Compared as", "Time zone", "Read with", "Filtered out") {
		texts := slices.Sorted(maps.Keys(r.said[label]))
		switch {
		case len(texts) == 0 && slices.Contains(always, label) && r.count > 0:
			facts = append(facts, Fact{label, "none"})
		case len(texts) == 1 && r.said[label][texts[0]] == r.count:
			facts = append(facts, Fact{label, texts[0]})
		case len(texts) > 0:
			facts = append(facts, Fact{label, "not the same throughout; see " + settingsHeading})
		}
	}
	return facts
}

// ground is what gave some differences their verdict.
type ground struct {
	verdict, by, reason, author string
	open                        bool
	// rule is set if that was one of the job's.
	rule string
}

func (r *signedRuns) addVerdicts(t *signoff.Table, suppressions map[string]audit.Decision) {
	var grounds []ground
	counts := map[ground]int{}
	for _, ruling := range t.Rulings {
		g := ground{
			verdict: ruling.Verdict,
			by:      ruling.Suppression,
			reason:  ruling.Reason,
			author:  ruling.Author,
			open:    ruling.Open,
		}
		if ruling.Suppression == "" && ruling.Finding != nil {
			g.rule, g.reason = ruling.Finding.Rule, ruling.Finding.Reason
			g.by, g.author = "rule "+g.rule, "the job"
		}
		if counts[g]++; counts[g] == 1 {
			grounds = append(grounds, g)
		}
	}
	for _, g := range grounds {
		if r.verdicts[g.verdict] == nil {
			r.verdicts[g.verdict] = &tally{}
		}
		verdict := output.Cell{Text: []byte(g.verdict), Mark: output.Explained}
		rows := &r.explanations
		if g.open {
			rows = &r.unexplained
			r.verdicts[g.verdict].open += counts[g]
			verdict = output.Cell{Text: []byte(g.verdict + " (open)"), Mark: output.Differs}
		} else {
			r.verdicts[g.verdict].explained += counts[g]
		}
		d := suppressions[g.by]
		covers := strings.TrimSpace(d.About + " " + d.Terms)
		if g.rule != "" {
			covers = suppress.DescribeRules(t.Job.Verdicts, g.rule, g.reason)
		}
		rest := signedRow(t.Run.Date, g.by, covers, g.reason, g.author, d.Approval)[1:]
		row := append(signedRow(t.Run.Date, t.Run.Table), verdict, countCell(counts[g]))
		*rows = append(*rows, append(row, rest...))
	}
}

const settingsHeading = "How each day was compared"

func (r *signedRuns) sections() []Section {
	section := func(name string, rows [][]output.Cell, columns ...string) Section {
		columns = append([]string{"Date", tableHeading}, columns...)
		if !r.many {
			columns = slices.Delete(columns, 1, 2)
			for i := range rows {
				rows[i] = slices.Delete(rows[i], 1, 2)
			}
		}
		return Section{Table: output.TableOf(name, columns, rows), Lead: 2}
	}
	verdicts := slices.Concat(r.unexplained, r.explanations)
	sections := []Section{
		section("Verdicts", verdicts, "Verdict", "Differences", "Given by", "Covers", "Reason", "Author", "Approval"),
		section("Sources", r.sources, "Source", "Rows", "Filtered out", "Rejected", "Read from", "SHA-256"),
		section(settingsHeading, r.settings, "Key", "Ignored, tolerated or left out", "Cells"),
	}
	if r.others != nil {
		others := section("Other decisions", r.others, "Decision", "About", "Says", "Reason", "Author", "Approval")
		sections = append(sections, others)
	}
	return sections
}

// jobs has the text of each version of the job that a run had, and the one that was signed if that is another.
func (r *signedRuns) jobs(s *signoff.SignOff) (sections []Section) {
	add := func(name, text string) {
		lines := strings.Split(strings.TrimSpace(string(yamlfile.WithoutComments([]byte(text)))), "\n")
		sections = append(sections, linesSection(name, "Its settings, without comments or passwords", lines))
	}
	for _, version := range r.texts {
		add("The job from "+version.from.Format(time.DateOnly), string(version.text))
	}
	if n := len(r.texts); n == 0 || string(r.texts[n-1].text) != s.JobText {
		add("The job when it was signed", s.JobText)
	}
	return sections
}
