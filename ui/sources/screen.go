// Package sources is the screen that accounts for every row that was read.
package sources

import (
	"errors"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/jobs/browse"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/golden"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/reading"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
	"github.com/tieout-dev/tieout/ui/trace"
)

// Screen implements screen.Screen. The rows of its list are positions in the result's sources.
type Screen struct {
	host   screen.Host
	review *review.Review
	panes  screen.Panes
	golden *golden.Browser
	// rejected has the rejected rows of the sources that have been looked at.
	rejected map[int][]int
}

// New returns the screen.
func New(host screen.Host) *Screen { return &Screen{host: host, golden: golden.NewBrowser(host)} }

// Title implements screen.Screen.
func (*Screen) Title() string { return "Sources" }

// Holds implements screen.Holder.
func (s *Screen) Holds() *compare.Result { return s.golden.Holds() }

// Busy implements screen.Screen.
func (s *Screen) Busy() bool { return s.golden.Busy() }

// Mouse implements screen.Screen.
func (s *Screen) Mouse(mouse screen.Mouse) {
	if s.golden.IsOpen() {
		s.golden.Mouse(mouse)
	} else {
		s.panes.Mouse(mouse)
	}
}

// Show implements screen.Screen.
func (s *Screen) Show(r *review.Review) {
	s.review = r
	s.rejected = map[int][]int{}
	s.golden.Show(r)
	s.panes.List.SetRows(screen.Positions(len(r.Result.Sources)), s.panes.List.Cursor())
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	groups := []keys.Group{{Title: "Sources", Bindings: []keys.Binding{
		{
			Keys:  "i enter",
			Help:  "Read all its details",
			Hint:  "details",
			Minor: true,
			Do:    func() { s.host.Open(s.details(s.panes.List.Cursor()).Reader()) },
		},
		{Keys: "s", Help: "Change how it is read", Hint: "settings", Do: s.openSettings},
		{Keys: "T t", Help: "Trace a row through its rules", Hint: "trace", Asks: true, Do: s.openTrace},
		{Keys: "b", Help: "Show the golden record: the best value of every field", Hint: "golden record", Do: s.golden.Open},
		{
			Keys: "x",
			Help: "Show its rejected rows",
			Hint: "rejected",
			Do:   func() { s.browseRows(compare.KindRejected, "rejected by ") },
		},
		{
			Keys:  "o",
			Help:  "Show the rows that only it has",
			Hint:  "only here",
			Minor: true,
			Do:    func() { s.browseRows(compare.KindRow, "only in ") },
		},
		{Keys: "m", Help: "Show what it lacks", Hint: "missing", Minor: true, Do: s.browseMissing},
	}}, s.panes.List.Movement()}
	for i := range groups {
		groups[i].Off = s.golden.IsOpen()
		groups[i].Where = "in the list of sources"
	}
	return append(groups, s.golden.Keys()...)
}

func (s *Screen) current() *compare.SourceSummary {
	return &s.review.Result.Sources[s.panes.List.Cursor()]
}

func (s *Screen) openSettings() { reading.Open(s.host, s.review, []string{s.current().Name}, "") }

func (s *Screen) browseRows(kind compare.Kind, relation string) {
	var filter browse.Filter
	rows := browse.RowsOf(s.review.Result, s.panes.List.Cursor(), kind)
	filter.Within.Label = relation + s.current().Name
	filter.Within.Set = bitset.Of(rows)
	if len(rows) == 0 {
		s.host.Say("No row is " + filter.Within.Label + ".")
		return
	}
	s.host.Browse(filter)
}

func (s *Screen) browseMissing() {
	s.host.Browse(browse.Filter{}.With(browse.ByMissing, s.current().Label()))
}

func (s *Screen) openTrace() {
	r, source := s.review, s.current()
	if defined, err := r.Job.Source(source.Name); len(source.Steps) == 0 && (err != nil || defined.Merge == nil) {
		s.host.Say(source.Label() + " has no rules to trace a row through.")
		return
	}
	form := &dialog.Form{Title: "Trace a row of " + source.Label(), Verb: "trace"}
	form.About = []draw.Line{draw.Text(theme.Plain, "A row is found at any step, even if a rule then leaves it out.")}
	for _, c := range r.Result.Key {
		form.Fields = append(form.Fields, &dialog.Field{Label: r.Result.Columns[c].Name})
	}
	form.Submit = func() error {
		var key []string
		for _, field := range form.Fields {
			key = append(key, field.Value())
		}
		for len(key) > 0 && key[len(key)-1] == "" {
			key = key[:len(key)-1]
		}
		if len(key) == 0 {
			return errors.New("give the row's key, or its first parts")
		}
		trace.Open(s.host, r, []string{source.Name}, key)
		return nil
	}
	s.host.Open(form)
}
