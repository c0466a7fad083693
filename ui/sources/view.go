package sources

import (
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/browse"
	readers "github.com/tieout-dev/tieout/sources"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// View implements screen.Screen.
func (s *Screen) View(width, height int) []draw.Line {
	if s.golden.IsOpen() {
		return s.golden.View(width, height)
	}
	if s.review.Result.Lone() {
		message := screen.Empty(theme.Strong, "No source was read", "Fewer than two have this table.")
		return screen.Notice(message, width, height)
	}
	return s.panes.View(width, height, len(s.review.Result.Sources), 76, s.table, s.details)
}

func (s *Screen) table(width int) grid.Table {
	const roomy = 100
	sources := s.review.Result.Sources
	table := grid.Table{
		Title:    draw.Text(theme.Strong, words.Count(len(sources), "source")),
		Headings: grid.Headings("source", "from", "rows", "only here", "missing", "filtered", "rejected"),
		Figures:  5,
		Optional: 2,
	}
	hasDuplicates := slices.ContainsFunc(sources, func(s compare.SourceSummary) bool { return s.Duplicates.Here > 0 })
	if hasDuplicates {
		table.Headings = slices.Insert(table.Headings, 5, draw.Text(theme.Muted, "duplicates"))
		table.Figures++
	}
	crowded := hasDuplicates && width < roomy // the details name the files
	if crowded {
		table.Headings[1] = nil
	}
	table.Row = func(at int) (draw.Line, []draw.Line) {
		source := &sources[at]
		symbol := draw.Space(1)
		if source.Rows == 0 || source.Rejected > 0 || slices.ContainsFunc(s.review.NotesOn(at), isWarning) {
			symbol = draw.Text(theme.Warning, "!")
		}
		from := words.Count(len(source.Origins), "file")
		if len(source.Origins) == 1 {
			from = screen.ShortName(source.Origins[0])
		}
		if crowded {
			from = ""
		}
		cells := []draw.Line{
			draw.Text(theme.Plain, source.Title()),
			draw.Text(theme.Muted, from),
			draw.Text(theme.Plain, words.Number(source.Rows)),
			screen.Figure(theme.Plain, source.OnlyHere()),
			screen.Figure(theme.Plain, source.MissingHere()),
		}
		if hasDuplicates {
			cells = append(cells, screen.Figure(theme.Plain, source.Duplicates.Here))
		}
		cells = append(cells, screen.Figure(theme.Plain, source.FilteredOut()))
		return symbol, append(cells, screen.Figure(theme.Bad, source.Rejected))
	}
	return table
}

func isWarning(n note.Note) bool { return n.Severity == note.Warning }

func (s *Screen) details(at int) screen.Details {
	source := &s.review.Result.Sources[at]
	return screen.Details{
		Title:  source.Title(),
		Corner: draw.Text(theme.Muted, words.Count(source.Rows, "row")),
		Text: func(width int) []draw.Line {
			facts := screen.Facts{Width: width}
			var hashes []string
			if s.review.Hashes != nil {
				hashes = s.review.Hashes[at]
			}
			addOrigins(&facts, source, hashes)
			facts.Add("options", s.options(source.Name))
			facts.Add("columns", s.columns(at))
			addRoles(&facts, s.review.Result, at)
			s.addSpellings(&facts, at)
			for _, n := range s.review.NotesOn(at) {
				facts.Add("note", screen.NoteSign(n).Add(theme.Plain, n.String()))
			}
			facts.Block(s.steps(source, width)...)
			facts.Block(s.rejections(at, width)...)
			return facts.Lines
		},
	}
}

func addOrigins(facts *screen.Facts, source *compare.SourceSummary, hashes []string) {
	const most = 200
	label := "read"
	for i, origin := range source.Origins[:min(most, len(source.Origins))] {
		line := draw.Text(theme.Plain, origin.String())
		if i < len(hashes) && hashes[i] != "" {
			line = line.Add(theme.Muted, "  SHA-256 "+hashes[i][:12]+"…")
		}
		facts.Add(label, line)
		label = ""
	}
	if more := len(source.Origins) - most; more > 0 {
		facts.Add("", draw.Text(theme.Muted, "and "+words.Number(more)+" more"))
	}
}

// options draws what the job and the command line say of how to read a source.
func (s *Screen) options(name string) (line draw.Line) {
	source, err := s.review.Job.Source(name)
	if err != nil {
		return nil // a recorded run may have a source that the job has lost
	}
	for _, setting := range readers.Settings {
		if values := setting.Get(&source.Options); len(values) > 0 {
			line = line.Add(theme.Muted, setting.Name+" ").Add(theme.Plain, strings.Join(values, ", ")+"  ")
		}
	}
	return line
}

func (s *Screen) columns(at int) draw.Line {
	r := s.review.Result
	n := 0
	for _, column := range r.Columns {
		if column.In.Has(at) && !column.Item {
			n++
		}
	}
	line := draw.Text(theme.Plain, words.Number(n))
	if unshared := r.Unshared(at); len(unshared) > 0 && !r.Itemised() {
		line = line.Add(theme.Plain, "; not in every source: "+words.List(unshared))
	}
	return line
}

// addRoles tells which of a source's columns its rows are matched by.
func addRoles(facts *screen.Facts, r *compare.Result, at int) {
	if !r.Matched() {
		return
	}
	roles := r.Matching.Rules.Of(r.Sources[at].Name)
	add := func(label, text string) { facts.Add(label, draw.Text(theme.Plain, text)) }
	add("amount", strings.TrimSuffix(roles.DescribeAmount(), ","))
	add("date", roles.Date)
	add("text", strings.Join(roles.Text, ", "))
	add("within", strings.Join(roles.Within, ", "))
	add("balance", roles.Balance)
	add("own ids", strings.Join(roles.Own, ", "))
}

var (
	decimalMarks = map[table.DecimalMark]string{
		table.DecimalPoint: "as in 1,234.50",
		table.DecimalComma: "as in 1.234,50",
		table.EitherMark:   "with either decimal mark",
	}
	negativeSides = map[table.Side]string{table.Debit: "with DR negative", table.Credit: "with CR negative"}
	dateOrders    = map[table.DateOrder]string{
		table.DayFirst:    "day first",
		table.MonthFirst:  "month first",
		table.EitherOrder: "in either order",
	}
)

// addSpellings tells which columns were read in another way than the plain one.
func (s *Screen) addSpellings(facts *screen.Facts, at int) {
	var ways [][2]string
	columns := map[[2]string][]string{}
	for c, column := range s.review.Result.Columns {
		spelling := s.review.Result.Reading(at, c).Spelling
		for _, way := range [][2]string{
			{"numbers", decimalMarks[spelling.Decimal]},
			{"dates", dateOrders[spelling.Dates]},
			{"amounts", negativeSides[spelling.Negative]},
		} {
			if way[1] == "" || !column.In.Has(at) {
				continue
			}
			columns[way] = append(columns[way], column.Name)
			if !slices.Contains(ways, way) {
				ways = append(ways, way)
			}
		}
	}
	for _, way := range ways {
		facts.Add(way[0], draw.Text(theme.Plain, way[1]).Add(theme.Muted, ": "+words.List(columns[way])))
	}
}

// steps draws the rows that went into each rule, and came out.
func (s *Screen) steps(source *compare.SourceSummary, width int) []draw.Line {
	if len(source.Steps) == 0 {
		return nil
	}
	rows := [][]draw.Line{grid.Headings("rule", "at", "in", "filtered", "grouped", "rejected", "out")}
	for _, step := range source.Steps {
		style := theme.Muted
		if step.Out != step.In {
			style = theme.Strong
		}
		rows = append(rows, []draw.Line{
			draw.Text(theme.Plain, step.Name),
			screen.RulePlace(s.review.Job, step.File, step.Line).Tail(width / 4),
			draw.Text(theme.Plain, words.Number(step.In)),
			screen.Figure(theme.Plain, step.FilteredOut()),
			screen.Figure(theme.Plain, step.Grouped()),
			screen.Figure(theme.Bad, step.Rejected),
			draw.Text(style, words.Number(step.Out)),
		})
	}
	return grid.Figures(rows, 2, width)
}

func (s *Screen) rejections(at, width int) []draw.Line {
	const most = 20
	r := s.review.Result
	if r.Sources[at].Rejected == 0 {
		return nil
	}
	if s.rejected[at] == nil {
		s.rejected[at] = browse.RowsOf(s.review.Result, at, compare.KindRejected)
	}
	lines := []draw.Line{
		draw.Text(theme.Strong, words.Count(r.Sources[at].Rejected, "rejected row")).
			Add(theme.Accent, "  x").
			Add(theme.Muted, " shows them"),
	}
	for _, i := range s.rejected[at][:min(most, len(s.rejected[at]))] {
		rejection := r.Differences[i].Record.Rejection
		text := draw.Text(theme.Muted, rejection.Place.String()+"  ").Add(theme.Plain, rejection.Message())
		lines = append(lines, draw.Hang(draw.Text(theme.Bad, "✗ "), text, width)...)
	}
	return lines
}
