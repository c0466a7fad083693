package reports

import (
	"maps"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
)

func (w *whole) headline() Headline {
	f := w.figures
	open, explained := 0, 0
	for _, c := range w.tables {
		open += min(c.Outcome.Open, 1)
		explained += min(c.Outcome.Explained, 1)
	}
	all := words.Count(len(w.Tables), "table")
	some := func(n int) string {
		if n == len(w.Tables) {
			return all
		}
		return words.Number(n) + " of " + all
	}
	switch f.Status {
	case suppress.Differ:
		return headline(f, " in "+some(open))
	case suppress.Explained:
		return headline(f, " in "+some(explained))
	case suppress.Failed:
		h := headline(f, " in "+words.Count(open, "other"))
		failure := some(f.Tables[suppress.Failed]) + " could not be compared"
		if f.Open > 0 {
			failure += "; " + h.Text
		}
		h.Text = failure
		return h
	}
	return headline(f, " of "+all)
}

// facts are the lines of the summary, in every format and on the terminal.
func (w *whole) facts() []Fact {
	f := w.figures
	rate := rateFact(f.Cells)
	if leftOut := f.LeftOut(); leftOut != "" {
		rate += ", " + leftOut
	}
	return filled(slices.Concat(
		[]Fact{{"Filtered", filterFact(w.share(), w.picked)}},
		w.sourceFacts(),
		[]Fact{
			{"Tables", countByWord(w.WorstFirst())},
			{"Skipped", words.List(w.Skipped)},
			{"Match rate", rate},
			{"Rows", rowsFact(f.Rows, w.tables...)},
			{"Cells", andCount(cellsFact(f.Cells), f.Cells.Uncompared, "never compared")},
			{"To investigate", doubtsFact(f.Verdicts, w.Job.Allowed)},
			approvalFact(w.Approvals()),
		},
		w.settingFacts(),
	))
}

// countByWord counts tables that are worst first by their results: "1 missing, 2 differ, 9 match".
func countByWord(tables []*tableset.Table) string {
	var parts []string
	n := 0
	for i, t := range tables {
		n++
		word := t.Word()
		if i+1 < len(tables) && tables[i+1].Word() == word {
			continue
		}
		switch suppress.Status(word) {
		case suppress.Failed:
			word = "failed"
		case suppress.Differ:
			word = words.Pick(n, "differs", word)
		case suppress.Match:
			word = words.Pick(n, "matches", word)
		}
		parts = append(parts, words.Number(n)+" "+word)
		n = 0
	}
	return strings.Join(parts, ", ")
}

// sourceFacts say where each source was read, and how much of it.
func (w *whole) sourceFacts() []Fact {
	var facts []Fact
	for _, name := range w.sourceNames {
		var files []string
		rows, tables := 0, 0
		for _, c := range w.tables {
			at := slices.Index(c.sourceNames, name)
			if at < 0 || c.Result.Lone() {
				continue
			}
			tables++
			rows += c.Result.Sources[at].Rows
			for _, origin := range c.Result.Sources[at].Origins {
				files = append(files, origin.File)
			}
		}
		text := words.Count(rows, "row") + " in " + words.Count(tables, "compared table")
		if place := commonPlace(files); place != "" {
			text = place + ": " + text
		}
		facts = append(facts, Fact{name, text})
	}
	return facts
}

// commonPlace returns the one file that some are, or else the folder that they are all in, if any.
func commonPlace(files []string) string {
	if len(files) == 0 {
		return ""
	}
	first, last := slices.Min(files), slices.Max(files)
	if first == last {
		return first
	}
	same := 0
	for same < len(first) && first[same] == last[same] {
		same++
	}
	return first[:max(0, strings.LastIndexAny(first[:same], `/\`))]
}

// settingFacts say each setting once, with the tables that have it.
func (w *whole) settingFacts() []Fact {
	var facts []Fact
	var settings []tablesByText
	for _, c := range w.tables {
		if c.Result.Lone() {
			continue
		}
		for i, fact := range c.settingFacts() {
			if i == len(facts) {
				facts = append(facts, Fact{Label: fact.Label})
				settings = append(settings, tablesByText{})
			}
			if fact.Text != "" {
				settings[i][fact.Text] = append(settings[i][fact.Text], c.tableName)
			}
		}
	}
	for i := range facts {
		facts[i].Text = settings[i].String()
	}
	return facts
}

// tablesByText has the names of the tables of which each text is true.
type tablesByText map[string][]string

// String starts with the texts of most tables, and only counts the tables of the last.
func (by tablesByText) String() string {
	const most = 4
	var groups []group
	for _, text := range slices.Sorted(maps.Keys(by)) {
		groups = append(groups, group{text, tally{open: len(by[text])}})
	}
	var parts []string
	for _, g := range capped(largestFirst(groups), most) {
		where := words.Count(g.open, "table")
		if names := by[g.name]; len(names) == 1 || len(names) == 2 {
			where = words.List(names)
		}
		text := g.name
		if by[text] == nil {
			text = "others"
		}
		parts = append(parts, text+" ("+where+")")
	}
	return strings.Join(parts, "; ")
}
