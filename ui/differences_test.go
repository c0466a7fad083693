package ui

import (
	"fmt"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/sources"
	"github.com/tieout-dev/tieout/suppress"
)

func TestFirstFrame(t *testing.T) {
	open(t, "id", legacy, replica).shows(
		"left a.csv 4", "right b.csv 3", "paired 55.56% overall 41.67%", "5 open",
		"› • 1 amount 1250.00 1250.01", "• 4 (row) present missing",
		"left a.csv:2 right b.csv:2", "≠ amount 1250.00 1250.01 +0.01", "client Araújo S.A. Araújo S.A.",
		"t tag", "e export", "? help q quit")
}

func TestMoving(t *testing.T) {
	d := open(t, "id", legacy, replica)
	d.press("jj").shows("› • 2 amount", "3 of 5").press("G").shows("› • 4 (row)", "✗ missing")
	d.press("g", "l").shows("› • 2 amount").press("h").shows("› • 1 amount")
	d.send(tea.MouseMsg{X: 9, Y: 7, Button: tea.MouseButtonLeft})
	d.shows("› • 3 client")
	d.send(tea.MouseMsg{X: 9, Y: 7, Button: tea.MouseButtonWheelUp})
	d.shows("› • 1 amount")
	d.send(tea.MouseMsg{X: d.frame.tabEnds[len(d.screens)-1] - 2, Y: 1, Button: tea.MouseButtonLeft})
	d.settle().shows("1 row without a partner").press("tab").shows("› • 1 amount")
}

func TestTagAndUndo(t *testing.T) {
	d := open(t, "id", legacy, replica)
	d.press("t").shows("Covers 1 difference", `while left is "1250.00" and right is "1250.01"`)
	d.press("enter").shows("give a reason")
	d.press("rounds up", "enter").saved("1 amount|pinned|KNOWN|rounds up")
	d.shows("› • 1 status", "4 open ✓ 1 explained", "Saved the job a-vs-b.tieout.yaml", "✓ amount")
	d.press("u").saved().shows("› • 1 amount", "5 open", "Undid the tag")
	d.press("u").shows("nothing to undo")
}

func TestTagFields(t *testing.T) {
	for _, c := range []struct {
		why         string
		keys        []string
		saved, want string
	}{
		{"a verdict is free text", []string{"tab", "late feed"}, "1 amount|pinned|LATE_FEED|x", "4 open"},
		{
			"half a name must not explain away what was meant to stay open",
			[]string{"tab", "inv"}, "1 amount|pinned|INVESTIGATING|x", "? 1 amount",
		},
		{"the arrows offer verdicts", []string{"tab", "right", "right"}, "1 amount|pinned|THEIR_BUG|x", "4 open"},
		{"any value", []string{"tab", "tab", "right"}, "1 amount|any-value|KNOWN|x", "4 open"},
		{
			"a pattern takes the whole column",
			[]string{"tab", "tab", "left"}, "* amount|pattern|KNOWN|x", "Tagged 2 differences",
		},
	} {
		t.Run(c.why, func(t *testing.T) {
			open(t, "id", legacy, replica).
				press("tx").
				press(c.keys...).
				press("enter").
				saved(c.saved).
				shows(c.want, "› • 1 status")
		})
	}
}

func TestPatternIsPreviewedAndCanBeRetagged(t *testing.T) {
	d := open(t, "id", legacy, replica).
		press("tx", "tab", "inv", "tab", "left").
		shows("Covers 2 differences", "stays open")
	d.press("enter", "g", "tsolved", "tab", "kno", "tab", "left", "enter").
		saved("* amount|pattern|KNOWN|solved").
		shows("3 open")
}

func TestExpiry(t *testing.T) {
	d := open(t, "id", legacy, replica).press("tx", "up", "soon", "enter").shows(`"soon" is not a date`)
	d.press("ctrl+u", "2020-01-01", "enter").shows("would not apply")
	d.press("ctrl+u", "30d", "enter", "f", "explained", "enter").shows("ana 2027-03-01, until 2027-03-31")
}

func TestMarks(t *testing.T) {
	d := open(t, "id", legacy, replica)
	d.press(" j ").
		shows("2 marked").
		press("tx", "enter").
		saved("1 amount|pinned|KNOWN|x", "2 amount|pinned|KNOWN|x").
		hides("marked")
	d.press("gvj").shows("2 marked").press("esc").hides("marked")
	d.press("a", ".").shows("Tag 3 differences").press("enter").shows("Nothing is open", "5 differences explained")
}

func TestLapsedNote(t *testing.T) {
	d := open(t, "id", legacy, replica).press("jj", "ta typo", "enter")
	write(t, "b.csv", strings.Replace(replica, "800.00", "900.00", 1))
	d.press("r").shows("› • 3 client", "Reloaded: 5 open, 4 before")
	d.press("k").
		shows("› ↺ 2 amount", "Values changed; was KNOWN: a typo ana 2027-03-01", `right is "800.00"`, "no longer applies")
	d.press("u").saved()
}

func TestFind(t *testing.T) {
	d := open(t, "id", legacy, strings.Replace(replica, "Araújo S.A.", "Araújo SA", 1))
	d.press("/ARAUJO").shows("› • 1 client", "1 of 1")
	d.press("esc").shows("› • 1 client", "1 of 6")
	d.press("/amt", "enter").shows(`like "amt"`, "1 of 2")
	d.press("/amount 800", "enter").shows("› • 2 amount", "1 of 1")
	d.press("/dias", "enter").shows("› • 4 (row)")
	d.press("/zzz", "enter").
		shows("Nothing here").
		press("t").
		shows("No difference is selected").
		press("esc", "esc").
		shows("1 of 6")
}

func TestStaleSearchIsDropped(t *testing.T) {
	d := open(t, "id", legacy, replica).burst("/", "c")
	stale := d.pending[0]()
	d.pending = nil
	d.press("hen")
	d.send(stale)
	d.shows("› • 3 client", "1 of 1")
}

func TestFilterAndSort(t *testing.T) {
	d := open(t, "id", legacy, replica)
	d.press("f").shows("✓ open 5", "column amount 2", "kind value 4", "missing from right 1")
	d.press("amount", "enter").shows("open · column amount", "1 of 2")
	d.press("s", "gap", "enter").shows("› • 2 amount 80.00 800.00 +720")
	d.press("esc", "s", "col", "enter").shows("› • 4 (row)", "1 of 5")
	d.press("jc").shows("column client", "1 of 1").press("c").shows("2 of 5")
	d.press("tx", "enter", "f", "KNOWN", "enter").shows("› ✓ 3 client", "1 of 1")
}

func TestOutlier(t *testing.T) {
	d := open(t, "id", legacy, replica, legacy).shows("1250.00 ◆ 1250.01", "source2 is the outlier; 2 sources agree")
	d.press("f", "outlier", "enter").shows("outlier source2")
}

func TestWideRecord(t *testing.T) {
	file := func(changed string) string {
		header, row := "id", "1"
		for c := range 200 {
			header += fmt.Sprintf(",c%d", c)
			row = row + "," + map[bool]string{true: changed, false: "same"}[c >= 100]
		}
		return header + "\n" + row + "\n"
	}
	d := open(t, "id", file("old"), file("new")).shows("≠ c100 old new")
	d.press("G").
		shows("≠ c199 old new").
		press("enter").
		shows("≠ c199 old new").
		press("G").
		shows("left a.csv:2", "value difference")
}

func TestLongValueCanBeReadInFull(t *testing.T) {
	long := "id,text\n1,first " + strings.Repeat("word ", 2000)
	d := open(t, "id", long+"apple last\n", long+"pear last\n").shows("apple last", "pear last")
	d.press("enter").shows("first word").press("G").shows("apple", "pear").press("esc").shows("› • 1 text")
}

func TestKindsOfResult(t *testing.T) {
	for _, c := range []struct {
		why, key, left, right string
		want                  []string
	}{
		{
			"a match gives its counts", "id", legacy, legacy,
			[]string{"Everything ties out", "4 rows and 12 cells", "paired 100.00%, overall 100.00%"},
		},
		{"no rows prove nothing", "id", "id,x\n", "id,x\n", []string{"The result is empty", "not a match"}},
		{
			"a column has no record", "id", "id,x,y\n1,a,b\n", "id,x\n1,a\n",
			[]string{"(column) y present missing", "right ✗ missing b.csv"},
		},
		{"repeats are told apart", "id", "id,x\n1,a\n1,b\n", "id,x\n1,a\n1,c\n", []string{"1 #1 x b c"}},
		{
			"whole rows", "", "x,y\na,b\na,b\n", "x,y\na,b\n",
			[]string{"whole rows are compared", "a / b #1 (row) duplicate no such copy"},
		},
		{"a found key is named", "", legacy, replica, []string{`the key "id" was found`}},
		{"what cannot be seen is drawn", "id", "id,x\n1,a  b\u00a0c \n", "id,x\n1,\n", []string{"a··b␣c· ∅"}},
	} {
		t.Run(c.why, func(t *testing.T) { open(t, c.key, c.left, c.right).shows(c.want...) })
	}
}

func TestFindings(t *testing.T) {
	d := open(t, "id", legacy, replica)
	c := *d.review.Comparison
	c.Findings = []*suppress.Finding{
		{
			Rule:         "REPRICED",
			Verdict:      "REPRICED",
			Evidence:     []suppress.Field{{Name: "by", Text: "desk"}},
			EvidenceFrom: "log.csv:7",
		},
		{Rule: "BILLED_LATE", Verdict: suppress.NoProof},
	}
	d.show(tableset.Of(d.session.Review(&c, nil)))
	d.press("g").shows("› ? 1 status", "1 of 4", "NO_PROOF", "Rule BILLED_LATE; no evidence")
	d.press("f", "repriced", "enter").
		shows("› ✓ 1 amount", "Evidence log.csv:7 by desk").
		press("t").
		shows("explains this already")
}

func TestRejectedRow(t *testing.T) {
	d := open(t, "id", legacy, legacy, legacy, legacy)
	var all []compare.Source
	for _, source := range d.request.Job.Sources {
		opened, err := sources.Open(t.Context(), source.Given, source.Options, nil)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = opened.Close() })
		all = append(all, compare.Source{Name: source.Name, Table: opened.Table})
	}
	row := table.Pack([]table.Cell{{Bytes: []byte("9")}})
	all[1].Rejected = func(yield func(*compare.Rejection) bool) {
		yield(&compare.Rejection{Reason: []byte("no such client"), Columns: []string{"id"}, Row: row})
	}
	result, err := compare.Run(t.Context(), all, d.request.Job.Compare, nil)
	if err != nil {
		t.Fatal(err)
	}
	c := *d.review.Comparison
	c.Result = result
	d.show(tableset.Of(d.session.Review(&c, nil)))
	d.press("/such", "enter").
		shows("9 (rejected) no such client source2", "Rejected by the rules of source2").
		hides("missing")
	d.press("enter").hides("missing").press("tx", "enter").saved("9 (rejected)|pinned|KNOWN|x")
}

func TestCopy(t *testing.T) {
	d := open(t, "id", "id,x\n1,=1+1\n", "id,x\n1,-2\n").press("y").shows("Copied 1 difference")
	want := ansi.SetSystemClipboard("id\tcolumn\tkind\tleft\tright\tverdict\n1\tx\tvalue\t'=1+1\t-2\tDIVERGENT")
	if got := d.clipboard.String(); got != want {
		t.Errorf("a formula must be pasted as text, and a number as itself: got %q, want %q", got, want)
	}
}
