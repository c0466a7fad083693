package output

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/xuri/excelize/v2"
)

// Widths of columns, in characters.
const (
	narrowestColumn, widestColumn = 8, 50
	// A header longer than this wraps, instead of widening its column.
	widestHeader = 18
	// mostFrozen leaves most of a window to scroll in, and pageWidth is what prints legibly across a page.
	mostFrozen, pageWidth = 70, 260
)

// AddTable adds a table whose first lead columns stay in view. What one sheet
// cannot hold continues on the next: "Name (2)".
func (b *Workbook) AddTable(ctx context.Context, t Table, lead int) error {
	shape, err := Measure(ctx, t)
	if err != nil {
		return err
	}
	for from := 0; from == 0 || from < len(t.Columns); from += excelize.MaxColumns {
		to := min(from+excelize.MaxColumns, len(t.Columns))
		s := &tableSheet{
			Workbook: b,
			name:     t.Name,
			header:   t.Header()[from:to],
			lead:     lead,
			shown:    max(0, min(to, len(t.Columns)-t.Hidden)-from),
			Shape: Shape{
				Rows:    shape.Rows,
				Widths:  shape.Widths[from:to],
				Numeric: shape.Numeric[from:to],
				stored:  shape.stored[from:to],
			},
		}
		// Links are for a table that one sheet holds.
		if from == 0 && len(t.Links) <= excelize.TotalSheetHyperlinks && shape.Rows <= b.sheetRows {
			s.links = t.Links
		}
		if from == 0 && t.DropDown != nil && t.DropDown.Column < to {
			s.dropDown = t.DropDown
		}
		if err := s.start(); err != nil {
			return err
		}
		if err := t.Each(ctx, func(row []Cell) error { return s.add(row[from:to]) }); err != nil {
			return err
		}
		if err := s.stream.Flush(); err != nil {
			return err
		}
	}
	return nil
}

// tableSheet writes a table to as many sheets as its rows take.
type tableSheet struct {
	*Workbook
	// Shape.Rows counts the rows that are not yet on a sheet.
	Shape
	name   string
	header []Cell
	lead   int
	shown  int
	links  map[int]Link

	dropDown *DropDown

	stream *excelize.StreamWriter
	row    int
	values []any
	cells  []excelize.Cell
}

func (s *tableSheet) add(row []Cell) error {
	if s.row > s.sheetRows {
		if err := s.stream.Flush(); err != nil {
			return err
		}
		if err := s.start(); err != nil {
			return err
		}
	}
	s.Rows--
	_, leads := s.links[s.row-1]
	return s.write(row, func(i int) *Look {
		if leads && i == 0 {
			return linkLook
		}
		return markLooks[row[i].Mark][s.side(i)]
	})
}

func (s *tableSheet) side(column int) int {
	if s.Numeric[column] {
		return 1
	}
	return 0
}

func (s *tableSheet) write(row []Cell, look func(column int) *Look, options ...excelize.RowOpts) error {
	s.row++
	for i := range row {
		s.values[i] = nil
		if row[i].Null() && row[i].Mark == Unmarked {
			continue
		}
		var err error
		if s.cells[i], err = s.cell(&row[i], look(i)); err != nil {
			return err
		}
		s.values[i] = &s.cells[i]
	}
	return s.stream.SetRow("A"+strconv.Itoa(s.row), s.values, options...)
}

// start begins a sheet, and writes the header. All of a sheet's settings come before its rows.
func (s *tableSheet) start() error {
	sheet, err := s.addSheet(s.name)
	if err != nil {
		return err
	}
	// The header has two lines at least, so that the filter's buttons sit under the names.
	widths := make([]float64, len(s.header))
	total := 0
	frozen := 0
	lines := 2
	for i := range widths[:s.shown] {
		header := Width(Visible(s.header[i].Text)) * 11 / 10 // it is bold
		// Capitals are wider than the digits that a width is counted in.
		content := max(s.Widths[i], s.stored[i]) * 11 / 10
		wanted := max(content, min(header, widestHeader)) + 3
		width := min(max(wanted, narrowestColumn), widestColumn)
		total += width
		if i < s.lead && total <= mostFrozen {
			frozen++
		}
		widths[i] = float64(width)
		lines = max(lines, min(header/(width-2)+1, 4))
	}
	if err := s.setUp(sheet, total); err != nil {
		return err
	}
	for _, row := range slices.Sorted(maps.Keys(s.links)) {
		if err := s.link(sheet, row+2, s.links[row]); err != nil {
			return err
		}
	}
	if s.dropDown != nil && s.Rows > 0 {
		if err := s.offer(sheet, s.dropDown, min(s.Rows, s.sheetRows)); err != nil {
			return err
		}
	}
	if s.stream, err = s.file.NewStreamWriter(sheet); err != nil {
		return err
	}
	err = setWidths(s.stream, widths[:s.shown])
	if err == nil && s.shown < len(widths) {
		err = s.stream.SetColVisible(s.shown+1, len(widths), false)
	}
	if err := errors.Join(err, freeze(s.stream, frozen)); err != nil {
		return err
	}
	s.row = 0
	s.values = make([]any, len(s.header))
	s.cells = make([]excelize.Cell, len(s.header))
	look := func(i int) *Look { return headerLooks[s.side(i)] }
	return s.write(s.header, look, excelize.RowOpts{Height: float64(lines * lineHeight)})
}

func (s *tableSheet) setUp(sheet string, width int) error {
	area := "A1:" + cellName(max(1, len(s.header)), min(s.Rows, s.sheetRows)+1, false)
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
