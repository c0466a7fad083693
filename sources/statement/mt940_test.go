package statement

import (
	"strings"
	"testing"
)

func mt940(entries ...string) string {
	return ":20:S\n:25:A1\n:28C:1\n:60F:C231230EUR0,\n" + strings.Join(entries, "\n") + "\n:62F:D240102EUR1,\n-\n"
}

const (
	oneOut   = ":61:240102D1,NTRFNONREF"
	mt942Top = ":20:S\n:25:A1\n:28C:1\n:34F:CHF0,\n:13D:2401021200+0100\n:61:240102ED1,NTRFR1\n"
)

var mtExamples = []example{
	{
		why:     "a reversed credit is money out, and the R of CR is a funds code",
		text:    mt940(":61:240102RC5,NTRFA", ":61:240102RDR2,5NTRFB", ":61:240102CR1,5NTRFC", ":61:240102D0,NTRFD"),
		columns: "amount reversal funds_code", cells: "-5|true| / 2.5|true|R / 1.5||R / 0||",
	},
	{
		why:     "the day of booking may be in the year before or after",
		text:    mt940(":61:2401021229D1,NTRFA", ":61:2312310102D0,NTRFB", ":61:240102    D0,NTRFC"),
		columns: "date value_date", cells: "2023-12-29|2024-01-02 / 2024-01-02|2023-12-31 / 2024-01-02|2024-01-02",
	},
	{
		why:     "30 February is the month's last day, and is kept",
		text:    mt940(":61:2302300301D1,NTRFA"),
		columns: "date value_date dates_as_written", cells: "2023-03-01|2023-02-28|230230 0301",
	},
	{why: "no bank counts a 13th month", text: mt940(":61:231301D1,NTRFA"), refused: `f:5: "1301" is not a month`},
	{
		why: "German subfields are cut anywhere",
		text: mt940(oneOut, ":86:177?00SEPA?20EREF+E1?21MREF+M1?22SVWZ+Why? Rent for the mont?2\n3h of May?31DE89"+
			"?32Ash Holdings and Investment?33s Ltd"),
		columns: "reference party party_account text",
		cells:   "E1|Ash Holdings and Investments Ltd|DE89|Why? Rent for the month of May",
	},
	{
		why: "Dutch banks name the other side in three ways",
		text: mt940(oneOut, ":86:/EREF/E1//CNTP/NL1/INGBNL2A/Ash Ltd///REMI/USTD//Bill 1/2/",
			oneOut, ":86:/ORDP//NAME/Us/BENM//NAME/Elm p\nlc/REMI/Rent/EREF/NOTPROVIDED",
			oneOut, ":86:/TRTP/SEPA/IBAN/NL2/NAME/Oak SA"),
		columns: "reference party party_account text", cells: "E1|Ash Ltd|NL1|Bill 1/2 / |Elm plc||Rent / |Oak SA|NL2|SEPA",
	},
	{
		why:     "lines of text may look like a field or an end",
		text:    mt940(oneOut, ":86:Paid at 12", ":20:15 by card", "-", ":86:more"),
		columns: "text", cells: "Paid at 12 :20:15 by card - more",
	},
	{
		why:     "a full line is cut within a word",
		text:    mt940(oneOut, ":86:"+strings.Repeat("a", 65), "b", "c"),
		columns: "text", cells: strings.Repeat("a", 65) + "b c",
	},
	{
		why:     "an entry keeps fields that the standard lacks",
		text:    mt940(oneOut+"//B1\nFee", ":NS:15Ash", ":99:x"),
		columns: "reference party text tag_NS tag_99", cells: "B1|Ash|Fee|15Ash|x",
	},
	{
		why: "statements follow each other with any line ends",
		text: strings.ReplaceAll(
			mt940(oneOut)+strings.Replace(mt940(oneOut), "A1", "B2 EUR", 1)+mt940(oneOut),
			"\n",
			"\r",
		),
		columns: "account statement",
		cells:   "A1| / B2| / A1|2",
		noted:   `account "B2" opens at 0 EUR on 2023-12-30 and closes at -1 EUR on 2024-01-02`,
	},
	{why: "an entry is lost", text: mt940(), noted: "come to 0, but the closing balance is -1"},
	{why: "a page is lost", text: strings.Replace(mt940(oneOut), "62F", "62M", 1), noted: "a page is to follow"},
	{
		why:     "the first statement is cut short",
		text:    ":20:S\n:25:A\n:60F:C240101EUR0,\n" + mt940(oneOut),
		refused: "f:4: the statement from line 1 has no closing balance",
	},
	{why: "a legacy encoding is never guessed", text: mt940(oneOut, ":86:f\xfcr"), refused: "f:6: this is not UTF-8"},
	{
		why:     "a report has expected entries and no balances",
		text:    mt942Top + ":90D:1CHF1,\n:86:about the report\n",
		columns: "amount currency status text", cells: "-1|CHF|pending|",
	},
	{why: "nothing shows that a report is whole", text: mt942Top, noted: "may be cut short"},
	{why: "a report's totals count more", text: mt942Top + ":90D:2CHF2,\n-", noted: "count 2, but it has 1 entry"},
}

func TestMT940(t *testing.T) { MT940.try(t, mtExamples) }

func FuzzMT940(f *testing.F) { MT940.fuzz(f, "march.sta", mtExamples) }
