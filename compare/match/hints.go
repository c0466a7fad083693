package match

import (
	"slices"
	"strings"
	"unicode"
)

// The words that hint at a role, by how they start.
// Values decide; these only break ties, and stand in where rows are few.
const (
	amountHints   = "amount amt net value total sum betrag umsatz montant importe importo bedrag belopp kwota valor"
	sizeHints     = "qty quantit shares units nominal notional menge"
	balanceHints  = "bal saldo solde kontostand bestand"
	inHints       = "in credit cr deposit receipt received haben eingang gutschrift bij abono entrat"
	outHints      = "out debit dr withdraw payment spent soll ausgang belastung af cargo uscit"
	debitHints    = "debit débit dr soll debet debe dare"
	dateHints     = "dat day posted booked fecha tag"
	accountHints  = "account acct acc konto compte cuenta conto rekening iban"
	currencyHints = "currenc ccy curr cur währ waehr devise moneda divisa valuta"
	idHints       = "id key no nr num number uuid guid code"
	// These are whole values, and go with each other.
	debitWords  = "d dr dbit debit s soll af out debet débit cargo db"
	creditWords = "c cr crdt credit h haben bij in kredit crédit abono"
)

// hints reports whether a word of a name starts with one of some hints, or is one that is short.
func hints(name, list string) bool {
	var spaced strings.Builder
	last := ' '
	for _, r := range name {
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		if last = r; unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(r))
		}
	}
	for word := range strings.FieldsSeq(spaced.String()) {
		for hint := range strings.FieldsSeq(list) {
			if word == hint || len(hint) > 2 && strings.HasPrefix(word, hint) {
				return true
			}
		}
	}
	return false
}

func isAmong(word, list string) bool {
	return slices.Contains(strings.Fields(list), strings.ToLower(word))
}
