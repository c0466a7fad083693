package differences

import (
	"math"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/choices"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/theme"
)

// page is a record on the whole screen, with nothing left out.
type page struct {
	pager grid.Pager
	drawn pageContent
}

// pageContent is what a page's lines depend on.
type pageContent struct {
	difference    *compare.Difference
	ruling        suppress.Ruling
	ages          *history.Ages
	golden        *choices.Golden
	width, height int
}

func (s *Screen) openPage() {
	if _, ok := s.list.Current(); !ok {
		s.host.Say(nothingSelected)
		return
	}
	s.page = &page{}
}

func (s *Screen) pageKeys() []keys.Group {
	groups := []keys.Group{{Title: "The record", Off: s.page == nil, Bindings: []keys.Binding{
		{Keys: "right l", Help: "Next difference", Hint: "next", Do: func() { s.list.Move(1) }},
		{Keys: "left h", Help: "Previous difference", Hint: "previous", Do: func() { s.list.Move(-1) }},
		{Keys: "esc enter", Help: "Back to the list", Hint: "back", Do: func() { s.page = nil }},
	}}}
	if s.page != nil {
		groups = append(groups, s.page.pager.Keys())
	}
	return groups
}

// layOutPage lays out the page again if its record or its size has changed.
func (s *Screen) layOutPage(sub subject, width, height int) {
	const quickly = 2000 // bytes of each value that can be laid out within a frame
	p, view := s.page, *s.record
	content := pageContent{
		difference: sub.Difference,
		ruling:     sub.ruling,
		ages:       sub.ages,
		golden:     sub.golden,
		width:      width - draw.FrameWidth,
		height:     height - draw.FrameHeight,
	}
	if content == p.drawn {
		return
	}
	lines, selected, cut := view.pageLines(sub, content, quickly)
	p.pager.Lines, p.drawn = lines, content
	p.pager.View(content.height)
	p.pager.ScrollTo(0)
	if selected > content.height*2/3 {
		p.pager.ScrollTo(selected - content.height/3)
	}
	if cut {
		view.in = sub.review.Result.Inspect()
		s.host.Go(func() func() {
			lines, _, _ := view.pageLines(sub, content, math.MaxInt)
			return func() {
				if p.drawn == content {
					p.pager.Lines = lines
				}
			}
		})
	}
}

func (s *Screen) pageView(at, width, height int) []draw.Line {
	sub := s.subject(at)
	s.layOutPage(sub, width, height)
	lines, scroll := s.page.pager.View(height - draw.FrameHeight)
	place := draw.Text(theme.Muted, words.Number(s.list.Cursor()+1)+" of "+words.Number(len(s.list.Rows)))
	pane := draw.Pane{Title: sub.key, Corner: sub.verdict(), Foot: place, Focused: true, Scroll: scroll}
	return pane.Frame(lines, width, height)
}

// pageLines draws a record with about most bytes of each value. It returns the
// line of the selected field, and whether any value was cut.
func (v *recordView) pageLines(sub subject, page pageContent, most int) (lines []draw.Line, selected int, cut bool) {
	r := sub.review.Result
	if sub.Record == nil {
		return sub.keylessStory(page.width), 0, false
	}
	lines = sub.story(page.width)
	if len(lines) > 0 {
		lines = append(lines, nil)
	}
	fields := sub.fields(page.height - len(lines) - 2)
	l := v.layout(sub, page.width, v.widestValue(sub))
	allFit := len(l.sources) == len(r.Sources)
	if allFit {
		lines = append(lines, l.heading(sub)...)
	}
	for _, f := range fields {
		if f.column == sub.Column {
			selected = len(lines)
		}
		values := make([]draw.Line, len(r.Sources))
		across := allFit
		for source := range values {
			values[source] = draw.Join(sub.value(v.in, f, source, most), remark(v.in, f, source))
			cut = cut || len(v.in.Cell(sub.Record, source, f.column).Bytes) > most
			// A long text is hard to read in a narrow column.
			across = across && (l.widths[1] >= 24 || values[source].Width() <= 3*l.widths[1])
		}
		if across {
			lines = append(lines, l.widths.Wrapped(slices.Insert(values, 0, sub.label(f)))...)
		} else {
			lines = append(lines, sub.label(f).Wrap(page.width)...)
			lines = append(lines, bySource(r, values, page.width)...)
		}
	}
	places := make([]draw.Line, len(r.Sources))
	for source := range places {
		places[source] = sub.where(source, true)
	}
	id := draw.Text(theme.Muted, "  "+sub.Kind.String()+" difference "+v.in.ID(sub.Difference))
	return slices.Concat(lines, []draw.Line{nil}, bySource(r, places, page.width), []draw.Line{id}), selected, cut
}

// bySource puts each source's text beside its name.
func bySource(r *compare.Result, texts []draw.Line, width int) []draw.Line {
	names := make([]draw.Line, len(texts))
	nameWidth := 0
	for source := range names {
		names[source] = draw.Text(theme.Muted, "  "+r.Sources[source].Label())
		nameWidth = max(nameWidth, min(width/3, names[source].Width()))
	}
	var lines []draw.Line
	for source, text := range texts {
		lines = append(lines, draw.Hang(names[source].Fit(nameWidth).Fit(nameWidth+grid.Gutter), text, width)...)
	}
	return lines
}
