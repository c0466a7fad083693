package statement

import (
	"strings"
	"testing"
)

func ofx(entries string) string {
	return "<OFX><STMTRS><CURDEF>USD<BANKACCTFROM><ACCTID>A1</BANKACCTFROM><BANKTRANLIST>\n" + entries +
		"\n</BANKTRANLIST></STMTRS></OFX>"
}

var ofxExamples = []example{
	{
		why:     "an empty value has no end tag, and text is not always escaped",
		text:    ofx("<STMTTRN><NAME><TRNAMT>+0012,50<MEMO>A&B &amp; x<3 &copy <CHECKNUM>0<FITID>F</STMTTRN>"),
		columns: "amount party text reference", cells: "12.50||A&B & x<3 &copy|F",
	},
	{
		why: "XML has end tags, sections and comments",
		text: `<?xml version="1.0"?><?OFX OFXHEADER="200"?>` + ofx("<stmttrn><TRNAMT>-1,234.50</TRNAMT><!-- <MEMO> -->"+
			"<PAYEE><NAME><![CDATA[Ash <Ltd>]]></NAME></PAYEE><MEMO/></stmttrn>"),
		columns: "amount party text", cells: "-1234.50|Ash <Ltd>|",
	},
	{
		why: "the day is as written, and a time keeps its column",
		text: ofx("<STMTTRN><DTPOSTED>20240102233000[-5:EST]<TRNAMT>1</STMTTRN>" +
			"<STMTTRN><DTPOSTED>20240103000000.000<TRNAMT>1</STMTTRN>"),
		columns: "date DTPOSTED", cells: "2024-01-02|20240102233000[-5:EST] / 2024-01-03|",
	},
	{
		why: "an amount is in its CURRENCY, but not in its ORIGCURRENCY",
		text: ofx("<STMTTRN><TRNAMT>1<CURRENCY><CURSYM>EUR</CURRENCY></STMTTRN>" +
			"<STMTTRN><TRNAMT>1<ORIGCURRENCY><CURSYM>EUR</ORIGCURRENCY></STMTTRN>"),
		columns: "currency ORIGCURRENCY.CURSYM", cells: "EUR| / USD|EUR",
	},
	{
		why:     "the account of a transfer is not the statement's",
		text:    ofx("<STMTTRNP><TRNAMT>1<BANKACCTTO><ACCTID>B2</BANKACCTTO></STMTTRNP>"),
		columns: "account status BANKACCTTO.ACCTID", cells: "A1|pending|B2", noted: "not booked",
	},
	{
		why: "trades are rows, with the cash that they moved",
		text: "<OFX><INVSTMTRS><INVTRANLIST><BUYSTOCK><INVBUY><INVTRAN><FITID>T1<DTTRADE>20240102<DTSETTLE>20240104" +
			"</INVTRAN><UNITS>10<TOTAL>-505</INVBUY></BUYSTOCK><REINVEST><TOTAL>-7</REINVEST>" +
			"<INVBANKTRAN><STMTTRN><TRNAMT>9</STMTTRN></INVBANKTRAN></INVTRANLIST></INVSTMTRS></OFX>",
		columns: "trade value_date amount UNITS TOTAL", cells: "BUYSTOCK|2024-01-04|-505|10| / REINVEST||0||-7 / ||9||",
	},
	{
		why:     "an entry has no end",
		text:    ofx("<STMTTRN><TRNAMT>1\n<STMTTRN><TRNAMT>2</STMTTRN>"),
		refused: "f:3: the entry from line 2",
	},
	{why: "an entry has no amount", text: ofx("<STMTTRN><FITID>1\n</STMTTRN>"), refused: "f:2: the entry has no <TRNAMT>"},
	{why: "a failed download has no statement", text: "<OFX><SONRS><CODE>15500</SONRS></OFX>", refused: "no statement"},
	{why: "nesting has a limit", text: ofx(strings.Repeat("<A>", 100) + "</A></A>"), refused: "deeper than the limit"},
}

func TestOFX(t *testing.T) { OFX.try(t, ofxExamples) }

func FuzzOFX(f *testing.F) { OFX.fuzz(f, "march.ofx", ofxExamples) }

func TestDeclaredEncoding(t *testing.T) {
	for header, want := range map[string]string{
		"ENCODING:USASCII\nCHARSET:1252":   "windows-1252",
		"ENCODING:USASCII\nCHARSET:8859-1": "iso-8859-1",
		"ENCODING:USASCII\nCHARSET:NONE":   "",
		"ENCODING:UTF-8\nCHARSET:1252":     "",
	} {
		if got := DeclaredEncoding([]byte("OFXHEADER:100\n" + header + "\n<OFX>")); got != want {
			t.Errorf("%q declares %q, want %q", header, got, want)
		}
	}
}
