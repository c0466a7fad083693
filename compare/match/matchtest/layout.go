package matchtest

import (
	"fmt"
	"strings"
)

// A price is a cell in cents that is written like the file's other numbers.
type price int

// The ways in which a file says which way the money went.
const (
	signed = iota
	reversed
	twoColumns
	flagged
)

// A layout is how one file is written.
type layout struct {
	separator, point, thousands string
	date                        string
	direction                   int
	amountHeader                string
	out, in                     string // the flags
}

func (d *desk) layout() layout {
	l := layout{separator: ",", point: ".", direction: pick(d, signed, signed, reversed, twoColumns, flagged)}
	l.date = pick(d, "2006-01-02", d.say("01/02/2006|02.01.2006|02/01/2006|02-01-2006"))
	if d.language != 0 && d.chance(75) {
		l.separator, l.point = ";", ","
		l.thousands = pick(d, "", d.say("|.| |."))
	}
	l.out, l.in = d.say("DR|S|D|D"), d.say("CR|H|C|H")
	switch l.direction {
	case twoColumns:
		l.amountHeader = d.say("Debit,Credit|Soll,Haben|Débit,Crédit|Debe,Haber")
	case flagged:
		l.amountHeader = d.say("Value,DR/CR|Umsatz,S/H|Montant,Sens|Importe,D/H")
	default:
		l.amountHeader = pick(d, d.say("Net|Betrag|Montant|Importe"), d.say("Total|Summe|Total TTC|Neto"))
	}
	return l
}

func (l layout) book(header string, entries []entry) Book {
	book := Book{Header: strings.ReplaceAll(header+","+l.amountHeader, ",", l.separator)}
	for _, e := range entries {
		cells := []string{e.day.Format(l.date)}
		for _, cell := range e.cells {
			if cents, ok := cell.(price); ok {
				cell = l.number(int(cents))
			}
			cells = append(cells, fmt.Sprint(cell))
		}
		text := strings.Join(append(cells, l.amount(e.cents)...), l.separator)
		book.Lines = append(book.Lines, Line{Text: text, Cents: e.cents, Group: e.group, Kind: e.kind})
	}
	return book
}

func (l layout) amount(cents int) []string {
	switch {
	case l.direction == reversed:
		return []string{l.number(-cents)}
	case l.direction == twoColumns && cents < 0:
		return []string{l.number(-cents), ""}
	case l.direction == twoColumns:
		return []string{"", l.number(cents)}
	case l.direction == flagged && cents < 0:
		return []string{l.number(-cents), l.out}
	case l.direction == flagged:
		return []string{l.number(cents), l.in}
	}
	return []string{l.number(cents)}
}

func (l layout) number(cents int) string {
	if cents < 0 {
		return "-" + l.number(-cents)
	}
	text := fmt.Sprintf("%s%02d", l.point, cents%100)
	units := cents / 100
	for ; units >= 1000; units /= 1000 {
		text = fmt.Sprintf("%s%03d%s", l.thousands, units%1000, text)
	}
	return fmt.Sprint(units, text)
}
