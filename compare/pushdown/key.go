package pushdown

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/database"
)

// keyClass is SQL for the class of one part of a source's key. It is never null.
//
// Keys that tieout finds equal must get one class, or a discarded row could have
// been the partner or the repeat of another. Unequal keys may share one: their
// rows are then fetched, which only costs time.
func (p *Plan) keyClass(c *column, source int) string {
	field, nulls := c.fields[source], p.sources[source].Nulls
	allWhole := !slices.ContainsFunc(c.fields, func(f *database.Field) bool { return f.Whole == "" })
	if allWhole && len(nullsHeld(p.nulls, field)) == 0 {
		return fmt.Sprintf("coalesce(%s, 0)", field.Whole)
	}
	folded := func(text string) string {
		if c.FoldCase || slices.ContainsFunc(c.fields, func(f *database.Field) bool { return f.Type == table.TypeBool }) {
			return "lower(" + text + ")"
		}
		return text
	}
	text, class := field.Shortest, "CASE"
	if len(nulls) > 0 {
		class += fmt.Sprintf(" WHEN %s THEN ''", p.sql.Matches(field.Text, anyOf(nulls)))
	}
	trimmed := p.sql.Replace(text, `\A`+space+`+|`+space+`+\z`, "")
	normal := folded(fmt.Sprintf("normalize(replace(%s, chr(13) || chr(10), chr(10)), NFC)", trimmed))
	if c.loose {
		class += fmt.Sprintf(" WHEN %s THEN ''", p.sql.Matches(normal, notWords()))
	} else {
		// Most keys are their own class, and one test is cheaper than working that out.
		class += fmt.Sprintf(" WHEN %s THEN %s", p.sql.Matches(text, `[A-Za-z1-9](?:[ -,/-~-]*[A-Za-z0-9])?`), folded(text))
	}
	// A plain number loses its idle zeros, and zero its sign.
	shortest := p.sql.Replace(normal, `\A(-?)0*([1-9][0-9]*)?(?:([.][0-9]*[1-9])0*|[.]0*)?\z`, "$1$2$3")
	return fmt.Sprintf("coalesce(%s ELSE rtrim(%s, '-') END, '')", class, shortest)
}

// judgeKey looks in the censuses for keys that keyClass would keep apart from
// their equals. It knows plain numbers and ISO dates, but not 1e+3, 15 Mar 2024
// or the serial number of a date, nor any time zone.
func (c *column) judgeKey(censuses []*table.Census, zoned bool) error {
	var parser table.Parser
	var numbers, dates, spelled bool
	for s := range c.In.All() {
		for _, figure := range censuses[s].Columns[c.places[s]] {
			if figure.Class == foreignClass {
				return unproven("key column %s ignores letter case and has text that is not ASCII, "+
					"which SQL folds in another way", words.Quote(c.Name))
			}
			parser.Reset()
			kind := parser.Value(&table.Reading{}, figure.Cell).Kind
			numbers = numbers || kind == table.Number
			dates = dates || kind == table.Date
			if figure.Cell.Type != table.TypeText {
				continue
			}
			if table.IsRounded(figure.Cell) {
				return unproven("key column %s has ids that a spreadsheet has rounded", words.Quote(c.Name))
			}
			shape := parser.Shape(figure.Cell)
			text := bytes.TrimSpace(figure.Cell.Bytes)
			spelled = spelled || shape.Local() || shape == table.PointOrMark || shape == table.Stamp ||
				figure.Class == clockClass || kind == table.Time ||
				kind == table.Number && bytes.ContainsAny(text, "eE") ||
				kind == table.Date && len(text) > len(time.DateOnly)
		}
	}
	if zoned && !c.Text && (dates || spelled) {
		return unproven("key column %s may have timestamps, which SQL does not read in a source's time zone",
			words.Quote(c.Name))
	}
	c.loose = !c.Text && (spelled || numbers && dates)
	return nil
}
