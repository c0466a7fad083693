package ui

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/jobs/demo"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
)

func (d *driver) jobFile() string {
	d.Helper()
	text, err := os.ReadFile(d.review.Job.Path)
	if err != nil {
		d.Fatal(err)
	}
	return string(text)
}

func TestTheDemoIsSixCauses(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	path, err := demo.Create("replica", "")
	if err != nil {
		t.Fatal(err)
	}
	j, err := job.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	d := drive(t, reconcile.Request{Job: j, AsOf: today}).settle()
	if n := d.review.Outcome.Open; n < 4000 {
		t.Fatalf("the demo has only %d differences", n)
	}
	pressed := 0
	press := func(keys ...string) *driver { pressed += len(keys); return d.press(keys...) }
	press("2").shows("6 patterns", "commission Rounding, by 0.01 at most", "invoice Empty in replica: status=SCHEDULED",
		"due_on 1 day earlier in replica", "cost_centre Leading zeros lost in replica",
		`status "PENDING" → "BILLED" in replica`, "(rows) Missing from replica: status=CANCELLED")

	press("w", "right").shows("commission: {tolerance: 0.01}", "Just these")
	press("enter")
	for _, formula := range []string{"blank(replica)", "add_days(legacy, -1)", `trim_left(legacy, "0")`} {
		press("w").shows("Just these")
		press("enter")
		if !strings.Contains(d.jobFile(), formula) {
			t.Fatalf("no %s in\n%s", formula, d.jobFile())
		}
	}
	for range 2 {
		press("t").press("a reason")
		press("enter")
	}
	d.shows("nothing is open")
	if d.review.Outcome.Open != 0 || pressed >= 40 || !strings.Contains(d.jobFile(), "# Each system stamps") {
		t.Errorf("%d open after %d keys, with the job\n%s", d.review.Outcome.Open, pressed, d.jobFile())
	}
}

const (
	ledger = "id,amount,state\n1,5,NEW\n2,7,NEW\n3,9,NEW\n4,1000,SENT\n"
	bank   = "id,amount,state\n1,-5,SENT\n2,-7,SENT\n3,9,SENT\n4,17,SENT\n"
)

func TestRankingAndBrowsingPatterns(t *testing.T) {
	d := open(t, "id", ledger, bank).
		press("Patterns").
		shows(`› • 3 state "NEW" → "SENT" in right`, "2 amount Sign flipped in right 24.00")
	d.press("s").shows("by money", "› • 1 amount No common cause 983.00")
	d.press("/sign", "enter").hides("No common cause").shows("1 5 -5 -10")
	d.press("enter").shows("open · amount: Sign flipped in right", "1 of 2").hides("4 amount")
}

func TestTaggingPatterns(t *testing.T) {
	// The keys arrive before the patterns are found.
	d := begin(t, "id", ledger, bank).
		burst("Patterns", "jtwhy\r").
		settle().
		saved("1 amount|pinned|SIGN_FLIP|why", "2 amount|pinned|SIGN_FLIP|why")
	d.shows("› • 1 amount No common cause", "✓ 2 amount Sign").press("u").saved().shows("› • 2 amount Sign")
	d.press("t", "all", "tab", "tab", "left").
		shows("Covers 2 differences", "One entry").
		press("enter").
		shows("Tagged 2 differences")
	if entries := d.review.Entries; len(entries) != 1 || !strings.Contains(entries[0].When, "right == -left") {
		t.Fatalf("the list has %+v", entries)
	}
	d.press("a", "t").shows("Tag 4 differences").press("rest", "enter").shows("nothing is open")
}

func TestARuleThatCoversMoreMustBeSeen(t *testing.T) {
	d := open(t, "id", ledger, bank).
		press("Patterns", "w", "right").
		shows("+ SENT: NEW", "! It makes 1 new difference").
		press("esc")
	d.press("j", "w").
		burst("right", "enter").
		settle().
		shows("was not saved", "+ ignore: [amount]", "Covers 3 differences", "1 of them is not of this pattern")
	if d.review.Job.Path != "" {
		t.Fatal("the job was written")
	}
	d.press("enter").hides("Sign flipped").press("u").shows("Sign flipped")
	if strings.Contains(d.jobFile(), "[amount]") {
		t.Errorf("undo left\n%s", d.jobFile())
	}
}

func TestNearKeys(t *testing.T) {
	d := open(t, "id", "id,v\nab,1\ncd,2\nef,3\nw,0\nx,0\ny,0\n", "id,v\nAB,1\nCD,2\nEF,4\nw,0\nx,0\ny,0\n").
		press("Patterns").
		shows("Keys differ in letter case", "3 likely pairs")
	d.press("w").shows("Paired, they show 1 new difference").press("enter", "r").shows("1 open").hides("likely")
	d.press("u").shows("3 likely pairs")
}

func TestPairingAPatternOnMatches(t *testing.T) {
	const paired = "u,0\nw,0\nx,0\ny,0\nz,0\n"
	d := open(t, "id", "id,v\nab,1\ncd,2\nef,3\n007,8\n"+paired, "id,v\nAB,1\nCD,2\nEF,4\n7,8\n"+paired).
		press("Patterns").
		shows("3 likely pairs", "p pair")
	d.press("p").shows("O accepts all the marked pairs").press("enter", "Patterns").shows("2 likely pairs")
	d.press("g", "p", "O").shows("Accept 2 suggestions").press("y", "Patterns").shows("leading zeros").hides("letter case")
	if strings.Contains(d.jobFile(), "decode") {
		t.Errorf("the job is\n%s", d.jobFile())
	}
}

func TestABetterKey(t *testing.T) {
	d := open(t, "line", "line,isin,v\n1,XS1,5\n2,XS2,6\n3,XS3,7\n", "line,isin,v\n3,XS3,7\n4,XS2,6\n5,XS1,8\n")
	d.shows("The key or the grain looks wrong: 1 of 3 rows in left pairs", "B switches to isin, which pairs 3 rows")
	if notes := d.review.AllNotes(); len(notes) != 1 || notes[0].Cause != review.FewPairedCause {
		t.Errorf("the command line is told %q", notes)
	}
	d.press("B").hides("looks wrong")
	if !strings.Contains(d.jobFile(), "key: [isin]") {
		t.Errorf("the job is\n%s", d.jobFile())
	}
	d.press("u").shows("B switches to isin")
}

func TestTheSearchForPatternsHoldsNoKey(t *testing.T) {
	open(t, "id", ledger, bank).burst("Patterns").shows("Looking for causes").burst("1").shows("› • 1 amount")
}

// BenchmarkPatterns times the Patterns screen with a million differences.
func BenchmarkPatterns(b *testing.B) {
	d := million(b).press("Patterns")
	b.Run("frame", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			d.burst("jk"[i%2:][:1])
		}
	})
	b.Run("preview a rule", func(b *testing.B) {
		for b.Loop() {
			d.press("g", "w").shows("Just these").press("esc")
		}
	})
}

// BenchmarkPinning times a tag that adds an entry for each difference, and its undo.
func BenchmarkPinning(b *testing.B) {
	for _, n := range []int{5000, 50_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			var left, right strings.Builder
			for i := range n {
				fmt.Fprintf(&left, "%d,%d.5\n", i, i)
				fmt.Fprintf(&right, "%d,-%d.5\n", i, i)
			}
			d := open(b, "id", "id,v\n"+left.String(), "id,v\n"+right.String()).press("Patterns")
			for b.Loop() {
				d.press("twhy", "enter").shows("nothing is open")
				b.StopTimer()
				d.press("u")
				b.StartTimer()
			}
		})
	}
}

func TestTheRuleForATimeInATitleIsWrittenAsOffered(t *testing.T) {
	const rows = "id,a,b\n1,2,3\n"
	d := open(t, "id", "Printed 08:00\n"+rows, "Printed 09:00\n"+rows).press("Patterns")
	d.press("w").shows("Just these")
	d.press("enter")
	if text := d.jobFile(); !strings.Contains(text, "TIMING") || strings.Contains(text, "cap:") {
		t.Errorf("want a rule with no cap:\n%s", text)
	}
}

func TestARuleForMissingRowsMustNotFitPairedOnes(t *testing.T) {
	const kept = "id,cancelled\n4,N\n5,N\n6,N\n7,N\n"
	d := open(t, "id", kept+"1,N\n2,N\n3,N\n", kept).press("Patterns")
	d.press("w").shows("No rule: a rule on cancelled=N would also explain the loss of 4 paired rows")
	d.press("t", "lost", "tab", "tab", "right", "right").shows("the loss of 4 paired rows")

	d = open(t, "id", kept+"1,Y\n2,Y\n3,Y\n", kept).press("Patterns")
	d.press("w").shows("Just these", "cap: 6")
	d.press("tab", "tab", "tab", "tab", "30d", "enter")
	if text := d.jobFile(); !strings.Contains(text, "cap: 6\n") || !strings.Contains(text, "expires: ") {
		t.Errorf("the rule lacks its cap or its expiry:\n%s", text)
	}
}
