package rules

import (
	"bytes"
	"fmt"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// accumulator is one aggregate of one group. A copy can be added to without changing it.
type accumulator struct {
	sum   table.Sum
	count int
	cell  table.Cell
	// carrier has the currency of the sum.
	carrier table.Format
}

func (a *accumulator) add(
	kind string,
	parser *table.Parser,
	cell table.Cell,
	reading *table.Reading,
	separator string,
) error {
	v := parser.Value(reading, cell)
	if len(v.Text) == 0 {
		return nil
	}
	a.count++
	switch kind {
	case "sum":
		if !a.sum.Add(v) {
			return fmt.Errorf("%s is not a number, so it cannot be added up", words.Quote(string(v.Text)))
		}
		return a.addCurrency(table.Carrier(parser.Unwrap(cell)))
	case "join":
		if a.count > 1 {
			a.cell.Bytes = append(a.cell.Bytes, separator...)
		}
		a.cell = table.Cell{
			Bytes: append(a.cell.Bytes, bytes.TrimSpace(asItem(parser, reading, cell).Bytes)...),
			Type:  table.TypeText,
		}
		if len(a.cell.Bytes) > table.MaxCellBytes {
			return fmt.Errorf("it is longer than the limit of %d MiB", table.MaxCellBytes>>20)
		}
		return nil
	}
	better := a.count == 1 || kind == "last"
	var err error
	if !better && kind != "first" {
		better, err = beats(kind, v, parser.Value(new(reading.Plain()), a.cell))
	}
	if better {
		a.cell = parser.Plain(reading, cell)
		a.cell.Bytes = bytes.Clone(a.cell.Bytes)
	}
	return err
}

func (a *accumulator) addUnits(units int64, scale int) {
	a.count++
	a.sum.AddUnits(units, scale)
}

// addCurrency gives a sum the currency of one of its amounts.
func (a *accumulator) addCurrency(carrier table.Format) error {
	if carrier == table.General || carrier == a.carrier {
		return nil
	}
	if own, added := a.carrier.Unit().Currency, carrier.Unit().Currency; own != "" && own != added {
		return fmt.Errorf("an amount in %s cannot be added to those in %s, earlier in its group", added, own)
	}
	a.carrier = max(a.carrier, carrier) // the same one of $ and USD, in any order of rows
	return nil
}

// asItem is Parser.Plain for a part of a text or a list, where only writing it can keep a currency.
func asItem(parser *table.Parser, reading *table.Reading, cell table.Cell) table.Cell {
	kept := *reading
	kept.Spelling = kept.Spelling.KeepingCurrency()
	return parser.Plain(&kept, cell)
}

// beats reports whether a value is a new min or max.
func beats(kind string, v, best table.Value) (bool, error) {
	if v.Kind != best.Kind {
		return false, fmt.Errorf("%s cannot be ordered with %s, earlier in its group",
			words.Quote(string(v.Text)), words.Quote(string(best.Text)))
	}
	var x, y [48]byte
	order := bytes.Compare(v.AppendOrdered(x[:0]), best.AppendOrdered(y[:0]))
	if v.Kind == table.Date {
		// A fraction of a second sorts before the Z of a whole one.
		order = bytes.Compare(bytes.TrimSuffix(v.Text, []byte("Z")), bytes.TrimSuffix(best.Text, []byte("Z")))
	}
	return kind == "min" && order < 0 || kind == "max" && order > 0, nil
}

// result returns the aggregate's cell. The text of a number is appended to texts.
func (a *accumulator) result(kind string, texts []byte) (table.Cell, []byte) {
	start := len(texts)
	switch {
	case kind == "count":
		texts = table.AppendUnits(texts, int64(a.count), 0)
	case kind == "sum" && a.count > 0:
		texts = a.sum.Append(texts)
	default:
		return a.cell, texts
	}
	return table.Cell{Bytes: texts[start:], Type: table.TypeNumber, Format: a.carrier}, texts
}
