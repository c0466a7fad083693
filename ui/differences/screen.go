// Package differences is the screen that lists differences, shows their records, and tags them.
package differences

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/jobs/browse"
	"github.com/tieout-dev/tieout/jobs/choices"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/screen"
)

// Screen implements screen.Screen.
type Screen struct {
	host   screen.Host
	review *review.Review

	filter browse.Filter
	order  browse.Order
	find   finder
	where  condition
	// counting is set while the filter menu is being worked out.
	counting bool

	list   grid.List
	split  grid.Split
	cells  *listCells
	record *recordView
	// page is the record on the whole screen, while it is open.
	page *page
	tags tagger
	past *ageLoader
	// golden is nil if the job has no use for a golden record.
	golden *choices.Golden
	// ruled are the sources that have rules.
	ruled []string
}

// New returns the screen, showing open differences.
func New(host screen.Host) *Screen {
	return &Screen{host: host, filter: openOnly}
}

// Successor stops the screen's work, and returns one for another table, which can still tag like the last one.
func (s *Screen) Successor() *Screen {
	for _, stop := range []context.CancelFunc{s.find.stop, s.find.stopPreparing} {
		if stop != nil {
			stop()
		}
	}
	next := New(s.host)
	next.tags.last = s.tags.last
	return next
}

var openOnly = browse.Filter{}.With(browse.ByState, browse.StateOpen)

// Title implements screen.Screen.
func (*Screen) Title() string { return "Differences" }

// Busy implements screen.Screen.
func (s *Screen) Busy() bool { return s.find.running || s.counting }

// Show implements screen.Screen.
func (s *Screen) Show(r *review.Review) {
	old := s.review
	if old == nil || old.Result != r.Result {
		s.load(r)
		return
	}
	s.review = r
	s.loadGolden()
	s.refilter(s.current())
	if s.where.readsRulings() {
		s.recompile()
		s.search(s.current(), 0)
	}
	if len(s.tags.pending) > 0 {
		return
	}
	// An undo or a delete leads to what it has opened again.
	for i, ruling := range r.Outcome.Rulings.All() {
		if ruling.Entry == nil && old.Outcome.Rulings.At(i).Entry != nil {
			s.list.Select(i)
			return
		}
	}
}

// load shows a new result, at the place where the analyst was in the old one.
func (s *Screen) load(r *review.Review) {
	place := -1
	if at, ok := s.list.Current(); ok {
		place = samePlace(s.review.Result, &s.review.Result.Differences[at], r.Result)
	}
	s.review = r
	s.filter.Within.Label = ""
	s.tags.failed = nil
	s.cells = newListCells(r.Result)
	s.record = newRecordView(r.Result)
	s.list.Forget()
	s.list.Rows = nil

	if s.find.stopPreparing != nil {
		s.find.stopPreparing()
	}
	ctx, stop := context.WithCancel(context.Background())
	index := browse.NewIndex(r.Result)
	s.find.index = index
	s.find.hits = nil
	s.find.stopPreparing = stop
	s.host.Go(func() func() {
		index.Prepare(ctx)
		return func() {}
	})
	s.golden = nil
	s.ruled = withRules(r.Job)
	s.loadGolden()
	s.loadAges()
	s.recompile()
	s.search(place, 0)
}

// samePlace returns the position in a new result of a difference of an old one, or of the next after it.
func samePlace(old *compare.Result, d *compare.Difference, r *compare.Result) int {
	if d.Record == nil || !slices.Equal(old.KeyNames(), r.KeyNames()) || len(old.Key) != len(r.Key) {
		return -1
	}
	in := r.Inspect()
	key := old.Inspect().Key(d.Record)
	place := -1
	for _, i := range in.Find(key) {
		now := &r.Differences[i]
		sameCell := now.Record.Occurrence == d.Record.Occurrence && r.ColumnOf(now) == old.ColumnOf(d)
		if sameCell && (place < 0 || now.Kind == d.Kind) {
			place = i
		}
	}
	if place >= 0 {
		return place
	}
	return min(in.Near(key), len(r.Differences)-1)
}

// current returns the position of the selected difference, or -1.
func (s *Screen) current() int {
	at, _ := s.list.Current()
	return at
}

// Browse shows the differences that a filter admits, from the first.
func (s *Screen) Browse(filter browse.Filter) {
	s.filter = filter
	s.find.text = ""
	s.where = condition{}
	s.page = nil
	s.search(-1, 0)
}

// Shown returns the listed differences, and says how they were chosen.
func (s *Screen) Shown() (shown bitset.Set, terms string) {
	return bitset.Of(s.list.Rows), s.terms()
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	paged := s.page != nil
	// The footer has room only for what this job has a use for.
	hint := func(useful bool, text string) string {
		if !useful {
			return ""
		}
		return text
	}
	inList := append([]keys.Group{{Title: "Differences", Bindings: []keys.Binding{
		{
			Keys: "N",
			Help: "Show those with NO_PROOF, or all that are open again",
			Hint: hint(s.unproven() > 0, "no proof"),
			Do:   s.toggleUnproven,
		},
		{Keys: "enter", Help: "Open the record", Hint: "record", Do: s.openPage},
		{Keys: "/", Help: "Find by key, column or value", Hint: "find", Do: s.openFind},
		{Keys: "f", Help: "Filter by state, age, verdict, owner, kind, source or column", Hint: "filter", Do: s.openFilter},
		{Keys: "=", Help: "Filter by a formula", Hint: "formula", Minor: true, Do: s.openFormula},
		{Keys: "s", Help: "Sort by key, column or size of gap", Do: s.openSort},
		{Keys: "c", Help: "Show only this column, or all again", Do: s.toggleColumn},
		{Keys: "right l", Help: "Next record", Do: func() { s.skipRecord(1) }},
		{Keys: "left h", Help: "Previous record", Do: func() { s.skipRecord(-1) }},
		{
			Keys: "esc",
			Help: "Clear the marks, then the find, the formula and the filter",
			Idle: !s.list.Marked() && !s.narrowed(),
			Do:   s.back,
		},
	}}}, s.list.Keys()...)
	for i := range inList {
		inList[i].Off = paged
		inList[i].Where = "in the list"
	}
	return slices.Concat([]keys.Group{{Title: "A difference", Bindings: []keys.Binding{
		{
			Keys: "t",
			Help: "Tag it, or those marked, with a verdict and a reason",
			Hint: "tag",
			Asks: true,
			Do:   s.openTag,
		},
		{Keys: ".", Help: "Tag like the last one", Asks: true, Do: s.repeatTag},
		{
			Keys:  "o",
			Help:  "Give it, or those marked, an owner",
			Hint:  "owner",
			Minor: true,
			Asks:  true,
			Do:    func() { s.openFollowUp(false) },
		},
		{Keys: "C", Help: "Comment on it, or on those marked", Asks: true, Do: func() { s.openFollowUp(true) }},
		{Keys: "m", Help: "Look for its row's partner, on Matches", Do: func() { s.host.Match(s.current()) }},
		{Keys: "y", Help: "Copy it, or those marked", Do: s.copyRows},
		{
			Keys: "Y",
			Help: "Copy the key",
			Do:   s.withKey(func(_ int, key []string) { s.host.Copy("the key", [][]string{key}) }),
		},
		{
			Keys:  "T",
			Help:  "Trace its row through the rules",
			Hint:  hint(len(s.ruled) > 0, "trace"),
			Minor: true,
			Do:    s.withKey(s.openTrace),
		},
		{
			Keys:  "H",
			Help:  "Follow its field over time",
			Hint:  hint(s.past != nil && s.past.ages != nil, "past"),
			Minor: true,
			Do:    s.withKey(s.openField),
		},
		{
			Keys:  "b",
			Help:  "Choose the best value, for the golden record",
			Hint:  hint(s.golden != nil, "best value"),
			Minor: true,
			Asks:  true,
			Do:    s.chooseGolden,
		},
	}}}, inList, s.pageKeys())
}

// skipRecord selects the nearest difference of another record.
func (s *Screen) skipRecord(by int) {
	differences := s.review.Result.Differences
	rows := s.list.Rows
	from := s.list.Cursor()
	for at := from; at >= 0 && at < len(rows); at += by {
		if record := differences[rows[at]].Record; record != differences[rows[from]].Record {
			for at > 0 && differences[rows[at-1]].Record == record {
				at--
			}
			s.list.MoveTo(at)
			return
		}
	}
}

func (s *Screen) back() {
	switch {
	case s.list.Unmark():
	case s.find.text != "":
		s.setFind("")
	case s.where.test != nil:
		s.where = condition{}
		s.search(s.current(), 0)
	default:
		s.setFilter(openOnly)
	}
}

// Mouse implements screen.Screen.
func (s *Screen) Mouse(mouse screen.Mouse) {
	switch {
	case s.page != nil:
		s.page.pager.Scroll(mouse.Wheel)
	case !s.split.InList(mouse.X, mouse.Y):
		s.record.scroll(mouse.Wheel)
	case mouse.Wheel != 0:
		s.list.Scroll(mouse.Wheel)
	default:
		s.list.Click(mouse.Y)
	}
}

// View implements screen.Screen.
func (s *Screen) View(width, height int) []draw.Line {
	at, ok := s.list.Current()
	switch {
	case !ok:
		return s.listView(width, height)
	case s.page != nil:
		return s.pageView(at, width, height)
	}
	r := s.review.Result
	record := func(width, height int) []draw.Line { return s.record.pane(s.subject(at), width, height) }
	return s.split.View(width, height, len(r.Differences), 20+18*len(r.Sources), s.listView, record)
}
