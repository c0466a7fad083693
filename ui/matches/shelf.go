package matches

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/matches"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/picker"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// shelf lists the confirmed matches of a pass or of all, or the entries in one state.
type shelf struct {
	filter filter
	// items are nil until they have been picked out.
	items []matches.Item
	panes screen.Panes
}

type filter struct {
	state matches.State
	// pass is the name of one, or empty for all.
	pass string
}

func (f filter) admits(item matches.Item) bool {
	return item.State == f.state && (f.pass == "" || f.pass == item.Pass().String())
}

// withItems picks out a board's items in the background, and keys wait for that.
func (s *Screen) withItems(do func([]matches.Item)) {
	b, ready := s.board, false
	var items []matches.Item
	s.when(func() bool { return ready }, func() { do(items) })
	s.host.Go(func() func() {
		all := b.Items()
		return func() {
			items, ready = all, true
			s.resume()
		}
	})
}

func (s *Screen) openShelves() {
	s.withItems(func(items []matches.Item) {
		var byState [matches.Past + 1]int
		byPass := make([]int, len(match.KindNames))
		for _, item := range items {
			byState[item.State]++
			if item.State == matches.Confirmed {
				byPass[item.Pass()]++
			}
		}
		var menu []picker.Item
		add := func(group, label string, f filter, n int) {
			if n > 0 {
				on := s.shelf != nil && s.shelf.filter == f
				menu = append(menu, picker.Item{Group: group, Label: label, Note: words.Number(n), On: on, Choose: func() {
					s.find.text, s.shelf = "", nil
					s.openShelf(f)
				}})
			}
		}
		add("confirmed", "all", filter{state: matches.Confirmed}, byState[matches.Confirmed])
		for kind, n := range byPass {
			pass := match.Kind(kind)
			add("confirmed", pass.String()+": "+pass.Meaning(), filter{matches.Confirmed, pass.String()}, n)
		}
		ofEntries := []matches.State{matches.Parted, matches.Lapsed, matches.Waiting, matches.Rejected, matches.Past}
		for _, state := range ofEntries {
			add("by hand", state.String(), filter{state: state}, byState[state])
		}
		open := picker.Item{Group: "open", Label: "the open rows", Note: words.Number(len(s.board.Open)), On: s.shelf == nil}
		open.Choose = s.closeShelf
		s.host.Open(picker.New("List", append(menu, open)))
	})
}

// openShelf lists what a filter admits. A shelf that is open keeps its place.
func (s *Screen) openShelf(f filter) {
	next, b := &shelf{filter: f}, s.board
	cursor := 0
	if s.shelf != nil {
		cursor = s.shelf.panes.List.Cursor()
	}
	next.panes.LongList = true
	s.find.cancel()
	s.shelf = next
	s.host.Go(func() func() {
		items := slices.DeleteFunc(b.Items(), func(item matches.Item) bool { return !f.admits(item) })
		return func() {
			next.items = append([]matches.Item{}, items...)
			next.panes.List.SetRows(screen.Positions(len(items)), cursor)
			if s.shelf == next && s.find.text != "" {
				s.search()
			}
		}
	})
}

func (s *Screen) closeShelf() {
	s.shelf = nil
	s.setFind("")
}

func (sh *shelf) list(hits bitset.Set, found bool) {
	list := &sh.panes.List
	list.EndRange()
	rows := hits.Positions()
	if !found {
		rows = screen.Positions(len(sh.items))
	}
	current, _ := list.Current()
	cursor, _ := slices.BinarySearch(rows, current)
	list.SetRows(rows, cursor)
}

func (sh *shelf) chosen() (items []matches.Item) {
	for _, at := range sh.panes.List.Chosen() {
		items = append(items, sh.items[at])
	}
	return items
}

func (s *Screen) shelfKeys() keys.Group {
	hint := "part"
	if s.shelf != nil && s.shelf.filter.state != matches.Confirmed {
		hint = "take back"
	}
	return keys.Group{Title: "A list of matches", Off: s.shelf == nil, Bindings: []keys.Binding{
		{
			Keys: "x",
			Help: "Part it or those marked for good, or take a parting back",
			Hint: hint,
			Asks: true,
			Do:   s.openPart,
		},
	}}
}

func (s *Screen) shelfView(width, height int) []draw.Line {
	sh, b := s.shelf, s.board
	title := draw.Text(theme.Strong, strings.TrimSuffix(sh.filter.state.String()+" · "+sh.filter.pass, " · "))
	if s.find.text != "" {
		title = title.Add(theme.Strong, " · with "+words.Quote(s.find.text))
	}
	names := b.Result.AllLabels()
	table := grid.Table{
		Title:    title.Add(theme.Accent, "  esc").Add(theme.Muted, " open rows"),
		Headings: grid.Headings(slices.Concat(names, []string{"pass", "gap"})...),
		Optional: 2,
		Figures:  1,
		Empty:    screen.Empty(theme.Strong, "Nothing here", "esc goes back."),
		Row:      func(at int) (draw.Line, []draw.Line) { return b.itemRow(sh.items[at], names, sh.filter) },
	}
	if sh.items == nil {
		table.Empty = screen.Empty(theme.Muted, "Looking…")
	}
	details := func(at int) screen.Details { return b.itemDetails(sh.items[at]) }
	return sh.panes.View(width, height, len(sh.items), 80, func(int) grid.Table { return table }, details)
}

func (b *board) itemRow(item matches.Item, names []string, f filter) (symbol draw.Line, cells []draw.Line) {
	told := b.Tell(b.in, item)
	for _, name := range names {
		var cell draw.Line
		own := slices.DeleteFunc(slices.Clone(told), func(row matches.Told) bool { return row.Source != name })
		if len(own) > 0 {
			cell = toldText(own[0])
			if len(own) > 1 {
				cell = draw.Join(draw.Text(theme.Accent, words.Number(len(own))+"× "), cell)
			}
		}
		cells = append(cells, cell)
	}
	var pass, gap draw.Line
	if f == (filter{state: matches.Confirmed}) {
		pass = draw.Text(theme.Muted, item.Pass().String())
	}
	if amount := b.GapOf(item); !amount.IsZero() {
		gap = draw.Text(theme.Warning, b.amount(amount))
	}
	return stateSign(item.State), append(cells, pass, gap)
}

func toldText(row matches.Told) draw.Line {
	if row.Text == "" {
		return draw.Text(theme.Muted, fmt.Sprint("line ", row.Line))
	}
	return draw.Text(theme.Plain, row.Text)
}

func stateSign(state matches.State) draw.Line {
	switch state {
	case matches.Confirmed:
		return draw.Text(theme.Good, "=")
	case matches.Lapsed:
		return draw.Text(theme.Warning, "↺")
	case matches.Waiting:
		return draw.Text(theme.Warning, screen.WaitingSign)
	case matches.Parted, matches.Rejected:
		return draw.Text(theme.Bad, "✗")
	}
	return draw.Space(1)
}

// toldLines draws the rows of an item, each beside its place.
func (b *board) toldLines(item matches.Item, width int) (lines []draw.Line) {
	const most = 200
	told := b.Tell(b.in, item)
	var rows [][]draw.Line
	var widths grid.Widths
	for _, row := range told[:min(most, len(told))] {
		place := row.Source
		if row.Line > 0 {
			place += fmt.Sprint(":", row.Line)
		}
		rows = append(rows, []draw.Line{draw.Text(theme.Muted, place), draw.Text(theme.Plain, row.Text)})
		widths.Grow(rows[len(rows)-1])
	}
	widths = widths.Within(width)
	for _, row := range rows {
		lines = append(lines, widths.Row(row))
	}
	return append(lines, andMore(len(told)-most)...)
}

func andMore(n int) []draw.Line {
	if n <= 0 {
		return nil
	}
	return []draw.Line{draw.Text(theme.Muted, "and "+words.Number(n)+" more")}
}

func (b *board) itemDetails(item matches.Item) screen.Details {
	title := item.State.String()
	if item.Match != nil {
		title = item.Pass().Meaning()
	}
	return screen.Details{Title: title, Corner: draw.Text(theme.Muted, b.ID(item)), Text: func(width int) []draw.Line {
		facts := screen.Facts{Width: width, Lines: b.toldLines(item, width)}
		if gap := b.GapOf(item); !gap.IsZero() {
			facts.Add("gap", draw.Text(theme.Warning, b.amount(gap)))
		}
		if e := item.Entry; e != nil {
			signature := "  " + e.By() + " " + screen.Date(e.Date) + " " + e.Standing().Describe()
			facts.Add("reason", draw.Whole(theme.Plain, b.Reason(item)).Add(theme.Muted, signature))
		}
		if item.Match != nil {
			facts.Block(b.fields(b.Rows(item.Match), width)...)
		}
		return facts.Lines
	}}
}

func (s *Screen) openDetails() {
	if sh := s.shelf; sh != nil {
		sh.panes.With(s.host, "match", func(at int) { s.host.Open(s.board.itemDetails(sh.items[at]).Reader()) })()
		return
	}
	s.withCandidates(func() {
		b := s.board
		rows := b.inView()
		if rows == nil {
			s.host.Say("No row is selected.")
			return
		}
		details := screen.Details{Title: b.places(rows), Text: func(width int) []draw.Line {
			facts := screen.Facts{Width: width}
			if c := b.candidate(); c != nil {
				facts.Add("why", draw.Text(theme.Plain, c.Why))
			}
			facts.Block(b.fields(rows, width)...)
			return facts.Lines
		}}
		s.host.Open(details.Reader())
	})()
}
