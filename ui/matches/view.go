package matches

import (
	"slices"

	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/matches"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// layout says which lists are drawn side by side, and at what size.
type layout struct {
	first, count  int
	width, height int
}

const suggestedSign = "≈"

// view draws the lists, a line on how things stand, and under that the candidates.
func (b *board) view(found string, width, height int) []draw.Line {
	const leastListWidth, roomy = 48, 150
	if len(b.Open) == 0 {
		return b.emptyView(width, height)
	}
	l := &b.layout
	l.count = min(len(b.lists), max(2, width/leastListWidth))
	l.first = max(0, b.side-l.count+1, min(l.first, b.side, len(b.lists)-l.count))
	l.width = width / l.count
	below := max(height*2/5, min(10, height/2))
	l.height = height - below - 1
	lines := make([]draw.Line, l.height)
	for n := range l.count {
		own := l.width
		if n == l.count-1 {
			own = width - n*l.width
		}
		source := l.first + n
		lines = draw.Beside(lines, b.lists[source].View(b.table(source, found, own), own, l.height))
	}
	lines = append(lines, b.standingLine(width))
	if width < roomy {
		return append(lines, b.candidatePane(width, below)...)
	}
	return append(lines, draw.Beside(b.candidatePane(width/2, below), b.fieldPane(width-width/2, below))...)
}

func (b *board) emptyView(width, height int) []draw.Line {
	text := screen.Empty(theme.Good, "✓ Every row has a partner")
	if b.Confirmed > 0 {
		text = append(text, draw.Text(theme.Plain, words.Count(b.Confirmed, "match")+"; f lists them."))
	}
	if n := b.review.Outcome.Open; n > 0 {
		text = append(
			text,
			draw.Text(theme.Plain, words.Count(n, "other difference")+" "+words.Pick(n, "is", "are")+" open; 1 shows "+
				words.Pick(n, "it.", "them.")),
		)
	}
	if b.Result.Empty() {
		text = screen.Empty(theme.Warning, "! No source has a row")
	}
	return screen.Notice(append(text, b.offerLine()), width, height)
}

func (b *board) table(source int, found string, width int) grid.Table {
	list := &b.lists[source]
	name := b.Result.Sources[source].Label()
	table := grid.Table{
		Title:   draw.Text(theme.Strong, name),
		Narrow:  true,
		Blurred: source != b.side,
		Empty:   []draw.Line{draw.Text(theme.Muted, "No row of "+name+" is left.")},
	}
	if found != "" {
		table.Title = table.Title.Add(theme.Strong, " · with "+words.Quote(found))
		table.Empty = []draw.Line{draw.Text(theme.Muted, "No row has that.")}
	}
	var cells func(matches.Row) []draw.Line
	if b.ByAmount() {
		cells = b.itemCells(&table, list, width)
	} else {
		cells = b.recordCells(&table, source, width)
	}
	table.Row = func(at int) (draw.Line, []draw.Line) { return b.sign(at), cells(b.Open[at].Row()) }
	return table
}

// sign draws the state of an open row in one column.
func (b *board) sign(at int) draw.Line {
	switch row := &b.Open[at]; {
	case row.Waits != nil:
		return draw.Text(theme.Warning, screen.WaitingSign)
	case !b.review.Outcome.Rulings.Open(row.Position):
		return draw.Text(theme.Good, "✓")
	case b.isSuggested(at):
		return draw.Text(theme.Warning, suggestedSign)
	}
	return draw.Text(theme.Bad, "•")
}

// standingLine draws the running gap of the marks, or else an offer, or else the counts.
func (b *board) standingLine(width int) draw.Line {
	if b.marked() {
		return b.marksLine(width)
	}
	if line := b.offerLine(); line != nil {
		return draw.Spread(draw.Join(draw.Space(1), line[2:]), draw.Join(draw.Space(1), line[:2]), width)
	}
	line := draw.Space(1)
	if b.Confirmed > 0 {
		line = line.Add(theme.Good, "= ").Add(theme.Plain, words.Count(b.Confirmed, "match")+"  ")
	}
	suggested := len(b.Suggestions)
	if b.taken != nil || b.refused != nil {
		suggested = b.countStanding()
	}
	if suggested > 0 {
		line = line.Add(theme.Warning, suggestedSign+" ").Add(theme.Plain, words.Count(suggested, "suggestion")+"  ")
	}
	var hint draw.Line
	if !b.Result.Matched() && b.review.Run == nil {
		hint = draw.Text(theme.Accent, "P").Add(theme.Muted, " matches them in every run ")
	}
	return draw.Spread(
		line.Add(theme.Muted, words.Count(len(b.Open)-b.taken.Len(), "row")+" without a partner"),
		hint,
		width,
	)
}

// countStanding counts the suggestions that the decisions since the comparison have left.
func (b *board) countStanding() int {
	fallen := map[*matches.Candidate]bool{}
	rows := b.taken.Positions()
	for _, refused := range b.refused {
		rows = append(rows, b.Index(refused[0]))
	}
	for _, at := range rows {
		if b.Open[at].Suggestion != nil && !b.isSuggested(at) {
			fallen[b.Open[at].Suggestion] = true
		}
	}
	return len(b.Suggestions) - len(fallen)
}

// offerLine starts with the key and its word.
func (b *board) offerLine() draw.Line {
	if len(b.Offers) == 0 || b.review.Run != nil {
		return nil
	}
	offer := b.Offers[0]
	return draw.Text(theme.Accent, "w").Add(theme.Plain, " add as a pass ").
		Add(theme.Warning, "★ ").Add(theme.Plain, words.Number(offer.Followed)+" by hand: "+offer.Says)
}

func (b *board) marksLine(width int) draw.Line {
	rows := b.chosen()
	counts, sums := make([]int, len(b.lists)), make([]match.Amount, len(b.lists))
	for _, row := range rows {
		counts[row.Source]++
		sums[row.Source] = sums[row.Source].Plus(b.Open[b.Index(row)].Amount)
	}
	line := draw.Text(theme.Accent, " + ")
	for source, n := range counts {
		if n == 0 {
			continue
		}
		line = line.Add(theme.Plain, b.Result.Sources[source].Label()+" ").Add(theme.Muted, words.Count(n, "row")+" ")
		if b.ByAmount() {
			line = line.Add(theme.Strong, b.amount(sums[source])+" ")
		}
		line = line.Add(theme.Plain, " ")
	}
	var verdict draw.Line
	if b.ByAmount() {
		gap := sums[1].Minus(sums[0])
		verdict = draw.Text(theme.Warning, "gap "+b.amount(gap))
		if gap.IsZero() {
			verdict = draw.Text(theme.Good, "✓ gap "+b.amount(gap))
		}
	}
	return draw.Spread(line, verdict.Add(theme.Accent, "  m").Add(theme.Muted, " match "), width)
}

func (b *board) candidatePane(width, height int) []draw.Line {
	inner, room := width-draw.FrameWidth, height-draw.FrameHeight
	own := b.candidates.of
	if own < 0 {
		return draw.Pane{}.Frame(nil, width, height)
	}
	row := b.Open[own].Row()
	all, chosen := b.standing()
	// The rows are drawn together, so that their cells line up.
	rows, starts := []matches.Row{row}, []int{1}
	for _, c := range all {
		rows = append(rows, b.shownOf(&c, row)...)
		starts = append(starts, len(rows))
	}
	drawn := b.rowLines(rows, &row, inner-2, len(rows))
	var lines []draw.Line
	from, to := 0, 0
	for n := range all {
		if n == chosen {
			from = len(lines)
		}
		lines = append(lines, b.candidateLines(&all[n], drawn[starts[n]:starts[n+1]], n == chosen, inner)...)
		if n == chosen {
			to = len(lines)
		}
	}
	if len(all) == 0 {
		lines = b.noCandidate().Wrap(inner)
	}
	top := max(0, min(from, to-(room-1)))
	pane := draw.Pane{
		Title:  draw.Text(theme.Plain, "Candidates"),
		Scroll: draw.Scroll{Top: top, Shown: room - 1, Total: len(lines)},
	}
	pane.Corner = draw.Text(theme.Muted, b.account(row))
	if others := row.Record.In &^ (1 << row.Source); others != 0 {
		pane.Corner = draw.Text(theme.Muted, "also in "+words.List(b.Result.Labels(others)))
	}
	if len(all) > 1 {
		pane.Foot = draw.Text(theme.Muted, words.Number(chosen+1)+" of "+words.Number(len(all))).
			Add(theme.Accent, "  c").Add(theme.Muted, " next")
	}
	head := draw.Join(b.sign(own), draw.Space(1), drawn[0])
	return pane.Frame(append([]draw.Line{head}, lines[top:]...), width, height)
}

// mostShown is how many rows of one candidate are drawn.
const mostShown = 4

// shownOf returns the first rows of a candidate, other than the one that it is for.
func (b *board) shownOf(c *matches.Candidate, own matches.Row) []matches.Row {
	others := slices.DeleteFunc(slices.Clone(c.Rows), func(row matches.Row) bool { return row.Record == own.Record })
	isNear := func(row matches.Row) int { return int(min(1, row.Record.In&own.Record.In)) }
	slices.SortStableFunc(others, func(x, y matches.Row) int { return isNear(x) - isNear(y) })
	return others[:min(mostShown, len(others))]
}

func (b *board) candidateLines(c *matches.Candidate, rows []draw.Line, chosen bool, width int) (lines []draw.Line) {
	for n, row := range rows {
		line := draw.Join(draw.Space(2), row)
		if chosen && n == 0 {
			line = draw.Join(draw.Text(theme.Accent, "› "), row)
		}
		if chosen {
			line = line.Fit(width).Select()
		}
		lines = append(lines, line)
	}
	var why draw.Line
	if c.Suggested {
		why = draw.Text(theme.Warning, "suggested: ")
	}
	if more := len(c.Rows) - 1 - len(rows); more > 0 {
		why = why.Add(theme.Plain, "with "+words.Number(more)+" more, ")
	}
	if gap := b.Gap(c.Rows); !gap.IsZero() {
		why = why.Add(theme.Warning, "gap "+b.amount(gap)+", ")
	}
	why = why.Add(theme.Muted, c.Why)
	if b.RefusalWaits(c) {
		why = why.Add(theme.Warning, "; its refusal waits for approval")
	}
	if !chosen {
		return append(lines, draw.Join(draw.Space(4), why).Cut(width))
	}
	lines = append(lines, draw.Hang(draw.Space(4), why, width)...)
	// A rival of the selected row's own source is no candidate for it.
	for _, rival := range c.Rivals {
		if rival.Row.Record.In.Has(b.side) {
			text := draw.Text(theme.Warning, "    rival: ").Add(theme.Muted, b.Place(rival.Row)+" "+b.Text(b.in, rival.Row))
			lines = append(lines, text.Cut(width))
		}
	}
	return lines
}

func (b *board) noCandidate() draw.Line {
	c := &b.candidates
	row := &b.Open[c.of]
	switch ruling := b.review.Outcome.Rulings.At(row.Position); {
	case row.Waits != nil:
		return draw.Text(theme.Warning, "Its match waits for approval: ").Add(theme.Plain, row.Waits.Describe())
	case c.searched != c.of:
		return draw.Text(theme.Muted, "Looking…")
	case c.failure != nil:
		return draw.Text(theme.Warning, "! "+c.failure.Error())
	case ruling.Entry != nil:
		return draw.Text(theme.Good, ruling.Verdict()+": ").Add(theme.Plain, ruling.Entry.Reason)
	case b.Result.WholeRows:
		return draw.Text(theme.Muted, "With no key, rows are compared whole. P has them matched.")
	}
	return draw.Text(theme.Muted, "No open row is like it. Mark rows with space and match them with m, or tag it with t.")
}

// inView returns the selected row with those of the chosen candidate.
func (b *board) inView() []matches.Row {
	if c := b.candidate(); c != nil {
		return c.Rows
	}
	if own := b.candidates.of; own >= 0 {
		return []matches.Row{b.Open[own].Row()}
	}
	return nil
}

func (b *board) fieldPane(width, height int) []draw.Line {
	lines := b.fields(b.inView(), width-draw.FrameWidth)
	pane := draw.Pane{Title: draw.Text(theme.Plain, "Fields")}
	if len(lines) > height-draw.FrameHeight {
		pane.Foot = draw.Text(theme.Accent, "i").Add(theme.Muted, " all fields")
	}
	return pane.Frame(lines, width, height)
}
