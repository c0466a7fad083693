package approvals

import (
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// View implements screen.Overview.
func (s *Screen) View(width, height int) []draw.Line {
	const detailWidth = 64
	s.load()
	details := func(at int) screen.Details { return s.details(at, draw.Text) }
	return s.panes.View(width, height, len(s.panes.List.Rows), detailWidth, s.table, details)
}

func (s *Screen) table(int) grid.Table {
	title := "not approved"
	if s.all {
		title = "all"
	}
	if s.tag != nil {
		title += " · the entries of one tag"
	}
	table := grid.Table{
		Title:    draw.Text(theme.Strong, title).Add(theme.Muted, " · you are "+s.set.Session.Author),
		Headings: grid.Headings("about", "says", "covers", "by", "reason"),
		Row:      s.row,
		Empty:    screen.Empty(theme.Good, "✓ Nothing waits for approval", "f lists what is approved."),
	}
	switch {
	case s.loaded == nil:
		table.Empty = screen.Empty(theme.Muted, "Reading…")
	case s.trouble != nil:
		table.Title = draw.Text(theme.Bad, "✗ "+s.trouble.Error())
		table.Empty = screen.Empty(theme.Bad, "A list cannot be read", s.trouble.Error())
	}
	return table
}

func (s *Screen) row(at int) (draw.Line, []draw.Line) {
	r := s.rows[at]
	item := r[0]
	covers := ""
	if use, counted := s.useOf(r); counted {
		covers = words.Number(use.Hits)
	}
	about := draw.Text(theme.Plain, r.subject())
	if r.several() {
		about = draw.Join(draw.Text(theme.Accent, screen.TagSign), about)
	}
	return screen.StandingSign(item.State), []draw.Line{
		about,
		draw.Text(theme.Plain, item.Says),
		draw.Text(theme.Plain, covers),
		draw.Text(theme.Muted, item.By),
		draw.Text(theme.Muted, item.Reason),
	}
}

// useOf adds up what the entries of a row would cover. Those of one tag expire together.
func (s *Screen) useOf(r row) (use suppress.Use, counted bool) {
	use, counted = s.uses[r[0].Entry]
	for _, item := range r[1:] {
		use.Hits += s.uses[item.Entry].Hits
	}
	return use, counted
}

// details describes a row. line draws its texts, whole or cut.
func (s *Screen) details(at int, line func(theme.Style, string) draw.Line) screen.Details {
	r := s.rows[at]
	item := r[0]
	return screen.Details{
		Title:  r.subject(),
		Corner: screen.StandingSign(item.State).Add(theme.Plain, " "+item.State.String()),
		Text:   func(width int) []draw.Line { return s.facts(r, width, line) },
	}
}

func (s *Screen) facts(r row, width int, line func(theme.Style, string) draw.Line) []draw.Line {
	item := r[0]
	facts := screen.Facts{Width: width}
	add := func(label string, style theme.Style, text string) { facts.Add(label, line(style, text)) }
	if item.Changed != nil {
		add("loosens", theme.Strong, item.About)
	}
	add("says", theme.Strong, item.Says)
	add("reason", theme.Plain, item.Reason)
	if use, counted := s.useOf(r); counted {
		add("covers", theme.Plain, coverage(use))
	}
	const most = 5
	if !r.several() {
		add("applies", theme.Plain, item.Terms)
	} else {
		for _, own := range r[:min(len(r), most)] {
			add("entry", theme.Plain, own.About+", "+own.Terms)
		}
	}
	if len(r) > most {
		add("and", theme.Muted, words.Number(len(r)-most)+" more; → lists them")
	}
	add("by", theme.Plain, strings.TrimSpace(item.By+" "+screen.Date(item.Date)))
	if item.Stamp != nil || item.Void != nil {
		add("state", theme.Warning, item.Describe())
	}
	switch {
	case item.Unsubmitted() && item.By == "":
		add("state", theme.Warning, "written by hand; whoever did so must submit it with s")
	case item.Unsubmitted():
		add("next", theme.Warning, "an approver submits it with s, and another approves it")
	}
	for _, changed := range item.Changed {
		style := theme.Good
		if changed[0] == '-' {
			style = theme.Bad
		}
		add(changed[:1], style, changed[1:])
	}
	if !r.several() {
		add("id", theme.Muted, item.ID)
	}
	add("names", theme.Muted, s.set.Approvals().Caveat())
	return facts.Lines
}

func coverage(use suppress.Use) string {
	switch use.State {
	case suppress.Faulty:
		return "nothing: " + use.Fault.Error()
	case suppress.OverCap:
		return "nothing, since it matches " + words.Count(use.Hits, "difference") + ", which is more than its cap"
	case suppress.Expired:
		return "nothing, since it has expired"
	}
	return words.Count(use.Hits, "difference")
}
