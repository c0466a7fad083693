package output

import (
	"bufio"
	"bytes"
	"context"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Visible returns text as people should be shown it: on one line, with no control
// characters, and with a symbol for each space that they could not otherwise see.
func Visible(text []byte) []byte {
	n := len(text)
	if n == 0 || text[0] != ' ' && text[n-1] != ' ' && plainASCII(text) && !bytes.Contains(text, []byte("  ")) {
		return text
	}
	shown := strings.Map(func(r rune) rune {
		// Joiners are part of the spelling of emoji and of several scripts.
		if r > 0x7f && unicode.In(r, unicode.Zs, unicode.Cf) && !unicode.Is(unicode.Join_Control, r) {
			return '␣'
		}
		return r
	}, words.Printable(string(text)))
	out := make([]byte, 0, len(shown))
	for i := range len(shown) {
		if shown[i] == ' ' && (i == 0 || i == len(shown)-1 || shown[i-1] == ' ' || shown[i+1] == ' ') {
			out = append(out, "·"...)
		} else {
			out = append(out, shown[i])
		}
	}
	return out
}

func plainASCII(text []byte) bool {
	for _, c := range text {
		if c-' ' >= 0x5f {
			return false
		}
	}
	return true
}

// Width is the number of terminal cells that visible text takes.
func Width(text []byte) int {
	if plainASCII(text) {
		return len(text)
	}
	return ansi.StringWidth(string(text))
}

// Shape is what laying out a table needs to know beforehand.
type Shape struct {
	Rows int
	// Widths are those of each column's widest cell, header aside.
	Widths []int
	// Numeric is set for the columns whose data is all numbers.
	Numeric []bool
	// stored are the widths that numbers and dates may take in a workbook, which shows #### if they do not fit.
	stored []int
	// mixed is set for the columns that have other data than numbers.
	mixed []bool
}

func newShape(columns int) Shape {
	return Shape{
		Widths:  make([]int, columns),
		Numeric: make([]bool, columns),
		stored:  make([]int, columns),
		mixed:   make([]bool, columns),
	}
}

// Measure goes through a table for its shape.
func Measure(ctx context.Context, t Table) (Shape, error) {
	shape := newShape(len(t.Columns))
	err := t.Each(ctx, func(row []Cell) error {
		shape.see(row)
		return nil
	})
	return shape, err
}

// see takes in another row.
func (s *Shape) see(row []Cell) {
	s.Rows++
	for i := range row {
		cell := &row[i]
		// No character is wider than its bytes are many.
		if len(cell.Text) > s.Widths[i] {
			s.Widths[i] = max(s.Widths[i], Width(Visible(cell.Text)))
		}
		s.stored[i] = max(s.stored[i], cell.storedWidth())
		if cell.Value.Kind == table.Number {
			s.Numeric[i] = !s.mixed[i]
		} else if len(cell.Text) > 0 && cell.Mark != Remark {
			s.mixed[i] = true
			s.Numeric[i] = false
		}
	}
}

// widestAligned keeps one long text from padding every row. Longer ones are
// written whole, and push the rest of their own row aside.
const widestAligned = 60

func writeText(ctx context.Context, w *bufio.Writer, t Table) error {
	shape, err := Measure(ctx, t)
	if err != nil {
		return err
	}
	header, rule := t.Header(), t.Header()
	for i := range header {
		shape.Widths[i] = min(max(shape.Widths[i], Width(Visible(header[i].Text))), widestAligned)
		rule[i].Text = bytes.Repeat([]byte("-"), shape.Widths[i])
	}
	encode := func(dst []byte, row []Cell) []byte {
		for i := range row {
			dst = append(AppendPadded(dst, Visible(row[i].Text), shape.Widths[i], shape.Numeric[i]), "  "...)
		}
		return append(bytes.TrimRight(dst, " "), '\n')
	}
	w.Write(encode(nil, header))
	w.Write(encode(nil, rule))
	return t.Stream(ctx, w, encode)
}

// AppendPadded appends visible text, filled out with spaces to a width.
func AppendPadded(dst, text []byte, width int, alignRight bool) []byte {
	if !alignRight {
		dst = append(dst, text...)
	}
	for range width - Width(text) {
		dst = append(dst, ' ')
	}
	if alignRight {
		dst = append(dst, text...)
	}
	return dst
}
