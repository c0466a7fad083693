// Package suppressions is the screen that lists and edits a job's suppressions.
package suppressions

import (
	"maps"
	"slices"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/browse"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/picker"
	"github.com/tieout-dev/tieout/ui/screen"
)

// Screen implements screen.Screen. Its list has a row for each tag, or for each entry of the one that is open.
type Screen struct {
	host   screen.Host
	review *review.Review

	choice
	// rows keeps those that a later find hides, since they may be marked.
	rows map[int]*row
	// stale is set until a review is listed. That waits until the screen is in view, so a long list slows no other.
	stale bool
	// wanted is the id of the entry to select then.
	wanted string
	// asked counts the searches, so that a late reply is dropped.
	asked int
	busy  bool

	panes screen.Panes
}

// New returns the screen.
func New(host screen.Host) *Screen { return &Screen{host: host} }

// Title implements screen.Screen.
func (*Screen) Title() string { return "Suppressions" }

// Busy implements screen.Screen.
func (s *Screen) Busy() bool {
	s.refresh()
	return s.busy
}

// Show implements screen.Screen.
func (s *Screen) Show(r *review.Review) {
	if !s.stale {
		s.wanted = s.selected()
	}
	// An entry that was just added, or brought back, is the one to look at.
	if s.review != nil && len(r.Entries) > len(s.review.Entries) {
		s.wanted = firstNew(s.review.Entries, r.Entries)
	}
	s.review = r
	s.stale = true
	s.asked++
}

// selected returns the id of the selected row's first entry, if there is a row.
func (s *Screen) selected() string {
	if at, ok := s.panes.List.Current(); ok {
		return s.rows[at].entries[0].ID
	}
	return ""
}

func (s *Screen) refresh() {
	if !s.stale {
		return
	}
	s.stale = false
	inTag := func(e *suppress.Entry) bool { return e.Tag() == *s.tag }
	if s.tag != nil && !slices.ContainsFunc(s.review.Entries, inTag) {
		s.tag = nil
	}
	s.listAnew(s.wanted)
}

// listAnew is search for when the rows stand for other things than before.
func (s *Screen) listAnew(keep string) {
	s.rows = map[int]*row{}
	s.panes.List.Rows = nil
	s.panes.List.Forget()
	s.search(keep, s.panes.List.Cursor())
}

func firstNew(old, entries []*suppress.Entry) string {
	known := make(map[string]bool, len(old))
	for _, entry := range old {
		known[entry.ID] = true
	}
	return entries[max(0, slices.IndexFunc(entries, func(e *suppress.Entry) bool { return !known[e.ID] }))].ID
}

// search lists the entries that fit. It selects the row of the one with the id keep, or else the row at cursor.
func (s *Screen) search(keep string, cursor int) {
	r, chosen := s.review, s.choice
	show := func(l listing) {
		s.busy = false
		maps.Copy(s.rows, l.rows)
		s.panes.List.EndRange()
		s.panes.List.SetRows(l.order, cursor)
		if name, listed := l.names[keep]; listed {
			s.panes.List.Select(name)
		}
	}
	s.asked++
	if chosen.text == "" {
		show(chosen.list(r))
		return
	}
	asked := s.asked
	s.busy = true
	s.host.Go(func() func() {
		l := chosen.list(r)
		return func() {
			if asked == s.asked {
				show(l)
			}
		}
	})
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	at, filled := s.panes.List.Current()
	hint := func(useful bool, text string) string {
		if !useful {
			return ""
		}
		return text
	}
	return append([]keys.Group{{Title: "Suppressions", Bindings: []keys.Binding{
		{
			Keys: "c t",
			Help: "Change the verdict, reason, expiry or cap",
			Hint: hint(filled, "change"),
			Asks: true,
			Do:   s.withRow(s.openChange),
		},
		{Keys: "d delete", Help: "Delete it, or those marked", Hint: hint(filled, "delete"), Do: s.withRow(s.remove)},
		{
			Keys: "right l",
			Help: "List the entries of the tag",
			Hint: hint(filled && s.rows[at].several(), "entries"),
			Do:   s.withRow(s.openTag),
		},
		{Keys: "left h", Help: "Back to the tags", Hint: hint(s.tag != nil, "tags"), Idle: s.tag == nil, Do: s.closeTag},
		{Keys: "enter", Help: "Show the differences that it covers", Hint: hint(filled, "show"), Do: s.withRow(s.browse)},
		{Keys: "w", Help: "Widen its scope, or edit its pattern", Hint: hint(filled, "widen"), Do: s.withRow(s.openWiden)},
		{Keys: "+", Help: "Add a pattern", Hint: "pattern", Do: s.openAdd},
		{Keys: "p", Help: "Prune the unused and expired", Hint: hint(filled, "prune"), Do: s.prune},
		{Keys: "/", Help: "Find by key, column, verdict, reason or author", Hint: "find", Minor: true, Do: s.openFind},
		{Keys: "f", Help: "Filter by state", Do: s.openFilter},
		{Keys: "i", Help: "Read all its details", Do: s.withRow(s.openDetails)},
		{Keys: "y", Help: "Copy it, or those marked", Do: s.withRow(s.copyRows)},
		{
			Keys: "esc",
			Help: "Clear the marks, then go back to the tags, then clear the find and the filter",
			Idle: !s.panes.List.Marked() && s.choice == choice{},
			Do:   s.back,
		},
	}}}, s.panes.List.Keys()...)
}

// withRow guards an action that needs a selected row.
func (s *Screen) withRow(do func(*row)) func() {
	return s.panes.With(s.host, "suppression", func(at int) { do(s.rows[at]) })
}

func (s *Screen) openTag(r *row) {
	if !r.several() {
		s.host.Say("This is one entry; i shows all its details.")
		return
	}
	s.tag = new(r.entries[0].Tag())
	s.listAnew(r.entries[0].ID)
}

func (s *Screen) closeTag() {
	s.tag = nil
	s.listAnew(s.selected())
}

func (s *Screen) back() {
	switch {
	case s.panes.List.Unmark():
	case s.tag != nil:
		s.closeTag()
	default:
		s.choice = choice{}
		s.search(s.selected(), 0)
	}
}

func (s *Screen) openFind() {
	find := &dialog.Find{
		Hint: "key, column, verdict, reason or author",
		Move: s.panes.List.Move,
		Changed: func(text string) {
			s.text = text
			s.search("", 0)
		},
	}
	find.Input.Offer(s.text)
	s.host.Open(find)
}

func (s *Screen) openFilter() {
	counts := map[suppress.State]int{}
	for _, use := range s.review.Outcome.Uses {
		counts[use.State]++
	}
	item := func(label, state string, n int) picker.Item {
		return picker.Item{Label: label, Note: words.Number(n), On: s.state == state, Choose: func() {
			s.state = state
			s.search("", 0)
		}}
	}
	items := []picker.Item{item("all", "", len(s.review.Entries))}
	offered := []suppress.State{
		suppress.Active, suppress.Changed, suppress.Unused, suppress.Expired, suppress.OverCap, suppress.Faulty,
	}
	if s.review.Job.TableName() != "" {
		offered = append(offered, suppress.Idle)
	}
	if s.review.Job.Approval.Required() {
		offered = append(offered, suppress.Waiting, suppress.Rejected)
	}
	for _, state := range offered {
		items = append(items, item(state.String(), state.String(), counts[state]))
	}
	s.host.Open(picker.New("Filter", items))
}

func (s *Screen) browse(selected *row) {
	r, first := s.review, selected.entries[0]
	s.busy = true
	s.host.Go(func() func() {
		var filter browse.Filter
		filter.Within.Label = "under " + first.DescribeInTable()
		if selected.several() {
			filter.Within.Label = "under " + says(first)
		}
		filter.Within.Set = r.Concerning(selected.entries...)
		return func() {
			s.busy = false
			if filter.Within.Set.Len() == 0 {
				s.host.Say("This suppression matches no difference.")
				return
			}
			s.host.Browse(filter)
		}
	})
}

func (s *Screen) copyRows(*row) {
	chosen := s.chosen()
	rows := [][]string{{"id", "covers", "scope", "verdict", "reason", "author", "date", "expires"}}
	for _, e := range chosen {
		date, expires := screen.Date(e.Date), screen.Date(e.Expires)
		rows = append(rows, []string{e.ID, e.Describe(), e.Scope.String(), e.Verdict, e.Reason, e.By(), date, expires})
	}
	s.host.Copy(words.Count(len(chosen), "suppression"), rows)
}

// Mouse implements screen.Screen.
func (s *Screen) Mouse(mouse screen.Mouse) { s.panes.Mouse(mouse) }
