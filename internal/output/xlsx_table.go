package output

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/xuri/excelize/v2"

	"github.com/tieout-dev/tieout/internal/table"
)

// Widths of columns, in characters.
const (
	narrowestColumn, widestColumn = 8, 50
	// A header longer than this wraps, instead of widening its column.
	widestHeader = 18
	// mostFrozen leaves most of a window to scroll in, and pageWidth is what prints legibly across a page.
	mostFrozen, pageWidth = 70, 260
)

// lookAhead is how many rows are measured before any is written. They decide the side that a column keeps
// to, unless later ones show otherwise. Going through a long table twice would take half as long again.
const lookAhead = 10_000

// AddTable adds a table whose first lead columns stay in view. What one sheet
// cannot hold continues on the next: "Name (2)".
func (b *Workbook) AddTable(ctx context.Context, t Table, lead int) error {
	for from := 0; from == 0 || from < len(t.Columns); from += excelize.MaxColumns {
		to := min(from+excelize.MaxColumns, len(t.Columns))
		s := &tableSheet{
			Workbook: b,
			shape:    newShape(to - from),
			name:     t.Name,
			header:   t.Header()[from:to],
			lead:     lead,
			shown:    max(0, min(to, len(t.Columns)-t.Hidden)-from),
		}
		if from == 0 && len(t.Links) <= excelize.TotalSheetHyperlinks {
			s.links = t.Links
		}
		if from == 0 && t.DropDown != nil && t.DropDown.Column < to {
			s.dropDown = t.DropDown
		}
		if err := s.fill(ctx, t, from, to); err != nil {
			return err
		}
	}
	return nil
}

// tableSheet writes a table to as many sheets as its rows take.
type tableSheet struct {
	*Workbook
	// shape is that of the rows which have been seen.
	shape  Shape
	name   string
	header []Cell
	lead   int
	shown  int
	// links are only for the first sheet.
	links map[int]Link

	dropDown *DropDown

	sheet *sheetWriter
}

// fill writes some of the columns of a table.
func (s *tableSheet) fill(ctx context.Context, t Table, from, to int) error {
	err := t.Each(ctx, func(row []Cell) error {
		if s.shape.Rows == lookAhead {
			return table.ErrStop
		}
		s.shape.see(row[from:to])
		return nil
	})
	if err != nil && !errors.Is(err, table.ErrStop) {
		return err
	}
	if err := s.start(); err != nil {
		return err
	}
	if err := t.Each(ctx, func(row []Cell) error { return s.add(row[from:to]) }); err != nil {
		return err
	}
	return s.end()
}

func (s *tableSheet) add(row []Cell) error {
	if s.sheet.row > s.sheetRows {
		if err := s.end(); err != nil {
			return err
		}
		if err := s.start(); err != nil {
			return err
		}
	}
	s.shape.see(row)
	_, leads := s.links[s.sheet.row-1]
	return s.write(row, 0, func(i int) *Look {
		if leads && i == 0 {
			return linkLook
		}
		return markLooks[row[i].Mark][s.side(i)]
	})
}

func (s *tableSheet) side(column int) int {
	if s.shape.Numeric[column] {
		return 1
	}
	return 0
}

func (s *tableSheet) write(row []Cell, height float64, look func(column int) *Look) error {
	s.sheet.beginRow(height)
	for i := range row {
		if row[i].Null() && row[i].Mark == Unmarked {
			continue
		}
		if err := s.writeCell(s.sheet, i, &row[i], look(i)); err != nil {
			return err
		}
	}
	return s.sheet.endRow()
}

// tableLayout is how the rows that have been seen would be laid out.
type tableLayout struct {
	// widths are those of the columns that are shown, and total their sum.
	widths                     []float64
	total, frozen, headerLines int
}

func (s *tableSheet) layout() tableLayout {
	// The header has two lines at least, so that the filter's buttons sit under the names.
	l := tableLayout{widths: make([]float64, s.shown), headerLines: 2}
	for i := range l.widths {
		header := Width(Visible(s.header[i].Text)) * 11 / 10 // it is bold
		// Capitals are wider than the digits that a width is counted in.
		content := max(s.shape.Widths[i], s.shape.stored[i]) * 11 / 10
		wanted := max(content, min(header, widestHeader)) + 3
		width := min(max(wanted, narrowestColumn), widestColumn)
		l.total += width
		if i < s.lead && l.total <= mostFrozen {
			l.frozen++
		}
		l.widths[i] = float64(width)
		l.headerLines = max(l.headerLines, min(header/(width-2)+1, 4))
	}
	return l
}

// start begins a sheet, and writes the header. Later rows can only give that more room.
func (s *tableSheet) start() (err error) {
	if s.sheet, err = s.startSheet(s.name); err != nil {
		return err
	}
	height := float64(s.layout().headerLines * lineHeight)
	return s.write(s.header, height, func(i int) *Look { return headerLooks[s.side(i)] })
}

// end gives a sheet its settings, which depend on its rows.
func (s *tableSheet) end() error {
	sheet, rows := s.sheet.name, s.sheet.row-1
	l := s.layout()
	if err := s.setUp(sheet, l.total); err != nil {
		return err
	}
	for _, row := range slices.Sorted(maps.Keys(s.links)) {
		if row >= rows {
			break
		}
		if err := s.link(sheet, row+2, s.links[row]); err != nil {
			return err
		}
	}
	s.links = nil
	if s.dropDown != nil && rows > 0 {
		if err := s.offer(sheet, s.dropDown, rows); err != nil {
			return err
		}
	}
	return s.endSheet(s.sheet, func(frame *excelize.StreamWriter) error {
		err := setWidths(frame, l.widths)
		if err == nil && s.shown < len(s.header) {
			err = frame.SetColVisible(s.shown+1, len(s.header), false)
		}
		return errors.Join(err, freeze(frame, l.frozen))
	})
}

func (s *tableSheet) setUp(sheet string, width int) error {
	area := "A1:" + cellName(max(1, len(s.header)), s.sheet.row, false)
	titles := &excelize.DefinedName{Name: "_xlnm.Print_Titles", RefersTo: fmt.Sprintf("'%s'!$1:$1", sheet), Scope: sheet}
	return errors.Join(
		s.file.SetSheetDimension(sheet, area),
		s.file.AutoFilter(sheet, area, nil),
		// Codes are text on purpose, and Excel's offer to convert them would lose their zeros.
		s.file.AddIgnoredErrors(sheet, area, excelize.IgnoredErrorsNumberStoredAsText),
		s.file.SetDefinedName(titles),
		s.setUpPage(sheet, "landscape", width/pageWidth+1, 0),
	)
}

// setWidths sets each run of equal widths at once, because excelize goes over
// all the columns so far with every call.
func setWidths(stream *excelize.StreamWriter, widths []float64) error {
	const mostRuns = 300
	for from, runs := 0, 0; from < len(widths); runs++ {
		to, width := from+1, widths[from]
		for ; to < len(widths) && (widths[to] == width || runs >= mostRuns); to++ {
			width = max(width, widths[to])
		}
		if err := stream.SetColWidth(from+1, to, width); err != nil {
			return err
		}
		from = to
	}
	return nil
}

// freeze keeps the header and the first columns in view.
func freeze(stream *excelize.StreamWriter, columns int) error {
	pane := "bottomRight"
	corner := cellName(columns+1, 2, false)
	if columns == 0 {
		pane = "bottomLeft"
	}
	return stream.SetPanes(&excelize.Panes{
		Freeze:      true,
		XSplit:      columns,
		YSplit:      1,
		TopLeftCell: corner,
		ActivePane:  pane,
		Selection:   []excelize.Selection{{SQRef: corner, ActiveCell: corner, Pane: pane}},
	})
}
