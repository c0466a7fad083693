package columns

import (
	"cmp"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/matches"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// View implements screen.Screen.
func (s *Screen) View(width, height int) []draw.Line {
	return s.panes.View(width, height, len(s.review.Result.Columns), 68, s.table, s.details)
}

func (s *Screen) table(width int) grid.Table {
	title := draw.Text(theme.Strong, words.Count(len(s.review.Result.Columns), "column"))
	if s.text != "" {
		title = title.Add(theme.Strong, " · with "+words.Quote(s.text))
	}
	if s.order != asRead {
		title = title.Add(theme.Muted, " · "+orderNames[s.order])
	}
	barWidth := max(0, min(24, (width-60)/2))
	empty := screen.Empty(theme.Strong, "Nothing here", "esc goes back.")
	if s.review.Result.Lone() {
		empty = screen.Empty(theme.Strong, "No column is compared", "Fewer than two sources have this table.")
	}
	return grid.Table{
		Title:    title,
		Headings: grid.Headings("column", "", "", "paired", "overall", "open"),
		Figures:  3,
		Empty:    empty,
		Row: func(c int) (draw.Line, []draw.Line) {
			column := s.column(c)
			cells := []draw.Line{draw.Text(theme.Plain, column.Name), draw.Text(theme.Muted, s.setting(c)), nil, nil, nil, nil}
			if column.Role == compare.Compared || s.isAmount(c) {
				cells[2] = bar(column.Cells, barWidth)
				cells[3] = screen.Rate(column.Cells.Paired())
				cells[4] = screen.Rate(column.Cells.Overall())
			}
			if open := s.count(c).Open; open > 0 {
				cells[5] = draw.Text(theme.Bad, words.Number(open))
			}
			return s.symbol(c), cells
		},
	}
}

// The parts of a bar.
const equalPart, differentPart, uncomparedPart = "━", "×", "·"

// bar draws the shares of cells that are equal, different and not compared. The
// smallest share of the last two still shows.
func bar(cells compare.CellCounts, width int) draw.Line {
	all := cells.Compared + cells.Uncompared
	if all == 0 || width < 4 {
		return nil
	}
	room := width
	if cells.Different > 0 {
		room--
	}
	uncompared := min(room, (cells.Uncompared*width+all-1)/all)
	different := min(width-uncompared, (cells.Different*width+all-1)/all)
	return draw.Text(theme.Good, strings.Repeat(equalPart, width-different-uncompared)).
		Add(theme.Bad, strings.Repeat(differentPart, different)).Add(theme.Muted, strings.Repeat(uncomparedPart, uncompared))
}

func (s *Screen) symbol(c int) draw.Line {
	switch count := s.count(c); {
	case s.column(c).Role == compare.KeyPart && !s.isAmount(c):
		return draw.Text(theme.Muted, "#")
	case s.column(c).Role == compare.Matched:
		return draw.Text(theme.Muted, screen.MatchedSign)
	case s.column(c).Role == compare.Ignored:
		return draw.Text(theme.Muted, "-")
	case count.Open > 0:
		return draw.Text(theme.Bad, "•")
	case count.Explained > 0:
		return draw.Text(theme.Good, "✓")
	case s.column(c).Cells.Compared == 0:
		return draw.Space(1)
	}
	return draw.Text(theme.Good, "=")
}

// isAmount reports whether a column has the amounts of matched items, which are compared although it is in the key.
func (s *Screen) isAmount(c int) bool { return c == s.review.Result.ItemColumn(compare.ItemAmount) }

func (s *Screen) unshared(c int) bool { return s.column(c).In.Len() < len(s.review.Result.Sources) }

// setting says in a few words what sets a column apart.
func (s *Screen) setting(c int) string {
	r, column := s.review.Result, s.column(c)
	settings := s.review.Job.Compare.Column(column.Name)
	role := string(matches.RoleOf(r, c))
	if column.Role == compare.Ignored {
		return cmp.Or(role, "ignored")
	}
	var parts []string
	add := func(applies bool, text string) {
		if applies {
			parts = append(parts, text)
		}
	}
	add(column.Role == compare.KeyPart && !r.WholeRows && !column.Item, "key")
	add(column.Item && !s.isAmount(c), "names the item")
	add(role != "", role)
	add(s.unshared(c) && column.In.Len() == 1, r.Sources[column.In.First()].Label()+" only")
	add(s.unshared(c) && column.In.Len() > 1, "in "+words.Count(column.In.Len(), "source"))
	add(column.Tolerance != nil && (column.Role == compare.Compared || s.isAmount(c)), "±"+column.Tolerance.String())
	add(settings.Text && role != "text", "text")
	add(settings.FoldCase, "any case")
	return strings.Join(append(parts, r.Settings(c)...), ", ")
}

func (s *Screen) details(c int) screen.Details {
	return screen.Details{
		Title:  s.column(c).Name,
		Corner: draw.Text(theme.Muted, s.setting(c)),
		Text: func(width int) []draw.Line {
			facts := screen.Facts{Width: width}
			switch column := s.column(c); {
			case column.Item, column.Role == compare.Matched,
				column.Role == compare.Ignored && matches.RoleOf(s.review.Result, c) != "":
				s.addMatching(&facts, c)
			case column.Role == compare.Ignored:
				facts.Add("ignored", draw.Text(theme.Plain, "It is not compared, and counts in neither rate; x compares it again."))
			case column.Role == compare.KeyPart && s.review.Result.WholeRows:
				facts.Add("no key", draw.Text(theme.Plain, "Whole rows are compared, so no cell can differ; K chooses a key."))
			case column.Role == compare.KeyPart:
				facts.Add("key", draw.Text(theme.Plain, words.List(s.review.Result.KeyNames())+"; K changes it."))
				facts.Add("rows", pairing(s.review.Result))
			default:
				s.addSharing(&facts, c)
				s.addCounts(&facts, c)
				s.addZones(&facts, c)
				facts.Block(s.totals(c, width)...)
			}
			return facts.Lines
		},
	}
}

// addMatching tells of a column that matching added, or took out of the comparison.
func (s *Screen) addMatching(facts *screen.Facts, c int) {
	r := s.review.Result
	say := func(text string) { facts.Add("matching", draw.Text(theme.Plain, text)) }
	switch role := matches.RoleOf(r, c); {
	case s.isAmount(c):
		say("Each row's amount, with one sign for both sources. A gap in a match is a difference here; t sets a tolerance.")
		s.addCounts(facts, c)
		facts.Block(s.totals(c, facts.Width)...)
	case s.column(c).Item:
		say("No source has this column. It names the rows, since they have no key.")
		facts.Add("rows", pairing(r))
	case role != "":
		say("Its role is " + string(role) + ", so it is not compared.")
	default:
		say("Only one source has it, so it is not compared.")
		s.addSharing(facts, c)
	}
}

func pairing(r *compare.Result) draw.Line {
	line := draw.Text(theme.Plain, words.Number(r.Rows.Paired)+" paired")
	for _, source := range r.Sources {
		if n := source.OnlyHere(); n > 0 {
			line = line.Add(theme.Plain, ", "+words.Number(n)+" only in "+source.Label())
		}
		if n := source.Duplicates.Here; n > 0 {
			line = line.Add(theme.Plain, ", "+words.Count(n, "duplicate")+" in "+source.Label())
		}
	}
	return line
}

func (s *Screen) addSharing(facts *screen.Facts, c int) {
	if !s.unshared(c) {
		return
	}
	r := s.review.Result
	facts.Add("not in", draw.Text(theme.Bad, words.List(r.Labels((1<<len(r.Sources)-1)&^s.column(c).In))))
	if len(s.review.Mappings(c, nil)) == 0 || s.review.Run != nil {
		return
	}
	found, ready := s.suggested()
	switch best := s.review.Mappings(c, found.mappings)[0]; {
	case !ready:
		facts.Add("maybe", draw.Text(theme.Muted, "Looking for a column like it…"))
	case best.Evidence != "":
		suggestion := draw.Text(theme.Strong, s.column(best.Other(c)).Name).Add(theme.Plain, ": "+best.Evidence)
		facts.Add("maybe", suggestion.Add(theme.Accent, "  m").Add(theme.Muted, " maps it"))
	}
}

func (s *Screen) addCounts(facts *screen.Facts, c int) {
	cells, count := s.column(c).Cells, s.count(c)
	var shares, equal, outliers draw.Line
	add := func(line *draw.Line, sign draw.Line, n int, text string) {
		if n > 0 {
			*line = draw.Join(*line, sign).Add(theme.Plain, words.Number(n)+" "+text+"  ")
		}
	}
	add(&shares, draw.Text(theme.Good, equalPart+" "), cells.Equal(), "equal")
	different := "different"
	if count.Explained > 0 {
		different += " (" + words.Number(count.Open) + " open)"
	}
	add(&shares, draw.Text(theme.Bad, differentPart+" "), cells.Different, different)
	add(&shares, draw.Text(theme.Muted, uncomparedPart+" "), cells.Uncompared, "not compared")
	add(&equal, nil, cells.Respelled, "written differently")
	add(&equal, nil, cells.Tolerated, "within tolerance")
	for source, n := range count.Outliers {
		add(&outliers, nil, n, "in "+s.review.Result.Sources[source].Label())
	}
	facts.Add("cells", shares)
	facts.Add("equal", equal)
	facts.Add("outliers", outliers)
}
