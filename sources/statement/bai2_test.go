package statement

import (
	"strings"
	"testing"
)

func bai2(currency string, records ...string) string {
	return "01,B,C,240103,0600,1,,,2/\n02,C,B,1,240102,,,2/\n03,A1," + currency + "/\n" +
		strings.Join(records, "\n") + "\n49,100,3/\n98,100,1,5/\n99,100,1,7/\n"
}

var baiExamples = []example{
	{why: "dollars are the default", text: bai2("", "16,475,100/"), columns: "amount currency", cells: "-1.00|USD"},
	{why: "yen have no decimals", text: bai2("JPY", "16,195,100,,,,/"), columns: "amount", cells: "100"},
	{why: "dinars have three", text: bai2("KWD", "16,195,100,,,,/"), columns: "amount", cells: "0.100"},
	{
		why:     "text has slashes and commas, and goes on",
		text:    bai2("", "16,195,100,0,B1,A/B,Bill 12/16,2023 and 1/88, paid/", "88,in full", "on time"),
		columns: "reference value_date text", cells: "A/B|2024-01-02|Bill 12/16,2023 and 1/88, paid in full on time",
	},
	{
		why:     "fields go on too",
		text:    bai2("", "16,195,100,D,2,0,40/", "88,1,60,B1,0000/", "88,Text"),
		columns: "funds reference text", cells: "D 2 0 40 1 60|B1|Text",
	},
	{
		why:     "all records are on one line",
		text:    strings.ReplaceAll(bai2("", "16,195,60,,,,a/b 1/", "88,c/", "16,495,40,,,,d    "), "\n", ""),
		columns: "amount text", cells: "0.60|a/b 1 c / -0.40|d",
	},
	{
		why:     "a code may have no direction, or no money",
		text:    bai2("", "16,901,100,,,,/", "16,890,,,,,Notice/", "16,552,0,,,,/", "16,930,5,,,,/"),
		columns: "amount amount_as_written reversal", cells: "|100| / 0|| / 0.00||true / 0.05||",
		noted: "901 is neither a credit nor a debit",
	},
	{
		why:   "an entry is lost",
		text:  bai2("", "16,195,60,,,,/"),
		noted: "add up to 60, but its trailer has the control total 100",
	},
	{
		why:   "balances may follow in a continuation",
		text:  bai2("GBP,010,-50,,", "88,015,+50,,/", "16,195,100,,,,/"),
		noted: "opens at -0.50 GBP on 2024-01-02 and closes at 0.50 GBP",
	},
	{
		why:     "an account is cut short",
		text:    bai2("", "03,A2,/"),
		refused: "f:4: a record 03 comes before the account trailer",
	},
	{why: "an amount is damaged", text: bai2("", "16,195,1O0,,,,/"), refused: `f:4: "1O0" is not an amount`},
}

func TestBAI2(t *testing.T) { BAI2.try(t, baiExamples) }

func FuzzBAI2(f *testing.F) { BAI2.fuzz(f, "march.bai", baiExamples) }
