package differences

import (
	"bytes"
	"strconv"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

const (
	// excerptSize is enough bytes of a value to fill a column of a wide terminal.
	excerptSize = 320
	// longestNumber is the size past which a cell is not worth reading for a gap.
	longestNumber = 256

	outlierSign = "◆"
)

// changed returns a source's cell with the part marked that sets it apart.
// Where there is a majority, only the outliers are marked.
func changed(in *compare.Inspector, d *compare.Difference, source int) draw.Value {
	cell := in.Cell(d.Record, source, d.Column).Bytes
	if d.Kind.OfStorage() {
		return draw.Value{Bytes: cell}
	}
	if d.Outliers != 0 && !d.Outliers.Has(source) {
		value := draw.Against(cell, in.Cell(d.Record, d.Outliers.First(), d.Column).Bytes)
		value.To = value.From
		return value
	}
	if baseline := d.Baseline(); source != baseline {
		if other := in.Cell(d.Record, baseline, d.Column).Bytes; !bytes.Equal(cell, other) {
			return draw.Against(cell, other)
		}
	}
	for other := range d.In.All() {
		if other := in.Cell(d.Record, other, d.Column).Bytes; !bytes.Equal(cell, other) {
			return draw.Against(cell, other)
		}
	}
	return draw.Value{Bytes: cell}
}

// differingCell draws about most bytes of what a source has in a cell that differs.
func differingCell(in *compare.Inspector, d *compare.Difference, source int, style theme.Style, most int) draw.Line {
	line := changed(in, d, source).Excerpt(style, most)
	if d.Outliers.Has(source) {
		return draw.Join(draw.Text(theme.Bad, outlierSign+" "), line)
	}
	return line
}

// storage draws a cell's formula, or else its type and number format, where the sources disagree on them.
func storage(in *compare.Inspector, d *compare.Difference, source int, style theme.Style) draw.Line {
	if d.Kind == compare.KindFormula {
		formula := draw.Value{Bytes: []byte(in.Stored(d, source))}.Excerpt(style, excerptSize)
		return draw.Join(draw.Space(1), draw.Text(style, "‹"), formula, draw.Text(style, "›"))
	}
	cell := in.Cell(d.Record, source, d.Column)
	types, formats := false, false
	for other := range d.In.All() {
		if other := in.Cell(d.Record, other, d.Column); cell.Type != table.Untyped && other.Type != table.Untyped {
			types = types || other.Type != cell.Type
			formats = formats || other.Format.Bare() != cell.Format.Bare()
		}
	}
	var line draw.Line
	if types {
		line = line.Add(theme.Plain, " ").Add(style, "‹"+cell.Type.String()+"›")
	}
	if formats {
		line = line.Add(theme.Plain, " ").Add(style, "‹"+cell.Format.String()+"›")
	}
	return line
}

// mayBeNumbers reports whether a difference is between cells short enough to be numbers.
func mayBeNumbers(in *compare.Inspector, d *compare.Difference) bool {
	if d.Kind != compare.KindValue {
		return false
	}
	for source := range d.In.All() {
		if len(in.Cell(d.Record, source, d.Column).Bytes) > longestNumber {
			return false
		}
	}
	return true
}

// keyOf draws the key of a difference.
func keyOf(r *compare.Result, in *compare.Inspector, d *compare.Difference) draw.Line {
	if d.Record == nil {
		return draw.Text(theme.Muted, "("+d.Kind.String()+")")
	}
	var line draw.Line
	key, separator := in.Key(d.Record), compare.KeySeparator
	if r.Itemised() {
		separator = " "
		for i, column := range r.Key {
			key[i] = in.Plain(d.Record, d.Record.In.First(), column) // with the decimals of all the amounts
		}
		// An account is long, and says least of which item it is.
		if r.ItemColumn(compare.ItemAccount) >= 0 {
			key = append(key[1:], key[0])
		}
	}
	for i, part := range key {
		if i > 0 {
			line = line.Add(theme.Muted, separator)
		}
		line = draw.Join(line, draw.Data(part))
		if line.Width() > excerptSize {
			break
		}
	}
	if d.Record.Occurrence == 0 {
		return line
	}
	number := "#" + strconv.Itoa(d.Record.Occurrence)
	if line.Width() > 20 { // it may be cut, and the number must not be
		return draw.Join(draw.Text(theme.Muted, number+" "), line)
	}
	return line.Add(theme.Muted, " "+number)
}

// symbolOf draws the state of a difference in one column.
func symbolOf(ruling suppress.Ruling) draw.Line {
	switch {
	case !ruling.Open():
		return draw.Text(theme.Good, "✓")
	case ruling.Waits():
		return draw.Text(theme.Warning, screen.WaitingSign)
	case ruling.Verdict() != suppress.Divergent:
		return draw.Text(theme.Warning, "?")
	case ruling.Lapsed != nil:
		return draw.Text(theme.Warning, "↺")
	}
	return draw.Text(theme.Bad, "•")
}

// presence says what a source has of a difference that is not between its cell and others.
func presence(r *compare.Result, d *compare.Difference, source int) string {
	switch {
	case d.Kind.OfAside() && !r.Missing(d).Has(source):
		return r.Aside(d).Texts[source]
	case d.Kind == compare.KindRejected && d.In.Has(source):
		return d.Record.Rejection.Message()
	case d.Kind == compare.KindRejected:
		return ""
	}
	return d.Presence(source)
}
