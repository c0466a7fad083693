package reconcile_test

import (
	"fmt"
	"io"
	"strings"
)

// A feed's ids are the bank's references and its codes the customer's. Its
// envelope is the statement's own fields, and its trailer has the closing balance.
func init() {
	for name, write := range map[string]func(*feed, io.Writer){
		"camt":  asCamt,
		"mt940": asMT940,
		"bai2":  asBAI2,
		"ofx":   asOFX,
	} {
		holds := hasEnvelope | hasTrailer
		if name == "camt" {
			holds |= hasLists | hasSides
		}
		formats[name] = format{reader: name, extension: "txt", holds: holds, write: inFile(write), key: "bank_reference"}
	}
}

// unsigned returns a row's amount without its sign, and one of two texts for that.
func unsigned(row []string, credit, debit string) (amount, direction string) {
	if amount, negative := strings.CutPrefix(row[amountColumn], "-"); negative {
		return amount, debit
	}
	return row[amountColumn], credit
}

func longDay(row []string) string { return strings.ReplaceAll(row[dayColumn], "-", "") }

// shortDay leaves out the century, unless it was changed.
func shortDay(row []string) string { return strings.TrimPrefix(longDay(row), "20") }

func asCamt(f *feed, w io.Writer) {
	fmt.Fprint(w, "<Document><BkToCstmrStmt><GrpHdr>")
	for _, pair := range f.envelope {
		fmt.Fprintf(w, "<%s>%s</%[1]s>", pair[0], pair[1])
	}
	fmt.Fprintf(w, "</GrpHdr><Stmt><Id>%s</Id><Bal><Tp><CdOrPrtry><Cd>CLBD</Cd></CdOrPrtry></Tp>"+
		"<Amt>%s</Amt><CdtDbtInd>CRDT</CdtDbtInd></Bal>", f.trailer[0], f.trailer[2])
	for r, row := range f.rows {
		amount, direction := unsigned(row, "CRDT", "DBIT")
		fmt.Fprintf(w, `<Ntry><Amt Ccy="USD">%s</Amt><CdtDbtInd>%s</CdtDbtInd><BookgDt><Dt>%s</Dt></BookgDt>`+
			"<AcctSvcrRef>%s</AcctSvcrRef><NtryDtls><TxDtls><Refs><EndToEndId>%s</EndToEndId></Refs>"+
			"<RltdPties><Dbtr><Nm>%s</Nm></Dbtr></RltdPties><RmtInf>",
			amount, direction, row[dayColumn], row[idColumn], row[codeColumn], row[nameColumn])
		for _, item := range f.lists[r] {
			fmt.Fprintf(w, "<Ustrd>%s</Ustrd>", item)
		}
		fmt.Fprintf(w, "</RmtInf><SplmtryData><%s/></SplmtryData></TxDtls></NtryDtls></Ntry>", f.sides[r])
	}
	fmt.Fprint(w, "</Stmt></BkToCstmrStmt></Document>")
}

func asMT940(f *feed, w io.Writer) {
	fmt.Fprintf(w, ":20:%s\n:25:A1\n", f.trailer[0])
	for _, pair := range f.envelope {
		fmt.Fprintf(w, ":NS:%s\n", pair[1])
	}
	fmt.Fprintln(w, ":60F:C260101USD0,")
	for _, row := range f.rows {
		amount, direction := unsigned(row, "C", "D")
		fmt.Fprintf(w, ":61:%s%s%sNTRF%s//%s\n:86:166?00CREDIT?32%s\n",
			shortDay(row), direction, strings.Replace(amount, ".", ",", 1), row[codeColumn], row[idColumn], row[nameColumn])
	}
	fmt.Fprintf(w, ":62F:C270104USD%s\n-\n", strings.Replace(f.trailer[2], ".", ",", 1))
}

func asBAI2(f *feed, w io.Writer) {
	fmt.Fprintf(w, "01,%s,C,270104,0600,1,,,2", f.trailer[0])
	for _, pair := range f.envelope {
		fmt.Fprint(w, ",", pair[1])
	}
	fmt.Fprintf(w, "/\n02,C,B,1,270104,,USD,2/\n03,A1,,015,%s,,/\n", strings.Replace(f.trailer[2], ".", "", 1))
	for _, row := range f.rows {
		amount, code := unsigned(row, "195", "495")
		// Amounts are in cents, so those with other decimals are written with their point.
		if whole, cents, _ := strings.Cut(amount, "."); len(cents) == 2 {
			amount = whole + cents
		} else if cents == "" && whole != "" {
			amount += "00"
		}
		fmt.Fprintf(w, "16,%s,%s,V,%s,,%s,%s/\n88,%s\n",
			code, amount, shortDay(row), row[idColumn], row[codeColumn], row[nameColumn])
	}
	fmt.Fprint(w, "49,,2/\n98,,1,4/\n99,,1,6/\n")
}

func asOFX(f *feed, w io.Writer) {
	fmt.Fprint(w, "OFXHEADER:100\n\n<OFX><SONRS>")
	for _, pair := range f.envelope {
		fmt.Fprintf(w, "<%s>%s\n", pair[0], pair[1])
	}
	fmt.Fprintf(w, "</SONRS><TRNUID>%s<STMTRS><CURDEF>USD<BANKTRANLIST>\n", f.trailer[0])
	for _, row := range f.rows {
		fmt.Fprintf(w, "<STMTTRN><DTPOSTED>%s<TRNAMT>%s<FITID>%s<REFNUM>%s<NAME>%s</STMTTRN>\n",
			longDay(row), row[amountColumn], row[idColumn], row[codeColumn], row[nameColumn])
	}
	fmt.Fprintf(w, "</BANKTRANLIST><LEDGERBAL><BALAMT>%s</LEDGERBAL></STMTRS></OFX>\n", f.trailer[2])
}
