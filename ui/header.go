package ui

import (
	"fmt"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// header draws the job, its sources and the rates, and under them the tabs, the
// key and how much is left to do. In a narrow window the counts take the place of
// the sources, which go with the key to the status line.
func (m *model) header() []draw.Line {
	figures := m.figures()
	cells := figures.Cells
	rates := draw.Text(theme.Muted, "  paired ").Add(theme.Strong, cells.Paired().String()).
		Add(theme.Muted, "  overall ").Add(theme.Strong, cells.Overall().String()+" ")
	brand := draw.Text(theme.Accent, " tieout ")
	name := m.name()
	tabs := m.tabLine()
	key := m.key()
	counts := draw.Join(counts(figures), m.unapproved())
	named := draw.Join(brand, name)
	if tabs.Width()+counts.Width()+1 > m.width {
		sources := widestIn(m.width-key.Width()-3, m.sources(true, " rows"), m.sources(true, ""), m.sources(false, ""), nil)
		m.frame.leftOut = draw.Spread(key, sources, m.width-1)
		right := draw.Join(counts, rates)
		if right.Width()+len(" tieout ") > m.width {
			right = draw.Join(counts[:1], rates)
		}
		return []draw.Line{draw.Spread(widestIn(m.width-right.Width(), named, name), right, m.width), tabs.Cut(m.width)}
	}
	m.frame.leftOut = nil
	if tabs.Width()+key.Width()+counts.Width()+2 > m.width {
		m.frame.leftOut, key = key, nil
	}
	job := widestIn(
		m.width-rates.Width(),
		draw.Join(named, m.sources(true, " rows")),
		draw.Join(name, m.sources(true, "")),
		draw.Join(named, m.sources(false, " rows")),
		draw.Join(name, m.sources(false, "")),
		named.Add(theme.Muted, " "+words.Count(len(m.sourceTotals()), "source")),
	)
	return []draw.Line{
		draw.Spread(job, rates, m.width),
		draw.Spread(draw.Join(tabs, draw.Space(1), key), counts.Add(theme.Plain, " "), m.width),
	}
}

// unapproved draws how much of the job waits for approval, if anything does.
func (m *model) unapproved() draw.Line {
	if m.set == nil || m.set.Approvals().Waiting == 0 {
		return nil
	}
	return draw.Text(theme.Warning, "  "+screen.WaitingSign+" "+words.Number(m.set.Approvals().Waiting)+" waiting")
}

// figures returns those of the table in view, or else of them all.
func (m *model) figures() tableset.Figures {
	if m.review == nil {
		return m.whole.figures
	}
	return tableset.Of(m.review).Figures()
}

// widestIn returns the first of some lines that fits a width, or else the last.
func widestIn(width int, lines ...draw.Line) draw.Line {
	for _, line := range lines {
		if line.Width() <= width {
			return line
		}
	}
	return lines[len(lines)-1]
}

// name draws the job's name, and that of one of many tables. The number of a
// recorded run comes first, so that it is never cut.
func (m *model) name() draw.Line {
	const wide = 100
	s := m.set
	if m.review == nil {
		s = m.whole.Set
	}
	name := draw.Text(theme.Strong, " "+s.Job.Name()+" ")
	if m.inOneOfMany() {
		table := draw.Text(theme.Muted, " › ").Add(theme.Strong, m.review.Job.TableName()+" ")
		name = table
		if m.width >= wide {
			name = draw.Join(draw.Text(theme.Muted, " "+s.Job.Name()).Cut(m.width/5), table)
		}
	}
	if s.Run == nil {
		return name
	}
	run := fmt.Sprint(" run ", s.Run.ID)
	if m.width >= wide {
		run += " of " + s.AsOf.Format(time.DateOnly)
	}
	return draw.Join(draw.Text(theme.Warning, run), name)
}

// sourceTotal is what the header tells of a source.
type sourceTotal struct {
	name, from string
	rows       int
}

// afterName says where the source is from, without repeating a name that is its file's.
func (s sourceTotal) afterName() string {
	if ending, named := strings.CutPrefix(s.from, s.name+"."); named {
		return "." + ending
	}
	return " " + s.from
}

func (m *model) sourceTotals() []sourceTotal {
	if m.review == nil {
		return m.whole.sources
	}
	if m.review.Result.Lone() {
		return nil // none was read
	}
	var totals []sourceTotal
	for _, source := range m.review.Result.Sources {
		from := words.Count(len(source.Origins), "file")
		if len(source.Origins) == 1 {
			from = screen.ShortName(source.Origins[0])
		}
		totals = append(totals, sourceTotal{source.Label(), from, source.Rows})
	}
	return totals
}

// addUpSources returns the totals of the sources of many tables.
func addUpSources(s *tableset.Set) []sourceTotal {
	rows := map[string]int{}
	for _, result := range s.Results() {
		for _, source := range result.Sources {
			rows[source.Name] += source.Rows
		}
	}
	lacking := map[string]int{}
	for _, t := range s.Tables {
		for _, name := range t.MissingFrom {
			lacking[name]++
		}
	}
	var totals []sourceTotal
	for _, name := range s.Job.SourceNames() {
		totals = append(totals, sourceTotal{name, words.Count(len(s.Tables)-lacking[name], "table") + ",", rows[name]})
	}
	return totals
}

func (m *model) sources(withFiles bool, unit string) draw.Line {
	line := draw.Space(1)
	for i, source := range m.sourceTotals() {
		if i > 0 {
			line = line.Add(theme.Border, " │ ")
		}
		line = line.Add(theme.Plain, source.name)
		if withFiles {
			line = line.Add(theme.Muted, source.afterName())
		}
		line = line.Add(theme.Plain, " "+words.Number(source.rows)).Add(theme.Muted, unit)
	}
	return line
}

// tabLine draws the tabs. If their titles do not all fit they close up, and then the others are cut short.
func (m *model) tabLine() (line draw.Line) {
	for _, form := range []struct {
		letters int
		space   string
	}{{m.width, " "}, {m.width, ""}, {3, " "}, {0, " "}} {
		line = draw.Text(theme.Plain, form.space)
		m.frame.tabEnds = nil
		lead, tabs := " ", m.tabs()
		for i, s := range tabs {
			title := s.Title()
			switch {
			case s != m.current:
				line = line.Add(theme.Muted, fmt.Sprintf("%s%d ", lead, i+1))
				line, lead = line.Add(theme.Plain, title[:min(form.letters, len(title))]+form.space), " "
			case i < len(tabs)-1:
				line, lead = line.Add(theme.Chip, fmt.Sprintf(" %d %s ", i+1, title)), form.space
			default:
				line = line.Add(theme.Chip, fmt.Sprintf(" %d %s%s", i+1, title, form.space))
			}
			m.frame.tabEnds = append(m.frame.tabEnds, line.Width())
		}
		if line.Width() <= m.width {
			break
		}
	}
	return line
}

func (m *model) key() draw.Line {
	if m.review == nil || m.review.Result.Lone() {
		return nil
	}
	if m.review.Result.Itemised() {
		return draw.Text(theme.Muted, " matched with no key")
	}
	if names := m.review.Result.KeyNames(); len(names) > 0 {
		return draw.Text(theme.Muted, " key ").Add(theme.Plain, words.List(names))
	}
	return draw.Text(theme.Warning, " no key")
}

// counts draws any tables that failed, what is open, and then what is explained.
func counts(f tableset.Figures) draw.Line {
	open := draw.Text(theme.Bad, " • "+words.Number(f.Open)+" open")
	switch {
	case f.Status == suppress.Failed:
		failed := words.Number(f.Tables[suppress.Failed])
		open = draw.Text(theme.Bad, " ✗ "+failed+" failed  • "+words.Number(f.Open)+" open")
	case f.Status == suppress.Empty && len(f.Tables) > 0:
		open = draw.Text(theme.Warning, " ! empty")
	case f.Open == 0:
		open = draw.Text(theme.Muted, " 0 open")
	}
	return open.Add(theme.Good, "  ✓ "+words.Number(f.Explained)+" explained")
}
