package statement

import (
	"testing"

	"github.com/tieout-dev/tieout/sources/nested/nestedtest"
)

func camt(inside string) string {
	return "<Document><BkToCstmrAcctRpt><Rpt><Acct><Id><Othr><Id>A1</Id></Othr></Id><Ccy>EUR</Ccy>" +
		"<Ownr><Nm>Us</Nm></Ownr></Acct>\n" + inside + "</Rpt></BkToCstmrAcctRpt></Document>"
}

func debit(inside string) string {
	return "<Ntry><Amt>5</Amt><CdtDbtInd>DBIT</CdtDbtInd>" + inside + "</Ntry>"
}

func transaction(reference, debtor, creditor string) string {
	return "<TxDtls><Refs><EndToEndId>" + reference + "</EndToEndId></Refs><RltdPties><Dbtr><Nm>" + debtor +
		"</Nm></Dbtr><Cdtr><Nm>" + creditor + "</Nm></Cdtr></RltdPties></TxDtls>"
}

func interim(amount string) string {
	return "<Bal><Tp><CdOrPrtry><Cd>ITBD</Cd></CdOrPrtry></Tp><Amt>" + amount + "</Amt><CdtDbtInd>DBIT</CdtDbtInd></Bal>"
}

var camtExamples = []example{
	{
		why: "a batch is one booking, and keeps its payments as lists",
		text: camt(debit("<NtryDtls><Btch><PmtInfId>P1</PmtInfId></Btch>" + transaction("E1", "Us", "Ash") +
			transaction("E2", "Us", "Elm") + "</NtryDtls><AddtlNtryInf>Wages</AddtlNtryInf>")),
		columns: "amount currency reference party text NtryDtls.TxDtls.Refs.EndToEndId",
		cells:   `-5|EUR|P1||Wages|["E1","E2"]`,
	},
	{
		why: "a reversal has the sign that it says, and the other side in either role",
		text: camt(debit("<RvslInd>true</RvslInd><NtryDtls>"+transaction("E1", "Ash", "Us")+"</NtryDtls>") +
			debit("<RvslInd>true</RvslInd><NtryDtls>"+transaction("E2", "Us", "Elm")+"</NtryDtls>")),
		columns: "amount reversal party RvslInd", cells: "-5|true|Ash|no RvslInd / -5|true|Elm|no RvslInd",
	},
	{
		why: "the bank's reference stands in for none",
		text: camt(
			debit("<AcctSvcrRef>B1</AcctSvcrRef><NtryDtls>" + transaction("NOTPROVIDED", "Us", "Elm") + "</NtryDtls>"),
		),
		columns: "reference party",
		cells:   "B1|Elm",
	},
	{
		why:     "a time keeps its column",
		text:    camt(debit("<BookgDt><DtTm>2024-01-02T23:30:00-05:00</DtTm></BookgDt>")),
		columns: "date BookgDt.DtTm", cells: "2024-01-02|2024-01-02T23:30:00-05:00",
	},
	{
		why:     "a pending entry does not count for the balances",
		text:    camt(interim("1") + interim("7") + debit("<Sts>PDNG</Sts>") + debit("<Sts>BOOK</Sts>")),
		columns: "status", cells: "pending / ", noted: "come to -6, but the closing balance is -7",
	},
	{
		why:   "more pages follow",
		text:  camt("<RptPgntn><LastPgInd>false</LastPgInd></RptPgntn>"),
		noted: "not the last page",
	},
	{why: "an amount has no direction", text: camt("<Ntry><Amt>5</Amt></Ntry>"), refused: `f:2: "" is not CRDT or DBIT`},
	{
		why:     "an envelope may hold several messages",
		text:    `<e:Env xmlns:e="urn:e"><Hdr>1</Hdr>` + camt(debit("")) + camt(debit("")) + "</e:Env>",
		columns: "account statement", cells: "A1| / A1|2",
	},
}

func TestCamt(t *testing.T) { Camt.try(t, camtExamples) }

func FuzzCamt(f *testing.F) { Camt.fuzz(f, "march.xml", camtExamples) }

func TestAnEnvelopeDoesNotRenameTheMessage(t *testing.T) {
	read, _, err := Camt.readText("<Env><Hdr>7</Hdr>" + camt("") + "</Env>")
	const want = "/BkToCstmrAcctRpt/Rpt/Acct/Ccy=EUR /BkToCstmrAcctRpt/Rpt/Acct/Id/Othr/Id=A1 " +
		"/BkToCstmrAcctRpt/Rpt/Acct/Ownr/Nm=Us /Env/Hdr=7"
	if got := nestedtest.Outside(read, err); got != want {
		t.Errorf("got %s", got)
	}
}
