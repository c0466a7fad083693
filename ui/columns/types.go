package columns

import (
	"cmp"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

var aboutTypes = map[string]string{
	"auto":    "Numbers and dates are recognised, and all else is text.",
	"text":    "Nothing is recognised, so 1.10 is not 1.1.",
	"boolean": "1, t, Y, yes and true are equal, and so are their opposites.",
	"number":  "007, +7 and 7.0 are equal.",
	"float32": "Numbers are compared as 32-bit floats, to about 7 digits.",
	"json":    "White space, the order of keys and spelling do not matter.",
	"list":    `["a", "b"], {a,b} and a,b are equal.`,
}

func typeOf(r *review.Review, name string) string {
	return cmp.Or(r.Job.Compare.Column(name).Type(), table.AsFound.String())
}

func (s *Screen) openType(int) {
	names := s.chosen()
	field := &dialog.Field{Label: "Type", Options: table.TypeNames(), Fixed: true}
	field.With(typeOf(s.review, names[0]))
	form := &dialog.Form{Title: "Type of " + names.String(), Verb: "save", Fields: []*dialog.Field{field}}
	screen.Revise(s.host, s.review, form, func() (*screen.Revision, error) {
		chosen := field.Value()
		form.About = remark(aboutTypes[chosen])
		if _, _, err := table.ParseType(chosen); err != nil {
			return nil, err
		}
		revision := names.revision("type", "Set the type of "+names.String()+" to "+chosen,
			func(name string) job.Edit { return job.SetType(name, chosen) },
			func(after *review.Review, name string) bool { return typeOf(after, name) == chosen })
		if revision.Took(s.review) {
			return nil, nil
		}
		return revision, nil
	})
}

func (s *Screen) toggleOrder(int) {
	anyOrder := func(o compare.ColumnOptions) bool { return o.AnyOrder }
	s.toggle("ignore_order", "true", anyOrder, [2]string{"in its order", "in any order"}, "In any order, a,b equals b,a.")
}

// openZones has a field for the time zone of each source.
func (s *Screen) openZones() {
	was := s.review.Result.Sources
	form := &dialog.Form{
		Title: "Time zones",
		Verb:  "save",
		About: remark("A source's zone is that of all its timestamps without an offset."),
	}
	for _, source := range was {
		field := &dialog.Field{Label: source.Label(), Hint: "none (or Europe/Berlin, UTC, +01:00...)"}
		form.Fields = append(form.Fields, field.With(string(source.Zone)))
	}
	screen.Revise(s.host, s.review, form, func() (_ *screen.Revision, err error) {
		var edits []job.Edit
		zones := make([]table.Zone, len(was))
		for i, field := range form.Fields[:len(was)] {
			if zones[i], err = table.ParseZone(field.Value()); err != nil && field.Value() != "" {
				return nil, field.Blame(err)
			}
			if zones[i] != was[i].Zone {
				edits = append(edits, job.SetZone(was[i].Name, zones[i]))
			}
		}
		if edits == nil {
			return nil, nil
		}
		took := func(after *review.Review) bool {
			has := func(source compare.SourceSummary, zone table.Zone) bool { return source.Zone == zone }
			return slices.EqualFunc(after.Result.Sources, zones, has)
		}
		return &screen.Revision{What: "time zones", Did: "Set the time zones", Edit: job.Together(edits...), Took: took}, nil
	})
}

func (s *Screen) addZones(facts *screen.Facts, c int) {
	var line draw.Line
	for at, source := range s.review.Result.Sources {
		if source.Zone != "" && s.column(c).In.Has(at) {
			line = line.Add(theme.Plain, string(source.Zone)+" in "+source.Label()+"  ")
		}
	}
	facts.Add("zone", line)
}
