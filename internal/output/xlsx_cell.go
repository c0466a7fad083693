package output

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// The colours of reports in every format, as RRGGBB.
const (
	Ink       = "1F2933"
	Muted     = "66727F"
	Navy      = "1F3A5F"
	Blue      = "1D5FB4"
	Rule      = "D5DBE1"
	Red       = "B42318"
	PaleRed   = "FDE7E4"
	Green     = "1E7145"
	PaleGreen = "E2F3E8"
	White     = "FFFFFF"
)

// Look is how a cell of a workbook is drawn. Cells that share one, by its address, share a style.
type Look struct {
	Size         float64
	Bold, Italic bool
	Colour, Fill string
	// Underline is the colour of a rule under the cell.
	Underline   string
	Right, Wrap bool
	// Link underlines the text.
	Link bool
	// Vertical is "top", "center" or "bottom".
	Vertical string
}

// The looks of a table, for a column on the left and for one of numbers.
var (
	headerLooks = [2]*Look{
		{Bold: true, Colour: White, Fill: Navy, Wrap: true, Vertical: "top"},
		{Bold: true, Colour: White, Fill: Navy, Wrap: true, Vertical: "top", Right: true},
	}
	linkLook  = &Look{Colour: Blue, Link: true}
	markLooks = [...][2]*Look{
		Unmarked:  {{}, {Right: true}},
		Differs:   {{Colour: Red, Fill: PaleRed, Bold: true}, {Colour: Red, Fill: PaleRed, Bold: true, Right: true}},
		Explained: {{Colour: Green, Fill: PaleGreen}, {Colour: Green, Fill: PaleGreen, Right: true}},
		Remark:    {{Colour: Muted, Italic: true}, {Colour: Muted, Italic: true, Right: true}},
	}
)

// lineHeight is that of a line of ordinary text, in points.
const lineHeight = 15

// style is a look with a number format.
type style struct {
	look *Look
	code string
}

// cell converts a cell for the stream writer, which never takes text for a formula.
func (b *Workbook) cell(cell *Cell, look *Look) (excelize.Cell, error) {
	value, code := stored(cell)
	if cell.Format.Bare() != table.General && cell.Type != table.TypeList {
		code = cell.Format.String()
	}
	if value == nil && len(cell.Text) > 0 {
		text, err := b.fitted(string(xmlSafe(cell.Text)))
		if err != nil {
			return excelize.Cell{}, err
		}
		value = literal(text)
	}
	id, known := b.styles[style{look, code}]
	if !known {
		var err error
		if id, err = b.file.NewStyle(look.style(code)); err != nil {
			return excelize.Cell{}, err
		}
		b.styles[style{look, code}] = id
	}
	return excelize.Cell{StyleID: id, Value: value}, nil
}

func (l *Look) style(code string) *excelize.Style {
	s := &excelize.Style{
		Font:      &excelize.Font{Family: "Calibri", Size: 11, Bold: l.Bold, Italic: l.Italic, Color: l.Colour},
		Alignment: &excelize.Alignment{Horizontal: "left", Indent: 1, Vertical: l.Vertical, WrapText: l.Wrap},
	}
	if l.Size > 0 {
		s.Font.Size = l.Size
	}
	if l.Link {
		s.Font.Underline = "single"
	}
	if l.Right {
		s.Alignment.Horizontal, s.Alignment.Indent = "right", 0
	}
	if l.Fill != "" {
		s.Fill = excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{l.Fill}}
	}
	if l.Underline != "" {
		s.Border = []excelize.Border{{Type: "bottom", Style: 1, Color: l.Underline}}
	}
	if code != "" {
		s.CustomNumFmt = &code
	}
	return s
}

// stored returns the number or boolean that holds a cell exactly, and the format
// that shows all of it. It returns nil for a cell that must be text.
func stored(cell *Cell) (value any, code string) {
	switch cell.Kind() {
	case table.Number:
		return storedNumber(cell)
	case table.Date:
		return storedDate(string(cell.Value.Text))
	case table.Time:
		// 1:30 in a text file may as well be a ratio.
		if cell.Type == table.TypeDate || bytes.Equal(cell.Text, cell.Value.Text) {
			return storedTime(string(cell.Value.Text))
		}
	case table.Bool:
		return bytes.EqualFold(cell.Value.Text, []byte("true")), ""
	}
	return nil, ""
}

// storedWidth is about how many characters a number or date takes under its format.
func (c *Cell) storedWidth() int {
	width := len(c.Value.Text)
	switch {
	case c.Value.Kind != table.Number && c.Value.Kind != table.Date:
		return 0
	case c.Format == table.General:
		return width
	}
	return max(width+width/3+3, min(len(c.Format.String()), 24))
}

// Excel keeps 15 significant digits, and shows 30 decimals.
const (
	excelDigits   = 15
	decimalsShown = "0.000000000000000000000000000000"
)

func storedNumber(cell *Cell) (any, string) {
	whole, fraction := splitDecimal(cell.Value.Text)
	digits := len(whole) + len(fraction)
	if len(whole) == 0 {
		digits = len(bytes.TrimLeft(fraction, "0"))
	}
	places := cell.places()
	if digits > excelDigits || places > len(decimalsShown)-2 {
		return nil, ""
	}
	number, _ := strconv.ParseFloat(string(cell.Value.Text), 64) // it is a plain decimal
	switch {
	case cell.Type == table.TypeNumber && len(cell.Text) < 12:
		return number, "" // General, which shows this much in full
	case places == 0:
		return number, "0"
	}
	return number, decimalsShown[:2+places]
}

// splitDecimal returns the digits before and after the point of a plain decimal. 0.5 has none before.
func splitDecimal(number []byte) (whole, fraction []byte) {
	whole, fraction, _ = bytes.Cut(bytes.TrimLeft(number, "-0"), []byte("."))
	return whole, fraction
}

// places is how many decimals a number has, with the zeros that were written after them: 1.50 has two.
func (c *Cell) places() int {
	_, fraction := splitDecimal(c.Value.Text)
	_, written := splitDecimal(c.Text)
	if bytes.Equal(bytes.TrimRight(written, "0"), fraction) && bytes.HasPrefix(c.Text, c.Value.Text) {
		return len(written)
	}
	return len(fraction)
}

// storedDate leaves out what Excel cannot hold: an offset, less than a
// millisecond, and the days before its calendar comes right.
func storedDate(text string) (any, string) {
	const epoch = -2209161600 // 30 December 1899, in Unix time
	date, clock, timed := strings.Cut(text, "T")
	day, err := time.Parse(time.DateOnly, date)
	if err != nil || date < "1900-03-01" {
		return nil, ""
	}
	serial := float64((day.Unix() - epoch) / 86400)
	if !timed {
		return serial, "yyyy-mm-dd"
	}
	return withClock(serial, clock, "yyyy-mm-dd hh:mm:ss")
}

func storedTime(text string) (any, string) {
	if len(text) > 2 && text[2] == ':' && text < "24" {
		return withClock(0, text, "hh:mm:ss")
	}
	return withClock(0, text, "[h]:mm:ss")
}

func withClock(days float64, clock, code string) (any, string) {
	elapsed, err := time.ParseDuration(strings.Replace(strings.Replace(clock, ":", "h", 1), ":", "m", 1) + "s")
	if err != nil || elapsed%time.Millisecond != 0 {
		return nil, ""
	}
	if elapsed%time.Second != 0 {
		code += ".000"
	}
	// Digits past the fifteenth are cut off. Rounding up instead keeps 10:00:00 from showing as 09:59:59.
	scale := math.Pow10(excelDigits - len(strconv.Itoa(int(days+elapsed.Hours()/24))))
	return (days*scale + math.Ceil(elapsed.Hours()/24*scale)) / scale, code
}

// overflow is the sheet that holds, in pieces, the texts that are too long for a cell.
type overflow struct {
	stream *excelize.StreamWriter
	rows   int
}

// LongTextSheet is the name of the overflow.
const LongTextSheet = "Long text"

var longTextPointer = words.Pattern(`(?s)^\[too long for a cell: the whole text is in row (\d+) .*?\] (.*)…$`)

// LongTextPointer reads what stands in a cell for a text that is too long: its row in the overflow, and its start.
func LongTextPointer(cell []byte) (row int, start string, points bool) {
	parts := longTextPointer().FindSubmatch(cell)
	if parts == nil {
		return 0, "", false
	}
	row, err := strconv.Atoi(string(parts[1]))
	return row, string(parts[2]), err == nil
}

// fitted returns text that a cell can hold. Longer text goes whole to a row of
// another sheet, and the cell says which.
func (b *Workbook) fitted(text string) (string, error) {
	if len(text) <= excelize.TotalCellChars {
		return text, nil
	}
	if _, rest := cutUnits(text, excelize.TotalCellChars); rest == "" {
		return text, nil
	}
	if b.overflow == nil {
		sheet, err := b.addSheet(LongTextSheet)
		if err != nil {
			return "", err
		}
		stream, err := b.file.NewStreamWriter(sheet)
		if err != nil {
			return "", err
		}
		b.overflow = &overflow{stream: stream}
	}
	var pieces []any
	for rest := text; rest != ""; {
		var piece string
		piece, rest = cutUnits(rest, excelize.TotalCellChars)
		pieces = append(pieces, literal(piece))
	}
	o := b.overflow
	o.rows++
	start, _ := cutUnits(text, 200)
	const notice = "[too long for a cell: the whole text is in row %d of the sheet %q] %s…"
	err := o.stream.SetRow(cellName(1, o.rows, false), pieces)
	return fmt.Sprintf(notice, o.rows, o.stream.Sheet, start), err
}

// misescaped matches the text that excelize fails to escape: half a surrogate
// pair, which it drops, and two escapes that share an underscore.
var misescaped = words.Pattern(`_x[dD][89a-fA-F][0-9a-fA-F]{2}_|(?:_x[0-9a-fA-F]{4}){2}_`)

// literal keeps such text from looking like escapes, by ending a run inside each.
func literal(text string) any {
	if !strings.Contains(text, "_x") || !misescaped().MatchString(text) {
		return text
	}
	var runs []excelize.RichTextRun
	for run := range strings.SplitAfterSeq(text, "_x") {
		runs = append(runs, excelize.RichTextRun{Text: run})
	}
	return runs
}

// cutUnits splits text after at most n UTF-16 units, which is how Excel counts characters.
func cutUnits(text string, n int) (start, rest string) {
	for at, r := range text {
		n -= utf16.RuneLen(r)
		if n < 0 {
			return text[:at], text[at:]
		}
	}
	return text, ""
}
