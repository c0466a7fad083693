package ui

import "testing"

// inFees has a pattern for all tables, and shows the suppressions of one of them.
func inFees(t *testing.T) *driver {
	t.Helper()
	d := openFolders(t, "old/taxes.csv", "id,rate\n1,5\n", "new/taxes.csv", "id,rate\n1,6\n")
	d.press("/fees", "enter", "enter", "Suppressions", "+", "rate", "tab", "tab", "tab", "tab", "tab")
	d.shows("Tables fees").press("ctrl+u", "*").shows("Covers 1 difference", "It applies in all that fit")
	return d.press("tab", "known", "enter").saved("*: * rate|pattern|KNOWN|known")
}

func TestAPatternForSeveralTablesIsShownInEach(t *testing.T) {
	d := inFees(t).shows("✓ *: * rate KNOWN active 1", "tables *", "1 difference in this table")
	d.press("]").shows("› orders").press("Differences", "t", "cents", "enter", "Suppressions")
	d.shows("· *: * rate KNOWN idle 0", "✓ 1 amount KNOWN active")
	d.press("p").shows("Nothing to prune here").press("esc").shows("✓ taxes explained")
}

func TestAPatternsTablesAreEdited(t *testing.T) {
	d := inFees(t).press("w", "up", "ctrl+u", "taxes").shows("It is not for this table")
	d.press(", fees", "enter").saved("taxes and fees: * rate|pattern|KNOWN|known")
	d.press("w", "up", "ctrl+u", "enter").saved("fees: * rate|pattern|KNOWN|known").press("esc", "esc")
	d.shows("• taxes differ")
}

func TestDeletingAPatternForSeveralTablesAsksFirst(t *testing.T) {
	d := inFees(t).press("d").shows("in every table that a pattern is for").press("n")
	d.saved("*: * rate|pattern|KNOWN|known").press("d", "y").saved()
}

func TestOneOfManyTablesHasNoGoldenRecord(t *testing.T) {
	d := openFolders(t).press("enter").hides("golden").press("b").shows("has no golden record")
	d.press("Sources", "b").shows("has no golden record")
}

func TestATagOfManyTablesSaysThatThereAreOthers(t *testing.T) {
	d := openJob(t, "key: [id]\nsources: {a: a, b: b}\n",
		"a/x.csv", legacy, "b/x.csv", replica, "a/y.csv", legacy, "b/y.csv", replica)
	d.press("2", "a", "tall", "enter", "1", "enter", "Suppressions")
	d.shows("of the table x only", "it has 5 entries in other tables too").press("d").shows("It leaves 5 entries")
}
