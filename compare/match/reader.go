package match

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/internal/calendar"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Layout is a side's roles, as places among the cells that are split from a row.
type Layout struct {
	side  *Side
	roles Roles
	// columns are those that are split, and readings go with them.
	columns  []int
	readings []table.Reading
	// plain marks the readings that take a plain decimal as it stands.
	plain       []bool
	projections []*table.Projection

	in, out, text, within []int
	sign, date, balance   int // -1 if there is none
	// currencies is set if amounts carry their currency, which no match may then cross.
	currencies bool
	// keys go with the passes. Each is nil if the pass names no columns that the side has.
	keys [][]int
}

// NewLayout finds the columns that some rules name in a side.
func NewLayout(side *Side, rules *Rules) (*Layout, error) {
	l := &Layout{side: side, roles: rules.Of(side.Name)}
	var err error
	places := func(role string, names ...string) (found []int) {
		for _, name := range names {
			c := table.FindName(side.Columns, name)
			// A feed without rows may not show its columns.
			if c < 0 && err == nil && side.Len() > 0 {
				known := slices.DeleteFunc(slices.Clone(side.Columns), func(name string) bool { return name == "" })
				err = fmt.Errorf("source %s has no column %s to match by as %s; %s",
					words.Quote(side.Name), words.Quote(name), role, words.Suggest(name, known))
			}
			found = append(found, l.place(c))
		}
		return found
	}
	optional := func(role, name string) int {
		if name == "" {
			return -1
		}
		return places(role, name)[0]
	}
	l.within = places("within", l.roles.Within...)
	l.in = places("its amount", l.roles.In...)
	l.out = places("its amount", l.roles.Out...)
	l.sign = optional("its sign", l.roles.Sign)
	l.date = optional("its date", l.roles.Date)
	l.balance = optional("its balance", l.roles.Balance)
	text := l.roles.Text
	if text == nil && !l.roles.HasAmount() {
		text = slices.DeleteFunc(slices.Clone(side.Columns), func(name string) bool {
			return name == "" || table.FindName(l.roles.Own, name) >= 0 || slices.Contains(side.Ignored, name)
		})
	}
	l.text = places("text", text...)
	for i := range rules.Passes {
		pass := &rules.Passes[i]
		names := pass.ColumnsOf(side.Name)
		lacks := func(name string) bool { return table.FindName(side.Columns, name) < 0 }
		if pass.Columns[side.Name] == nil && slices.ContainsFunc(names, lacks) {
			names = nil
		}
		l.keys = append(l.keys, places("a column of the pass "+pass.Kind.String(), names...))
	}
	l.currencies = slices.ContainsFunc(slices.Concat(l.in, l.out), func(at int) bool {
		return l.readings[at].Spelling.Extras&table.KeptCurrencies != 0
	})
	for _, reading := range l.readings {
		l.plain = append(l.plain, reading == table.Reading{})
	}
	l.projections = side.project(l.columns)
	return l, err
}

func (l *Layout) place(column int) int {
	at := slices.Index(l.columns, column)
	if at < 0 {
		at = len(l.columns)
		l.columns = append(l.columns, column)
		l.readings = append(l.readings, table.Reading{})
	}
	if column >= 0 {
		l.readings[at] = l.side.Readings[column]
	}
	return at
}

// Reader reads rows by their roles. Each goroutine needs its own.
type Reader struct {
	*Layout
	cursor
	splitter table.Splitter
	parser   table.Parser
	cells    []table.Cell
	buf      []byte

	// lastDate is the cell that gave lastDay. Neighbouring rows mostly share it.
	lastDate                []byte
	lastDay                 int32
	lastWithin, lastAccount []byte
}

// NewReader returns a reader of the layout's side.
func (l *Layout) NewReader() *Reader { return &Reader{Layout: l, cursor: cursor{side: l.side}} }

// Seek makes the row at an index the current one.
func (r *Reader) Seek(index int) {
	part, _, row := r.row(index)
	r.split(part, row)
}

func (r *Reader) split(part int, row []byte) {
	r.parser.Reset()
	r.cells = r.splitter.Split(r.projections[part], row)
}

func (r *Reader) value(at int) table.Value { return r.parser.Value(&r.readings[at], r.cells[at]) }

// amountState says what the cells of a row's amount hold.
type amountState uint8

const (
	noAmount amountState = iota
	hasAmount
	badAmount
)

// Amount returns the current row's amount, if it has one that can be read.
func (r *Reader) Amount() (Amount, bool) {
	amount, state := r.amount()
	return amount, state == hasAmount
}

func (r *Reader) amount() (sum Amount, state amountState) {
	for _, at := range r.in {
		amount, own := r.number(at)
		sum, state = sum.Plus(amount), max(state, own)
	}
	for _, at := range r.out {
		amount, own := r.number(at)
		sum, state = sum.Minus(amount), max(state, own)
	}
	if state == badAmount {
		return Amount{}, state
	}
	if r.sign >= 0 && isNegativeWord(&r.roles, r.value(r.sign).Text) {
		sum = sum.Negated()
	}
	return sum, state
}

func (r *Reader) number(at int) (Amount, amountState) {
	if r.plain[at] {
		if amount, ok := parseAmount(r.cells[at].Bytes); ok {
			return amount, hasAmount
		}
	}
	_, value := cutCurrency(&r.readings[at], r.value(at))
	if amount, ok := AmountOf(value); ok {
		return amount, hasAmount
	}
	if len(value.Text) == 0 || len(value.Text) == 1 && value.Text[0] == '-' { // as accountants write nothing
		return Amount{}, noAmount
	}
	return Amount{}, badAmount
}

// cutCurrency parts an amount whose currency is kept from that currency.
func cutCurrency(reading *table.Reading, v table.Value) (currency []byte, number table.Value) {
	if v.Kind != table.Text || reading.Spelling.Extras&table.KeptCurrencies == 0 {
		return nil, v
	}
	at := bytes.IndexAny(v.Text, "-0123456789")
	if at <= 0 || len(bytes.Trim(v.Text[at+1:], ".0123456789")) > 0 {
		return nil, v
	}
	return bytes.TrimSpace(v.Text[:at]), table.Value{Kind: table.Number, Text: v.Text[at:]}
}

// noDay is the day of a row that has none.
const noDay = -1

// Date returns the current row's date, if it has one.
func (r *Reader) Date() (time.Time, bool) {
	day := r.day()
	return calendar.DateOf(int(day)), day != noDay
}

func (r *Reader) day() int32 {
	if r.date < 0 {
		return noDay
	}
	cell := r.cells[r.date].Bytes
	if r.lastDate == nil || !bytes.Equal(cell, r.lastDate) {
		r.lastDate = append(r.lastDate[:0], cell...)
		r.lastDay = dayOf(r.parser.AsDate(r.value(r.date)))
	}
	return r.lastDay
}

func dayOf(v table.Value) int32 {
	if v.Kind != table.Date || len(v.Text) < len(time.DateOnly) {
		return noDay
	}
	digits := func(from, to int) (n int) {
		for _, c := range v.Text[from:to] {
			n = 10*n + int(c-'0')
		}
		return n
	}
	return int32(
		calendar.DayNumber(time.Date(digits(0, 4), time.Month(digits(5, 7)), digits(8, 10), 0, 0, 0, 0, time.UTC)),
	)
}

// accountSeparator stands between the parts of an account's name.
const accountSeparator = " / "

// Account returns what the current row may be matched within. It is valid until the next call.
func (r *Reader) Account() []byte {
	// Neighbouring rows are mostly of one account.
	if len(r.within) != 1 || r.currencies {
		return r.readAccount()
	}
	if cell := r.cells[r.within[0]].Bytes; r.lastWithin == nil || !bytes.Equal(cell, r.lastWithin) {
		r.lastWithin = append(r.lastWithin[:0], cell...)
		r.lastAccount = append(r.lastAccount[:0], r.readAccount()...)
	}
	return r.lastAccount
}

func (r *Reader) readAccount() []byte {
	r.buf = r.buf[:0]
	for i, at := range r.within {
		if i > 0 {
			r.buf = append(r.buf, accountSeparator...)
		}
		text := r.value(at).Text
		if r.roles.Codes != nil {
			if code, known := r.roles.Codes[string(text)]; known {
				text = []byte(code)
			}
		}
		r.buf = append(r.buf, text...)
	}
	if !r.currencies {
		return r.buf
	}
	for _, at := range slices.Concat(r.in, r.out) {
		if currency, _ := cutCurrency(&r.readings[at], r.value(at)); currency != nil {
			if len(r.within) > 0 {
				r.buf = append(r.buf, accountSeparator...)
			}
			r.buf = append(r.buf, currency...)
			break
		}
	}
	return r.buf
}

// HasAccounts reports whether anything keeps rows apart.
func (l *Layout) HasAccounts() bool { return len(l.within) > 0 || l.currencies }

// HasDates reports whether the rows have a date.
func (l *Layout) HasDates() bool { return l.date >= 0 }

// AppendText appends the current row's text, with a space between its cells.
func (r *Reader) AppendText(dst []byte) []byte {
	start := len(dst)
	for _, at := range r.text {
		if text := bytes.TrimSpace(r.parser.Plain(&r.readings[at], r.cells[at]).Bytes); len(text) > 0 {
			if len(dst) > start {
				dst = append(dst, ' ')
			}
			dst = append(dst, text...)
		}
	}
	return dst
}
