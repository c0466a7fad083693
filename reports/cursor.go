package reports

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/suppress"
)

// cursor stands on one difference. Its cells are valid until it moves. The zero value is ready to move.
type cursor struct {
	*compare.Difference
	suppress.Ruling
	position  int
	of        *comparison
	result    *compare.Result
	inspector *compare.Inspector
	// source is whose row is shown, in a table with a line per source.
	source int
	// byColumn holds one more than the position of the record's difference in each column, after locate.
	byColumn []int

	inspectors map[*comparison]*compare.Inspector

	keyOf *compare.Record
	key   []string
	buf   []byte
}

func (c *comparison) move(at *cursor, i int) {
	if at.of != c {
		at.enter(c)
	}
	at.Difference = &c.Result.Differences[i]
	at.Ruling = c.Outcome.Rulings.At(i)
	at.position = i
	at.buf = at.buf[:0]
}

// enter keeps each table's inspector, since a sorted list goes back and forth between tables.
func (at *cursor) enter(c *comparison) {
	if at.inspectors == nil {
		at.inspectors = map[*comparison]*compare.Inspector{}
	}
	if at.inspectors[c] == nil {
		at.inspectors[c] = c.Result.Inspect()
	}
	at.of = c
	at.result = c.Result
	at.inspector = at.inspectors[c]
}

func (at *cursor) text(text string) output.Cell {
	start := len(at.buf)
	at.buf = append(at.buf, text...)
	return output.Cell{Text: at.buf[start:]}
}

func (at *cursor) remark(text string) output.Cell {
	cell := at.text(text)
	cell.Mark = output.Remark
	return cell
}

func (at *cursor) integer(n int) output.Cell {
	start := len(at.buf)
	at.buf = strconv.AppendInt(at.buf, int64(n), 10)
	return output.Cell{Text: at.buf[start:], Value: table.Value{Kind: table.Number, Text: at.buf[start:]}}
}

func (at *cursor) id() string      { return at.inspector.ID(at.Difference) }
func (at *cursor) kind() string    { return at.Kind.String() }
func (at *cursor) verdict() string { return at.Verdict() }

func (at *cursor) keyParts() []string {
	if at.keyOf != at.Record {
		at.keyOf, at.key = at.Record, at.inspector.Key(at.Record)
	}
	return at.key
}

func (at *cursor) keyText() string {
	if at.Record == nil {
		return ""
	}
	return compare.KeyText(at.keyParts())
}

func (at *cursor) keyPart(part int) output.Cell {
	if at.Record == nil {
		return output.Cell{}
	}
	cell := at.text(at.keyParts()[part])
	cell.Value = at.inspector.Unconverted(at.Record, at.Record.In.First(), at.result.Key[part])
	return cell
}

func (at *cursor) occurrence() output.Cell {
	if at.Record == nil || at.Record.Occurrence == 0 {
		return output.Cell{}
	}
	return at.integer(at.Record.Occurrence)
}

func (at *cursor) column() string { return at.result.ColumnOf(at.Difference) }

func (at *cursor) aside() *compare.Aside { return at.result.Aside(at.Difference) }

// cell is any cell of the record.
func (at *cursor) cell(source, column int) output.Cell {
	written := at.inspector.Cell(at.Record, source, column)
	cell := output.Cell{Text: written.Bytes, Value: at.inspector.Unconverted(at.Record, source, column)}
	if written.Format != table.General && showsAll(written.Format.String(), cell.Value) {
		cell.Format = written.Format
	}
	return cell
}

// showsAll reports whether a number format is a plain one with room for all of a
// number's decimals. Any other might round a difference away.
func showsAll(code string, value table.Value) bool {
	whole, places, _ := strings.Cut(code, ".")
	_, fraction, _ := bytes.Cut(value.Text, []byte("."))
	return value.Kind == table.Number && (whole == "0" || whole == "#,##0") && strings.Trim(places, "0") == "" &&
		len(places) >= len(fraction)
}

// value is what a source has in the cell that differs.
func (at *cursor) value(source int) output.Cell {
	if aside := at.aside(); aside != nil {
		return at.text(aside.Texts[source])
	}
	if !at.Kind.OfCell() {
		return output.Cell{}
	}
	cell := at.cell(source, at.Column)
	if at.Kind == compare.KindSpelling {
		return output.Cell{Text: cell.Text} // as numbers or dates, they would look the same
	}
	return cell
}

func (at *cursor) lacks(source int) bool {
	if at.Kind == compare.KindTable {
		return slices.Contains(at.of.lacking(), at.of.sourceNames[source])
	}
	return at.result.Missing(at.Difference).Has(source)
}

// shown is value for people: marked, and with a word where there is no cell.
func (at *cursor) shown(source int) output.Cell {
	switch {
	case at.Kind == compare.KindRejected && at.In.Has(source):
		return at.remark("rejected")
	case at.Kind == compare.KindTable:
		return at.remark(at.aside().Texts[source])
	case at.lacks(source):
		return at.remark(at.Presence(source))
	case !at.In.Has(source):
		return output.Cell{}
	case !at.Kind.OfCell() && !at.Kind.OfAside():
		return at.remark(at.Presence(source))
	}
	cell := at.value(source)
	if at.Kind == compare.KindSpelling {
		cell.Text = output.Visible(cell.Text) // a stray space may be all there is to see
	}
	cell.Mark = markOf(at.Difference, at.Ruling, source)
	return cell
}

// markOf is that of a source's value. One that agrees with the majority has none.
func markOf(d *compare.Difference, ruling suppress.Ruling, source int) output.Mark {
	switch {
	case d.Outliers != 0 && !d.Outliers.Has(source):
		return output.Unmarked
	case ruling.Open():
		return output.Differs
	}
	return output.Explained
}

func (at *cursor) gap() output.Cell {
	gap, found := at.inspector.Gap(at.Difference)
	if !found || at.Kind != compare.KindValue {
		return output.Cell{}
	}
	signed, fits := gap.Signed()
	if !fits {
		return output.Cell{}
	}
	if m := at.result.Matching; at.result.Columns[at.Column].Item && m.Decimals > 0 && !strings.Contains(signed, ".") {
		signed += "." + strings.Repeat("0", m.Decimals)
	}
	cell := at.text(strings.TrimPrefix(signed, "+"))
	cell.Value = table.Value{Kind: table.Number, Text: cell.Text}
	return cell
}

// storage is the type, number format or formula in which a source's cell differs.
func (at *cursor) storage(source int) string { return at.inspector.Stored(at.Difference, source) }

func (at *cursor) storedApart() bool {
	return at.Kind.OfStorage()
}

// stored says how equal values are stored differently: "number vs text".
func (at *cursor) stored() string {
	if !at.storedApart() {
		return ""
	}
	var ways []string
	for source := range at.In.All() {
		ways = append(ways, at.storage(source))
	}
	return strings.Join(ways, " vs ")
}

func (at *cursor) names(set compare.SourceSet) string {
	if set == 0 {
		return ""
	}
	return strings.Join(at.result.Names(set), ", ")
}

func (at *cursor) labels(set compare.SourceSet) string {
	return strings.Join(at.result.Labels(set), ", ")
}

func (at *cursor) outliers() string { return at.names(at.Outliers) }

func (at *cursor) missingNames() []string {
	if at.Kind == compare.KindTable {
		return at.of.lacking()
	}
	return at.result.Names(at.result.Missing(at.Difference))
}

func (at *cursor) missingFrom() string { return strings.Join(at.missingNames(), ", ") }

// absence is missingFrom for people.
func (at *cursor) absence() output.Cell {
	if at.Duplicate {
		return at.remark("(duplicate)")
	}
	if at.Kind == compare.KindTable {
		return at.text(at.missingFrom())
	}
	return at.text(at.labels(at.result.Missing(at.Difference)))
}

// line is where a source has the row. The file is named only if the source has several.
func (at *cursor) line(source int) output.Cell {
	var origin table.Origin
	var line int
	if aside := at.aside(); aside != nil {
		origin, line = aside.Places[source].Origin, aside.Places[source].Line
	} else if at.Record != nil && at.Record.In.Has(source) {
		if at.Record.CarriedFrom(source) != "" {
			return at.text(placeOf(at.Record, source))
		}
		origin, line = at.Record.Where(source)
	}
	if line == 0 {
		return output.Cell{}
	}
	if len(at.result.Sources[source].Origins) > 1 {
		return at.text(origin.At(line))
	}
	return at.integer(line)
}
