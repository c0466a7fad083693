package ui

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
)

// cleared returns lines of a bank and of a ledger that match by themselves.
func cleared(n int) (bank, ledger string) {
	var lines [2]strings.Builder
	for i := range n {
		day, amount := 2+i%20, fmt.Sprintf("%d.%d", 101+37*i, 10+i%89)
		fmt.Fprintf(&lines[0], "2026-03-%02d,TRANSFER INV%d,%s\n", day, 700_001+7*i, amount)
		fmt.Fprintf(&lines[1], "2026-03-%02d,Invoice %d,,%s\n", day, 700_001+7*i, amount)
	}
	return lines[0].String(), lines[1].String()
}

const (
	bankHeader, ledgerHeader = "Date,Details,Amount\n", "Posted,Name,Batch,Net\n"

	openInBank   = "2026-03-03,COUNTER CREDIT,500.00\n2026-03-10,CASH PAID IN,64.00\n2026-03-12,SERVICE CHARGE,-12.50\n"
	openInLedger = "2025-06-03,Zelkova,,300.00\n2025-11-03,Yew,,200.00\n2026-03-10,Aspen,,64.00\n2026-03-10,Beech,,64.00\n"
)

// openBooks starts the workbench as tieout bank.csv ledger.csv does, with or without --match.
func openBooks(t *testing.T, match bool, bank, ledger string) *driver {
	t.Helper()
	inFolder(t, "bank.csv", bank, "ledger.csv", ledger)
	j, err := job.FromFiles([]job.Argument{{Name: "bank", Path: "bank.csv"}, {Name: "ledger", Path: "ledger.csv"}})
	if err != nil {
		t.Fatal(err)
	}
	return drive(t, reconcile.Request{Job: j, AsOf: today, Overrides: job.Overrides{Match: match}}).settle()
}

func openMatched(t *testing.T, others int, bank, ledger string) *driver {
	t.Helper()
	inBank, inLedger := cleared(others)
	return openBooks(t, true, bankHeader+bank+inBank, ledgerHeader+ledger+inLedger)
}

func (d *driver) matchesFile() string { return d.review.Job.MatchesPath() }

func TestFromTwoFilesToAStatement(t *testing.T) {
	d := openMatched(t, 20, openInBank, openInLedger).
		shows("20 matches", "1 suggestion", "≈ bank:3 2026-03-10 64.00 CASH PAID IN", "but 1 other line", "1 of 2")
	d.press("S").shows("not yet explained").press("esc")
	d.press("c", "enter").shows("Matched bank:3 and", "5 open, 7 before", "Saved the job").hides("suggestion")
	d.wrote(d.review.Job.Path, "match:", "passes:").wrote(d.matchesFile(), "CASH PAID IN", "accepted: the same amount")

	d.press("g", " ", "right", "g", " ").shows("gap -200.00")
	d.press(" ").shows("ledger 2 rows 500.00", "✓ gap 0.00")
	d.press("m", "enter").shows("give a reason").press("banked late", "enter").shows("2 open, 5 before").hides("marked")
	d.press("a", "left", "a", "t", "not booked yet", "enter").shows("0 open", "2 explained")
	d.press("S").shows("RECONCILED: It adds up, with 2 explained items", "Remainder that nothing explains 0.00")
	d.press("e", "statement.md", "enter").wrote("statement.md", "SERVICE CHARGE", "not booked yet")
}

func TestRefusingAndUndoing(t *testing.T) {
	d := openMatched(t, 20, openInBank, openInLedger)
	d.press("x").shows("Parted bank:3 and", "21 matches").wrote(d.matchesFile(), "parted:")
	d.press("u").shows("Undid the refusal", "20 matches", "≈ bank:3")
	d.press("x", "f", "parted", "enter").shows("CASH PAID IN", "not a match", "x take back")
	d.press("x", "enter").shows("Took back 1 decision", "Nothing here").press("esc").shows("1 suggestion")
}

func TestBrowsingAndPartingMatches(t *testing.T) {
	d := openMatched(t, 20, "", "").shows("Every row has a partner")
	d.press("f").shows("reference: the same amount and reference 20").press("reference", "enter").shows("1 of 20")
	d.press("/", "700015", "enter").shows("1 of 1", "bank:4", "ledger:4")
	d.press("x", "two invoices", "enter").shows("2 open, 0 before").wrote(d.matchesFile(), "two invoices")
	d.press("esc", "esc").shows("INV700015", "No open row is like it")
	d.press("r").shows("2 open").press("u").shows("0 open")
}

func TestFindingOpenRows(t *testing.T) {
	d := openMatched(t, 20, openInBank, openInLedger).press("g", " ")
	d.press("/", "yew", "enter").shows("No row has that", "ledger 1 row 200.00").hides("Zelkova")
	d.press("esc", "esc").shows("Zelkova", "SERVICE CHARGE")
	d.press("Differences", "G", "m").shows("• bank:4 2026-03-12 -12.50 SERVICE CHARGE")
}

func TestARuleIsOfferedAsAPass(t *testing.T) {
	cases := []struct {
		name, bank, ledger, offer, pass string
		// marks are the keys that choose the first rows of both lists.
		marks []string
	}{
		{
			name:   "a longer window",
			bank:   "2026-05-0#,DEPOSIT,9#7#.3#\n",
			ledger: "2026-02-0#,Takings,,9#7#.3#\n",
			offer:  "the same amount within 6",
			pass:   "amount: {days: 6",
			marks:  []string{"right", "g", " ", "left", "g"},
		},
		{
			name:   "a grouping column",
			bank:   "2026-03-0#,DEPOSIT,9#7#.3#\n",
			ledger: "2026-03-0#,Till one,B#,9#00.00\n2026-03-0#,Till two,B#,7#.3#\n",
			offer:  `lines grouped by "Batch"`,
			pass:   "group: {by: {ledger: [Batch]}",
			marks:  []string{"right", "g", " ", " ", "left", "g"},
		},
		{
			name:   "a larger gap",
			bank:   "2026-03-0#,WIRE 88#21#,1#5.00\n",
			ledger: "2026-03-0#,Order 88#21#,,1#5.00\n",
			offer:  "a gap of at most 30",
			pass:   "gap: {at_most: 30",
			marks:  []string{"right", "g", " ", "left", "g"},
		},
	}
	const rules = "sources: {bank: bank.csv, ledger: ledger.csv}\nmatch:\n  sources:\n" +
		"    bank: {amount: Amount, date: Date, text: [Details]}\n" +
		"    ledger: {amount: Net, date: Posted, text: [Name]}\n  passes: [reference, amount]\n"
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			bank, ledger := cleared(200)
			for n := 2; n <= 5; n++ {
				line := c.ledger
				if c.name == "a larger gap" {
					line = strings.Replace(line, "1#5", fmt.Sprint(135+10*n), 1)
				}
				bank += strings.ReplaceAll(c.bank, "#", fmt.Sprint(n))
				ledger += strings.ReplaceAll(line, "#", fmt.Sprint(n))
			}
			d := openJob(t, rules, "bank.csv", bankHeader+bank, "ledger.csv", ledgerHeader+ledger)
			for range 3 {
				d.hides("add as a pass").press(c.marks...).press("m", "by hand", "enter")
			}
			d.shows(c.offer).press("w").shows("It makes 1 match more")
			d.press("enter").shows("Every row has a partner").hides("add as a pass").wrote("j.tieout.yaml", c.pass)
		})
	}
}

const (
	bondsOfA = "isin,cusip,name,coupon\nXS01,111,Alpha,1\nXS02,222,Beta,2\nXS03,333,Gamma,3\n" +
		"XS04,444,Delta,4\nXS05,555,Epsilon,5\n"
	renumbered = "Q1,71,Kappa Rail,6\nQ2,72,Lambda Gas,7\nQ3,73,Sigma Oil,8\nQ4,74,Omega Air,9\n"
)

func TestRowsThatAKeyLeftUnpaired(t *testing.T) {
	d := open(t, "isin", bondsOfA+"xs-77,777,Zeta,6\n", bondsOfA+"XS77,777,Zeta,6.5\n").
		press("Matches").
		shows("1 suggestion", "equal in isin, but for case", "P matches them in every run")
	d.press("enter").shows("Every row has a partner", "1 other difference is open")
	d.press("Differences").shows("coupon", "6.5")
	if strings.Contains(file(d.review.Job.Path), "match:") {
		t.Error("a match by hand turned matching on")
	}
}

func TestAnEqualColumnIsOffered(t *testing.T) {
	other := strings.NewReplacer("Q", "W", "a ", "a-Z ").Replace(renumbered)
	d := open(t, "isin", bondsOfA+renumbered, bondsOfA+other).press("Matches")
	for range 3 {
		d.press("right", "g", " ", "left", "g", "m", "renumbered", "enter")
	}
	d.shows(`3 by hand: equal "cusip"`).press("w", "cusip", "enter").shows("It makes 1 match more")
	d.press("enter").shows("Every row has a partner").wrote(d.review.Job.Path, "equal: {columns:")
}

func TestMatchingThreeSources(t *testing.T) {
	d := open(t, "isin", bondsOfA+"A7,777,Zeta,6\n", bondsOfA+"B7,777,Zeta,6\n", bondsOfA+"C7,777,Zeta,6\n")
	d.press("Matches", "enter").shows("2 open, 3 before", "also in")
	d.press("enter").shows("0 open", "Every row has a partner")
	if n := strings.Count(file(d.matchesFile()), "matched:"); n != 1 {
		t.Errorf("the three rows are in %d entries, want 1", n)
	}
	d.press("u", "u").shows("3 open")
}

func TestMatchesInOneOfManyTables(t *testing.T) {
	d := openJob(t, "sources: {a: a, b: b}\nkey: [isin]\n",
		"a/bonds.csv", bondsOfA+"xs-77,777,Zeta,6\n", "b/bonds.csv", bondsOfA+"XS77,777,Zeta,6\n",
		"a/notes.csv", bondsOfA, "b/notes.csv", bondsOfA)
	d.press("enter", "Matches", "enter").shows("0 open").wrote("j.matches.yaml", "table: bonds")
	d.press("esc").shows("1 Tables", "0 open").press("u").shows("2 open")
}

func TestAMatchWaitsForApproval(t *testing.T) {
	d := openJob(t, "sources: {a: a.csv, b: b.csv}\nkey: [isin]\napproval: required\n",
		"a.csv", bondsOfA+"xs-77,777,Zeta,6\n", "b.csv", bondsOfA+"XS77,777,Zeta,6\n")
	d.press("Matches", "enter").shows("it waits for approval", "Its match waits", "2 open").hides("suggestion")
	d.press("m").shows("Not matched", "waits for").press("esc")
	d.session.Author = "checker"
	d.press("8").shows("xs-77").press("o", "y").shows("0 open")
}

func TestQuickKeysAmongManyRows(t *testing.T) {
	var bank, ledger string
	for n := range 6 {
		bank += fmt.Sprintf("2026-03-1%d,CASH,%d0.00\n", n, n+1)
		ledger += fmt.Sprintf("2026-03-1%d,Aspen,,%d0.00\n2026-03-1%[1]d,Beech,,%[2]d0.00\n", n, n+1)
	}
	d := openMatched(t, 10_500, bank, ledger).shows("6 suggestions")
	d.burst("enter", "enter", "s", "enter").shows("3 suggestions", "≈ bank:6 ")
	d.settle().shows("3 suggestions", "≈ bank:6 ", "12 open").hides("Saving")
	d.burst("u", "enter", "u", "u").settle().shows("5 suggestions", "≈ bank:3 ")
	d.press("O").shows("Accept 5 suggestions?", "5 of them may be wrong").press("y").shows("6 open")
}

func TestMatchingIsOffered(t *testing.T) {
	bank, ledger := cleared(20)
	t.Run("no shared column", func(t *testing.T) {
		openBooks(t, false, bankHeader+bank, ledgerHeader+ledger).shows("P match instead").press("P").shows("20 matches")
	})
	t.Run("few rows pair", func(t *testing.T) {
		d := openBooks(
			t,
			false,
			"Date,Text,Amount\n"+bank,
			"Posted,Text,Batch,Net\n"+ledger,
		).shows("P pairs them by matching")
		d.press("P").shows("20 matches", "0 open").wrote(d.review.Job.Path, "match:")
		d.press("u").shows("P pairs them by matching")
	})
}

func TestTheAmountIsAskedFor(t *testing.T) {
	bank, ledger := "Date,Details,Amount,Net\n", ledgerHeader
	for n := range 20 {
		bank += fmt.Sprintf("2026-03-%02d,PAYMENT,%d.%d,%d.%d\n", n+2, 100+37*n, 11+n, 900+13*n, 41+n)
		ledger += fmt.Sprintf("2026-03-%02d,Receipt,,%d.%d\n", n+2, 5000+41*n, 71+n)
	}
	d := openBooks(t, true, bank, ledger).shows("Which is the amount in bank?")
	d.press("Net", "enter").shows("40 rows without a partner", "900.41")
}

func TestARowThatStatesABalanceIsNoMatch(t *testing.T) {
	const text = "sources: {a: a.csv, b: b.csv}\nmatch: {amount: amount, date: date, text: [text]}\n"
	const rows = "date,text,amount\n2026-03-02,Opening balance,100.00\n2026-03-02,Acme 4471,13.25\n"
	openJob(t, text, "a.csv", rows, "b.csv", rows+"2026-03-02,Fee,-2.00\n").press("Matches").shows("= 1 match 1 row")
}
