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

// storage is how a workbook holds a cell.
type storage uint8

const (
	asText storage = iota
	asNumber
	asBool
)

// writeCell adds a cell to the row that a sheet has begun. Columns count from 0.
func (b *Workbook) writeCell(w *sheetWriter, n int, cell *Cell, look *Look) (err error) {
	kind, value, code := b.encode(cell)
	if cell.Format.Bare() != table.General && cell.Type != table.TypeList {
		code = cell.Format.String()
	}
	if kind == asText {
		if value, err = b.fitted(cell.Text); err != nil {
			return err
		}
	}
	column := w.column(n)
	if wanted := (style{look, code}); column.style != wanted {
		column.style = wanted
		if column.attribute, err = b.attributeOf(wanted); err != nil {
			return err
		}
	}
	w.put(column, kind, value)
	return nil
}

// attributeOf returns what follows the name of a cell that has a style.
func (b *Workbook) attributeOf(s style) (string, error) {
	if attribute, known := b.styles[s]; known {
		return attribute, nil
	}
	id, err := b.file.NewStyle(s.look.style(s.code))
	b.styles[s] = `" s="` + strconv.Itoa(id)
	return b.styles[s], err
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

// encode returns the number or boolean that holds a cell exactly, and the format
// that shows all of it. It returns neither for a cell that must be text.
func (b *Workbook) encode(cell *Cell) (kind storage, value []byte, code string) {
	var serial float64
	switch cell.Kind() {
	case table.Number:
		if code, fits := numberCode(cell); fits {
			return asNumber, cell.Value.Text, code
		}
	case table.Date:
		serial, code = storedDate(string(cell.Value.Text))
	case table.Time:
		// 1:30 in a text file may as well be a ratio.
		if cell.Type == table.TypeDate || bytes.Equal(cell.Text, cell.Value.Text) {
			serial, code = storedTime(string(cell.Value.Text))
		}
	case table.Bool:
		if bytes.EqualFold(cell.Value.Text, []byte("true")) {
			return asBool, []byte("1"), ""
		}
		return asBool, []byte("0"), ""
	}
	if code == "" {
		return asText, nil, ""
	}
	b.value = strconv.AppendFloat(b.value[:0], serial, 'f', -1, 64)
	return asNumber, b.value, code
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

// numberCode returns the format that shows all of a number, if Excel can hold that.
func numberCode(cell *Cell) (code string, fits bool) {
	whole, fraction := splitDecimal(cell.Value.Text)
	digits := len(whole) + len(fraction)
	if len(whole) == 0 {
		digits = len(bytes.TrimLeft(fraction, "0"))
	}
	places := cell.places()
	if digits > excelDigits || places > len(decimalsShown)-2 {
		return "", false
	}
	switch {
	case cell.Type == table.TypeNumber && len(cell.Text) < 12:
		return "", true // General, which shows this much in full
	case places == 0:
		return "0", true
	}
	return decimalsShown[:2+places], true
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

// storedDate gives no format for what Excel cannot hold: an offset, less than a
// millisecond, and the days before its calendar comes right.
func storedDate(text string) (float64, string) {
	const epoch = -2209161600 // 30 December 1899, in Unix time
	date, clock, timed := strings.Cut(text, "T")
	day, err := time.Parse(time.DateOnly, date)
	if err != nil || date < "1900-03-01" {
		return 0, ""
	}
	serial := float64((day.Unix() - epoch) / 86400)
	if !timed {
		return serial, "yyyy-mm-dd"
	}
	return withClock(serial, clock, "yyyy-mm-dd hh:mm:ss")
}

func storedTime(text string) (float64, string) {
	if len(text) > 2 && text[2] == ':' && text < "24" {
		return withClock(0, text, "hh:mm:ss")
	}
	return withClock(0, text, "[h]:mm:ss")
}

func withClock(days float64, clock, code string) (float64, string) {
	elapsed, err := time.ParseDuration(strings.Replace(strings.Replace(clock, ":", "h", 1), ":", "m", 1) + "s")
	if err != nil || elapsed%time.Millisecond != 0 {
		return 0, ""
	}
	if elapsed%time.Second != 0 {
		code += ".000"
	}
	// Digits past the fifteenth are cut off. Rounding up instead keeps 10:00:00 from showing as 09:59:59.
	scale := math.Pow10(excelDigits - len(strconv.Itoa(int(days+elapsed.Hours()/24))))
	return (days*scale + math.Ceil(elapsed.Hours()/24*scale)) / scale, code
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
func (b *Workbook) fitted(written []byte) ([]byte, error) {
	if len(written) <= excelize.TotalCellChars {
		return written, nil
	}
	text := string(xmlSafe(written))
	if _, rest := cutUnits(text, excelize.TotalCellChars); rest == "" {
		return written, nil
	}
	if b.overflow == nil {
		var err error
		if b.overflow, err = b.startSheet(LongTextSheet); err != nil {
			return nil, err
		}
	}
	o := b.overflow
	o.beginRow(0)
	for n, rest := 0, text; rest != ""; n++ {
		var part string
		part, rest = cutUnits(rest, excelize.TotalCellChars)
		o.put(o.column(n), asText, []byte(part))
	}
	start, _ := cutUnits(text, 200)
	const notice = "[too long for a cell: the whole text is in row %d of the sheet %q] %s…"
	return fmt.Appendf(nil, notice, o.row, o.name, start), o.endRow()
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
