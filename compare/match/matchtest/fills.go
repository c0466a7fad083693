package matchtest

import (
	"fmt"
	"strings"
	"time"
)

// Fills is a broker's executions, on the left, against a fund manager's orders. An order may be filled in parts
// and over days, a fill may be busted, and the broker quotes the manager's order number only sometimes.
func Fills(seed uint64, events int) Books {
	m := manager{desk: newDesk(seed), order: 310000, ticket: 7700000}
	for range 12 + events/40 {
		name := m.name()
		m.stocks = append(m.stocks, stock{
			ticker: strings.ToUpper(name[:3]) + string(rune('A'+m.IntN(26))),
			name:   name + pick(m.desk, " AG", " SA", " plc", " Holding", " Group"),
			cents:  m.between(400, 30000),
		})
	}
	for range events {
		m.trade(businessDaysAfter(firstDay, m.IntN(21)))
	}
	return m.books(
		"Executed,Account,Ticket,Symbol,Shares,Price,Remarks|Handelstag,Depot,Auftrag,Kürzel,Stück,Kurs,Hinweis|"+
			"Exécuté le,Compte,N° ordre,Mnémo,Titres,Cours,Remarque|Ejecución,Cuenta,Boleta,Ticker,Títulos,Cambio,Nota",
		"Placed,Fund,Order,Security,Quantity,Average price|Erfasst,Fonds,Order-Nr,Wertpapier,Menge,Mischkurs|"+
			"Saisi le,Fonds,Ordre,Valeur,Quantité,Prix moyen|Fecha,Fondo,Orden,Valor,Cantidad,Precio medio")
}

type stock struct {
	ticker, name string
	cents        int
}

type manager struct {
	*desk
	stocks        []stock
	order, ticket int // the last numbers given out
}

// An order is what both sides know of one trade.
type order struct {
	stock
	day                   time.Time
	fund, account, remark string
	number, ticket        string
	sign                  int // of the cash: -1 for a purchase
}

func (m *manager) newOrder(day time.Time) order {
	m.order += m.between(1, 4)
	m.ticket += m.between(1, 900)
	fund := m.IntN(3)
	o := order{
		stock:   pick(m.desk, m.stocks...),
		day:     day,
		fund:    []string{"GROWTH", "INCOME", "PENSION"}[fund],
		account: []string{"88-20417", "88-20952", "88-31006"}[fund],
		number:  fmt.Sprintf("ORD%08d", m.order),
		ticket:  fmt.Sprint("T", m.ticket),
		sign:    pick(m.desk, -1, -1, 1),
		remark:  pick(m.desk, "XETR", "XPAR", "XMAD", "BATE", "CHIX"),
	}
	o.cents += o.cents * m.between(-300, 300) / 10000
	if m.chance(55) {
		o.remark += fmt.Sprint(" ", m.say("your ref|Ihre Ref.|v/réf|s/ref"), " ", m.order)
	}
	return o
}

func (o order) fill(day time.Time, shares, cents int) []entry {
	return one(day, o.sign*shares*cents, o.account, o.ticket, o.ticker, shares, price(cents), o.remark)
}

func (o order) booked(shares, cash int) []entry {
	return one(o.day, cash, o.fund, o.number, o.name+" ("+o.ticker+")", shares, price(o.sign*cash/shares))
}

func (m *manager) trade(day time.Time) {
	o := m.newOrder(day)
	shares := pick(m.desk, 100, 100, 200, 250, 500, 1000, m.between(10, 4000), m.between(10, 4000))
	whole := o.fill(day, shares, o.cents)
	booked := o.booked(shares, total(whole))
	switch luck := m.IntN(100); {
	case luck < 2:
		m.event("not filled", nil, booked)
	case luck < 4:
		o.remark, o.sign = m.say("DIVIDEND|DIVIDENDE|COUPON|DIVIDENDO"), 1
		m.event("dividend", o.fill(day, shares, m.between(5, 180)), nil)
	case luck < 8:
		// The busted fill is reversed, and the order is filled again at another price.
		again := o.fill(day, shares, o.cents+m.between(1, 9))
		m.event("filled again", again, o.booked(shares, total(again)))
		o.remark += m.say(" BUST| STORNO| ANNULE| ANULADA")
		m.event("bust", append(whole, o.fill(businessDaysAfter(day, m.IntN(2)), -shares, o.cents)...), nil)
	case luck < 12 && strings.Contains(o.remark, " "):
		whole[0].cents -= max(495, shares*o.cents*8/10000)
		m.event("commission not booked", whole, booked)
	case luck < 16:
		// An algorithm sends equal clips at one limit.
		for range m.between(2, 4) {
			clip := m.newOrder(day)
			clip.stock, clip.fund, clip.account, clip.sign = o.stock, o.fund, o.account, o.sign
			m.event("equal clips", clip.fill(day, shares, o.cents), clip.booked(shares, total(whole)))
		}
	case luck < 40:
		m.inParts(o)
	case luck < 48:
		m.event("filled later", o.fill(businessDaysAfter(day, m.between(1, 3)), shares, o.cents), booked)
	default:
		m.event("filled at once", whole, booked)
	}
}

func (m *manager) inParts(o order) {
	var fills []entry
	kind, day, shares := "partial fills", o.day, 0
	for part := range pick(m.desk, 2, 2, 3, 3, 4, 6, 11) {
		if part > 0 && m.chance(8) {
			kind, day = "partial fills over days", businessDaysAfter(day, 1)
		}
		lot := pick(m.desk, 100, 100, 200, m.between(1, 900))
		fills = append(fills, o.fill(day, lot, o.cents+m.between(-2, 2))...)
		shares += lot
	}
	m.event(kind, fills, o.booked(shares, total(fills)))
}
