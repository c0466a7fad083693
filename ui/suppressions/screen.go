// Package suppressions is the screen that lists and edits a job's suppressions.
package suppressions

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/search"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/browse"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/picker"
	"github.com/tieout-dev/tieout/ui/screen"
)

// Screen implements screen.Screen. The rows of its list are positions in the review's entries.
type Screen struct {
	host   screen.Host
	review *review.Review

	text string
	// state, if set, is the name of the only state that is listed.
	state string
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
func (s *Screen) Busy() bool { return s.busy }

// Show implements screen.Screen.
func (s *Screen) Show(r *review.Review) {
	id := ""
	if at, ok := s.panes.List.Current(); ok {
		id = s.review.Entries[at].ID
	}
	// An entry that was just added, or brought back, is the one to look at.
	if s.review != nil && len(r.Entries) > len(s.review.Entries) {
		id = firstNew(s.review.Entries, r.Entries)
	}
	s.review = r
	s.panes.List.Rows = nil
	s.panes.List.Forget()
	s.search(slices.IndexFunc(r.Entries, func(e *suppress.Entry) bool { return e.ID == id }), s.panes.List.Cursor())
}

func firstNew(old, entries []*suppress.Entry) string {
	known := make(map[string]bool, len(old))
	for _, entry := range old {
		known[entry.ID] = true
	}
	return entries[max(0, slices.IndexFunc(entries, func(e *suppress.Entry) bool { return !known[e.ID] }))].ID
}

// search lists the entries that fit. It selects the one at keep, or else the row at cursor.
func (s *Screen) search(keep, cursor int) {
	r, text, state := s.review, s.text, s.state
	show := func(rows []int) {
		s.busy = false
		s.panes.List.EndRange()
		s.panes.List.SetRows(rows, cursor)
		s.panes.List.Select(keep)
	}
	s.asked++
	if text == "" {
		show(matching(r, text, state))
		return
	}
	asked := s.asked
	s.busy = true
	s.host.Go(func() func() {
		rows := matching(r, text, state)
		return func() {
			if asked == s.asked {
				show(rows)
			}
		}
	})
}

func matching(r *review.Review, text, state string) []int {
	texts := make([][]string, len(r.Entries))
	for i, e := range r.Entries {
		if text != "" {
			stateName := r.Outcome.Uses[i].State.String()
			texts[i] = []string{e.Describe(), e.Verdict, e.Reason, e.By(), e.Scope.String(), stateName, e.ID}
		}
	}
	inOtherState := func(i int) bool { return state != "" && r.Outcome.Uses[i].State.String() != state }
	return slices.DeleteFunc(search.Rank(text, texts), inOtherState)
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	return append([]keys.Group{{Title: "Suppressions", Bindings: []keys.Binding{
		{Keys: "c t", Help: "Change the verdict, reason, expiry or cap", Hint: "change", Do: s.withEntry(s.openChange)},
		{Keys: "d delete", Help: "Delete it, or those marked", Hint: "delete", Do: s.withEntry(s.remove)},
		{Keys: "enter", Help: "Show the differences that it covers", Hint: "show", Do: s.withEntry(s.browse)},
		{Keys: "w", Help: "Widen its scope, or edit its pattern", Hint: "widen", Do: s.withEntry(s.openWiden)},
		{Keys: "+", Help: "Add a pattern", Hint: "pattern", Do: s.openAdd},
		{Keys: "p", Help: "Prune the unused and expired", Hint: "prune", Do: s.prune},
		{Keys: "/", Help: "Find by key, column, verdict, reason or author", Hint: "find", Minor: true, Do: s.openFind},
		{Keys: "f", Help: "Filter by state", Do: s.openFilter},
		{Keys: "i", Help: "Read all its details", Do: s.withEntry(s.openDetails)},
		{Keys: "y", Help: "Copy it, or those marked", Do: s.withEntry(s.copyRows)},
		{
			Keys: "esc",
			Help: "Clear the marks, then the find and the filter",
			Idle: !s.panes.List.Marked() && s.text == "" && s.state == "",
			Do:   s.back,
		},
	}}}, s.panes.List.Keys()...)
}

// withEntry guards an action that needs a selected entry.
func (s *Screen) withEntry(do func(at int)) func() { return s.panes.With(s.host, "suppression", do) }

func (s *Screen) back() {
	if !s.panes.List.Unmark() {
		at, _ := s.panes.List.Current()
		s.text, s.state = "", ""
		s.search(at, 0)
	}
}

func (s *Screen) openFind() {
	find := &dialog.Find{
		Hint: "key, column, verdict, reason or author",
		Move: s.panes.List.Move,
		Changed: func(text string) {
			s.text = text
			s.search(-1, 0)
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
			s.search(-1, 0)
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

func (s *Screen) browse(at int) {
	r, entry := s.review, s.review.Entries[at]
	s.busy = true
	s.host.Go(func() func() {
		var filter browse.Filter
		filter.Within.Label = "under " + entry.DescribeInTable()
		filter.Within.Set = r.Concerning(entry)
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

func (s *Screen) copyRows(int) {
	chosen := s.panes.List.Chosen()
	rows := [][]string{{"id", "covers", "scope", "verdict", "reason", "author", "date", "expires"}}
	for _, at := range chosen {
		e := s.review.Entries[at]
		date, expires := screen.Date(e.Date), screen.Date(e.Expires)
		rows = append(rows, []string{e.ID, e.Describe(), e.Scope.String(), e.Verdict, e.Reason, e.By(), date, expires})
	}
	s.host.Copy(words.Count(len(chosen), "suppression"), rows)
}

// Mouse implements screen.Screen.
func (s *Screen) Mouse(mouse screen.Mouse) { s.panes.Mouse(mouse) }
