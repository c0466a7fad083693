package ui

import (
	"strings"
	"testing"
)

// tagged has two suppressions, and shows them.
func tagged(t *testing.T) *driver {
	t.Helper()
	return open(t, "id", legacy, replica).press("tcents", "enter", "tlate", "enter", "Suppressions", "g")
}

func TestSuppressionsAreListed(t *testing.T) {
	d := tagged(t).shows("› ✓ 1 amount KNOWN active 1 0d cents", "by ana 2027-03-01", `while left is "1250.00"`)
	d.press("/late", "enter").shows("› ✓ 1 status", "1 of 1")
	d.press("enter").shows("under 1 status", "› ✓ 1 status PENDING BILLED KNOWN").press("esc").shows("of 3")
}

func TestChange(t *testing.T) {
	d := tagged(t).press("c", "rounding", "enter").saved("1 amount|pinned|KNOWN|rounding", "1 status|pinned|KNOWN|late")
	d.press("a", "c", "tab", "their", "tab", "2w", "enter").shows("2027-03-15")
	d.saved("1 amount|pinned|THEIR_BUG|rounding", "1 status|pinned|THEIR_BUG|late")
	d.press("uu").saved("1 amount|pinned|KNOWN|cents", "1 status|pinned|KNOWN|late")
}

func TestWiden(t *testing.T) {
	d := tagged(t).
		press("w").
		shows("Covers 1 difference").
		press("enter").
		saved("1 amount|any-value|KNOWN|cents", "1 status|pinned|KNOWN|late")
	d.press("w").shows("Covers 2 differences").press("up", "1").shows("more than the cap")
	d.press("0", "enter").shows("* amount KNOWN active 2", "cap 10 differences", "2 open")
}

func TestAddPattern(t *testing.T) {
	d := open(t, "id", legacy, replica).press("Suppressions", "+", "amuont", "enter").shows(`did you mean "amount"?`)
	d.press("ctrl+u", "tab", "tab", "1*").shows("Covers 2 differences")
	d.press("enter").shows("give a reason").press("test client", "enter").saved("1*|pattern|KNOWN|test client")
}

func TestDelete(t *testing.T) {
	d := tagged(t).press("d").saved("1 status|pinned|KNOWN|late").press("u").shows("› ✓ 1 amount")
	d.press("ad").shows("Delete 2 suppressions?").press("enter", "n").shows("2 explained")
	d.press("dy").saved().shows("No suppressions yet").press("d").shows("No suppression is selected")
}

func TestPrune(t *testing.T) {
	d := tagged(t).press("p").shows("No suppression is unused")
	write(t, "b.csv", "id,client,amount,status\n")
	d.press("r", "p").shows("has no rows")
	write(t, "b.csv", strings.NewReplacer("1250.01", "1250.00", "BILLED", "LOST").Replace(replica))
	d.press("r").shows("○ 1 amount KNOWN unused", "↺ 1 status KNOWN changed")
	d.press("py").saved("1 status|pinned|KNOWN|late")
}

// inBulk has one tag of four differences and one of a single one, and shows them.
func inBulk(t *testing.T) *driver {
	t.Helper()
	return open(t, "id", legacy, replica).press("vjjj", "tcents", "enter", "tgone", "enter", "Suppressions", "g")
}

func TestTheEntriesOfATagAreOneRow(t *testing.T) {
	d := inBulk(t).shows("5 entries in 2 tags", "▸ 4 in amount, client", "KNOWN active 4", "1 of 2")
	d.press("enter").shows("under KNOWN: cents", "of 4").press("Suppressions")
	d.press("c").shows("Change 4 suppressions", "Reason cents").press("rounding", "enter").shows("5 entries in 2 tags")
	d.press("d").shows("Delete 4 suppressions?").press("y").saved("4 (row)|pinned|KNOWN|gone")
	d.press("u", "right").shows("4 entries of KNOWN: rounding", "this is 1 of its 4 entries")
	d.press("c").shows("It leaves 3 entries").press("apart", "enter").shows("3 entries of KNOWN: rounding")
	d.press("left").shows("5 entries in 3 tags")
}

func TestAFindOrAFilterNarrowsATag(t *testing.T) {
	d := inBulk(t)
	write(t, "b.csv", strings.Replace(replica, "BILLED", "LOST", 1))
	d.press("r").shows("KNOWN 1 changed 3", "1 changed, 3 active")
	d.press("f", "changed", "enter", "d").shows("Deleted 1 suppression").press("esc")
	d.press("/amount", "enter").shows("▸ 2 in amount").press("w", "right").shows("Covers 2 differences")
	d.press("enter").saved("* amount|pattern|KNOWN|cents", "3 client|pinned|KNOWN|cents", "4 (row)|pinned|KNOWN|gone")
}

func TestATagOfSeveralColumnsIsNotWidenedToOnePattern(t *testing.T) {
	d := inBulk(t).press("w").shows("‹any-value›").hides("pattern").press("enter").shows("Widened 4 suppressions")
	d.press("w").shows("One pattern cannot stand for entries of several columns")
}

func TestAListFromAFileIsGrouped(t *testing.T) {
	const said = ", column: amount, scope: any-value, verdict: OLD, reason: then, author: bo, date: 2026-05-0"
	const list = "suppressions:\n  - {key: {id: 1}" + said + "4}\n  - {key: {id: 2}" + said + "4}\n" +
		"  - {key: {id: 3}" + said + "5}\n"
	d := openJob(t, twoSources, "a.csv", legacy, "b.csv", replica, "j.suppressions.yaml", list).press("Suppressions")
	d.shows("3 entries in 2 tags").press("c", "now", "enter").shows("3 entries in 2 tags", "bo, edited by ana")
}
