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
