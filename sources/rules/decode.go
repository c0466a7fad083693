package rules

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// decode replaces a column's codes with what they stand for.
type decode struct {
	column, into string
	codes        []code
	fallback     *table.Cell
	missing      ifMissing
}

type code struct {
	node    *yamlfile.Node
	meaning table.Cell
}

func textCell(text string) table.Cell {
	if text == "" {
		return table.Cell{}
	}
	return table.Cell{Bytes: []byte(text), Type: table.TypeText}
}

func parseDecode(node *yamlfile.Node) (filter, error) {
	d := &decode{}
	err := yamlfile.Fields(node, d.missing.fields(map[string]yamlfile.Reader{
		"column": yamlfile.String(&d.column),
		"into":   yamlfile.String(&d.into),
		"default": yamlfile.Text(func(text string) error {
			d.fallback = new(textCell(text))
			return nil
		}),
		"map": func(node *yamlfile.Node) error {
			return yamlfile.Pairs(node, func(name, value *yamlfile.Node) error {
				return yamlfile.Text(func(text string) error {
					d.codes = append(d.codes, code{name, textCell(text)})
					return nil
				})(value)
			})
		},
	}))
	switch {
	case err != nil:
	case d.column == "" || len(d.codes) == 0:
		err = errors.New("decode needs a column and a map, as in {column: frequency, map: {1: A, 2: S}}")
	case d.fallback != nil && d.missing.action != "":
		err = errors.New("default and if_missing both say what an unknown code becomes; keep one")
	}
	return d, err
}

// decoder is a decode that is bound to a column.
type decoder struct {
	*decode
	step     Step
	from     int
	meanings map[string]table.Cell
}

func (d *decode) bind(b *binder) (link, error) {
	at, err := b.find(d.column)
	if err != nil {
		return nil, err
	}
	bound := &decoder{decode: d, step: b.stage.Step, from: b.columns[at].slot}
	b.need(bound.from)
	types := b.slots[bound.from].types & table.TypeSet(0).With(table.TypeList)
	if d.missing.action == "keep" {
		types = b.types(bound.from)
	}
	to := b.write(cmp.Or(d.into, d.column), computed, types.With(table.TypeText))
	b.stage.prepare = func(int) error { return bound.step.fault(bound.index(b.readings[bound.from])) }
	return each(func(w *worker) error {
		cell, err := bound.translate(w, w.cells[bound.from])
		w.put(to, cell, nil)
		return err
	}), nil
}

// index reads the codes the way the column is read, but in the plain spelling.
func (d *decoder) index(column *table.Reading) error {
	d.meanings = map[string]table.Cell{}
	for _, code := range d.codes {
		for _, key := range literalKeys(code.node.Value, column) {
			if other, repeated := d.meanings[key]; repeated && !other.Identical(code.meaning) {
				return yamlfile.Errorf(code.node, "code %s equals an earlier one; keep one, or make the column's type text",
					words.Quote(code.node.Value))
			}
			d.meanings[key] = code.meaning
		}
	}
	return nil
}

// literalKeys returns the keys of the cells of a column that equal a text in the job.
func literalKeys(text string, column *table.Reading) []string {
	v := new(table.Parser).Value(new(column.OrPlain().Plain()), table.Cell{Bytes: []byte(text)})
	keys := []string{string(appendKey(nil, v)), string(appendKey(nil, v.AsBool()))}
	if v.Kind == table.Empty {
		keys[1] = string(appendKey(nil, table.Value{Kind: table.Text})) // empty text that is not null
	}
	return keys
}

func (d *decoder) translate(w *worker, cell table.Cell) (table.Cell, error) {
	if cell.Type == table.TypeList {
		items := formula.Items(cell)
		for i, item := range items {
			var err error
			if items[i], err = d.translate(w, item); err != nil {
				return item, err
			}
		}
		if decoded := formula.List(items); !decoded.Blank() || len(table.Elements(cell)) > 0 {
			return decoded, nil
		}
		return cell, nil // its length is all that it holds
	}
	reading := w.program.readings[d.from].OrPlain()
	v := w.parser.Value(reading, cell)
	w.key = appendKey(w.key[:0], v)
	meaning, known := d.meanings[string(w.key)]
	switch {
	case known || len(v.Text) == 0:
		return meaning, nil
	case d.fallback != nil:
		return *d.fallback, nil
	case d.missing.action == "keep":
		return w.parser.Plain(reading, cell), nil
	}
	return table.Cell{}, d.missing.outcome(w, d.step, func() string {
		return fmt.Sprintf("unknown code %s in column %s", words.Quote(string(v.Text)), words.Quote(d.column))
	})
}
