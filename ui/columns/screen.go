// Package columns is the screen that shows how well each column agrees, and changes how it is compared.
package columns

import (
	"cmp"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/search"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/browse"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/totals"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/picker"
	"github.com/tieout-dev/tieout/ui/screen"
)

// Screen implements screen.Screen. The rows of its list are positions in the result's columns.
type Screen struct {
	host   screen.Host
	review *review.Review

	text  string
	order int
	panes screen.Panes
	// counts is nil until the screen is used, so that a tag elsewhere does not wait for it.
	counts      []browse.ColumnCount
	accounts    screen.Lazy[*review.Review, []totals.Account]
	suggestions screen.Lazy[*compare.Result, suggestions]
	// busy is set while a key waits for the suggestions.
	busy bool
}

const (
	asRead = iota
	byOpen
	byRate
	byName
)

var orderNames = []string{
	asRead: "as in the sources",
	byOpen: "most open first",
	byRate: "lowest rate first",
	byName: "name",
}

// New returns the screen.
func New(host screen.Host) *Screen { return &Screen{host: host} }

// Title implements screen.Screen.
func (*Screen) Title() string { return "Columns" }

// Busy implements screen.Screen.
func (s *Screen) Busy() bool { return s.busy }

// Mouse implements screen.Screen.
func (s *Screen) Mouse(mouse screen.Mouse) { s.panes.Mouse(mouse) }

// Show implements screen.Screen.
func (s *Screen) Show(r *review.Review) {
	keep := -1
	if c, ok := s.panes.List.Current(); ok {
		keep = slices.Index(r.Result.ColumnNames(), s.column(c).Name)
	}
	s.review, s.counts = r, nil
	s.panes.List.Forget()
	s.arrange(keep, s.panes.List.Cursor())
}

func (s *Screen) column(c int) *compare.Column { return &s.review.Result.Columns[c] }

func (s *Screen) count(c int) browse.ColumnCount {
	if s.counts == nil {
		s.counts = browse.ColumnCounts(s.review.Result, s.review.Outcome.Rulings)
	}
	return s.counts[c]
}

// arrange lists the columns that fit. It selects the one at keep, or else the row at cursor.
func (s *Screen) arrange(keep, cursor int) {
	var texts [][]string
	for c := range s.review.Result.Columns {
		texts = append(texts, []string{s.column(c).Name, s.setting(c)})
	}
	rows := search.Rank(s.text, texts)
	slices.SortStableFunc(rows, func(a, b int) int {
		switch s.order {
		case byOpen:
			return s.count(b).Open - s.count(a).Open
		case byRate:
			return cmp.Compare(shortfall(s.column(b).Cells), shortfall(s.column(a).Cells))
		case byName:
			return cmp.Compare(s.column(a).Name, s.column(b).Name)
		}
		return 0
	})
	s.panes.List.SetRows(rows, cursor)
	s.panes.List.Select(keep)
}

// shortfall is the share of cells that are not known to be equal.
func shortfall(cells compare.CellCounts) float64 {
	rate := cells.Overall()
	return float64(rate.Of-rate.Equal) / float64(max(1, rate.Of))
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	return append([]keys.Group{{Title: "Columns", Bindings: []keys.Binding{
		{Keys: "enter", Help: "Show the column's differences", Hint: "show", Do: s.withColumn(s.browse)},
		{Keys: "x", Help: "Ignore it, or those marked; or compare again", Hint: "ignore", Do: s.withColumn(s.toggleIgnored)},
		{Keys: "t", Help: "Set a tolerance", Hint: "tolerance", Asks: true, Do: s.withColumn(s.openTolerance)},
		{Keys: "m", Help: "Map it to another source's column", Hint: "map", Do: s.withColumn(s.openMap)},
		{Keys: "M", Help: "Map all columns as suggested", Do: s.mapAll},
		{Keys: "K", Help: "Change the key", Hint: "key", Do: func() { OpenKey(s.host, s.review) }},
		{Keys: "T", Help: "Compare as text, or by value again", Hint: "text", Minor: true, Do: s.withColumn(s.toggleText)},
		{Keys: "C", Help: "Let letter case differ, or not", Hint: "case", Minor: true, Do: s.withColumn(s.toggleCase)},
		{Keys: "Y", Help: "Set a type, such as boolean or json", Hint: "type", Minor: true, Do: s.withColumn(s.openType)},
		{Keys: "O", Help: "Let lists be in any order, or not", Do: s.withColumn(s.toggleOrder)},
		{Keys: "Z", Help: "Set the sources' time zones", Do: s.openZones},
		{Keys: "/", Help: "Find a column", Hint: "find", Minor: true, Do: s.openFind},
		{Keys: "s", Help: "Sort by open differences, rate or name", Do: s.openSort},
		{Keys: "i", Help: "Read all its details", Do: s.withColumn(func(c int) { s.host.Open(s.details(c).Reader()) })},
		{Keys: "esc", Help: "Clear the marks, then the find", Idle: !s.panes.List.Marked() && s.text == "", Do: s.back},
	}}}, s.panes.List.Keys()...)
}

func (s *Screen) withColumn(do func(c int)) func() { return s.panes.With(s.host, "column", do) }

func (s *Screen) browse(c int) {
	count, name := s.count(c), s.column(c).Name
	filter := browse.Filter{}.With(browse.ByColumn, name)
	switch {
	case count.Open > 0:
		s.host.Browse(filter.With(browse.ByState, browse.StateOpen))
	case count.Explained > 0:
		s.host.Browse(filter)
	default:
		s.host.Say("There is no difference in " + words.Quote(name) + ".")
	}
}

func (s *Screen) openFind() {
	find := &dialog.Find{Hint: "a column's name", Move: s.panes.List.Move, Changed: s.setFind}
	find.Input.Offer(s.text)
	s.host.Open(find)
}

func (s *Screen) setFind(text string) {
	keep := -1
	s.panes.List.EndRange()
	if text == "" {
		keep, _ = s.panes.List.Current()
	}
	s.text = text
	s.arrange(keep, 0)
}

func (s *Screen) back() {
	if !s.panes.List.Unmark() {
		s.setFind("")
	}
}

func (s *Screen) openSort() {
	var items []picker.Item
	for order, name := range orderNames {
		items = append(items, picker.Item{Label: name, On: order == s.order, Choose: func() {
			s.panes.List.EndRange()
			s.order = order
			s.arrange(-1, 0)
		}})
	}
	s.host.Open(picker.New("Sort by", items))
}
