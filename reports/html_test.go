//go:build unix

package reports

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/jobs/job"
)

// The cases share a browser, which is slow to start.
func TestHTMLInABrowser(t *testing.T) {
	b := startBrowser(t)
	for name, test := range map[string]func(*testing.T, *browser){
		"many rows":    browseManyRows,
		"users' text":  browseUsersText,
		"many tables":  browseManyTables,
		"records":      browseRecords,
		"keys, gaps":   browseKeysAndGaps,
		"a wide table": browseWideTable,
		"print":        printReport,
	} {
		t.Run(name, func(t *testing.T) {
			b.t, b.complaints = t, nil
			test(t, b)
		})
	}
}

func browseManyRows(t *testing.T, b *browser) {
	b.open(reportOf(many(t, 100_000), nil), func() {
		first := b.evaluate(`$(".card h2").textContent + ($(".card").getBoundingClientRect().bottom < 600)`)
		expect(t, first, "Differences by patterntrue")
		expect(t, b.status(), "1–100 of 100,000 rows")
		b.click("Next")
		expect(t, b.status()+b.column(1, 1), "101–200 of 100,000 rowsT0000100")
		b.choose("Column", "status")
		expect(t, b.status(), "1–100 of 25,000 rows, filtered from 100,000 by Column = status")
		b.search("CLOSED t009999")
		expect(t, b.column(1, 10), "T0099992|T0099996")
		expect(t, b.evaluate(options("Column")), "Column: all|amount (0)|status (2)")
		b.back()
		expect(t, b.status(), "1–100 of 25,000 rows, filtered from 100,000 by Column = status")
		b.back()
		expect(t, b.status(), "101–200 of 100,000 rows")
		b.choose("Column", "amount")
		b.click("left")
		b.click("left")
		expect(t, b.column(4, 3), "8999.50|8999.50|8999.50") // as text, 999.50 would be first

		b.evaluate(`dispatchEvent(new Event("beforeprint"))`)
		expectIn(t, b.evaluate(`$(".printed .status").textContent`), "1–5,000 of 75,000 rows")
	})
}

func browseUsersText(t *testing.T, b *browser) {
	b.open(reportOf(awkward(t), nil), func() {
		for _, text := range awkwardTexts {
			expectIn(t, b.column(4, 100), visible(text))
		}
		b.evaluate(`$(".grid tbody").rows[3].click()`)
		expectIn(t, b.evaluate(`$("dialog table").textContent`), "<b>=x</b>", awkwardTexts[3])
		expect(t, b.evaluate(`document.title + $$("img, b").length`), "Reconciliation: bonds0")
		expect(t, b.evaluate(`getComputedStyle($(".differs")).color`), "rgb(180, 35, 24)")
	})
}

func browseManyTables(t *testing.T, b *browser) {
	const follow = `$$(%q).find(a => a.textContent === %q).click();`
	b.open(reportOfSet(t, mixed(t), job.Layout{}), func() {
		expect(t, b.evaluate(`$$("nav a").map(a => a.textContent).join()`), "gone,orders,rates")
		top := `Math.round($("article").getBoundingClientRect().top)`
		expect(t, b.evaluate(fmt.Sprintf(follow, "nav a", "orders")+top), "0")
	})
	b.open(reportOfSet(t, sets["crowd"](t), job.Layout{}), func() {
		status := `$(".stacked .status").textContent`
		expect(t, b.evaluate(fmt.Sprintf(follow, ".index a", "table_ba")+status),
			"1 row, filtered from 31 by Table = table_ba")
		b.choose("Result", "match")
		expect(t, b.status(), "4 rows, filtered from 35 by Result = match")
		b.search("table_bf")
		expect(t, b.column(0, 9), "table_bf")
	})
}

func options(filter string) string {
	return fmt.Sprintf(`[...$("select[aria-label=%s]").options].map(o => o.text).join("|")`, filter)
}

func browseRecords(t *testing.T, b *browser) {
	const record = `$$("section")[%d].querySelector("tbody").rows[%d].click();
		$$("dialog tbody tr").map(row => [...row.cells].map(cell => cell.textContent).join()).join("\n")`
	b.open(reportOf(ordinary(t), nil), func() {
		expect(t, b.evaluate(fmt.Sprintf(record, 2, 0)), `id,2,2,key
name,Beta,,differs
amount,10,10.00,counts as equal
due,2027-02-28,2027-03-01,explained
desk,A,no such column,`)
		b.back()
		expect(t, b.evaluate(`$("dialog").open`), "false")
		expectIn(t, b.evaluate(fmt.Sprintf(record, 1, 0)), "name,missing,東京")
	})
	b.open(reportOf(ruled(t), nil), func() {
		expect(t, b.evaluate(fmt.Sprintf(record, 3, 0)), "id,4,,\nowner,Di,,\namount,-1,,")
	})
}

func browseKeysAndGaps(t *testing.T, b *browser) {
	const header = "book,id,amount\n"
	r := compared(t, compare.Options{Key: []string{"book", "id"}},
		header+"A,1,10\nA,11,10\nAA,1,10\n,1,10\nB,1,10\n", header+"A,1,10.25\nA,11,0\nAA,1,11.5\n,1,11\n")
	b.open(reportOf(r, nil), func() {
		b.click("Gap (right - left)")
		expect(t, b.column(7, 9), "-10.00|1.50|1.00|0.25|")
		for key, want := range map[string]string{"A / 1": "0.25", "aa/1": "1.50", "(empty) / 1": "1.00", "A": "-10.00|0.25"} {
			b.search(key)
			expect(t, b.column(7, 9), want)
		}
		// Only ids and line numbers have these.
		for _, text := range []string{"6", "3", r.Result.Inspect().ID(&r.Result.Differences[0])[:8]} {
			b.search(text)
			expect(t, b.column(0, 9), "")
			b.search("B / 1")
		}
		expectIn(t, b.evaluate(`$(".elsewhere").textContent`), "Also found in", "Unpaired rows (1)")
		b.click("Unpaired rows (1)")
		expect(t, b.evaluate(`$$(".status")[1].textContent`), "1 row, filtered from 1 by the key B / 1")
	})
}

func browseWideTable(t *testing.T, b *browser) {
	b.open(reportOf(wide(t), nil), func() {
		expectIn(t, b.evaluate(options("Column")), "field_0 (1)", "field_119 (1)")
		expect(t, b.evaluate(`$$("th, th button").filter(node => node.scrollWidth > node.clientWidth + 1).length`), "0")
		b.choose("Column", "note")
		folded := b.column(4, 1)
		if len(folded) > 200 || !strings.Contains(folded, "general_ledger") {
			t.Errorf("a long value does not fold to where it differs: %s", folded)
		}
		b.click("1,232 characters")
		expectIn(t, b.column(4, 1), strings.Repeat("lorem ipsum ", 100))
	})
}

func printReport(t *testing.T, b *browser) {
	b.open(reportOf(wide(t), nil), func() {
		b.evaluate(`grids.splice(1).forEach(grid => grid.section.remove())`) // they would take 60 pages
		pages := b.printed()
		expectIn(t, pages[0], "by pattern", "Control totals", "Tolerated", "217,283,950,837,308,025 ", "Reviewed by")
		if len(pages) < 4 {
			t.Fatalf("it has only %d pages", len(pages))
		}
		for _, page := range pages[1:] {
			expectIn(t, page, "Difference id")
		}
		whole := regexp.MustCompile(`987654321987661\.25 +987654321988895\.25 +1234\.00`)
		if !whole.MatchString(strings.Join(pages, "")) {
			t.Errorf("the amounts are not whole on one line:\n%s", pages[1])
		}
	})
}
