package patterns

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/patterns"
	"github.com/tieout-dev/tieout/ui/differences"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// mostSamples fills the pane of a tall window.
const mostSamples = 40

func (s *Screen) table(width int) grid.Table {
	countWidth, moneyWidth := len("count"), 0
	for i := range s.all {
		countWidth = max(countWidth, s.amountLeft(i).Width())
		moneyWidth = max(moneyWidth, money(&s.all[i]).Width())
	}
	headings := grid.Headings("count", "in", "cause", "")
	headings[0] = toRight(headings[0], countWidth)
	if moneyWidth > 0 {
		moneyWidth = max(moneyWidth, len("money"))
		headings[3] = toRight(draw.Text(theme.Muted, "money"), moneyWidth)
	}
	// The figures keep their width, and the cause has most of the rest.
	room := width - draw.FrameWidth - grid.Margin - 3*grid.Gutter - countWidth - moneyWidth
	whereWidth := s.whereWidth(room)
	return grid.Table{
		Title:    s.listTitle(),
		Headings: headings,
		Empty:    s.emptyList(),
		Row: func(at int) (draw.Line, []draw.Line) {
			p := &s.all[at]
			symbol := draw.Text(theme.Bad, "•")
			style := theme.Plain
			if s.open[at] == 0 {
				symbol = draw.Text(theme.Good, "✓")
			}
			if s.open[at] == 0 || !p.HasCause() {
				style = theme.Muted
			}
			return symbol, []draw.Line{
				toRight(s.amountLeft(at), countWidth),
				draw.Text(theme.Plain, p.Where).Cut(whereWidth),
				draw.Text(style, p.Name).Cut(room - whereWidth),
				toRight(money(p), moneyWidth),
			}
		},
	}
}

// whereWidth gives the places a third of the room. With the names
// of tables they are longer, and get what the causes leave.
func (s *Screen) whereWidth(room int) int {
	where, cause := 0, 0
	for i := range s.all {
		where = max(where, draw.Text(theme.Plain, s.all[i].Where).Width())
		cause = max(cause, draw.Text(theme.Plain, s.all[i].Name).Width())
	}
	if s.set.One() != nil {
		return min(where, room/3)
	}
	return min(where, max(room/3, room-cause))
}

func toRight(line draw.Line, width int) draw.Line { return draw.Spread(nil, line, width) }

// amountLeft draws the size of a pattern, and how much of it is open if only some is.
func (s *Screen) amountLeft(at int) draw.Line {
	switch all := s.all[at].Count(); s.open[at] {
	case 0:
		return draw.Text(theme.Muted, words.Number(all))
	case all:
		return draw.Text(theme.Strong, words.Number(all))
	default:
		return draw.Text(theme.Strong, words.Number(s.open[at])).Add(theme.Muted, " of "+words.Number(all))
	}
}

// money draws an amount to the cent, so that the points of a list line up.
func money(p *patterns.Spanning) draw.Line {
	const tooLong = 1e13
	switch stake := p.Stake(); {
	case len(p.Money.Text) == 0:
		return nil
	case stake >= tooLong:
		return draw.Text(theme.Plain, strconv.FormatFloat(stake, 'g', 4, 64))
	case stake > 0 && stake < 0.005:
		return draw.Text(theme.Plain, "<0.01")
	default:
		cents := int64(math.Round(100 * stake))
		return draw.Text(theme.Plain, fmt.Sprintf("%s.%02d", words.Number(cents/100), cents%100))
	}
}

func (s *Screen) listTitle() draw.Line {
	title := draw.Text(theme.Strong, words.Count(len(s.all), "pattern"))
	rank := "count"
	if s.byMoney {
		rank = "money"
	}
	if s.figures.Status.Clean() && len(s.all) > 0 {
		title = title.Add(theme.Good, " · ✓ nothing is open")
	}
	if s.find != "" {
		title = title.Add(theme.Strong, " · with "+words.Quote(s.find))
	}
	return title.Add(theme.Muted, " · by "+rank)
}

func (s *Screen) emptyList() []draw.Line {
	if len(s.all) > 0 {
		return screen.Empty(theme.Strong, "Nothing here", "No pattern fits "+words.Quote(s.find)+"; esc goes back.")
	}
	return screen.Empty(theme.Muted, "No differences", "There is nothing to group by cause.")
}

// shownDetails keeps the last details that were drawn, since they read many records.
type shownDetails struct {
	at, width int
	lines     []draw.Line
}

func (s *Screen) details(at int) screen.Details {
	p := &s.all[at]
	corner := draw.Text(theme.Good, "✓ explained")
	if s.open[at] > 0 {
		corner = draw.Text(theme.Bad, "• "+words.Number(s.open[at])+" open")
	}
	return screen.Details{Title: p.Where, Corner: corner, Text: func(width int) []draw.Line {
		if s.shown.at != at || s.shown.width != width {
			s.shown = shownDetails{at, width, s.describe(at, width)}
		}
		return s.shown.lines
	}}
}

func (s *Screen) describe(at, width int) []draw.Line {
	p := &s.all[at]
	first := p.Parts[0]
	r := first.In(s.set).Result
	headline := draw.Text(theme.Strong, p.Name).Add(theme.Muted, " · "+s.share(p))
	if first.MoneyIn != "" && len(p.Parts) == 1 {
		headline = draw.Join(headline.Add(theme.Muted, " · "+first.MoneyIn+" "), money(p))
	}
	facts := screen.Facts{Width: width, Lines: headline.Wrap(width)}
	if names := first.ColumnNames(r); len(names) > 1 && len(p.Parts) == 1 {
		facts.Add("Columns", draw.Text(theme.Plain, words.List(names)))
	}
	if s.open[at] == 0 {
		facts.Add("Verdict", draw.Text(theme.Good, s.verdicts(p)))
	}
	if len(p.Parts) == 1 {
		facts.Block(inColumns(samples(r, first.Pattern), width)...)
	} else {
		facts.Block(inColumns(s.partRows(p), width)...)
	}
	return facts.Lines
}

func (s *Screen) share(p *patterns.Spanning) string {
	if pairings := p.Parts[0].Pairings; pairings != nil {
		return words.Count(len(pairings), "likely pair")
	}
	percent := 100 * p.Count() / differencesIn(s.set)
	if percent == 0 {
		return "under 1% of all"
	}
	return strconv.Itoa(percent) + "% of all"
}

func (s *Screen) verdicts(p *patterns.Spanning) string {
	var names []string
	for _, part := range p.Parts {
		rulings := part.In(s.set).Outcome.Rulings
		for _, i := range part.Positions {
			if name := rulings.At(i).Verdict(); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return words.List(names)
}

// partRows returns a table, with its headings, of where a pattern is, each place with an example.
func (s *Screen) partRows(p *patterns.Spanning) [][]draw.Line {
	names := s.set.Job.SourceNames()
	rows := [][]draw.Line{grid.Headings(append([]string{"table", "in", "count"}, names...)...)}
	for _, part := range p.Parts {
		r := part.In(s.set).Result
		row := []draw.Line{
			draw.Text(theme.Plain, part.Table),
			draw.Text(theme.Plain, part.Where),
			toRight(draw.Text(theme.Plain, words.Number(len(part.Positions))), len(words.Number(p.Count()))),
		}
		values := differences.Values(r, part.Positions[0])
		for _, name := range names {
			row = append(row, values[name])
		}
		rows = append(rows, row)
	}
	return rows
}

// samples returns a table of differences from all over the pattern, with its headings.
func samples(r *compare.Result, p *patterns.Pattern) [][]draw.Line {
	positions := patterns.Spread(p.Positions, mostSamples)
	if p.Pairings != nil {
		return pairingRows(r, patterns.Spread(p.Pairings, mostSamples))
	}
	rows := differences.Rows(r, positions)
	switch kind := r.Differences[positions[0]].Kind; {
	case kind == compare.KindRow || kind == compare.KindRejected:
		return withCells(r, rows, positions)
	case len(p.ColumnNames(r)) == 1:
		for i := range rows {
			rows[i] = slices.Delete(rows[i], 1, 2)
		}
	}
	return rows
}

// withCells keeps the keys of whole rows, and follows each with the start of its row.
func withCells(r *compare.Result, rows [][]draw.Line, positions []int) [][]draw.Line {
	rows[0] = grid.Headings("key", "row")
	in := r.Inspect()
	for y, i := range positions {
		rows[y+1] = []draw.Line{rows[y+1][0], startOfRow(r, in, r.Differences[i].Record)}
	}
	return rows
}

func startOfRow(r *compare.Result, in *compare.Inspector, record *compare.Record) (line draw.Line) {
	const enough = 150
	for c, column := range r.Columns {
		cell := in.Cell(record, record.In.First(), c)
		if column.Role == compare.Compared && !cell.Blank() && line.Width() < enough {
			if line != nil {
				line = line.Add(theme.Muted, " · ")
			}
			line = draw.Join(line, draw.Value{Bytes: cell.Bytes}.Excerpt(theme.Plain, enough))
		}
	}
	return line
}

func pairingRows(r *compare.Result, pairings []patterns.Pairing) [][]draw.Line {
	base, odd := r.Differences[pairings[0].Base].In, r.Differences[pairings[0].Odd].In
	rows := [][]draw.Line{grid.Headings("key in "+words.List(r.Labels(base)), "key in "+words.List(r.Labels(odd)), "row")}
	in := r.Inspect()
	for _, pairing := range pairings {
		a, b := keysOf(r, in, pairing)
		rows = append(rows, []draw.Line{
			draw.Against([]byte(a), []byte(b)).Excerpt(theme.Changed, 200),
			draw.Against([]byte(b), []byte(a)).Excerpt(theme.Changed, 200),
			startOfRow(r, in, r.Differences[pairing.Base].Record),
		})
	}
	return rows
}

func keysOf(r *compare.Result, in *compare.Inspector, pairing patterns.Pairing) (base, odd string) {
	key := func(i int) string { return in.KeyText(r.Differences[i].Record) }
	return key(pairing.Base), key(pairing.Odd)
}

// inColumns lays out a table. A column with nothing under its heading is left out.
func inColumns(rows [][]draw.Line, width int) []draw.Line {
	var widths grid.Widths
	for _, row := range rows[1:] {
		widths.Grow(row)
	}
	for c, heading := range rows[0] {
		if widths[c] > 0 {
			widths[c] = max(widths[c], heading.Width())
		}
	}
	widths = widths.Within(width)
	lines := make([]draw.Line, len(rows))
	for y, row := range rows {
		lines[y] = widths.Row(row)
	}
	return lines
}
