// Package approvals is the screen on which a second person approves or rejects what waits.
package approvals

import (
	"slices"

	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/browse"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/screen"
)

// Screen implements screen.Overview, for one table or many. The rows of its list are positions in its items.
type Screen struct {
	host screen.Host
	set  *tableset.Set
	// loaded is the set that the items are of, and asked the one that they are being read for.
	loaded, asked *tableset.Set

	items []*audit.Item
	uses  map[*suppress.Entry]suppress.Use
	// trouble is why some list could not be read.
	trouble error
	// all is set if what is approved is listed too.
	all      bool
	browsing bool

	panes screen.Panes
}

// New returns the screen.
func New(host screen.Host) *Screen { return &Screen{host: host} }

// Title implements screen.Overview.
func (*Screen) Title() string { return "Approvals" }

// Busy implements screen.Overview.
func (s *Screen) Busy() bool { return s.loaded != s.set || s.browsing }

// ShowSet implements screen.Overview.
func (s *Screen) ShowSet(set *tableset.Set) { s.set = set }

// load reads the items once the screen is in view, so that a long list slows no other.
func (s *Screen) load() {
	set := s.set
	if s.asked == set {
		return
	}
	s.asked = set
	s.host.Go(func() func() {
		items, err := audit.Items(set.Job, set.Listed.All())
		uses := set.UsesByEntry()
		return func() {
			if s.asked == set {
				s.loaded, s.items, s.uses, s.trouble = set, items, uses, err
				s.list()
			}
		}
	})
}

func (s *Screen) list() {
	hidden := func(at int) bool { return !s.all && s.items[at].State.InForce() }
	s.panes.List.Forget()
	s.panes.List.SetRows(slices.DeleteFunc(screen.Positions(len(s.items)), hidden), s.panes.List.Cursor())
}

// Keys implements screen.Overview.
func (s *Screen) Keys() []keys.Group {
	with := func(do func(at int)) func() { return s.panes.With(s.host, "item", do) }
	return append([]keys.Group{{Title: "Approvals", Bindings: []keys.Binding{
		{Keys: "o", Help: "Approve it, or those marked", Hint: "approve", Do: with(s.approve)},
		{Keys: "x", Help: "Reject it or those marked, with a reason", Hint: "reject", Asks: true, Do: with(s.reject)},
		{Keys: "*", Help: "Mark all the entries of its tag", Hint: "whole tag", Do: with(s.markTag)},
		{Keys: "enter", Help: "Show the differences that it would cover", Hint: "show", Do: with(s.browse)},
		{
			Keys:  "s",
			Help:  "Put your name to what you wrote by hand",
			Hint:  "submit",
			Minor: true,
			Asks:  true,
			Do:    with(s.submit),
		},
		{Keys: "f", Help: "List what is approved too, or no longer", Hint: "all", Minor: true, Do: s.toggleAll},
		{Keys: "i", Help: "Read all its details", Do: with(s.openDetails)},
		{Keys: "esc", Help: "Clear the marks", Idle: !s.panes.List.Marked(), Do: func() { s.panes.List.Unmark() }},
	}}}, s.panes.List.Keys()...)
}

func (s *Screen) toggleAll() {
	s.all = !s.all
	s.list()
}

// markTag lets one decision of many entries be approved or rejected as one.
func (s *Screen) markTag(at int) {
	entry := s.items[at].Entry
	if entry == nil {
		s.host.Say("This is no suppression, so it has no tag; space marks it.")
		return
	}
	tag := entry.Tag()
	ofAnother := func(row int) bool { return s.items[row].Entry == nil || s.items[row].Entry.Tag() != tag }
	s.panes.List.Mark(slices.DeleteFunc(slices.Clone(s.panes.List.Rows), ofAnother))
}

func (s *Screen) openDetails(at int) { s.host.Open(s.details(at, draw.Whole).Reader()) }

// browse shows what a suppression is about, in the first table where that is anything.
func (s *Screen) browse(at int) {
	set, entry := s.set, s.items[at].Entry
	if entry == nil {
		s.openDetails(at)
		return
	}
	s.browsing = true
	s.host.Go(func() func() {
		var filter browse.Filter
		filter.Within.Label = "under " + entry.DescribeInTable()
		table := ""
		for r := range set.Reviews() {
			if filter.Within.Set.Len() == 0 && slices.Contains(r.Entries, entry) {
				filter.Within.Set, table = r.Concerning(entry), r.Job.TableName()
			}
		}
		return func() {
			s.browsing = false
			if filter.Within.Set.Len() == 0 {
				s.host.Say("This suppression matches no difference.")
				return
			}
			if table != "" {
				s.host.Enter(table)
			}
			s.host.Browse(filter)
		}
	})
}

// Mouse implements screen.Overview.
func (s *Screen) Mouse(mouse screen.Mouse) { s.panes.Mouse(mouse) }
