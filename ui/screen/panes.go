package screen

import (
	"fmt"
	"path/filepath"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/theme"
)

// Panes are a list, and the details of its selected row.
type Panes struct {
	List grid.List
	// LongList gives the list most of a narrow window, for details that are short.
	LongList bool

	split  grid.Split
	detail grid.Pager
	// shown is the row that the details were last drawn for.
	shown int
}

// Details describes a row. Its pane says that the key i opens it on the whole screen.
type Details struct {
	Title  string
	Corner draw.Line
	Text   func(width int) []draw.Line
}

// Reader returns the details as a dialog.
func (d Details) Reader() dialog.Dialog { return &dialog.Reader{Title: d.Title, Text: d.Text} }

// View draws both panes. rows is the most rows that the list may hold, and
// detailWidth the least that the details need to stand beside it.
func (p *Panes) View(
	width, height, rows, detailWidth int,
	table func(width int) grid.Table,
	details func(row int) Details,
) []draw.Line {
	list := func(width, height int) []draw.Line { return p.List.View(table(width), width, height) }
	row, ok := p.List.Current()
	if !ok {
		return list(width, height)
	}
	p.split.LongList = p.LongList
	return p.split.View(width, height, rows, detailWidth, list, func(width, height int) []draw.Line {
		d := details(row)
		p.detail.Lines = d.Text(width - draw.FrameWidth)
		if row != p.shown {
			p.shown = row
			p.detail.ScrollTo(0)
		}
		lines, scroll := p.detail.View(height - draw.FrameHeight)
		pane := draw.Pane{Title: draw.Text(theme.Plain, d.Title), Corner: d.Corner, Scroll: scroll}
		if scroll.Total > scroll.Shown {
			pane.Foot = draw.Text(theme.Accent, "i").Add(theme.Muted, " all details")
		}
		return pane.Frame(lines, width, height)
	})
}

// With guards an action that needs a selected row. noun says what the rows are.
func (p *Panes) With(host Host, noun string, do func(row int)) func() {
	return func() {
		if row, ok := p.List.Current(); ok {
			do(row)
		} else {
			host.Say("No " + noun + " is selected.")
		}
	}
}

// Mouse scrolls the pane under the pointer, or selects a row.
func (p *Panes) Mouse(mouse Mouse) {
	switch {
	case !p.split.InList(mouse.X, mouse.Y):
		p.detail.Scroll(mouse.Wheel)
	case mouse.Wheel != 0:
		p.List.Scroll(mouse.Wheel)
	default:
		p.List.Click(mouse.Y)
	}
}

// Facts are lines of details, each beside its label.
type Facts struct {
	Width int
	Lines []draw.Line
}

const labelWidth = 9

// Room is the width beside a label.
func (f *Facts) Room(label string) int { return f.Width - f.margin(label).Width() }

// margin draws a label. A long one, such as a source's name, takes more room, and never touches its text.
func (f *Facts) margin(label string) draw.Line {
	line := draw.Text(theme.Muted, label).Cut(max(labelWidth, f.Width/3))
	return line.Fit(max(labelWidth, line.Width()+1))
}

// Add adds a fact, unless it is empty.
func (f *Facts) Add(label string, text draw.Line) {
	if text.Width() > 0 {
		f.Lines = append(f.Lines, draw.Hang(f.margin(label), text, f.Width)...)
	}
}

// Block adds lines, set apart from those before them.
func (f *Facts) Block(lines ...draw.Line) {
	if len(lines) > 0 && len(f.Lines) > 0 {
		f.Lines = append(f.Lines, nil)
	}
	f.Lines = append(f.Lines, lines...)
}

// Empty draws what stands in a list that has no rows.
func Empty(style theme.Style, headline string, more ...string) []draw.Line {
	lines := []draw.Line{draw.Text(style, headline), nil}
	for _, line := range more {
		lines = append(lines, draw.Text(theme.Plain, line))
	}
	return lines
}

// Notice draws a screen that has nothing but a message.
func Notice(message []draw.Line, width, height int) []draw.Line {
	centred := draw.Centre(message, width-draw.FrameWidth, height-draw.FrameHeight)
	return draw.Pane{Focused: true}.Frame(centred, width, height)
}

// NoteSign draws what stands before a note. Only a warning calls for attention.
func NoteSign(n note.Note) draw.Line {
	if n.Severity == note.Warning {
		return draw.Text(theme.Warning, "! ")
	}
	return draw.Text(theme.Muted, "· ")
}

// OfTable ends the title of a list that could be taken for that of many tables, and is of one.
func OfTable(r *review.Review) string {
	if name := r.Job.TableName(); name != "" {
		return " · of the table " + name + " only"
	}
	return ""
}

// Figure draws a count, or nothing for none.
func Figure(style theme.Style, n int) draw.Line {
	if n == 0 {
		return nil
	}
	return draw.Text(style, words.Number(n))
}

// Rate draws a match rate, which is faint if every cell agrees.
func Rate(r compare.Rate) draw.Line {
	if r.Equal == r.Of {
		return draw.Text(theme.Muted, r.String())
	}
	return draw.Text(theme.Plain, r.String())
}

// Positions returns the rows of a list that shows n things in their order.
func Positions(n int) []int {
	rows := make([]int, n)
	for i := range rows {
		rows[i] = i
	}
	return rows
}

// RulePlace draws where a rule is written. Most are in the job's own file, which goes unnamed.
func RulePlace(j *job.Job, file string, line int) draw.Line {
	if filepath.Base(file) == filepath.Base(j.Path) {
		return draw.Text(theme.Muted, fmt.Sprint("line ", line))
	}
	return draw.Text(theme.Muted, yamlfile.Place(filepath.Base(file), line))
}
