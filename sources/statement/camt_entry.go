package statement

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/sources/nested"
)

// camtRole is what a field of an entry means for the common columns.
type camtRole uint8

const (
	noRole camtRole = iota
	amountRole
	currencyRole
	directionRole
	reversalRole
	statusRole
	dateRole
	valueDateRole
	bankReferenceRole
	entryReferenceRole
	entryTextRole
	batchRole
	bankCodeRole

	transactionRole
	endToEndRole
	creditorReferenceRole
	chequeRole
	instructionRole
	transactionReferenceRole
	remittanceRole
	invoiceRole
	transactionTextRole
	returnRole
	debtorRole
	creditorRole
	ultimateDebtorRole
	ultimateCreditorRole
	debtorAccountRole
	creditorAccountRole
	roleCount
)

// roleOf knows the paths of all versions.
func roleOf(path string) camtRole {
	if inside, found := strings.CutPrefix(strings.TrimPrefix(path, "NtryDtls."), "TxDtls"); found {
		return transactionRoleOf(strings.Replace(inside, ".Pty.", ".", 1))
	}
	switch path {
	case "Amt":
		return amountRole
	case "Amt.Ccy":
		return currencyRole
	case "CdtDbtInd":
		return directionRole
	case "RvslInd":
		return reversalRole
	case "Sts", "Sts.Cd", "Sts.Prtry":
		return statusRole
	case "BookgDt.Dt", "BookgDt.DtTm":
		return dateRole
	case "ValDt.Dt", "ValDt.DtTm":
		return valueDateRole
	case "AcctSvcrRef":
		return bankReferenceRole
	case "NtryRef":
		return entryReferenceRole
	case "AddtlNtryInf":
		return entryTextRole
	case "BkTxCd.Prtry.Cd":
		return bankCodeRole
	case "NtryDtls.Btch.PmtInfId":
		return batchRole
	}
	return noRole
}

func transactionRoleOf(path string) camtRole {
	switch path {
	case "":
		return transactionRole
	case ".Refs.EndToEndId":
		return endToEndRole
	case ".RmtInf.Strd.CdtrRefInf.Ref":
		return creditorReferenceRole
	case ".Refs.ChqNb":
		return chequeRole
	case ".Refs.InstrId":
		return instructionRole
	case ".Refs.PmtInfId":
		return batchRole
	case ".Refs.AcctSvcrRef":
		return transactionReferenceRole
	case ".RmtInf.Ustrd", ".RmtInf.Strd.AddtlRmtInf":
		return remittanceRole
	case ".RmtInf.Strd.RfrdDocInf.Nb":
		return invoiceRole
	case ".AddtlTxInf":
		return transactionTextRole
	case ".RtrInf":
		return returnRole
	case ".RltdPties.Dbtr.Nm", ".RltdPties.Dbtr.Agt.FinInstnId.Nm":
		return debtorRole
	case ".RltdPties.Cdtr.Nm", ".RltdPties.Cdtr.Agt.FinInstnId.Nm":
		return creditorRole
	case ".RltdPties.UltmtDbtr.Nm":
		return ultimateDebtorRole
	case ".RltdPties.UltmtCdtr.Nm":
		return ultimateCreditorRole
	case ".RltdPties.DbtrAcct.Id.IBAN", ".RltdPties.DbtrAcct.Id.Othr.Id":
		return debtorAccountRole
	case ".RltdPties.CdtrAcct.Id.IBAN", ".RltdPties.CdtrAcct.Id.Othr.Id":
		return creditorAccountRole
	}
	return noRole
}

// camtEntries finds the common columns in entries that have been flattened.
type camtEntries struct {
	out   *writer
	roles map[*nested.Field]camtRole
	// found has the entry's values in each role.
	found [roleCount][]camtValue
}

type camtValue struct {
	text  string
	place nested.Place
	field *nested.Field
}

// finish ends the entry that is in the writer's rows. A batch stays one row, as it is one booking.
func (c *camtEntries) finish(line int, account camtAccount) (err error) {
	c.gather()
	amount, err := camtAmount(c.move(amountRole), c.move(directionRole))
	if err != nil {
		return err
	}
	e := entry{line: line, amount: &amount, currency: cmp.Or(c.move(currencyRole), account.currency)}
	if e.date, err = c.date(dateRole); err != nil {
		return err
	}
	if e.valueDate, err = c.date(valueDateRole); err != nil {
		return err
	}
	switch c.only(reversalRole) {
	case "true", "1":
		e.reversal = true
		c.move(reversalRole)
	case "false", "0":
		c.move(reversalRole)
	}
	switch e.status = c.move(statusRole); e.status {
	case "BOOK":
		e.status = ""
	case "PDNG":
		e.status = pending
	}
	e.bankReference = given(c.move(bankReferenceRole))
	e.reference = c.reference(e.bankReference)
	e.party = c.party(&e, account)
	e.text = c.text()
	return c.out.end(&e)
}

func (c *camtEntries) gather() {
	for role := range c.found {
		c.found[role] = c.found[role][:0]
	}
	for place, field := range c.out.rows.Places() {
		role, known := c.roles[field]
		if !known {
			role = roleOf(field.Path())
			c.roles[field] = role
		}
		if role == noRole {
			continue
		}
		text := bytes.TrimSpace(c.out.rows.Value(place))
		if len(text) > 0 || role == transactionRole || role == returnRole {
			c.found[role] = append(c.found[role], camtValue{string(text), place, field})
		}
	}
}

// only returns the text in a role, unless there are several that differ.
func (c *camtEntries) only(role camtRole) string {
	values := c.found[role]
	if len(values) == 0 || slices.ContainsFunc(values, func(v camtValue) bool { return v.text != values[0].text }) {
		return ""
	}
	return values[0].text
}

// move is only for a value that a common column holds whole, so that it needs no column of its own.
func (c *camtEntries) move(role camtRole) string {
	if values := c.found[role]; len(values) == 1 {
		c.out.rows.Mention(values[0].place)
		c.out.moved[values[0].field] = true
	}
	return c.only(role)
}

// date leaves a time or a zone in its own column.
func (c *camtEntries) date(role camtRole) (time.Time, error) {
	if len(c.only(role)) == len(time.DateOnly) {
		c.move(role)
	}
	return parseDate(time.DateOnly, c.only(role))
}

func (c *camtEntries) joined(role camtRole) string {
	var texts []string
	for _, value := range c.found[role] {
		texts = append(texts, value.text)
	}
	return strings.Join(texts, " ")
}

func (c *camtEntries) isBatch() bool { return len(c.found[transactionRole]) > 1 }

func (c *camtEntries) reference(bankReference string) string {
	roles := []camtRole{endToEndRole, creditorReferenceRole, chequeRole, instructionRole, batchRole}
	if c.isBatch() {
		roles = []camtRole{batchRole}
	}
	for _, role := range roles {
		if reference := given(c.only(role)); reference != "" {
			return reference
		}
	}
	return cmp.Or(bankReference, given(c.only(transactionReferenceRole)), c.only(entryReferenceRole))
}

func (c *camtEntries) text() string {
	remittance := cmp.Or(c.joined(remittanceRole), c.joined(invoiceRole))
	// Some banks have words for their own code, such as "Incoming Wire".
	kind := c.only(bankCodeRole)
	if !strings.Contains(kind, " ") {
		kind = ""
	}
	if c.isBatch() {
		return cmp.Or(c.only(entryTextRole), remittance, c.joined(transactionTextRole), kind)
	}
	return cmp.Or(remittance, c.only(entryTextRole), c.only(transactionTextRole), c.joined(creditorReferenceRole), kind)
}

// party returns the name of the other side, if the entry has just one.
func (c *camtEntries) party(e *entry, account camtAccount) string {
	type side struct{ name, account string }
	other := side{c.name(debtorRole, ultimateDebtorRole), c.only(debtorAccountRole)}
	own := side{c.name(creditorRole, ultimateCreditorRole), c.only(creditorAccountRole)}
	if e.amount.Negative {
		other, own = own, other
	}
	if !e.reversal && len(c.found[returnRole]) == 0 {
		return other.name
	}
	// A payment that comes back keeps the parties that it had, though some banks swap them.
	isHolder := own.account != "" && own.account == c.out.current().Account || own.name == account.owner
	if isHolder || own.name == "" {
		return other.name
	}
	return own.name
}

func (c *camtEntries) name(role, ultimate camtRole) string {
	if len(c.found[role]) == 0 {
		role = ultimate
	}
	if len(c.found[role]) < len(c.found[transactionRole]) {
		return ""
	}
	return c.only(role)
}
