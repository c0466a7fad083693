package matchtest

import (
	"fmt"
	"strings"
	"time"
)

// Cards is a card acquirer's payouts, on the left, against a retailer's sales. The tills of its shops are paid in
// daily batches, net of fees, and web orders one by one.
func Cards(seed uint64, events int) Books {
	r := retailer{desk: newDesk(seed), order: 48000, batch: 700}
	for range max(1, events/100) {
		r.shops = append(r.shops, shop{code: r.name(), merchant: fmt.Sprint(r.between(51000000, 59999999))})
	}
	r.web = shop{code: "Web", merchant: fmt.Sprint(r.between(51000000, 59999999))}
	for _, s := range r.shops {
		for day := range 28 {
			r.till(s, firstDay.AddDate(0, 0, day))
		}
		fee := r.say("TERMINAL RENTAL|TERMINALMIETE|LOCATION TPE|ALQUILER TPV")
		r.event("rental", r.payout(s, firstDay.AddDate(0, 0, 29), -1990, fee), nil)
	}
	for range events - 28*len(r.shops) {
		r.webOrder(firstDay.AddDate(0, 0, r.IntN(28)))
	}
	return r.books(
		"Paid on,Merchant ID,Payout ID,Narrative|Wertstellung,Händlernummer,Auszahlung,Verwendungszweck|"+
			"Date de versement,N° commerçant,Versement,Libellé|Fecha de abono,Comercio,Liquidación,Concepto",
		"Sold on,Shop,Receipt,Till batch,Customer|Belegdatum,Filiale,Beleg,Kassenschnitt,Kunde|"+
			"Date de vente,Magasin,Ticket,Remise,Client|Fecha de venta,Tienda,Recibo,Lote,Cliente")
}

// A shop goes by its code in the sales, and by its merchant number at the acquirer.
type shop struct{ code, merchant string }

type retailer struct {
	*desk
	shops        []shop
	web          shop
	order, batch int // the last numbers given out
}

func (r *retailer) payout(s shop, day time.Time, cents int, text string) []entry {
	return one(day, cents, s.merchant, fmt.Sprintf("po_%010x", r.Uint64()>>24), strings.ToUpper(text))
}

func (r *retailer) receipt() string {
	r.order += r.between(1, 3)
	return fmt.Sprint("R-", r.order)
}

// basket is often a single article from a short price list.
func (r *retailer) basket() int {
	if r.chance(35) {
		return pick(r.desk, 999, 1499, 1999, 2499, 2999, 4900, 5990, 9900)
	}
	return r.between(450, 42000)
}

// till is one shop's day.
func (r *retailer) till(s shop, day time.Time) {
	r.batch++
	batch := fmt.Sprint(r.batch)
	var sales []entry
	for range r.between(2, 9) {
		sales = append(sales, one(day, r.basket(), s.code, r.receipt(), batch, "")...)
	}
	if r.chance(15) {
		sales = append(sales, one(day, -999, s.code, r.receipt(), batch, r.say("Return|Retoure|Retour|Devolución"))...)
	}
	kind, text := "batch", r.say("card settlement|Kartenumsatz|remise CB|remesa TPV")
	fee := max(0, total(sales)) * 14 / 1000
	net := total(sales) - fee
	switch {
	case r.chance(12):
		kind = "batch less a fee that is not booked"
		text += fmt.Sprintf(" %06d", r.batch)
	case r.chance(60):
		text += fmt.Sprintf(" %06d", r.batch)
	default:
		kind = "batch with no number"
	}
	if !strings.Contains(kind, "fee") {
		sales = append(sales, one(day, -fee, s.code, "", batch, r.say("Card fees|Disagio|Commission|Comisión"))...)
	}
	r.event(kind, r.payout(s, businessDaysAfter(day, pick(r.desk, 1, 1, 2)), net, text), sales)
}

// webOrder is one order, and what came of it.
func (r *retailer) webOrder(day time.Time) {
	cents, receipt, surname := r.basket(), r.receipt(), r.name()
	given := pick(r.desk, "Anna", "Ben", "Chloé", "David", "Eva", "Jürgen", "Lucía", "Marc", "Nora", "Paul")
	booked := func(day time.Time, cents int) []entry {
		return one(day, cents, r.web.code, receipt, "", given+" "+surname)
	}
	card := fmt.Sprintf("%s *%04d ", pick(r.desk, "VISA", "VISA", "MC", "AMEX"), r.IntN(10000))
	kind, text := "order by reference", card+r.say("order |Best. |cde |pedido ")+receipt[2:]
	switch {
	case r.chance(30):
		kind, text = "order by name", card+given[:1]+" "+surname[:min(len(surname), 9)]
	case r.chance(10) && cents%100 != 99 && cents%10 != 0:
		kind, text = "order by amount", strings.TrimSpace(card)
	}
	paid := func(day time.Time, cents int, what string) []entry {
		return r.payout(r.web, businessDaysAfter(day, pick(r.desk, 1, 2, 2, 2, 3)), cents, what+text)
	}
	switch luck := r.IntN(100); {
	case luck < 2:
		r.event("never captured", nil, booked(day, cents))
		return
	case luck < 5:
		r.event("voided", nil, append(booked(day, cents), booked(day, -cents)...))
		return
	case luck < 8 && kind == "order by reference":
		r.event("shipped in parts", append(paid(day, cents/3, ""), paid(day, cents-cents/3, "")...), booked(day, cents))
		return
	}
	r.event(kind, paid(day, cents, ""), booked(day, cents))
	later := day.AddDate(0, 0, r.between(5, 14))
	chargeback := r.say("chargeback |Rückbelastung |impayé |contracargo ")
	switch luck := r.IntN(100); {
	case luck < 7:
		back := -pick(r.desk, cents, cents, cents/2)
		r.event("refund", paid(later, back, r.say("refund |Erstattung |remboursement |reembolso ")), booked(later, back))
	case luck < 9:
		// The retailer learns of it from the payout, so here the books are the later side.
		taken := paid(later, -cents, chargeback)
		r.event("chargeback", taken, booked(businessDaysAfter(taken[0].day, r.between(0, 2)), -cents))
		r.event("dispute fee", paid(later, -1500, r.say("fee |Gebühr |frais |comisión ")+chargeback), nil)
	case luck < 10:
		won := paid(later.AddDate(0, 0, 3), cents, r.say("reversed |Storno |annul. |anul. ")+chargeback)
		r.event("chargeback won", append(paid(later, -cents, chargeback), won...), nil)
	}
}
