package formula

import (
	"bytes"
	"cmp"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// list is the one kind that formulas add to those of cells.
const list = table.Bool + 1

// value is the result of a part of a formula.
type value struct {
	kind table.Kind
	// computed marks a number that is in num, and has no text or cell yet.
	computed bool
	// fromRow marks a cell of the row, or an item of one.
	fromRow bool
	num     number
	text    []byte // its one spelling, as in table.Value
	cell    table.Cell
	reading *table.Reading
	items   []value
}

var (
	blank value
	yes   = value{kind: table.Bool, text: []byte("true"), cell: table.Cell{Bytes: []byte("true"), Type: table.TypeBool}}
	no    = value{kind: table.Bool, text: []byte("false"), cell: table.Cell{Bytes: []byte("false"), Type: table.TypeBool}}
)

func boolean(holds bool) *value {
	if holds {
		return &yes
	}
	return &no
}

// read sets out to the meaning of a cell.
func (e *Evaluator) read(out *value, cell table.Cell, reading *table.Reading, fromRow bool) *value {
	if !e.spend(len(cell.Bytes)) {
		*out = blank
		return out
	}
	out.cell = cell
	out.reading = reading
	out.fromRow = fromRow
	out.computed = false
	if cell.Type == table.TypeList {
		return e.readList(out)
	}
	meaning := e.parser.Value(reading.OrPlain(), cell)
	out.kind, out.text = meaning.Kind, meaning.Text
	if len(out.text) == 0 {
		out.kind = table.Empty // even where a source keeps empty text apart from null
	}
	return out
}

func (v *value) setNumber(n number) *value {
	v.kind = table.Number
	v.computed = true
	v.fromRow = false
	v.num = n
	v.reading = nil
	return v
}

// setText sets out to computed text, which like a cell may spell a number or a date.
func (e *Evaluator) setText(out *value, text []byte) *value {
	if len(text) > table.MaxCellBytes {
		return e.failf("it makes a text longer than the limit of %d MiB", table.MaxCellBytes>>20)
	}
	if len(text) == 0 {
		return &blank
	}
	return e.read(out, table.Cell{Bytes: text, Type: table.TypeText}, nil, false)
}

// spelling returns the one spelling of a value that is no list.
func (e *Evaluator) spelling(v *value) []byte {
	if !v.computed {
		return v.text
	}
	start := len(e.buf)
	e.buf = v.num.append(e.buf)
	e.spend(len(e.buf) - start)
	return e.buf[start:]
}

// cell returns a value as written or, if it was computed, typed.
func (e *Evaluator) cell(v *value) table.Cell {
	switch {
	case v.computed:
		return table.Cell{Bytes: e.spelling(v), Type: table.TypeNumber}
	case v.kind == list && !v.fromRow:
		return e.listCell(v.items)
	}
	return v.cell
}

// written returns a value as text functions see it: 1.50 has four characters.
func (e *Evaluator) written(v *value) []byte {
	text := e.cell(v).Bytes
	reading := v.reading.OrPlain()
	switch {
	case !e.spend(len(text)), v.fromRow && v.kind == table.Empty:
		return nil
	case v.fromRow && v.kind == table.Text && !alters(reading) && !reading.Spelling.HasAffixes():
		return v.text
	case v.fromRow && reading.Spelling.Extras&table.Wrapping != 0:
		return e.parser.Unwrap(v.cell).Bytes
	case v.fromRow:
		return bytes.TrimSpace(text)
	}
	return text
}

func (e *Evaluator) quote(v *value) string { return words.Quote(string(e.written(v))) }

// number returns a value that is known to be a number.
func (e *Evaluator) number(v *value) number {
	if v.computed {
		return v.num
	}
	n, err := parseNumber(v.text)
	if err != nil {
		e.fail(err)
	}
	return n
}

// truth takes a blank as false, and fails on anything but true and false.
func (e *Evaluator) truth(v *value) bool {
	switch v.kind {
	case table.Bool:
		return v.text[0] == 't'
	case table.Empty:
		return false
	case table.Text:
		if meaning := (table.Value{Kind: table.Text, Text: v.text}).AsBool(); meaning.Kind == table.Bool {
			return meaning.Text[0] == 't'
		}
	}
	e.failf("%s is neither true nor false; compare it with ==", e.quote(v))
	return false
}

// equal is the equality of table.Value.
func (e *Evaluator) equal(a, b *value) bool {
	if a.kind == table.Empty || b.kind == table.Empty {
		return a.kind == b.kind
	}
	x, y := e.meanings(a, b)
	if x.Kind == y.Kind {
		return x.Equal(y)
	}
	return e.parser.AllEqual([]table.Value{x, y})
}

// meanings returns two values in the form in which they compare. What a column
// with a type, or one that ignores case or order, is compared with is read its way too.
func (e *Evaluator) meanings(a, b *value) (x, y table.Value) {
	ra, rb := a.reading.OrPlain(), b.reading.OrPlain()
	if ra.Text || rb.Text || alters(ra) || alters(rb) || a.kind == list || b.kind == list {
		return e.reread(a, *ra, rb), e.reread(b, *rb, ra)
	}
	if (a.kind == table.Text || b.kind == table.Text) && (ra.Spelling.HasAffixes() || rb.Spelling.HasAffixes()) {
		return e.reread(a, asAmount(a, rb), rb), e.reread(b, asAmount(b, ra), ra)
	}
	return table.Value{Kind: a.kind, Text: e.spelling(a)}, table.Value{Kind: b.kind, Text: e.spelling(b)}
}

// asAmount returns the reading that lets quoted text such as "$5" equal a column's amount, in that currency only.
func asAmount(v *value, other *table.Reading) table.Reading {
	own := *v.reading.OrPlain()
	if !v.fromRow {
		own.Spelling = other.Spelling
	}
	own.Spelling = own.Spelling.KeepingCurrency()
	return own
}

// alters reports whether a reading makes other values than a literal's would.
func alters(r *table.Reading) bool { return r.FoldCase || r.Converts() }

func (e *Evaluator) reread(v *value, own table.Reading, other *table.Reading) table.Value {
	own.Text = own.Text || other.Text
	own.FoldCase = own.FoldCase || other.FoldCase
	if !v.fromRow {
		own.Conversion = other.Plain().Conversion
	}
	cell := e.cell(v)
	if !e.spend(len(cell.Bytes)) {
		return table.Value{}
	}
	return e.parser.Value(&own, cell)
}

// order compares two filled values, and fails unless they are of one kind.
func (e *Evaluator) order(a, b *value) int {
	if a.kind == table.Number && b.kind == table.Number {
		return e.number(a).compare(e.number(b))
	}
	x, y := e.meanings(a, b)
	switch {
	case x.Kind != y.Kind, x.Kind == table.Bool, a.kind == list, b.kind == list:
		e.failf("%s is %s and %s is %s, so neither is the larger", e.quote(a), kindName(a.kind), e.quote(b), kindName(b.kind))
	case x.Kind == table.Date:
		return bytes.Compare(bytes.TrimSuffix(x.Text, []byte("Z")), bytes.TrimSuffix(y.Text, []byte("Z")))
	case x.Kind == table.Time:
		return cmp.Or(bytes.IndexByte(x.Text, ':')-bytes.IndexByte(y.Text, ':'), bytes.Compare(x.Text, y.Text))
	}
	return bytes.Compare(x.Text, y.Text)
}

func kindName(kind table.Kind) string {
	return [...]string{
		table.Empty:  "blank",
		table.Text:   "text",
		table.Number: "a number",
		table.Date:   "a date",
		table.Time:   "a time",
		table.Bool:   "a boolean",
		list:         "a list",
	}[kind]
}
