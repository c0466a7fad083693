package ui

import "testing"

const ruled = `key: [id]
sources:
  ours:
    path: a.csv
    rules:
      - where: status != "DRAFT"
      - when: blank(amount)
        reject: no amount
      - set: {status: lower(status)}
  theirs: b.csv
`

func openRuled(t *testing.T) *driver {
	t.Helper()
	return openJob(t, ruled,
		"a.csv", "id,amount,status\n1,1.5,PAID\n2,2.5,DRAFT\n3,,PAID\n4,4.5,LATE\n",
		"b.csv", "Monthly export\n\nid;amount;status\n1;1,5;paid\n2;2,5;draft\n4;4,5;lost\n")
}

func TestSourcesAccountForEveryRow(t *testing.T) {
	d := openRuled(t).
		press("Sources").
		shows("› ! ours a.csv 2 1 1 1", "where line 6 4 1 3", "reject line 7 3 1 2", "a.csv:4 no amount")
	d.press("j").shows("numbers as in 1.234,50", "Monthly export").press("x").shows("No row is rejected by theirs")
	d.press("o").shows("only in theirs", "› • 2 (row)", "1 of 1").press("Sources", "kx").shows("› • 3 (rejected)")
}

func TestTrace(t *testing.T) {
	d := openRuled(t).
		shows("› • 2 (row)").
		press("T").
		shows("2 through the rules", "ours a.csv:3", "✗ filtered out").
		press("esc")
	d.press("Sources", "T", "4", "enter").shows("status LATE → late", "result id 4 amount 4.5 status late").press("esc")
	d.press("T", "9", "enter").shows(`no row of source "ours" has id "9"`).press("esc", "jT").shows("theirs has no rules")
}

const vendors = "key: [id]\nsources: {a: a.csv, b: b.csv, c: c.csv}\n" +
	"golden: {prefer: [c], columns: {price: majority}}\n"

func openVendors(t *testing.T) *driver {
	t.Helper()
	return openJob(t, vendors, "a.csv", "id,price\n1,10\n2,20\n3,30\n", "b.csv", "id,price\n1,10\n2,21\n3,30\n", "c.csv",
		"id,price\n1,11\n2,22\n3,30\n")
}

func TestGoldenChoice(t *testing.T) {
	const choices = "j.choices.yaml"
	d := openVendors(t).shows("★ 10", "Golden 10 from a, majority")
	d.press("b", "left", "left", "enter").shows("needs a reason").press("phoned the desk", "enter")
	d.shows("Golden 11 from c, chosen: phoned the desk", "2 open").wrote(choices, "source: c")
	d.press("b", "right", "tab", "10.5", "enter").shows("Golden 10.5 from an analyst")
	d.press("u").shows("Golden 11 from c").press("b", "t", "enter").shows("Golden 10 from a, majority").press("u")

	write(t, "c.csv", "id,price\n1,12\n2,22\n3,30\n")
	d.press("r").shows("Golden 10 from a, majority; ↺ the values changed")
}

func TestGoldenRecord(t *testing.T) {
	d := openVendors(t).press("Sources", "b").shows("golden record", "1 of 3", "≠ price 10 a majority")
	d.press("G").shows("price 30 c majority").press("enter").shows("The sources agree on this row")
	d.press("f", "flagged", "enter").shows("› ! 2", "1 of 1", "22 c ! preferred, as nothing decided")
	d.press("enter").
		shows("key 2", "› • 2 price").
		press("b", "left", "tab", "why", "enter", "Sources").
		shows("Nothing here")
	d.press("f", "chosen", "enter").shows("≠ price 21 b chosen").press("esc").shows("3 sources")
}
