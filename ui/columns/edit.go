package columns

import (
	"cmp"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/matches"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// chosen are the names of the columns that an edit is for.
type chosen []string

func (s *Screen) chosen() chosen {
	var names chosen
	for _, c := range s.panes.List.Chosen() {
		if s.isAmount(c) { // its settings are those of the columns that it is made of
			names = append(names, matches.AmountColumns(s.review.Result)...)
		} else {
			names = append(names, s.column(c).Name)
		}
	}
	return names
}

func (names chosen) String() string {
	if len(names) > 2 {
		return words.Count(len(names), "column")
	}
	return words.QuoteAll(names)
}

// revision edits each of the columns. took checks one of them afterwards.
func (names chosen) revision(
	what, did string,
	edit func(name string) job.Edit,
	took func(after *review.Review, name string) bool,
) *screen.Revision {
	return &screen.Revision{
		What: what + " of " + names.String(),
		Did:  did,
		Edit: func(top *yamlfile.Node) {
			for _, name := range names {
				edit(name)(top)
			}
		},
		Took: func(after *review.Review) bool {
			return !slices.ContainsFunc(names, func(name string) bool { return !took(after, name) })
		},
	}
}

// ask previews a revision that needs nothing but consent.
func (s *Screen) ask(title string, about []draw.Line, revision *screen.Revision) {
	form := &dialog.Form{Title: title, Verb: "save", About: about}
	screen.Revise(s.host, s.review, form, func() (*screen.Revision, error) { return revision, nil })
}

func remark(text string) []draw.Line { return []draw.Line{draw.Text(theme.Plain, text)} }

// refusedForKey says why not, if a part of the key is among the chosen columns.
func (s *Screen) refusedForKey(reason string) bool {
	names := s.chosen()
	at := slices.IndexFunc(s.review.Result.KeyNames(), func(part string) bool { return slices.Contains(names, part) })
	if at >= 0 && s.review.Result.Itemised() {
		s.host.Say(words.Quote(s.review.Result.KeyNames()[at]) + " only names the rows, and has no settings.")
	} else if at >= 0 {
		s.host.Say(words.Quote(s.review.Result.KeyNames()[at]) + " is part of the key, " + reason + "; K changes the key.")
	}
	return at >= 0
}

func isIgnored(r *review.Review, name string) bool {
	c := table.FindName(r.Result.ColumnNames(), name)
	return c >= 0 && r.Result.Columns[c].Role == compare.Ignored
}

func (s *Screen) toggleIgnored(int) {
	if s.refusedForKey("which cannot be ignored") {
		return
	}
	names := s.chosen()
	ignore := slices.ContainsFunc(names, func(name string) bool { return !isIgnored(s.review, name) })
	title := "Compare " + names.String() + " again"
	did := "Comparing " + names.String() + " again"
	about := "Its cells will count in both rates."
	if ignore {
		title = "Ignore " + names.String()
		did = "Ignoring " + names.String()
		about = "No run will report a difference in an ignored column."
	}
	s.ask(title, remark(about), names.revision("setting", did,
		func(name string) job.Edit { return job.SetIgnored(name, ignore) },
		func(after *review.Review, name string) bool { return isIgnored(after, name) == ignore }))
}

// toggle turns a setting on, or off if all the chosen columns have it. Titles say what off and on do.
func (s *Screen) toggle(setting, value string, has func(compare.ColumnOptions) bool, titles [2]string, about string) {
	names := s.chosen()
	title := titles[1]
	on := slices.ContainsFunc(names, func(name string) bool { return !has(s.review.Job.Compare.Column(name)) })
	if !on {
		value = ""
		title = titles[0]
	}
	revision := names.revision("setting", "Comparing "+names.String()+" "+title,
		func(name string) job.Edit { return job.SetColumn(name, setting, value) },
		func(after *review.Review, name string) bool { return has(after.Job.Compare.Column(name)) == on })
	s.ask("Compare "+names.String()+" "+title, remark(about), revision)
}

func (s *Screen) toggleText(int) {
	asText := func(o compare.ColumnOptions) bool { return o.Text }
	s.toggle("type", "text", asText, [2]string{"by value", "as text"}, "By value 1.10 equals 1.1; as text it does not.")
}

func (s *Screen) toggleCase(int) {
	foldsCase := func(o compare.ColumnOptions) bool { return o.FoldCase }
	s.toggle("ignore_case", "true", foldsCase, [2]string{"with its case", "in any case"}, "In any case, ACME equals Acme.")
}

func (s *Screen) openTolerance(int) {
	if s.refusedForKey("to which no tolerance applies") {
		return
	}
	names := s.chosen()
	hint := cmp.Or(s.review.Job.Compare.Tolerance.String(), "none") + " (or 0.01, 0.5%, 2d, 1ms...)"
	field := &dialog.Field{Label: "Tolerance", Hint: hint}
	field.With(s.review.Job.Compare.Column(names[0]).Tolerance.String())
	form := &dialog.Form{
		Title:  "Tolerance of " + names.String(),
		Verb:   "save",
		Fields: []*dialog.Field{field},
		About:  remark("Numbers or times that are no further apart than this count as equal."),
	}
	screen.Revise(s.host, s.review, form, func() (*screen.Revision, error) {
		text := field.Value()
		if _, err := table.ParseTolerance(text); err != nil && text != "" {
			return nil, err
		}
		took := func(r *review.Review, name string) bool { return r.Job.Compare.Column(name).Tolerance.String() == text }
		revision := names.revision("tolerance", "Set the tolerance of "+names.String()+" to "+cmp.Or(text, "none"),
			func(name string) job.Edit { return job.SetColumn(name, "tolerance", text) }, took)
		if revision.Took(s.review) {
			return nil, nil
		}
		return revision, nil
	})
}
