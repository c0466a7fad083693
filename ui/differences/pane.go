package differences

import (
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// narrowestValue is the least width at which a source's values are worth showing.
const narrowestValue = 9

// recordView draws the selected difference's record: fields down, sources across.
type recordView struct {
	in *compare.Inspector
	// labelWidth fits the longest name of a column.
	labelWidth int
	// scrolled is how far the wheel has moved the fields of the difference at.
	at, scrolled int
}

func newRecordView(r *compare.Result) *recordView {
	v := &recordView{in: r.Inspect(), labelWidth: len("  field")}
	for _, column := range r.Columns {
		v.labelWidth = max(v.labelWidth, 2+draw.Text(theme.Plain, screen.ColumnName(&column)).Width())
	}
	return v
}

func (v *recordView) scroll(lines int) { v.scrolled += lines }

// layout is the sources that a record's table shows, and the widths of its columns.
type layout struct {
	sources []int
	widths  grid.Widths
}

// layout shares a width evenly, so that nothing moves from one record to the
// next. If some sources must be left out, those that stand out stay.
func (v *recordView) layout(sub subject, width, widestValue int) layout {
	r := sub.review.Result
	label := min(v.labelWidth, max(width/4, width-len(r.Sources)*24))
	fitting := max(2, (width-label)/(narrowestValue+grid.Gutter))
	var sources []int
	everySource := compare.SourceSet(1<<len(r.Sources) - 1)
	byPriority := []compare.SourceSet{
		1 << sub.Baseline(), sub.Outliers, r.Missing(sub.Difference), sub.In, everySource,
	}
	for _, set := range byPriority {
		for source := range set.All() {
			if len(sources) < fitting && !slices.Contains(sources, source) {
				sources = append(sources, source)
			}
		}
	}
	slices.Sort(sources)
	each := max(1, min(widestValue, (width-label)/len(sources)-grid.Gutter))
	return layout{sources, append(grid.Widths{label}, slices.Repeat(grid.Widths{each}, len(sources))...)}
}

// widestValue returns enough width for any of a record's values, and for the usual heading.
func (v *recordView) widestValue(sub subject) int {
	const usual, remarks = 36, 16
	widest := usual
	for source := range sub.Record.In.All() {
		for column := range sub.review.Result.Columns {
			widest = max(widest, len(v.in.Cell(sub.Record, source, column).Bytes)+remarks)
		}
	}
	return widest
}

// cells returns a row of the table.
func (l layout) cells(label draw.Line, cell func(source int) draw.Line) []draw.Line {
	cells := []draw.Line{label}
	for _, source := range l.sources {
		cells = append(cells, cell(source))
	}
	return cells
}

// heading names the sources, and the file and line of each one's row.
func (l layout) heading(sub subject) []draw.Line {
	name := func(source int) draw.Line { return draw.Text(theme.Strong, sub.review.Result.Sources[source].Label()) }
	both := l.cells(nil, func(source int) draw.Line {
		return draw.Join(name(source), draw.Space(1), sub.where(source, false))
	})
	if l.holds(both) {
		return []draw.Line{l.widths.Row(both)}
	}
	places := l.cells(nil, func(source int) draw.Line { return sub.where(source, false).Tail(l.widths[1]) })
	return []draw.Line{l.widths.Row(l.cells(nil, name)), l.widths.Row(places)}
}

func (l layout) holds(cells []draw.Line) bool {
	return !slices.ContainsFunc(cells[1:], func(cell draw.Line) bool { return cell.Width() > l.widths[1] })
}

func (v *recordView) pane(sub subject, width, height int) []draw.Line {
	pane := draw.Pane{Title: sub.key, Corner: sub.verdict()}
	inner, room := width-draw.FrameWidth, height-draw.FrameHeight
	if sub.Record == nil {
		return pane.Frame(sub.keylessStory(inner), width, height)
	}
	l := v.layout(sub, inner, v.widestValue(sub))
	lines := l.heading(sub)
	story := draw.Most(sub.story(inner), (room-len(lines))/2, inner)
	room -= len(lines) + len(story)

	rows, hidden := v.fieldRows(sub, l, room)
	lines = append(lines, rows...)
	if len(story) > 0 && len(rows) < room {
		lines = append(lines, nil)
	}
	var more []string
	if hidden > 0 {
		more = append(more, words.Number(hidden)+words.Pick(hidden, " more field", " more fields"))
	}
	if n := len(sub.review.Result.Sources) - len(l.sources); n > 0 {
		more = append(more, words.Number(n)+words.Pick(n, " more source", " more sources"))
	}
	if len(more) > 0 {
		pane.Foot = draw.Text(theme.Accent, "enter").Add(theme.Muted, " "+words.List(more))
	}
	return pane.Frame(append(lines, story...), width, height)
}

// fieldRows draws the fields that fit, the selected one among them, and counts the others.
func (v *recordView) fieldRows(sub subject, l layout, room int) (lines []draw.Line, hidden int) {
	if v.at != sub.at {
		v.at, v.scrolled = sub.at, 0
	}
	fields := sub.fields(room)
	top := slices.IndexFunc(fields, func(f field) bool { return f.column == sub.Column })
	if top >= 0 {
		// Fill the room with the fields before the selected one, leaving a line for the next.
		used := len(v.fieldLines(sub, l, fields[top], room))
		for ; top > 0; top-- {
			used += len(v.fieldLines(sub, l, fields[top-1], room))
			if used > room || used == room && len(fields) > room {
				break
			}
		}
	}
	top = max(top, 0)
	v.scrolled = max(-top, min(v.scrolled, max(0, len(fields)-room-top+1)))
	hidden = len(fields)
	for _, f := range fields[min(top+v.scrolled, len(fields)):] {
		if len(lines) >= room {
			break
		}
		lines = append(lines, v.fieldLines(sub, l, f, room)...)
		hidden--
	}
	return lines[:min(len(lines), max(room, 0))], hidden
}

// fieldLines draws a field on one line. The selected one may take a few.
func (v *recordView) fieldLines(sub subject, l layout, f field, room int) []draw.Line {
	label := sub.label(f).Cut(l.widths[0])
	value := func(source int) draw.Line { return sub.value(v.in, f, source, excerptSize) }
	together := l.cells(label, func(source int) draw.Line { return draw.Join(value(source), remark(v.in, f, source)) })
	if f.difference == nil || l.holds(together) {
		return []draw.Line{l.widths.Row(together)}
	}
	lines := []draw.Line{l.widths.Row(l.cells(label, value))}
	if height := min(4, room/2); f.column == sub.Column && height > 1 {
		// Wrapping between words wastes room, so a little less than fits is taken.
		clipped := func(source int) draw.Line { return value(source).Clip(l.widths[1] * height * 3 / 4) }
		lines = l.widths.Wrapped(l.cells(label, clipped))
		lines = lines[:min(len(lines), room)]
	}
	remarks := l.cells(nil, func(source int) draw.Line { return remark(v.in, f, source) })
	if draw.Join(remarks...).Width() > 0 {
		lines = append(lines, l.widths.Row(remarks))
	}
	return lines
}
