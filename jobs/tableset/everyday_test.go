package tableset_test

import (
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
)

func TestPartsWithOrdinaryNames(t *testing.T) {
	withRates := func(all files) files {
		all["a/fx.csv"], all["b/fx.csv"] = rates, rates
		return all
	}
	runCases(t, []findCase{
		{
			"numbered files against their whole",
			withRates(files{"a/orders_001.csv": five, "a/orders_002.csv": second, "b/orders.csv": both}),
			"", "fx: match, orders: match",
		},
		{
			"a folder against its whole, with its partitions as a column",
			withRates(files{"a/x/d=1/jan.csv": five, "a/x/d=1/feb.csv": second, "b/x.csv": "id,v,d\n1,5,1\n2,7,1"}),
			"", "fx: match, x: match",
		},
		{
			"a source that is called what the table is",
			files{"orders/jan.csv": five, "orders/feb.csv": second, "b": ordersSQL + ratesSQL},
			"orders b", "fx_rates: not in left, orders: differ",
		},
		{
			"not if one of them pairs",
			files{"a/x1.csv": five, "a/x2.csv": second, "b/x.csv": both, "b/x1.csv": five},
			"", "x: not in left, x1: match, x2: not in right",
		},
		{
			"nor with two headers",
			files{"a/x1.csv": five, "a/x2.csv": rates, "b/x.csv": five},
			"", "x: not in left, x1: not in right, x2: not in right",
		},
		{
			"nor are years parts",
			withRates(files{"a/x_2025.csv": five, "a/x_2026.csv": second, "b/x.csv": both}),
			"", "fx: match, x: not in left, x_2025: not in right, x_2026: not in right",
		},
		{
			"folders that are cut up each in its own way",
			files{"a/jan.csv": five, "a/feb.csv": second, "b": zipped("p.csv", second, "q.csv", five)},
			"", "parts: match",
		},
		{
			"unless their columns differ",
			files{"a/x.csv": five, "a/y.csv": second, "b/fx.csv": rates},
			"", "fx: not in left, x: not in right, y: not in right",
		},
		{
			"numbered files in a partition",
			files{"a/d=1/x_1.csv": five, "a/d=1/x_2.csv": second, "b/d=1/x_1.csv": both},
			"", "one: match",
		},
	})
}

func TestNumberedFilesAreToldOf(t *testing.T) {
	for other, want := range map[string]string{
		"b/x_1.csv": "if they are the parts of one",
		"b/x.csv":   `read "x_1.csv" and "x_2.csv" as the table "x"`,
	} {
		files{"a/x_1.csv": five, "a/x_2.csv": second, other: both}.lay(t)
		plan := must(tableset.Find(t.Context(), requestOf("a", "b")))
		plan.Close()
		if len(plan.Notes) != 1 || !strings.Contains(plan.Notes[0].Text, want) {
			t.Errorf("against %s: got %v", other, plan.Notes)
		}
	}
}

func TestOneKindAgainstAnother(t *testing.T) {
	const dated = "create table x_20270104 as select 1 id, 5 v; create table x as select 1 id, 6 v;"
	sheets := files{
		"a":     book("P", five, "Orders", six),
		"b":     ordersSQL + "create table P as select 1 id, 5 v",
		"c.csv": five,
	}
	runCases(t, []findCase{
		{"a table of a database is a plain one", sheets, "a b --table=p", "one: match"},
		{"and meets the sheet of its name", sheets, "a b --table=orders", "Orders: differ, P: skipped"},
		{"a glob for sheets is no name of a plain file", sheets, "a c.csv --sheet=O*", "Orders: differ, P: skipped"},
		{"a database of one table", files{"a": ordersSQL, "b.csv": five}, "a b.csv", "ORDERS: match"},
		{"against a workbook of one", files{"a": ordersSQL, "b": book("S", five)}, "", "ORDERS: match"},
		{"but two have names", files{"a": ordersSQL, "b": ratesSQL}, "", "fx_rates: not in left, ORDERS: not in right"},
		{
			"a date that is the table's own",
			files{"a/x_20270104.csv": five, "b": dated},
			"",
			"x: not in left, x_20270104: match",
		},
		{
			"a blank sheet is empty",
			files{"a": book("P", five, "Q", five), "b/P.csv": five, "b/Q.csv": five, "b/Sheet1.csv": "id,v"},
			"", "P: match, Q: match, Sheet1: empty",
		},
		{
			"a zip's member has its own name",
			files{"a.zip": zipped("x.csv", five, "y.csv", rates), "b/x.csv": five, "b/y.csv": rates},
			"a.zip b --member=x.csv", "x: match, y: not in left",
		},
	})
}

func TestTablesThatLookLikeSomethingElse(t *testing.T) {
	runCases(t, []findCase{
		{
			"text with spaces",
			files{
				"a/c.txt": "id, v\n1, 5\n2, 7", "a/s.txt": "id v\n1 5\n2 7", "a/p.txt": "name\nAnn Lee\nBo Ray",
				"b/c.txt": "id, v\n2, 7\n1, 5", "b/s.txt": "id v\n2 7\n1 5", "b/p.csv": "name\nBo Ray\nAnn Lee",
			},
			"", "c: match, p: match, s: match",
		},
		{
			"names like those of litter",
			files{
				"a/x.csv":             five,
				"b/x.csv":             five,
				"a/_metadata/t.csv":   rates,
				"a/_started_jobs.csv": rates,
				"a/_started_12":       "",
			},
			"",
			"_metadata/t: not in right, _started_jobs: not in right, x: match",
		},
	})
}

func TestJobMaySpellATableAsAnySourceDoes(t *testing.T) {
	under := func(name string) files {
		return files{
			"a/order_items.csv": five, "b/OrderItems.csv": six, "a/eu/fx.csv": five, "b/eu/fx.csv": six,
			"j.yaml": "sources: {left: a, right: b}\nper_table: {" + name + ": {tolerance: 1}}",
		}
	}
	runCases(t, []findCase{
		{"without gaps", under("OrderItems"), "j.yaml", "eu/fx: differ, OrderItems: match"},
		{"as a file", under("order_items.csv"), "j.yaml", "eu/fx: differ, order_items.csv: match"},
		{"but not by less than its name", under("fx"), "j.yaml", "eu/fx: differ, fx: not in left right, order_items: differ"},
	})
}

func TestQuickLookAtABadFileThatOneSourceHas(t *testing.T) {
	files{"a/x.csv": five, "b/x.csv": five, "a/y.zip": "PK\x03\x04\x00"}.lay(t)
	plan := must(tableset.Find(t.Context(), requestOf("a", "b")))
	defer plan.Close()
	if got := must(plan.Quick(t.Context(), nil)).Status(); got != suppress.Failed {
		t.Errorf("got %s", got)
	}
}

func TestQuickLookRefusesASettingForNoTable(t *testing.T) {
	files{"a/x.csv": five, "b/x.csv": five, "a/y.csv": rates, "b/y.csv": rates}.lay(t)
	for column, isRefused := range map[string]bool{"rate": false, "raet": true} {
		request := requestOf("a", "b")
		request.Overrides.Ignore = []string{column}
		plan := must(tableset.Find(t.Context(), request))
		if _, err := plan.Quick(t.Context(), nil); (err != nil) != isRefused {
			t.Errorf("ignoring %s: got %v", column, err)
		}
		plan.Close()
	}
}
