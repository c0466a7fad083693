package table

import (
	"strings"
	"sync"
)

// Unit is what a typed number's format says that it counts.
type Unit struct {
	// Currency is the code of its currency, and Coded is set if that is shown as a code and not as a sign.
	Currency string
	Coded    bool
	Percent  bool
	// Carried is set if the format is no workbook's, and is there only to keep the currency.
	Carried bool
	// Recalculated is set if a rule put the number in the place of an amount, so that its currency is unknown.
	Recalculated bool

	mark         string
	recalculated Format
}

var (
	noUnit Unit
	// units holds the answers of Format.Unit.
	units sync.Map
)

// carriers has, by the mark of a currency, the format that carries it.
var carriers = sync.OnceValue(func() map[string]Format {
	all := map[string]Format{}
	for _, mark := range CurrencyMarks() {
		all[mark] = FormatOf(carrierCode(mark))
	}
	return all
})

// carrierCode is a real code, so that a history and a written workbook keep the currency too.
func carrierCode(mark string) string { return "[$" + mark + `]\ 0.00#########` }

// Unit returns the format's unit, which the caller must not change.
func (f Format) Unit() *Unit {
	f = f.Bare()
	if f == General {
		return &noUnit
	}
	unit, known := units.Load(f)
	if !known {
		unit, _ = units.LoadOrStore(f, f.entry().unit())
	}
	return unit.(*Unit)
}

func (e formatEntry) unit() *Unit {
	if e.recalculated {
		return &Unit{Recalculated: true}
	}
	var shown strings.Builder
	var u Unit
	for _, token := range codeToken().FindAllString(e.code, -1) {
		if token == ";" {
			break
		}
		u.Percent = u.Percent || token == "%"
		if text := tokenLook(token); strings.ContainsAny(text, "0#?[") || text == "" {
			shown.WriteByte(' ')
		} else {
			shown.WriteString(text)
		}
	}
	for word := range strings.FieldsFuncSeq(shown.String(), endsWord) {
		mark := strings.Trim(word, ",")
		found, known := currencies()[mark]
		if !known {
			continue
		}
		u.Currency, u.Coded, u.mark = found.code, isCurrencyCode(mark), mark
		u.Carried = e.code == carrierCode(mark)
		if u.Carried {
			e.code = General.String()
		}
		e.recalculated = true
		u.recalculated = e.format()
		break
	}
	return &u
}

// Recalculated returns the format for a new number in a cell that had this one.
// It has no currency, since the number may have been converted to another.
func (f Format) Recalculated() Format {
	if unit := f.Unit(); unit.Currency != "" {
		return unit.recalculated
	}
	return f
}

// Carrier returns the format by which a typed number keeps the currency
// that a cell is written or shown in, or General if it has none.
func Carrier(cell Cell) Format {
	var mark string
	var a Affixes
	if cell.Type == TypeNumber {
		mark = cell.Format.Unit().mark
	} else if cell.Type <= TypeText && !betweenDigits(cell.Bytes) && a.parse(trim(cell.Bytes)) {
		mark = string(a.mark)
	}
	if mark == "" {
		return General
	}
	return carriers()[mark]
}

// betweenDigits reports whether text starts and ends with a digit, but for a minus, and so has no affixes.
func betweenDigits(text []byte) bool {
	return len(text) > 1 && isDigit(text[oneIf(text[0] == '-')]) && isDigit(text[len(text)-1])
}

// WithCurrency writes a typed number after the currency of its format, if that shows one.
func (p *Parser) WithCurrency(cell Cell) ([]byte, bool) {
	if cell.Type != TypeNumber {
		return nil, false
	}
	mark := cell.Format.Unit().mark
	if mark == "" {
		return nil, false
	}
	return p.withAffixes(mark, cell.Bytes, 0), true
}

// WithKeptCurrency is WithCurrency where the currency is part of the value.
func (p *Parser) WithKeptCurrency(r *Reading, cell Cell) ([]byte, bool) {
	if r.Spelling.Extras&KeptCurrencies == 0 || cell.Type != TypeNumber || p.Value(r, cell).Kind != Text {
		return nil, false
	}
	return p.WithCurrency(cell)
}

// inCurrency makes a number the amount that its text would be, if it has a currency.
func (p *Parser) inCurrency(number Value, currency string) Value {
	if currency == "" || number.Kind != Number {
		return number
	}
	return Value{Text, p.withAffixes(currency, number.Text, 0)}
}
