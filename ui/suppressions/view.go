package suppressions

import (
	"cmp"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

var states = map[suppress.State]struct {
	style           theme.Style
	symbol, meaning string
}{
	suppress.Active: {theme.Good, "✓", ""},
	suppress.Changed: {
		theme.Warning,
		"↺",
		"the values are no longer those it was pinned to, so the difference is open again",
	},
	suppress.Unused:     {theme.Muted, "○", "it covers no difference"},
	suppress.Expired:    {theme.Bad, "✗", "it no longer applies"},
	suppress.OverCap:    {theme.Bad, "!", "it matches more than its cap allows, so it covers none"},
	suppress.Faulty:     {theme.Bad, "?", "it has a fault, so it covers nothing"},
	suppress.Waiting:    {theme.Warning, screen.WaitingSign, ""},
	suppress.Rejected:   {theme.Bad, "✗", ""},
	suppress.Idle:       {theme.Muted, "·", "it covers nothing in this table, and may in others"},
	suppress.Uncompared: {theme.Muted, "·", "the table is missing, so there is nothing for it to cover"},
}

// telling orders the states by how much they need attention. The first that a tag has stands for it.
var telling = []suppress.State{
	suppress.Faulty, suppress.Rejected, suppress.Expired, suppress.OverCap, suppress.Changed, suppress.Waiting,
	suppress.Unused, suppress.Active, suppress.Idle, suppress.Uncompared,
}

// View implements screen.Screen.
func (s *Screen) View(width, height int) []draw.Line {
	s.refresh()
	details := func(at int) screen.Details { return s.details(s.rows[at], draw.Text) }
	return s.panes.View(width, height, len(s.rows), 64, s.table, details)
}

// state draws the sign and the name of a row's most telling state, with a count unless all its entries have it.
func (r *row) state() (sign, name draw.Line) {
	state := telling[slices.IndexFunc(telling, func(state suppress.State) bool { return r.states[state] > 0 })]
	look, text := states[state], state.String()
	if len(r.states) > 1 {
		text = words.Number(r.states[state]) + " " + text
	}
	return draw.Text(look.style, look.symbol), draw.Text(look.style, text)
}

// says is an entry's verdict and reason, or its owner or comment, in a line.
func says(e *suppress.Entry) string {
	what, text := e.Says()
	return what + ": " + text
}

func (s *Screen) title() string {
	title := cmp.Or(s.state, "all")
	if s.text != "" {
		title += " · with " + words.Quote(s.text)
	}
	listed := 0
	for _, at := range s.panes.List.Rows {
		listed += len(s.rows[at].entries)
	}
	switch rows := s.panes.List.Rows; {
	case s.tag != nil && listed > 0:
		title += " · " + words.Count(listed, "entry") + " of " + says(s.rows[rows[0]].entries[0])
	case listed > len(rows):
		title += " · " + words.Count(listed, "entry") + " in " + words.Count(len(rows), "tag")
	}
	return title + screen.OfTable(s.review)
}

func (s *Screen) table(int) grid.Table {
	table := grid.Table{
		Title:    draw.Text(theme.Strong, s.title()),
		Headings: grid.Headings("covers", "verdict", "state", "hits", "age", "expires", "reason"),
		Optional: 2,
		Row:      s.row,
		Empty:    screen.Empty(theme.Strong, "Nothing here", "esc goes back."),
	}
	if s.tag != nil {
		table.Headings, table.Optional, table.Row = grid.Headings("covers", "state", "applies"), 0, s.entryRow
	}
	if len(s.review.Entries) == 0 {
		table.Empty = screen.Empty(theme.Strong, "No suppressions yet",
			"Press t on a difference to explain it, or + here to add a pattern.",
			"Later runs remember what you have explained.")
	}
	return table
}

func (s *Screen) row(at int) (draw.Line, []draw.Line) {
	r := s.rows[at]
	e := r.entries[0]
	what, text := e.Says()
	age := ""
	if !e.Date.IsZero() {
		age = words.Number(days(e.Date, s.review.Session.Today)) + "d"
	}
	covers := draw.Text(theme.Plain, r.covers)
	if r.several() {
		covers = draw.Join(draw.Text(theme.Accent, screen.TagSign), covers)
	}
	sign, state := r.state()
	return sign, []draw.Line{
		covers,
		draw.Text(theme.Plain, what),
		state,
		draw.Text(theme.Plain, words.Number(r.hits)),
		draw.Text(theme.Muted, age),
		draw.Text(theme.Muted, screen.Date(e.Expires)),
		draw.Text(theme.Muted, text),
	}
}

// entryRow leaves out what all the entries of a tag say alike.
func (s *Screen) entryRow(at int) (draw.Line, []draw.Line) {
	r := s.rows[at]
	sign, state := r.state()
	return sign, []draw.Line{draw.Text(theme.Plain, r.covers), state, draw.Text(theme.Muted, r.entries[0].DescribePin())}
}

func days(from, to time.Time) int64 { return (to.Unix() - from.Unix()) / (24 * 60 * 60) }
