// Package tables is the screen that lists many tables, the worst first, and leads into each.
package tables

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/search"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/screen"
)

// Screen implements screen.Overview. The rows of its list are positions in all.
type Screen struct {
	host screen.Host
	set  *tableset.Set
	// all are in the order of the list: the tables, worst first, and then those that are skipped.
	all   []row
	panes screen.Panes
	find  string
	// sought is set if the selected table was asked for by name.
	sought bool
	causes causeFinder
}

// row is a table. One that is skipped has only its name.
type row struct {
	*tableset.Table
	skipped bool
}

func (r row) needsAttention() bool {
	return r.Err != nil || r.Review != nil && r.Review.Outcome.Open > 0
}

// New returns the screen.
func New(host screen.Host) *Screen {
	return &Screen{host: host, panes: screen.Panes{LongList: true}}
}

// Title implements screen.Overview.
func (*Screen) Title() string { return "Tables" }

// Busy implements screen.Overview.
func (*Screen) Busy() bool { return false }

// Mouse implements screen.Overview.
func (s *Screen) Mouse(mouse screen.Mouse) { s.panes.Mouse(mouse) }

// ShowSet implements screen.Overview. The cursor stays with its table, unless that has
// just been settled: it then stays in its place, where the next one now is.
func (s *Screen) ShowSet(set *tableset.Set) {
	list := &s.panes.List
	was, selected := s.selected()
	// The top is the place of the worst, whichever that turns out to be.
	keepsTop := !selected || list.Cursor() == 0 && !s.sought
	s.sought = false
	marked := s.markedNames()
	s.set = set
	s.arrange()
	rows := s.found()
	list.Mark(slices.DeleteFunc(screen.Positions(len(s.all)), func(at int) bool { return !marked[s.all[at].Name] }))
	cursor := slices.IndexFunc(rows, func(at int) bool { return selected && s.all[at].Name == was.Name })
	switch {
	case keepsTop:
		cursor = 0
	case cursor < 0 || was.needsAttention() && !s.all[rows[cursor]].needsAttention():
		cursor = list.Cursor()
		if cursor >= len(rows) || !s.all[rows[cursor]].needsAttention() {
			cursor = 0
		}
	}
	list.SetRows(rows, cursor)
}

func (s *Screen) arrange() {
	s.all = nil
	for _, t := range s.set.WorstFirst() {
		s.all = append(s.all, row{Table: t})
	}
	for _, name := range s.set.Skipped {
		s.all = append(s.all, row{Table: &tableset.Table{Name: name}, skipped: true})
	}
}

func (s *Screen) selected() (row, bool) {
	at, ok := s.panes.List.Current()
	if !ok {
		return row{}, false
	}
	return s.all[at], true
}

// chosen returns the marked tables, or else the selected one.
func (s *Screen) chosen() []row {
	var rows []row
	for _, at := range s.panes.List.Chosen() {
		rows = append(rows, s.all[at])
	}
	return rows
}

func (s *Screen) markedNames() map[string]bool {
	names := map[string]bool{}
	if s.panes.List.Marked() {
		for _, r := range s.chosen() {
			names[r.Name] = true
		}
	}
	return names
}

// found returns the rows whose names fit the typed text, the best first.
func (s *Screen) found() []int {
	texts := make([][]string, len(s.all))
	for i, r := range s.all {
		texts[i] = []string{r.Name}
	}
	return search.Rank(s.find, texts)
}

// Select puts the cursor on a table, and drops a find that hides it.
func (s *Screen) Select(name string) {
	at := slices.IndexFunc(s.all, func(r row) bool { return r.Name == name })
	if !slices.Contains(s.panes.List.Rows, at) {
		s.setFind("")
	}
	s.panes.List.Select(at)
	s.sought = true
}

// NextOpen returns the nearest other table that has something open in a later set, going
// round from the cursor. It goes by the list as it was last seen, which edits have not reordered.
func (s *Screen) NextOpen(set *tableset.Set, by int) (name string, found bool) {
	from, _ := s.panes.List.Current()
	for step := 1; step < len(s.all); step++ {
		t := set.Named(s.all[(from+by*step+len(s.all))%len(s.all)].Name)
		if t != nil && t.Review != nil && t.Review.Outcome.Open > 0 {
			return t.Name, true
		}
	}
	return "", false
}

// Keys implements screen.Overview.
func (s *Screen) Keys() []keys.Group {
	r, selected := s.selected()
	hint := func(useful func(row) bool, text string) string {
		if selected && useful(r) {
			return text
		}
		return ""
	}
	opens := "open"
	if selected && r.Err != nil && s.set.Run == nil {
		opens = "mend"
	}
	own := []keys.Binding{
		{Keys: "enter", Help: "Go into the table, or mend one that failed", Hint: opens, Do: s.withRow(s.enter)},
		{Keys: "m", Help: "Pair it with a table of another name", Hint: hint(s.canPair, "pair"), Do: s.withRow(s.rename)},
		{
			Keys: "t",
			Help: "Tag it, or those marked, as missing",
			Hint: hint(row.OpenlyMissing, "tag"),
			Asks: true,
			Do:   s.openTag,
		},
		{Keys: "x", Help: "Skip it, or those marked; or compare again", Hint: "skip", Do: s.withRow(s.toggleSkipped)},
		{Keys: "i", Help: "Read all its details", Do: s.withRow(s.read)},
	}
	return append([]keys.Group{{Title: "Tables", Bindings: append(own, s.findKeys()...)}}, s.panes.List.Keys()...)
}

// LookingKeys returns those that work while the tables are still being compared.
func (s *Screen) LookingKeys() []keys.Group {
	return []keys.Group{{Bindings: s.findKeys()}, s.panes.List.Movement()}
}

func (s *Screen) findKeys() []keys.Binding {
	return []keys.Binding{
		{Keys: "/", Help: "Find by name", Hint: "find", Do: s.openFind},
		{Keys: "esc", Help: "Clear the marks, then the find", Idle: !s.panes.List.Marked() && s.find == "", Do: s.back},
	}
}

func (s *Screen) withRow(do func(row)) func() {
	return s.panes.With(s.host, "table", func(at int) { do(s.all[at]) })
}

func (s *Screen) read(r row) { s.host.Open(s.details(r).Reader()) }

func (s *Screen) enter(r row) {
	switch {
	case r.skipped:
		s.host.Say(words.Quote(r.Name) + " is skipped; x compares it again.")
	case r.Err != nil:
		s.mend(r)
	default:
		s.host.Enter(r.Name)
	}
}

func (s *Screen) openFind() {
	find := &dialog.Find{Hint: "a table's name", Changed: s.setFind, Move: s.panes.List.Move}
	find.Input.Offer(s.find)
	s.host.Open(find)
}

func (s *Screen) setFind(text string) {
	list := &s.panes.List
	keep, _ := list.Current()
	list.EndRange()
	s.find = text
	list.SetRows(s.found(), 0)
	if text == "" {
		list.Select(keep)
	}
}

func (s *Screen) back() {
	if !s.panes.List.Unmark() {
		s.setFind("")
	}
}
