package suppressions

import (
	"cmp"
	"strings"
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

// covers says what an entry covers, with its tables if this is not the only one.
func covers(e *suppress.Entry) string {
	if e.ForSeveral() {
		return e.Describe()
	}
	return e.DescribeInTable()
}

// View implements screen.Screen.
func (s *Screen) View(width, height int) []draw.Line {
	details := func(at int) screen.Details { return s.details(at, draw.Text) }
	return s.panes.View(width, height, len(s.review.Entries), 64, s.table, details)
}

func (s *Screen) stateOf(at int) draw.Line {
	state := s.review.Outcome.Uses[at].State
	return draw.Text(states[state].style, states[state].symbol+" "+state.String())
}

func (s *Screen) table(int) grid.Table {
	title := cmp.Or(s.state, "all")
	if s.text != "" {
		title += " · with " + words.Quote(s.text)
	}
	table := grid.Table{
		Title:    draw.Text(theme.Strong, title),
		Headings: grid.Headings("covers", "verdict", "state", "hits", "age", "expires", "reason"),
		Optional: 2,
		Row:      s.row,
		Empty:    screen.Empty(theme.Strong, "Nothing here", "esc goes back."),
	}
	if len(s.review.Entries) == 0 {
		table.Empty = []draw.Line{
			draw.Text(theme.Strong, "No suppressions yet"), nil,
			draw.Text(theme.Plain, "Press t on a difference to explain it, or + here to add a pattern."),
			draw.Text(theme.Plain, "Later runs remember what you have explained."),
		}
	}
	return table
}

func (s *Screen) row(at int) (draw.Line, []draw.Line) {
	e, use := s.review.Entries[at], s.review.Outcome.Uses[at]
	look := states[use.State]
	what, text := e.Says()
	age := ""
	if !e.Date.IsZero() {
		age = words.Number(days(e.Date, s.review.Session.Today)) + "d"
	}
	return draw.Text(look.style, look.symbol), []draw.Line{
		draw.Text(theme.Plain, covers(e)),
		draw.Text(theme.Plain, what),
		draw.Text(look.style, use.State.String()),
		draw.Text(theme.Plain, words.Number(use.Hits)),
		draw.Text(theme.Muted, age),
		draw.Text(theme.Muted, screen.Date(e.Expires)),
		draw.Text(theme.Muted, text),
	}
}

func days(from, to time.Time) int64 { return (to.Unix() - from.Unix()) / (24 * 60 * 60) }

// details describes an entry. line draws its texts, whole or cut.
func (s *Screen) details(at int, line func(theme.Style, string) draw.Line) screen.Details {
	return screen.Details{
		Title:  covers(s.review.Entries[at]),
		Corner: s.stateOf(at),
		Text:   func(width int) []draw.Line { return s.facts(at, width, line) },
	}
}

func (s *Screen) facts(at, width int, line func(theme.Style, string) draw.Line) []draw.Line {
	e, use := s.review.Entries[at], s.review.Outcome.Uses[at]
	facts := screen.Facts{Width: width}
	add := func(label string, style theme.Style, text string) { facts.Add(label, line(style, text)) }
	add("verdict", theme.Strong, e.Verdict)
	add("reason", theme.Plain, e.Reason)
	add("owner", theme.Strong, e.Owner)
	add("comment", theme.Plain, e.Comment)
	add("by", theme.Plain, screen.SignatureOf(e))
	meaning := states[use.State].meaning
	if use.State == suppress.Changed && e.OfTable() {
		meaning = "the sources that have the table changed, so the difference is open again"
	}
	if meaning == "" && e.Held() {
		meaning = e.Standing().Describe()
	}
	add("state", states[use.State].style, meaning)
	add("scope", theme.Plain, e.Scope.String()+": applies "+e.DescribePin())
	if e.Cap > 0 {
		add("cap", theme.Plain, e.DescribeCap())
	}
	hits := words.Count(use.Hits, "difference")
	if e.ForSeveral() {
		add("tables", theme.Warning, e.TablesText())
		hits += " in this table"
	}
	if use.State == suppress.Active {
		add("covers", theme.Plain, hits)
	}
	var key []string
	for _, part := range e.Key {
		key = append(key, part.Name+" = "+part.Text)
	}
	add("key", theme.Plain, strings.Join(key, ", "))
	add("column", theme.Plain, e.Column)
	add("kind", theme.Plain, e.Kind)
	add("formula", theme.Plain, e.When)
	if use.Fault != nil && use.State == suppress.Idle {
		add("here", theme.Muted, use.Fault.Error())
	} else if use.Fault != nil {
		add("fault", theme.Bad, use.Fault.Error())
	}
	if e.Duplicate {
		add("row", theme.Plain, "a duplicate")
	} else {
		add("not in", theme.Plain, words.List(e.MissingFrom))
	}
	add("id", theme.Muted, e.ID)
	add("list", theme.Muted, s.review.Job.ListPath())
	return facts.Lines
}

func (s *Screen) openDetails(at int) {
	s.host.Open(s.details(at, draw.Whole).Reader())
}
