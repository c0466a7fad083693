package grid

import "github.com/tieout-dev/tieout/ui/draw"

// Split shares a screen between a list and the details of its selected row:
// side by side if there is room, and otherwise one above the other.
type Split struct {
	// LongList gives the list two thirds of the height, and not half, where it stands above.
	LongList bool

	listWidth, listHeight int
}

// View draws both. rows is the most rows that the list may hold, and
// detailWidth the least that the details need to stand beside it.
func (s *Split) View(
	width, height, rows, detailWidth int,
	list, detail func(width, height int) []draw.Line,
) []draw.Line {
	const leastListWidth = 68
	if width >= leastListWidth+detailWidth {
		s.listWidth = min(width*11/20, width-detailWidth)
		s.listHeight = height
		return draw.Beside(list(s.listWidth, height), detail(width-s.listWidth, height))
	}
	s.listWidth = width
	most := (height + 1) / 2
	if s.LongList {
		most = height * 2 / 3
	}
	s.listHeight = min(most, max(rows, 3)+draw.FrameHeight+1)
	return append(list(width, s.listHeight), detail(width, height-s.listHeight)...)
}

// InList reports whether a point is in the list's pane.
func (s *Split) InList(x, y int) bool { return x < s.listWidth && y < s.listHeight }
