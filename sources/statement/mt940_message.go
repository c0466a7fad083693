package statement

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
)

// mtMessage is what has been learnt about the statement being read.
type mtMessage struct {
	*Statement
	currency string
	// isReport is set for an MT942, which has no balances.
	isReport bool
	// counted is how many entries its totals give, if it has any.
	counted   int
	hasTotals bool
}

var (
	mtBalance = words.Pattern(`^([CD]) ?(\d{6}) ?([A-Z]{3}) ?([\d,.]+)$`)
	mtTotal   = words.Pattern(`^(\d{1,9})[A-Z]{3}`)
)

func (p *mtParser) statementField(tag string, lines []string) error {
	m, first := p.message, strings.TrimSpace(lines[0])
	switch tag[:2] {
	case "60", "62", "64", "65":
		return p.balanceField(tag, lines)
	case "25":
		m.Account = first
	case "13":
		m.isReport = true
	case "34":
		m.isReport = true
		m.setCurrency(fmt.Sprintf("%.3s", first))
	case "90":
		m.hasTotals = true
		if match := mtTotal().FindStringSubmatch(first); match != nil {
			count, _ := strconv.Atoi(match[1]) // it is a few digits
			m.counted += count
		}
	}
	addText(p.fields, tag, strings.Join(lines, "\n"), p.line)
	return nil
}

func (p *mtParser) balanceField(tag string, lines []string) (err error) {
	match := mtBalance().FindStringSubmatch(strings.TrimSpace(lines[0]))
	if match == nil {
		return malformed(lines[0], "a balance such as C240131EUR1234,56")
	}
	b := &Balance{Currency: match[3], Interim: strings.HasSuffix(tag, "M"), Line: p.line}
	if b.Date, _, err = mtDate(match[2]); err != nil {
		return err
	}
	if b.Amount, err = parseAmount(match[4]); err != nil {
		return err
	}
	if match[1] == "D" {
		b.Amount.Neg(&b.Amount)
	}
	switch tag[:2] {
	case "60":
		p.message.Opening = b
		p.message.setCurrency(b.Currency)
	case "62":
		p.message.Closing = b
	}
	p.fields.Enter(tag)
	addText(p.fields, "date", match[2], p.line)
	addText(p.fields, "currency", b.Currency, p.line)
	p.fields.AddAt("amount", []byte(plain(&b.Amount)), p.line)
	p.fields.Leave()
	// Where no line ends a message, the header of the next follows its balance.
	for _, line := range lines[1:] {
		addText(p.wrapper, "line", line, p.line)
	}
	return nil
}

// setCurrency also takes it off the end of the account, where some banks put it.
func (m *mtMessage) setCurrency(currency string) {
	m.currency = currency
	number, found := strings.CutSuffix(m.Account, currency)
	number = strings.TrimRight(number, " /")
	partOfIBAN := strings.HasPrefix(number, "MU") || strings.HasPrefix(number, "SC")
	if found && !partOfIBAN && number != "" && allDigits(number[len(number)-1:]) {
		m.Account = number
	}
}

// endMessage ends the open message, if there is one. It is marked if the file shows where it ends.
func (p *mtParser) endMessage(marked bool) error {
	if p.message == nil {
		return nil
	}
	if err := p.endField(); err != nil {
		return err
	}
	if err := p.endEntry(); err != nil {
		return err
	}
	m := p.message
	switch {
	case m.Closing != nil:
	case m.Opening != nil || !m.isReport:
		return cutShort(fmt.Sprintf("the statement from line %d has no closing balance, :62F:", m.Place.Line))
	case m.hasTotals && m.counted != m.Rows:
		const format = "the totals of this report count %s, but it has %s"
		p.out.doubt(m.Place.Line, "statement-totals", format, words.Number(m.counted), words.Count(m.Rows, "entry"))
	case !m.hasTotals && !marked:
		p.out.doubt(p.text.line, "statement-unended", "the report ends without totals or a -, so it may be cut short")
	}
	p.out.close()
	p.fields.Leave()
	p.message = nil
	return nil
}
