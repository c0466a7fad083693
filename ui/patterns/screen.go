// Package patterns is the screen that groups differences by their cause, and settles a cause at a time.
package patterns

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/tieout-dev/tieout/internal/search"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/patterns"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// Screen implements screen.Screen and screen.Overview. The rows of its list are positions in all.
type Screen struct {
	host  screen.Host
	set   *tableset.Set
	panes screen.Panes

	finder patterns.Finder
	all    []patterns.Spanning
	// open counts what is left of each pattern in the set that was counted, whose figures those are.
	open    []int
	counted *tableset.Set
	figures tableset.Figures
	byMoney bool
	find    string
	shown   shownDetails

	// stop is nil until the patterns are first looked for, and ready is set once they are found.
	stop  context.CancelFunc
	ready bool
	// waiting is a key that was pressed before that. Until there is one, the analyst is free to go elsewhere.
	waiting func()
}

// New returns the screen.
func New(host screen.Host) *Screen { return &Screen{host: host} }

// Title implements screen.Screen.
func (*Screen) Title() string { return "Patterns" }

// Busy implements screen.Screen.
func (s *Screen) Busy() bool { return s.waiting != nil }

// Mouse implements screen.Screen.
func (s *Screen) Mouse(mouse screen.Mouse) {
	if s.ready {
		s.panes.Mouse(mouse)
	}
}

// Show implements screen.Screen.
func (s *Screen) Show(r *review.Review) { s.ShowSet(tableset.Of(r)) }

// ShowSet implements screen.Overview.
func (s *Screen) ShowSet(set *tableset.Set) {
	if s.set != nil && !slices.Equal(s.set.Results(), set.Results()) {
		if s.stop != nil {
			s.stop()
		}
		s.stop = nil
		s.ready = false
		s.open = nil
	}
	s.set = set
}

// refresh does what Show leaves until the screen is used, so that the others pay nothing for it.
func (s *Screen) refresh() {
	if s.stop == nil {
		s.search()
	}
	if s.ready && s.counted != s.set {
		s.count()
	}
}

func (s *Screen) search() {
	ctx, stop := context.WithCancel(context.Background())
	s.stop = stop
	set := s.set
	s.host.Go(func() func() {
		all, _ := s.finder.Across(ctx, set) // it fails only if it is cancelled
		return func() {
			if ctx.Err() != nil {
				return
			}
			s.all, s.ready = all, true
			s.panes.List.Forget()
			s.count()
			if do := s.waiting; do != nil {
				s.waiting = nil
				do()
			}
		}
	})
}

// count lists the patterns anew. The cursor goes to one that has been opened
// again, or else stays in its place, where the next open one now is.
func (s *Screen) count() {
	before := s.open
	reopened := -1
	s.open = make([]int, len(s.all))
	s.counted = s.set
	s.figures = s.set.Figures()
	s.shown = shownDetails{}
	for i := range s.all {
		s.open[i] = s.all[i].OpenCount(s.set)
		if before != nil && s.open[i] > before[i] {
			reopened = i
		}
	}
	s.list()
	at, ok := s.panes.List.Current()
	if reopened >= 0 {
		s.panes.List.Select(reopened)
	} else if ok && s.open[at] == 0 && s.open[s.panes.List.Rows[0]] > 0 {
		s.panes.List.MoveTo(0)
	}
}

// list ranks the patterns that fit the typed text, those with something open first.
func (s *Screen) list() {
	texts := make([][]string, len(s.all))
	for i := range s.all {
		texts[i] = []string{s.all[i].Name}
		for _, part := range s.all[i].Parts {
			texts[i] = append(texts[i], part.ColumnNames(part.In(s.set).Result)...)
			if part.Table != "" {
				texts[i] = append(texts[i], part.Table)
			}
		}
	}
	rows := search.Rank(s.find, texts)
	slices.SortFunc(rows, func(a, b int) int {
		switch {
		case s.open[a] > 0 && s.open[b] == 0:
			return -1
		case s.open[a] == 0 && s.open[b] > 0:
			return 1
		}
		byMoney := 0
		if s.byMoney {
			byMoney = cmp.Compare(s.all[b].Stake(), s.all[a].Stake())
		}
		return cmp.Or(byMoney, s.open[b]-s.open[a], a-b)
	})
	s.panes.List.EndRange()
	s.panes.List.SetRows(rows, s.panes.List.Cursor())
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	groups := append([]keys.Group{{Title: "Patterns", Bindings: []keys.Binding{
		{
			Keys: "t",
			Help: "Tag all that is open in it, or in those marked",
			Hint: "tag all",
			Asks: true,
			Do:   s.withPattern(s.openTag),
		},
		{
			Keys: "w",
			Help: "Write it to the job as a rule",
			Hint: "write rule",
			Asks: true,
			Do:   s.withPattern(s.openRule),
		},
		{Keys: "p", Help: "Pair its rows, on Matches", Hint: s.pairHint(), Do: s.withPattern(s.pair)},
		{Keys: "enter", Help: "Show its differences", Hint: "show", Do: s.withPattern(s.browse)},
		{Keys: "s", Help: "Rank by money, or by count again", Hint: "rank", Minor: true, Do: s.toggleRank},
		{Keys: "/", Help: "Find by cause or column", Do: s.openFind},
		{Keys: "i", Help: "Read all its details", Do: s.withPattern(func(at int) { s.host.Open(s.details(at).Reader()) })},
		{Keys: "y", Help: "Copy the list", Do: s.copyList},
		{Keys: "esc", Help: "Clear the marks, then the find", Idle: !s.panes.List.Marked() && s.find == "", Do: s.back},
	}}}, s.panes.List.Keys()...)
	for _, group := range groups {
		for i, binding := range group.Bindings {
			group.Bindings[i].Do = func() {
				s.refresh()
				if s.ready {
					binding.Do()
				} else {
					s.waiting = binding.Do
				}
			}
		}
	}
	return groups
}

func (s *Screen) withPattern(do func(at int)) func() {
	return func() {
		if at, ok := s.panes.List.Current(); ok {
			do(at)
		} else {
			s.host.Say("No pattern is selected.")
		}
	}
}

func (s *Screen) toggleRank() {
	s.byMoney = !s.byMoney
	s.setFind(s.find)
}

func (s *Screen) openFind() {
	find := &dialog.Find{Hint: "cause or column", Changed: s.setFind, Move: s.panes.List.Move}
	find.Input.Offer(s.find)
	s.host.Open(find)
}

func (s *Screen) setFind(text string) {
	s.find = text
	s.list()
	s.panes.List.MoveTo(0)
}

func (s *Screen) back() {
	if !s.panes.List.Unmark() && s.find != "" {
		s.setFind("")
	}
}

func (s *Screen) copyList() {
	rows := [][]string{{"where", "cause", "differences", "open", "money"}}
	for _, at := range s.panes.List.Rows {
		p := &s.all[at]
		row := []string{p.Where, p.Name, strconv.Itoa(p.Count()), strconv.Itoa(s.open[at]), string(p.Money.Text)}
		rows = append(rows, row)
	}
	s.host.Copy(words.Count(len(rows)-1, "pattern"), rows)
}

// View implements screen.Screen.
func (s *Screen) View(width, height int) []draw.Line {
	s.refresh()
	if !s.ready {
		count := words.Count(differencesIn(s.set), "difference")
		message := screen.Empty(theme.Muted, "Looking for causes in "+count+"…")
		centred := draw.Centre(message, width-draw.FrameWidth, height-draw.FrameHeight)
		return draw.Pane{Focused: true}.Frame(centred, width, height)
	}
	return s.panes.View(width, height, len(s.all), 46+14*len(s.set.Job.Sources), s.table, s.details)
}

func differencesIn(set *tableset.Set) (n int) {
	for _, result := range set.Results() {
		n += len(result.Differences)
	}
	return n
}
