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

// Screen implements screen.Overview, for one table or many. The rows of its list are positions in its rows.
type Screen struct {
	host screen.Host
	set  *tableset.Set
	// loaded is the set that the items are of, and asked the one that they are being read for.
	loaded, asked *tableset.Set

	items []*audit.Item
	rows  []row
	// tag is the one whose entries are listed, or nil.
	tag  *suppress.Tag
	uses map[*suppress.Entry]suppress.Use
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
	items := s.items
	if !s.all {
		items = audit.Held(items)
	}
	s.rows = nil
	if s.tag != nil {
		s.rows = entriesOf(*s.tag, items)
	}
	if s.rows == nil {
		s.tag = nil
		s.rows = byDecision(items)
	}
	s.panes.List.Forget()
	s.panes.List.SetRows(screen.Positions(len(s.rows)), s.panes.List.Cursor())
}

// Keys implements screen.Overview.
func (s *Screen) Keys() []keys.Group {
	with := func(do func(at int)) func() { return s.panes.With(s.host, "item", do) }
	var opens, closes string
	if at, ok := s.panes.List.Current(); ok && s.rows[at].several() {
		opens = "entries"
	}
	if s.tag != nil {
		closes = "tags"
	}
	return append([]keys.Group{{Title: "Approvals", Bindings: []keys.Binding{
		{Keys: "o", Help: "Approve it, or those marked", Hint: "approve", Do: with(s.approve)},
		{Keys: "x", Help: "Reject it or those marked, with a reason", Hint: "reject", Asks: true, Do: with(s.reject)},
		{Keys: "right l", Help: "List the entries of the tag", Hint: opens, Do: with(s.openTag)},
		{Keys: "left h", Help: "Back to the tags", Hint: closes, Idle: s.tag == nil, Do: s.closeTag},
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
		{
			Keys: "esc",
			Help: "Clear the marks, then go back to the tags",
			Idle: !s.panes.List.Marked() && s.tag == nil,
			Do:   s.back,
		},
	}}}, s.panes.List.Keys()...)
}

func (s *Screen) toggleAll() {
	s.all = !s.all
	s.list()
}

// openTag lets the entries of a tag be decided on one by one.
func (s *Screen) openTag(at int) {
	if !s.rows[at].several() {
		s.host.Say("This is a single item; i shows its details.")
		return
	}
	tag := s.rows[at][0].Entry.Tag()
	s.tag = &tag
	s.list()
	s.panes.List.MoveTo(0)
}

func (s *Screen) closeTag() {
	tag := s.tag
	if tag == nil {
		return
	}
	s.tag = nil
	s.list()
	inTag := func(r row) bool { return r[0].Entry != nil && r[0].Entry.Tag() == *tag }
	s.panes.List.MoveTo(slices.IndexFunc(s.rows, inTag))
}

func (s *Screen) back() {
	if !s.panes.List.Unmark() {
		s.closeTag()
	}
}

func (s *Screen) openDetails(at int) { s.host.Open(s.details(at, draw.Whole).Reader()) }

// browse shows what some suppressions are about, in the first table where that is anything.
func (s *Screen) browse(at int) {
	set, entries := s.set, s.rows[at].entries()
	if entries == nil {
		s.openDetails(at)
		return
	}
	s.browsing = true
	s.host.Go(func() func() {
		var filter browse.Filter
		filter.Within.Label = "under " + entries[0].DescribeInTable()
		if len(entries) > 1 {
			filter.Within.Label = "under " + screen.CoverOf(entries)
		}
		wanted := map[*suppress.Entry]bool{}
		for _, entry := range entries {
			wanted[entry] = true
		}
		isWanted := func(e *suppress.Entry) bool { return wanted[e] }
		table := ""
		for r := range set.Reviews() {
			if filter.Within.Set.Len() == 0 && slices.ContainsFunc(r.Entries, isWanted) {
				filter.Within.Set, table = r.Concerning(entries...), r.Job.TableName()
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
