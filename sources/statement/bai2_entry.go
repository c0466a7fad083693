package statement

import (
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"
)

// entry reads a transaction detail.
func (p *baiParser) entry(r *baiRecord) error {
	code, written := r.field(), r.field()
	if !isTypeCode(code) {
		return malformed(code, "a type code of three digits")
	}
	amount, err := p.amount(written)
	if err != nil {
		return err
	}
	funds, valueDate, err := readFunds(r)
	if err != nil {
		return err
	}
	e := entry{line: r.line, date: p.date, currency: p.currency}
	if e.valueDate, err = baiDate(valueDate); err != nil {
		return err
	}
	if funds == immediateFunds {
		e.valueDate = p.date
	}
	e.bankReference = given(r.field())
	customer := given(r.field())
	// Zeros are the usual filler.
	if strings.Trim(customer, "0") != "" {
		e.reference = customer
	}
	e.text = r.text(p.width)
	e.reversal = code == "252" || code == "552"

	p.out.begin()
	p.out.further("customer_reference", customer)
	p.out.further("bai_type", code)
	p.out.further("funds", funds)
	p.setAmount(&e, code, amount, written)
	e.party = baiParty(r.rest(), e.amount != nil && e.amount.Negative)
	return p.out.end(&e)
}

// setAmount gives an entry its amount, with the sign that its type code stands for.
func (p *baiParser) setAmount(e *entry, code string, amount *apd.Decimal, written string) {
	switch {
	case amount == nil && code == "890": // a message, with no money
		e.amount = new(apd.Decimal)
	case amount == nil || amount.IsZero():
		e.amount = amount
	case amount.Negative: // which the standard does not allow, and can only be money out
		e.amount = amount
		p.out.further("amount_as_written", written)
	case code >= "100" && code <= "399", code >= "720" && code <= "728", code >= "920" && code <= "959":
		e.amount = amount
	case code >= "400" && code <= "699", code == "760", code >= "960":
		e.amount = amount.Neg(amount)
	default:
		p.out.further("amount_as_written", written)
		const format = "type code %s is neither a credit nor a debit, so the entry has only an amount as written"
		p.out.doubt(e.line, "statement-direction", format, code)
	}
}

const immediateFunds = "0"

// readFunds reads when money is available: a type, and the fields which that calls for.
func readFunds(r *baiRecord) (whole, valueDate string, err error) {
	kind := r.field()
	fields := []string{kind}
	var more int
	switch strings.ToUpper(kind) {
	case "", "Z", immediateFunds, "1", "2":
	case "V":
		valueDate = r.field()
		fields = append(fields, r.field()) // the time
		if r.code != detail {
			fields = append(fields, valueDate)
		}
	case "S":
		more = 3
	case "D":
		written := r.field()
		count, err := strconv.ParseUint(written, 10, 16)
		if err != nil {
			return "", "", malformed(written, "a number of distributions")
		}
		fields = append(fields, written)
		more = 2 * int(count)
	default:
		return "", "", malformed(kind, "a funds type: 0, 1, 2, S, V, D or Z")
	}
	for ; more > 0 && !r.done(); more-- {
		fields = append(fields, r.field())
	}
	return strings.Join(fields, " "), valueDate, nil
}

// baiParty returns the other side's name. BAI2 has no field for it, but some banks give it a label in the text.
func baiParty(lines []string, moneyOut bool) string {
	labels := []string{"DBNM:", "BO1:"}
	if moneyOut {
		labels = []string{"CRNM:", "BN1:"}
	}
	for _, line := range lines {
		for _, label := range labels {
			if before, name, found := strings.Cut(line, label); found && (before == "" || strings.HasSuffix(before, " ")) {
				name, _, _ = strings.Cut(name, " "+label[:2]+"2:") // the address
				return strings.TrimSpace(name)
			}
		}
	}
	return ""
}
