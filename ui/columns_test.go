package ui

import (
	"testing"
)

const twoSources = "# Ours against theirs.\nkey: [id] # as agreed\nsources:\n  ours: a.csv\n  theirs: b.csv\n"

func onColumns(t *testing.T, ours, theirs string) *driver {
	t.Helper()
	return openJob(t, twoSources, "a.csv", ours, "b.csv", theirs).press("Columns")
}

func TestColumnFigures(t *testing.T) {
	d := onColumns(t, legacy, replica).shows("# id key", "• amount ━━×××××··· 33.33% 25.00% 2")
	d.press("1", "tx", "enter", "Columns", "/amount", "enter", "i")
	d.shows("1 equal × 2 different (1 open) · 1 not compared", "total 1,352.50 2,065.51", "gap +713.01", "open +713.00",
		"in unpaired rows -7.00", "explained +0.01")
	d.press("esc", "enter").shows("open · column amount", "› • 2 amount", "1 of 1")
	d.press("Columns", "esc", "s", "most", "enter").shows("› • client", "most open first")
}

func TestColumnEdits(t *testing.T) {
	const ours = "id,name,amount,code\n1,Acme,1.00,1.1\n2,Bolt,2.00,2\n"
	const theirs = "id,name,amount,code\n1,ACME,1.01,1.10\n2,Bolt,2.50,2\n"
	for _, c := range []struct {
		why              string
		keys             []string
		preview, written string
		open             int
	}{
		{"ignoring takes a column out of both rates", []string{"jjx"}, "after 1 0 2 75.00% 75.00%", "ignore: [amount]", 1},
		{"marked columns go together", []string{"j  x"}, "after 0 0 2", "ignore: [name, amount]", 0},
		{"a tolerance covers only the small gap", []string{"jjt", "0.01"}, "after 2 0 2", "amount: {tolerance: 0.01}", 2},
		{"as text 1.10 is not 1.1", []string{"GT"}, "after 4 0 2", "code: {type: text}", 4},
		{"case may differ", []string{"jC"}, "after 2 0 2", "name: {ignore_case: true}", 2},
		{"a worse key pairs fewer rows", []string{"K", "name"}, "after 3 0 1", "key: [name] # as agreed", 3},
		{"a key may grow", []string{"K", "tab", "co"}, "after 3 0 2", "key: [id, code]", 3},
	} {
		t.Run(c.why, func(t *testing.T) {
			d := onColumns(t, ours, theirs).press(c.keys...).shows("now 3 0 2 50.00% 50.00%", c.preview)
			if file("j.tieout.yaml") != twoSources {
				t.Error("the preview changed the job")
			}
			d.press("enter").wrote("j.tieout.yaml", c.written, "# Ours against theirs.")
			if d.review.Outcome.Open != c.open {
				t.Errorf("%d are open, want %d", d.review.Outcome.Open, c.open)
			}
			d.press("u").shows("3 open")
			if file("j.tieout.yaml") != twoSources {
				t.Errorf("undo left the job as:\n%s", file("j.tieout.yaml"))
			}
		})
	}
}

func TestColumnEditsThatAreRefused(t *testing.T) {
	d := onColumns(t, legacy, replica).press("x").shows(`"id" is part of the key`)
	d.press("jjt", "abc", "enter").
		shows("is not an amount").
		press("esc", "K", "cleint", "enter").
		shows(`did you mean "client"?`).
		press("esc")
	d.review.Request.Overrides.Key = []string{"id"}
	d.press("K", "client", "enter").shows("a flag on the command line overrules this").press("esc")

	d.press("t", "1")
	write(t, "j.tieout.yaml", twoSources+"# a colleague was here\n")
	d.press("enter").shows("the job was changed").wrote("j.tieout.yaml", "a colleague")
}

func TestColumnEditTypedAheadSavesTheJob(t *testing.T) {
	d := begin(t, "id", legacy, replica).burst("Columns", "jjt0.01\rjx\r").settle()
	d.wrote("a-vs-b.tieout.yaml", "amount: {tolerance: 0.01}", "ignore: [status]").shows("3 open")
}

func TestMapping(t *testing.T) {
	const ours = "id,coupon,owner\n1,4.25,Ann\n2,3.5,Bob\n3,1.75,Cy\n"
	const theirs = "id,zz,x9,extra\n1,Ann,4.25,a\n2,Bob,3.5,b\n3,Cy,1.75,c\n"
	d := onColumns(t, ours, theirs).
		press("m").
		shows(`Every source has "id"`).
		press("j").
		shows("not in theirs", "maybe x9: the same values")
	d.press("m").
		shows("› theirs x9 the same values", "extra").
		press("enter").
		shows("theirs: x9 → coupon", "now 5", "after 3")
	d.press("enter").wrote("j.tieout.yaml", "x9: coupon").shows("› = coupon")
	d.press("u", "M").
		shows("Map 2 columns", "zz → owner").
		press("enter").
		wrote("j.tieout.yaml", "zz: owner", "x9: coupon").
		shows("1 open")
}

func TestTotalsHaveTheDecimalsOfTheReports(t *testing.T) {
	d := openJob(t, twoSources, "a.csv", "id,n\n1,1010.5\n2,21\n", "b.csv", "id,n\n1,1011\n2,21\n")
	d.press("Columns", "j").shows("total 1,031.50 1,032.00", "gap +0.50")
}
