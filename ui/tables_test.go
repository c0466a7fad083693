package ui

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/scratch/scratchtest"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/ui/start"
)

const foldersJob = "old-vs-new.tieout.yaml"

// threeTables has one table that matches, one with one difference and one with five.
var threeTables = []string{
	"old/clients.csv", "code,name\nA,Ana\nB,Bo\n", "new/clients.csv", "code,name\nA,Ana\nB,Bo\n",
	"old/fees.csv", "fee_id,rate\n1,5\n2,7\n", "new/fees.csv", "fee_id,rate\n1,6\n2,7\n",
	"old/orders.csv", legacy, "new/orders.csv", replica,
}

// beginFolders starts the workbench on the folders old and new, which have three tables and some more files.
func beginFolders(t *testing.T, more ...string) *driver {
	t.Helper()
	inFolder(t, append(more, threeTables...)...)
	request, err := resolve(start.Choice{Paths: []string{"old", "new"}})
	if err != nil {
		t.Fatal(err)
	}
	return drive(t, request)
}

func openFolders(t *testing.T, more ...string) *driver {
	t.Helper()
	return beginFolders(t, more...).settle()
}

// lists checks that some texts are on the screen in an order.
func (d *driver) lists(texts ...string) *driver {
	d.Helper()
	rest := d.text()
	for _, text := range texts {
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found {
			d.Fatalf("%q is not in its place:\n%s", text, d.text())
		}
	}
	return d
}

func TestTablesComeWorstFirst(t *testing.T) {
	d := openFolders(t, "old/gone.csv", "k\n1\n", "old/torn.csv", "id,v\n1,2\n", "new/torn.csv", "id,v\n1,\"2\n")
	d.shows("✗ 1 failed • 7 open", "new/torn.csv:2").
		lists("› ✗ torn error", "• gone missing 1", "• orders differ id 4 55.56% 41.67% 5").
		lists("• orders", "• fees differ", "= clients match code")
	d.press("j").shows("not in right", "only in left")
	d.press("j").shows("causes", "4 rows, 1 only here", "orders.csv")
	d.press("/fee", "enter").shows("› • fees").hides("orders").press("esc").shows("› • fees", "orders")
	if d.press("q"); d.everything().Err() == nil {
		t.Error("the failed table is forgotten on leaving")
	}
}

func TestIntoATableAndBack(t *testing.T) {
	d := openFolders(t).press("j", "enter").shows("› fees", "• 1 open", "1 rate 5 6", "esc back")
	d.press("/zz", "enter").hides("esc back").press("esc").shows("1 rate 5 6")
	for _, screen := range []string{"Patterns", "Columns", "Suppressions", "History", "Sources"} {
		d.press(screen, "esc").shows("› • fees differ").press("enter")
	}
	d.burst("t", "agreed", "enter", "esc").settle().shows("5 open ✓ 1 explained", "✓ fees explained", "› • orders")
	d.wrote(foldersJob, "fee_id", "code").wrote("old-vs-new.suppressions.yaml", "table: fees")
}

func TestNextTableWithSomethingOpen(t *testing.T) {
	d := openFolders(t).press("enter", "a", "t", "known", "enter", "]").shows("› fees")
	d.press(".", "enter", "]").shows("No other table has anything open").press("esc").shows("0 open ✓ 6 explained")
	d.press("u").shows("Undid the tag of 1 difference in fees", "• 1 open")
	d.press("/fees", "enter", "enter", "u").shows("in orders", "› fees").press("[").shows("› orders", "• 5 open")
	d.press("u").shows("nothing to undo")
}

func TestASettingStaysInItsTable(t *testing.T) {
	d := openFolders(t, "old/taxes.csv", "id,rate\n1,5\n", "new/taxes.csv", "id,rate\n1,6\n")
	d.press("/fees", "enter", "enter", "Columns", "j", "x", "enter").shows("0 open")
	d.press("]", "t", "known", "enter", "esc").shows("= fees match", "✓ taxes explained", "• 5 open")
	d.press("r").shows("Reloaded: 5 open, 5 before").press("u", "u").shows("• fees differ", "• 7 open")
}

// flags returns two tables whose flags are spelled differently, with one real change.
func flags() []string {
	var files []string
	for _, name := range []string{"users", "items"} {
		before, after := "id,"+name+"_on\n", "id,"+name+"_on\n"
		for n := range 20 {
			before += fmt.Sprintf("%d,%v\n", n, n%2 == 1)
			after += fmt.Sprintf("%d,%d\n", n, n%2)
		}
		files = append(files, "old/"+name+".csv", before, "new/"+name+".csv", after)
	}
	files[3] = strings.Replace(files[3], "\n4,0\n", "\n4,1\n", 1)
	return files
}

func TestOneCauseInManyTablesIsOneRule(t *testing.T) {
	d := openFolders(t, flags()...).press("2").shows("› • 39 2 tables Same boolean", "items_on", "users_on")
	d.press("w").shows("Covers 39 differences. ✓ Just these").press("enter").shows("7 open, 46 before")
	d.wrote(foldersJob, "users_on: {type: boolean}", "items_on: {type: boolean}")
	d.press("u").shows("• 46 open")
	d.press("g", "enter").shows("which table?", "19 open").press("users", "enter").shows("› users", "1 of 19")
	d.press("esc", "esc").shows("2 tables Same boolean")
}

func TestOneCauseInManyTablesIsOneTag(t *testing.T) {
	d := openFolders(t, flags()...).press("2", "t", "spelling").shows("Covers 39").press("enter").shows("• 7 open")
	d.press("u", "g", "t", "spelling", "tab", "tab", "left").shows("Covers 39", "One entry").press("enter")
	d.shows("Tagged 39").press("r", "1").shows("✓ items explained", "• users differ")
}

func TestMissingTablesAreTaggedSkippedOrPaired(t *testing.T) {
	const rows = "sku,colour,size\nA,red,1\nB,blue,2\n"
	d := openFolders(t, "old/audit.csv", "k\n1\n", "old/goods.csv", rows, "new/products.csv", rows)
	d.press("enter").shows("This table is missing from right").press("esc")
	d.press("t", "retired", "enter").shows("✓ audit", "› • goods missing", "m pairs them")
	d.press("g").shows(`"products" in right may be "goods"; m on either pairs them`)
	d.press("m").shows(`Paired "goods" and "products"`, "= goods match").hides("products missing")
	d.wrote(foldersJob, "key: [sku]")
	d.press("g", "x").shows(`Skip "orders"`, "after 1 1").press("enter").shows("- orders skipped", "• 1 open")
	d.press("G", "enter").shows("x compares it again").press("x", "enter").shows("• 6 open")
	d.press("u", "u", "u", "u").shows("• 9 open", "products missing")
	d.press("/fees", "enter", "t").shows("Here t explains a table that is missing")
}

func TestTablesWithOtherColumnsArePairedByChoice(t *testing.T) {
	d := openFolders(t, "old/CUSTMAST.csv", "id,CUST_NM\n1,Ann\n2,Bo\n", "new/people.csv", "id,name\n1,Ann\n2,Bo\n")
	d.press("/people", "enter").shows("› • people missing", "m pair")
	d.press("m").shows(`Which table is the same as "people"?`).press("enter").shows(`Paired "people" and "CUSTMAST"`)
	d.wrote(foldersJob, "table: CUSTMAST")
	d.press("m").shows("Here m pairs two tables")
}

func TestAFailedTableIsMended(t *testing.T) {
	t.Run("by a question", func(t *testing.T) {
		d := openFolders(t, "old/dues.csv", "id,due\n1,2027-04-02\n", "new/dues.csv", "id,due\n1,02/04/2027\n")
		d.press("enter").shows("Day first: 2027-04-02").press("enter").shows("› dues", "Everything ties out")
		d.wrote(foldersJob, "date_order: dmy").press("u").shows("✗ dues error", "1 failed ·", "enter mend")
	})
	t.Run("by a mapping", func(t *testing.T) {
		d := openFolders(t, "old/fx.csv", "ccy,rate\nEUR,1.1\nGBP,1.3\n", "new/fx.csv", "code,px\nEUR,1.1\nGBP,1.3\n")
		d.press("enter").shows("save and compare").press("enter").shows("› fx", "Everything ties out")
		d.wrote(foldersJob, "key: [ccy]")
	})
	t.Run("by a reload", func(t *testing.T) {
		d := openFolders(t, "old/torn.csv", "id,v\n1,2\n", "new/torn.csv", "id,v\n1,\"2\n")
		write(t, "new/torn.csv", "id,v\n1,2\n")
		d.press("r").shows("= torn match").hides("failed")
	})
}

func TestATableThatGoesIsLeft(t *testing.T) {
	d := openFolders(t).press("enter")
	write(t, "new/orders.csv", "id,client\n1,\"2\n")
	d.press("r").shows("1 table could not be compared", "› ✗ orders error")
}

// arrive shows the list as it is when only some tables of a finished set have been compared.
func (d *driver) arrive(all *tableset.Set, names ...string) *driver {
	d.Helper()
	arrived := d.loading.arrived
	if arrived.pending == nil {
		var waiting []*tableset.Table
		for _, t := range all.Tables {
			waiting = append(waiting, &tableset.Table{Name: t.Name})
		}
		arrived.begin(all.Filled(waiting))
	}
	for _, name := range names {
		if err := arrived.add(d.Context(), all.Named(name)); err != nil {
			d.Fatal(err)
		}
	}
	d.send(finished(func() { d.fillIn(d.loading) }))
	return d
}

func TestTheListFillsIn(t *testing.T) {
	done := openFolders(t)
	d := drive(t, done.request).arrive(done.set).shows("0 of 3 tables", "› clients …")
	d.arrive(done.set, "clients").shows("› fees …").burst("G").shows("› = clients")
	d.burst("/q", "backspace", "fee", "enter").hides("clients").burst("esc", "j").shows("› orders …")
	d.arrive(done.set, "orders").shows("2 of 3 tables", "› • orders differ")
	d.burst("enter", "j").shows("keys wait").settle().shows("› orders", "2 of 5")

	d = drive(t, done.request).arrive(done.set, "clients").burst("q").settle()
	if !d.exited || d.everything() != nil {
		t.Error("leaving before all the tables are compared must give no result")
	}
}

func TestQuittingWhileKeysWaitForTheList(t *testing.T) {
	done := openFolders(t)
	d := drive(t, done.request).arrive(done.set, "clients").burst("enter", "2").shows("keys wait", "q quit")
	if d.burst("q").settle(); !d.exited || d.everything() != nil {
		t.Error("keys that only move must not hold back q")
	}
	d = drive(t, done.request).arrive(done.set, "clients").burst("enter", "t", "quarterly").shows("ctrl+c quit")
	d.burst("enter").settle().wrote("old-vs-new.suppressions.yaml", "quarterly")
}

func TestTheListSaysWhatNeedsATable(t *testing.T) {
	d := openFolders(t, "old/audit.csv", "k\n1\n")
	d.press("5").shows("History is a screen of one table").press("R").shows("R changes how one table is read")
	d.press("enter", "Columns").
		shows("No column is compared").
		press("Sources").
		shows("No source was read").
		press("Columns")
	for _, key := range []string{"K", "R"} {
		d.press(key).shows("it has no settings").hides("esc cancel")
	}
}

func TestATableThatOneOfThreeSourcesLacks(t *testing.T) {
	const rows = "id,v\n1,2\n2,3\n"
	inFolder(t, "j.tieout.yaml", "sources: {a: a, b: b, c: c}\n",
		"a/all.csv", rows, "b/all.csv", rows, "c/all.csv", rows, "a/some.csv", rows)
	d := drive(t, jobRequest(t, today)).settle().shows("not counting 1 missing table").press("t", "gone", "enter")
	write(t, "b/some.csv", "id,v\n1,2\n2,4\n")
	d.press("r").shows("• some missing", "the tag of the missing table no longer applies")
	d.press("g", "enter").shows("Other sources have it now").press("Suppressions").hides("values")
	d.press("esc", "t", "gone", "enter").shows("• some differ").press("g").hides("not counting")
}

func TestKeysTypedAheadActOnTheWholeList(t *testing.T) {
	beginFolders(t).burst("j", "enter", "t", "known", "enter", "esc").settle().shows("✓ fees explained")
}

func TestExportOfAllTablesOrOne(t *testing.T) {
	d := openFolders(t).press("e").shows("6 differences in 3 tables").hides("Include")
	d.press("ctrl+u", "all.json", "enter").wrote("all.json", `"fees"`, `"orders"`)
	d.press("j", "enter", "e").shows("old-vs-new-fees-2027-03-01.xlsx", "this table")
	d.press("ctrl+u", "one.csv", "enter").wrote("one.csv", "rate")
	if strings.Contains(file("one.csv"), "amount") {
		t.Errorf("another table was exported too:\n%s", file("one.csv"))
	}
}

func TestOnlyTheTablesOfTheSetStayOpen(t *testing.T) {
	inFolder(t, "old/a.csv", scratchtest.Feed(1), "new/a.csv", scratchtest.Feed(2),
		"old/b.csv", scratchtest.Feed(1), "new/b.csv", scratchtest.Feed(3))
	held := scratchtest.Confine(t)
	request, _ := resolve(start.Choice{Paths: []string{"old", "new"}})
	const ofTwoResults = 2
	d := drive(t, request).settle()
	scratchtest.Expect(t, held, ofTwoResults)
	d.press("2", "r", "1", "enter", "Columns", "/amount", "enter", "t", "0", ".", "1", "enter", "]", "u", "esc", "2")
	scratchtest.Expect(t, held, ofTwoResults)
	d.press("1", "x", "enter").shows("skipped")
	scratchtest.Expect(t, held, ofTwoResults/2)
	d.session.Close()
}

func TestStartWithFolders(t *testing.T) {
	inFolder(t, threeTables...)
	if err := os.Mkdir("other", 0o777); err != nil {
		t.Fatal(err)
	}
	d := onStart(t).press("old/", "enter").shows("All the tables in old").press("enter").shows("to compare old with")
	d.press("new/", "enter", "enter").shows("Compare old and new").press("enter").shows("3 tables", "• orders differ")
}

func TestRecordedRunsOfManyTables(t *testing.T) {
	inFolder(t, append([]string{"j.tieout.yaml", "sources: {ours: old, theirs: new}\n"}, threeTables...)...)
	record(t, "")
	write(t, "new/fees.csv", "fee_id,rate\n1,6\n2,8\n")

	d := drive(
		t,
		jobRequest(t, today).OfRun(history.Selector{Run: 1}),
	).settle().
		shows("run 1", "• 6 open", "• fees differ")
	d.press("x").shows("A recorded run never changes")

	// Another run of one table leaves the set as it is, but for the tags that are made there.
	d = drive(
		t,
		jobRequest(t, today),
	).settle().
		press("j", "enter", "History", "G", "enter").
		shows("run 1 › fees", "• 1 open")
	d.press("t", "known", "enter", "esc").hides("run 1").shows("• 6 open ✓ 1 explained")
	d.press("enter", "History").shows("in all tables, as of").press("esc")
	d.press("enter", "History", "G", "enter", "History", "g", "enter").hides("run 1").shows("› fees", "• 1 open")
	d.press("]").shows("› orders")
}

func TestANarrowListKeepsNamesAndResults(t *testing.T) {
	openFolders(t).resize(leastWidth, leastHeight).shows("result overall open", "• orders differ 41.67% 5")
}

func TestALongSourceNameStandsApartFromItsRows(t *testing.T) {
	inFolder(t, append([]string{"j.tieout.yaml", "sources: {production: old, replica: new}\n"}, threeTables...)...)
	drive(t, jobRequest(t, today)).settle().shows("production 4 rows")
}
