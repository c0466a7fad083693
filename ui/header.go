package ui

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/theme"
)

// header draws the job, its sources and the rates, and under them the tabs, the
// key and how much is left to do. In a narrow window the counts take the place of
// the sources, which go with the key to the status line.
func (m *model) header() []draw.Line {
	cells := m.review.Result.Cells
	rates := draw.Text(theme.Muted, "  paired ").Add(theme.Strong, cells.Paired().String()).
		Add(theme.Muted, "  overall ").Add(theme.Strong, cells.Overall().String()+" ")
	brand := draw.Text(theme.Accent, " tieout ")
	name := m.name()
	tabs := m.tabs()
	key := m.key()
	counts := m.counts()
	named := draw.Join(brand, name)
	if tabs.Width()+counts.Width()+1 > m.width {
		sources := widestIn(m.width-key.Width()-1, m.sources(true, " rows"), m.sources(true, ""), m.sources(false, ""), nil)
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
		named.Add(theme.Muted, " "+words.Count(len(m.review.Result.Sources), "source")),
	)
	return []draw.Line{
		draw.Spread(job, rates, m.width),
		draw.Spread(draw.Join(tabs, draw.Space(1), key), counts.Add(theme.Plain, " "), m.width),
	}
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

// name draws the job's name. The number of a recorded run comes first, so that it is never cut.
func (m *model) name() draw.Line {
	name := draw.Text(theme.Strong, " "+m.review.Job.Name()+" ")
	if m.review.Run == nil {
		return name
	}
	run := fmt.Sprint(" run ", m.review.Run.ID)
	if m.width >= 100 {
		run += " of " + m.review.AsOf.Format(time.DateOnly)
	}
	return draw.Join(draw.Text(theme.Warning, run), name)
}

func (m *model) sources(withFiles bool, unit string) draw.Line {
	line := draw.Space(1)
	for i, source := range m.review.Result.Sources {
		if i > 0 {
			line = line.Add(theme.Border, " │ ")
		}
		line = line.Add(theme.Plain, source.Name)
		if n := len(source.Origins); withFiles && n == 1 {
			line = line.Add(theme.Muted, " "+filepath.Base(source.Origins[0].File))
		} else if withFiles {
			line = line.Add(theme.Muted, " "+words.Count(n, "file"))
		}
		line = line.Add(theme.Plain, " "+words.Number(source.Rows)).Add(theme.Muted, unit)
	}
	return line
}

// tabs draws the screens. If their titles do not all fit, the others are cut short.
func (m *model) tabs() (line draw.Line) {
	for _, letters := range []int{m.width, 3, 0} {
		line = draw.Space(1)
		m.frame.tabEnds = nil
		for i, s := range m.screens {
			title := s.Title()
			if s == m.current {
				line = line.Add(theme.Chip, fmt.Sprintf(" %d %s ", i+1, title))
			} else {
				line = line.Add(theme.Muted, fmt.Sprintf(" %d ", i+1)).Add(theme.Plain, title[:min(letters, len(title))]+" ")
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
	if names := m.review.Result.KeyNames(); len(names) > 0 {
		return draw.Text(theme.Muted, " key ").Add(theme.Plain, words.List(names))
	}
	return draw.Text(theme.Warning, " no key")
}

// counts draws what is open, and then what is explained.
func (m *model) counts() draw.Line {
	outcome := m.review.Outcome
	open := draw.Text(theme.Bad, " • "+words.Number(outcome.Open)+" open")
	switch {
	case m.review.Status() == suppress.Empty:
		open = draw.Text(theme.Warning, " ! empty")
	case outcome.Open == 0:
		open = draw.Text(theme.Muted, " 0 open")
	}
	return open.Add(theme.Good, "  ✓ "+words.Number(outcome.Explained)+" explained")
}
