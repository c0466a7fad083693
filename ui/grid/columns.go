package grid

import (
	"slices"

	"github.com/tieout-dev/tieout/ui/draw"
)

// Gutter is the space between two columns.
const Gutter = 2

// Widths are the widths of a table's columns. One of 0 is left out.
type Widths []int

// Grow widens the columns to hold a row.
func (w *Widths) Grow(cells []draw.Line) {
	for c, cell := range cells {
		if c == len(*w) {
			*w = append(*w, 0)
		}
		(*w)[c] = max((*w)[c], cell.Width())
	}
}

// Within narrows the widest columns until the table fits.
func (w Widths) Within(width int) Widths {
	shared := make(Widths, len(w))
	width += Gutter
	for _, wanted := range w {
		if wanted > 0 {
			width -= Gutter
		}
	}
	for growing := true; growing; {
		growing = false
		for c := range w {
			if shared[c] < w[c] && width > 0 {
				shared[c]++
				width--
				growing = true
			}
		}
	}
	return shared
}

// namingFirst is Within for a table whose first column tells its rows apart, and so is the last to be cut.
func (w Widths) namingFirst(width int) Widths {
	shared := w.Within(width)
	if first := min(w[0], width/4); first > shared[0] {
		return append(Widths{first}, w[1:].Within(width-first-Gutter)...)
	}
	return shared
}

// Row draws cells in the columns.
func (w Widths) Row(cells []draw.Line) draw.Line {
	var row draw.Line
	for c, cell := range cells {
		if w[c] == 0 {
			continue
		}
		if len(row) > 0 {
			row = append(row, draw.Space(Gutter)...)
		}
		row = append(row, cell.Clip(w[c]).Fit(w[c])...)
	}
	return row
}

// Wrapped draws cells in the columns, on as many lines as they need.
func (w Widths) Wrapped(cells []draw.Line) []draw.Line {
	parts := make([][]draw.Line, len(cells))
	height := 0
	for c, cell := range cells {
		parts[c] = cell.Wrap(w[c])
		height = max(height, len(parts[c]))
	}
	lines := make([]draw.Line, height)
	for y := range lines {
		row := make([]draw.Line, len(cells))
		for c := range row {
			if y < len(parts[c]) {
				row[c] = parts[c][y]
			}
		}
		lines[y] = w.Row(row)
	}
	return lines
}

// Figures draws a small table whose columns after the first few hold numbers, and so are set to the right.
func Figures(rows [][]draw.Line, labels, width int) []draw.Line {
	var widths Widths
	for _, row := range rows {
		widths.Grow(row)
	}
	widths = widths.namingFirst(width)
	lines := make([]draw.Line, len(rows))
	for y, row := range rows {
		lines[y] = widths.Row(widths.toRight(row, labels))
	}
	return lines
}

// toRight sets cells to the right of their columns, from one on.
func (w Widths) toRight(cells []draw.Line, from int) []draw.Line {
	cells = slices.Clone(cells)
	for c := from; c < len(cells); c++ {
		if gap := w[c] - cells[c].Width(); gap > 0 {
			cells[c] = draw.Join(draw.Space(gap), cells[c])
		}
	}
	return cells
}
