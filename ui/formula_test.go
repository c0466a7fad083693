package ui

import "testing"

func TestFormulaFilter(t *testing.T) {
	d := open(t, "id", legacy, replica).press("=", "gap > 1").shows("open · gap > 1", "› • 2 amount", "1 of 1")
	d.press("zz").shows("✗ formula", "1 of 1").press("ctrl+u", "gapp > 1", "enter").shows(`did you mean "gap"?`)
	d.press("esc").
		shows("of 5").
		press("=", `left.status == "PENDING"`, "enter", "/status", "enter").
		shows("› • 1 status", "1 of 1")
	d.press("esc").shows("of 2").press("esc").shows("of 5")
	d.press("=", "left.client + 1 > 0").shows("the formula fails on 5 differences")
}

func TestFormulaFilterFollowsTags(t *testing.T) {
	d := open(t, "id", legacy, replica).press("f", "all", "enter", "=", `verdict == "DIVERGENT"`, "enter").shows("of 5")
	d.press("tx", "enter").shows("of 4").press("u").shows("of 5").press("r").shows("of 5", "DIVERGENT")
}

func TestPatternWithFormula(t *testing.T) {
	d := open(t, "id", legacy, replica).
		press("Suppressions", "+", "tab", "tab", "tab", "gapp < 1").
		shows(`did you mean "gap"?`)
	d.press("ctrl+u", "gap < 1").
		shows("Covers 1 difference").
		press("tab", "tab", "cents", "enter").
		shows("formula gap < 1", "4 open")
	d.press("w").shows("Formula gap < 1").press("up", "up", "backspace", "1000", "enter").shows("3 open")
}

func TestProof(t *testing.T) {
	const rule = "tables: {log: log.csv}\nverdicts:\n" +
		"  - {name: REPRICED, reason: the desk did, when: 'column == \"amount\"', proof: {table: log, match: {id: id}}}\n"
	d := openJob(t, twoSources+rule, "a.csv", legacy, "b.csv", replica, "log.csv", "id,by\n1,Ito\n").shows("N no proof")
	d.press("N").
		shows("› ? 2 amount", "REPRICED?", "1 of 1", "Rule REPRICED: the desk did; no evidence was found").
		press("N").
		shows("of 4")
	d.press("f", "repriced", "enter").shows("✓ Rule REPRICED: the desk did", "Evidence log.csv:2 id 1 by Ito")
	open(t, "id", legacy, replica).hides("no proof").press("N").shows("No difference is NO_PROOF")
}
