package grid

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/theme"
)

// List is a table with a cursor and marks. Its rows are positions in something
// that the screen holds, and only those in view are ever drawn.
type List struct {
	Rows []int

	cursor, top, height int
	marks               bitset.Set
	// anchor is where a range began, while ranging.
	anchor  int
	ranging bool
	// widths only grow, so that columns do not jump about while scrolling.
	widths Widths
	// layout is the number of columns and the room that widths are for.
	layout [2]int
}

// SetRows replaces the rows, and puts the cursor at an index without moving it on the screen.
func (l *List) SetRows(rows []int, cursor int) {
	l.Rows = rows
	l.top += cursor - l.cursor
	l.MoveTo(cursor)
}

// Cursor is the index in Rows of the selected row.
func (l *List) Cursor() int { return l.cursor }

// Current returns the selected row, if there is any row.
func (l *List) Current() (int, bool) {
	if len(l.Rows) == 0 {
		return -1, false
	}
	return l.Rows[l.cursor], true
}

// MoveTo selects the row at an index, or the nearest one.
func (l *List) MoveTo(index int) { l.cursor = max(0, min(index, len(l.Rows)-1)) }

// Move selects a later row, or an earlier one if by is negative.
func (l *List) Move(by int) { l.MoveTo(l.cursor + by) }

// Select selects a row, if it is shown.
func (l *List) Select(row int) {
	if at := slices.Index(l.Rows, row); at >= 0 {
		l.cursor = at
	}
}

// Scroll moves the view, and the cursor with it.
func (l *List) Scroll(lines int) {
	l.top += lines
	l.Move(lines)
}

// Click selects the row on a line of the list's pane.
func (l *List) Click(y int) {
	const above = 2 // the frame and the headings
	y -= above
	if y >= 0 && y < l.height && l.top+y < len(l.Rows) {
		l.cursor = l.top + y
	}
}

// Keys returns the keys that move and mark.
func (l *List) Keys() []keys.Group {
	return []keys.Group{
		{Title: "Marking", Bindings: []keys.Binding{
			{Keys: "space", Help: "Mark or unmark, and move down", Hint: "mark", Minor: true, Do: l.toggle},
			{Keys: "v", Help: "Start or end a range of marks", Do: l.toggleRange},
			{Keys: "a ctrl+a", Help: "Mark all that are shown, or none", Do: l.toggleAll},
		}},
		l.Movement(),
	}
}

// Movement returns the keys that move, for a list with no use for marks.
func (l *List) Movement() keys.Group { return movement(l.Move, &l.height) }

func (l *List) toggle() {
	row, ok := l.Current()
	if !ok {
		return
	}
	wasRanging := l.EndRange()
	if !wasRanging {
		l.marks.Put(row, !l.marks.Has(row))
		l.Move(1)
	}
}

func (l *List) toggleRange() {
	wasRanging := l.EndRange()
	if !wasRanging && len(l.Rows) > 0 {
		l.anchor, l.ranging = l.cursor, true
	}
}

// EndRange marks the rows of a range that is being chosen, and reports whether
// there was one. It must be called before Rows changes.
func (l *List) EndRange() bool {
	was := l.ranging
	l.marks, l.ranging = l.allMarks(), false
	return was
}

func (l *List) allMarks() bitset.Set {
	if !l.ranging {
		return l.marks
	}
	marks := slices.Clone(l.marks)
	for _, row := range l.Rows[min(l.anchor, l.cursor) : max(l.anchor, l.cursor)+1] {
		marks.Put(row, true)
	}
	return marks
}

func (l *List) toggleAll() {
	l.ranging = false
	mark := slices.ContainsFunc(l.Rows, func(row int) bool { return !l.marks.Has(row) })
	for _, row := range l.Rows {
		l.marks.Put(row, mark)
	}
}

// Mark marks some rows, and no others.
func (l *List) Mark(rows []int) { l.marks, l.ranging = bitset.Of(rows), false }

// Marks returns the marked rows, with those of a range that is being chosen.
func (l *List) Marks() []int { return l.allMarks().Positions() }

// Marked reports whether there is a range or a mark.
func (l *List) Marked() bool { return l.ranging || l.marks.Len() > 0 }

// Unmark drops the range or else the marks, and reports whether there were any.
func (l *List) Unmark() bool {
	had := l.Marked()
	if !l.ranging {
		l.marks = nil
	}
	l.ranging = false
	return had
}

// Chosen returns the marked rows, or else the selected one.
func (l *List) Chosen() []int {
	l.EndRange()
	if l.marks.Len() > 0 {
		return l.marks.Positions()
	}
	if row, ok := l.Current(); ok {
		return []int{row}
	}
	return nil
}

// Refit lets the columns shrink to the rows in view.
func (l *List) Refit() { l.widths = nil }

// Forget drops the marks and column widths, for rows that now stand for other things.
func (l *List) Forget() { l.marks, l.ranging, l.widths = nil, false, nil }

// Table is what a list shows.
type Table struct {
	Title    draw.Line
	Headings []draw.Line
	// Optional is how many of the last columns are left out until a row fills them.
	Optional int
	// Figures is how many of the last columns hold numbers, and are set to the right.
	Figures int
	// Row returns a row's one-column symbol and its cells.
	Row func(row int) (symbol draw.Line, cells []draw.Line)
	// Empty is shown when there are no rows.
	Empty []draw.Line
	// Narrow has a mark take the place of the symbol, and Blurred is for a list that does not have the keys.
	Narrow, Blurred bool
}

// Margin is the width of what stands before a row's cells: cursor, mark and symbol.
const Margin = 5

// View draws the list in a pane.
func (l *List) View(t Table, width, height int) []draw.Line {
	pane := draw.Pane{Title: t.Title, Focused: !t.Blurred}
	inner := width - draw.FrameWidth
	l.height = max(1, height-draw.FrameHeight-1)
	if len(l.Rows) == 0 {
		return pane.Frame(draw.Centre(t.Empty, inner, height-draw.FrameHeight), width, height)
	}
	ahead := min(2, (l.height-1)/2)
	l.top = max(l.cursor+ahead-l.height+1, min(l.top, l.cursor-ahead))
	l.top = max(0, min(l.top, len(l.Rows)-l.height))
	shown := l.Rows[l.top:min(len(l.Rows), l.top+l.height)]

	if layout := [2]int{len(t.Headings), width}; layout != l.layout {
		l.layout, l.widths = layout, nil
	}
	symbols := make([]draw.Line, len(shown))
	cells := make([][]draw.Line, len(shown))
	for y, row := range shown {
		symbols[y], cells[y] = t.Row(row)
		l.widths.Grow(cells[y])
	}
	for c, heading := range t.Headings {
		if c < len(t.Headings)-t.Optional || l.widths[c] > 0 {
			l.widths[c] = max(l.widths[c], heading.Width())
		}
	}
	margin := Margin
	if t.Narrow {
		margin -= 2
	}
	widths := l.widths.namingFirst(inner - margin)
	marks := l.allMarks()
	labels := len(t.Headings) - t.Figures
	lines := []draw.Line{draw.Join(draw.Space(margin), widths.Row(widths.toRight(t.Headings, labels)))}
	for y, row := range shown {
		line := draw.Join(t.signs(marks.Has(row), symbols[y]), widths.Row(widths.toRight(cells[y], labels)))
		switch {
		case l.top+y != l.cursor:
			lines = append(lines, draw.Join(draw.Space(1), line))
		case t.Blurred:
			lines = append(lines, draw.Join(draw.Text(theme.Accent, "›"), line))
		default:
			lines = append(lines, draw.Join(draw.Text(theme.Accent, "›"), line).Fit(inner).Select())
		}
	}
	n := marks.Len()
	if l.ranging {
		pane.Corner = draw.Text(theme.Accent, "+ "+words.Number(n)+" marked").Add(theme.Muted, ", v ends the range")
	} else if n > 0 {
		pane.Corner = draw.Text(theme.Accent, "+ "+words.Number(n)+" marked")
	}
	pane.Foot = draw.Text(theme.Muted, words.Number(l.cursor+1)+" of "+words.Number(len(l.Rows)))
	pane.Scroll = draw.Scroll{Top: l.top, Shown: l.height, Total: len(l.Rows)}
	return pane.Frame(lines, width, height)
}

// signs draws what stands between the cursor and a row's cells.
func (t Table) signs(marked bool, symbol draw.Line) draw.Line {
	mark := draw.Space(1)
	if marked {
		mark = draw.Text(theme.Accent, "+")
	}
	switch {
	case !t.Narrow:
		return draw.Join(mark, draw.Space(1), symbol, draw.Space(1))
	case marked:
		return draw.Join(mark, draw.Space(1))
	}
	return draw.Join(symbol, draw.Space(1))
}

// Headings returns the headings of columns.
func Headings(names ...string) []draw.Line {
	headings := make([]draw.Line, len(names))
	for c, name := range names {
		headings[c] = draw.Text(theme.Muted, name)
	}
	return headings
}
